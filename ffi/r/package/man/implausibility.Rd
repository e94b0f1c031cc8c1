\name{implausibility}
\alias{implausibility}
\alias{not_ruled_out}
\alias{multivariate_implausibility}
\title{History Matching}
\description{
Implausibility is the distance of an emulator's mean from an observation, in
standard deviations of the emulator, the observation and the discrepancy
together. The emulator's part includes its nugget if that was estimated. Unless
every output has an exact fit of its own, it is the variance of a new run.

\code{not_ruled_out} makes the same decisions as
\code{implausibility(...) <= cutoff}, but stops early where it can.
}
\usage{
implausibility(em, newdata, observed, sd, discrepancy = 0, nth = 1,
               each = FALSE)
not_ruled_out(em, newdata, observed, sd, discrepancy = 0, nth = 1, cutoff = 3)
multivariate_implausibility(em, newdata, observed, covariance)
}
\arguments{
\item{em}{An emulator of any number of outputs, or a list with one for each
output, all of the same inputs.}
\item{newdata}{\link[=emuq-package]{Points}. A row with \code{NA} gives
\code{NA}.}
\item{observed}{A value for each output, matched by name if both it and \code{em}
have names.}
\item{sd, discrepancy}{The standard deviations of the observation's error and of
the simulator's discrepancy from reality: one value, or one for each output.}
\item{nth}{1 scores a point by its worst output, 2 by its second worst, and so
on.}
\item{each}{Whether to return every output's score instead.}
\item{cutoff}{The largest score that is kept.}
\item{covariance}{The covariance matrix of the observations' errors and the
discrepancy together.}
}
\value{
A value for each point, which is logical for \code{not_ruled_out}. With
\code{each = TRUE}, a matrix with a column for each output.

\code{multivariate_implausibility} returns squared Mahalanobis distances, to
compare with a quantile of \code{\link{qchisq}}.
}
\examples{
x <- latin_hypercube(2, 30)
em <- list(sum = emulate(x, x$x1 + x$x2), product = emulate(x, x$x1 * x$x2))
observed <- c(sum = 1, product = 0.2)

candidates <- sobol_points(2, 5000)
keep <- not_ruled_out(em, candidates, observed, sd = 0.02)
plot(candidates[keep, ], xlim = 0:1, ylim = 0:1)

implausibility(em, c(0.3, 0.7), observed, sd = 0.02, each = TRUE)
multivariate_implausibility(em, c(0.3, 0.7), observed, diag(0.02^2, 2))
}
