\name{fit_prior}
\alias{fit_prior}
\title{A Posterior as the Next Prior}
\description{
Fits a density to draws of up to 32 continuous parameters. It is a mixture of
normals on the real line, and so keeps limits, correlations and several modes. A
poor fit gives a warning.
}
\usage{
fit_prior(x, weights = NULL, lower = NULL, upper = NULL)
}
\arguments{
\item{x}{A posterior, or a table of draws.}
\item{weights}{The draws' weights, if they are not equal.}
\item{lower, upper}{Limits, in order or by name. By default they are those of
the posterior's own prior, or none.}
}
\value{
A \code{\link{prior}}. \code{prior(fitted, c = dist_normal())} joins it to
others, and \code{prior(t = fitted$tau)} takes one parameter and integrates over
the rest. A prior can hold parameters of only one fit. It has
\code{\link{draws}} and a \code{\link{log_density}}, but no quantiles. Methods
that need independent inputs, such as \code{\link{prior_sensitivity}}, refuse
it.
}
\examples{
first <- abc_smc(function(theta) rnorm(1, theta), prior(a = dist_normal()), 1, 0.5)
p <- prior(fit_prior(first), b = dist_uniform())
smc(function(x) dnorm(2, x[, "a"] + x[, "b"], log = TRUE), p, vectorised = TRUE)
}
