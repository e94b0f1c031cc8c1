\name{next_runs}
\alias{next_runs}
\alias{extend_design}
\title{Choose More Runs}
\description{
\code{extend_design} fills the gaps in any design, so that together the points
follow the priors evenly. \code{next_runs} chooses the runs that most lower an
emulator's variance, averaged over the priors.
}
\usage{
extend_design(existing, prior, n, seed = NULL)
next_runs(em, prior, n = 1, candidates = NULL, seed = NULL)
}
\arguments{
\item{existing}{The \link[=emuq-package]{points} so far.}
\item{prior}{A \code{\link{prior}}. \code{extend_design} also takes a number of
inputs, for the unit cube.}
\item{n}{The number of new points.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{em}{An emulator.}
\item{candidates}{Points to choose from; by default they come from the priors.}
}
\value{
A data frame of the new points. From \code{next_runs} the best is first, and the
attribute \code{variance_left} is the share of the variance that is expected to
remain after each.
}
\examples{
p <- prior(a = dist_uniform(), b = dist_normal())
x <- latin_hypercube(p, 12)
extend_design(x, p, 3)
next_runs(emulate(x, sin(4 * x$a) + x$b), p, 3)
}
