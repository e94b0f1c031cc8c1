\name{run_normals}
\alias{run_normals}
\alias{run_uniforms}
\alias{run_seeds}
\alias{stream_normals}
\alias{stream_uniforms}
\title{Random Numbers That Are the Same in Every Language}
\description{
Inside \code{simulate}, \code{init} or \code{step}, the \code{run_} functions
give one value for each run or particle of that call. The values depend only on
the seed, the run and \code{draw}. A model that uses them gives the same results
whether or not it is vectorised or resumed, and from C, Fortran or MATLAB.

The \code{stream_} functions give the start of one of a seed's independent
streams.
}
\usage{
run_normals(draw = 0)
run_uniforms(draw = 0)
run_seeds()
stream_normals(n, seed, stream = 0)
stream_uniforms(n, seed, stream = 0)
}
\arguments{
\item{draw}{Which of a run's values to give. Calling twice with the same number
gives the same values, so give each use its own.}
\item{n}{The number of values.}
\item{seed, stream}{Whole numbers.}
}
\value{Standard normals, uniforms strictly between 0 and 1, or integer seeds for
a simulator's own generator, which differ from run to run.}
\examples{
simulate <- function(theta) theta + run_normals(0) * run_uniforms(1)
p <- prior(a = dist_normal())
one <- abc_rejection(simulate, p, 1, n = 5, seed = 7)
many <- abc_rejection(simulate, p, 1, n = 5, seed = 7, vectorised = TRUE)
identical(draws(one), draws(many))

stream_uniforms(3, seed = 7, stream = 1)
}
