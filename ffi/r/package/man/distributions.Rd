\name{distributions}
\alias{distributions}
\alias{dist_uniform}
\alias{dist_log_uniform}
\alias{dist_normal}
\alias{dist_truncated_normal}
\alias{dist_log_normal}
\alias{dist_exponential}
\alias{dist_gamma}
\alias{dist_inverse_gamma}
\alias{dist_beta}
\alias{dist_student_t}
\alias{dist_discrete_uniform}
\alias{dist_flat}
\title{Distributions}
\description{Distributions of one value, for a \code{\link{prior}} or an error.
\code{dist_flat} is improper, with at least one infinite limit. It has no draws,
density or evidence, so only \code{\link{nuts}} and \code{\link{markov_chains}}
take it, without tempering.}
\usage{
dist_uniform(lower = 0, upper = 1)
dist_log_uniform(lower, upper)
dist_normal(mean = 0, sd = 1)
dist_truncated_normal(mean = 0, sd = 1, lower = -Inf, upper = Inf)
dist_log_normal(meanlog = 0, sdlog = 1)
dist_exponential(rate = 1)
dist_gamma(shape, rate = 1)
dist_inverse_gamma(shape, scale = 1)
dist_beta(shape1, shape2)
dist_student_t(df, location = 0, scale = 1)
dist_discrete_uniform(lower, upper)
dist_flat(lower = -Inf, upper = Inf)
}
\arguments{
\item{lower, upper}{The limits, on the value's own scale. The discrete uniform
includes both.}
\item{mean, sd}{The mean and standard deviation, before any truncation.}
\item{meanlog, sdlog}{Those of the logarithm.}
\item{rate, shape, shape1, shape2}{As in \code{\link{dgamma}} and
\code{\link{dbeta}}.}
\item{df, location}{The degrees of freedom and the centre.}
\item{scale}{Student's t is multiplied by it. The inverse gamma has density
proportional to \code{x^(-shape - 1) * exp(-scale / x)}.}
}
\value{A list of \code{family}, \code{parameters} and \code{support}, with
\code{print}, \code{format} and \code{plot} methods.}
\seealso{\code{\link{log_density}}, \code{\link{draws}}}
\examples{
d <- dist_truncated_normal(1, sd = 2, lower = 0)
d
plot(d)
}
