\name{log_density}
\alias{log_density}
\alias{cdf}
\alias{quantile.emuq_dist}
\alias{quantile.emuq_prior}
\alias{to_real}
\alias{from_real}
\title{Densities, Quantiles and the Map to the Real Line}
\description{
Evaluate a distribution at each value, or a prior at each point. \code{NA} gives
\code{NA}.
}
\usage{
log_density(d, x)
cdf(d, x)
\method{quantile}{emuq_dist}(x, probs = seq(0, 1, 0.25), ...)
\method{quantile}{emuq_prior}(x, probs = seq(0, 1, 0.25), ...)
to_real(d, x)
from_real(d, z)
}
\arguments{
\item{d}{One of the \link{distributions}, or a \code{\link{prior}}.}
\item{x}{Values, or points for a prior. For \code{quantile}, the distribution or
prior.}
\item{probs}{Probabilities. For a prior, a vector serves every parameter, and a
table gives each its own column.}
\item{z}{Values or points on the real line.}
\item{...}{Not used.}
}
\value{
For a distribution, a value for each one given. For a prior, a data frame with a
column for each parameter, except that \code{log_density} is joint.

\code{to_real} maps the support to the whole real line. \code{from_real} is its
inverse, and returns a list of \code{x} and \code{log_slope}, the logarithm of
the Jacobian.
}
\examples{
d <- dist_gamma(2, rate = 3)
cdf(d, quantile(d, c(0.1, 0.9)))
from_real(d, to_real(d, 0.5))

p <- prior(a = dist_uniform(), b = dist_normal())
log_density(p, c(a = 0.5, b = 0))
}
