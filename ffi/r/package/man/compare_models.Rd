\name{compare_models}
\alias{compare_models}
\alias{prior_sensitivity}
\title{Compare Models and Priors}
\description{
\code{compare_models} gives Bayes factors and model probabilities, with their Monte
Carlo errors. The log-likelihoods must be of the same data, and keep their constants.

\code{prior_sensitivity} says what the evidence would be under another prior, by
reweighing the draws. It warns when that is not reliable.
}
\usage{
compare_models(..., weights = NULL, reference = 1)
prior_sensitivity(fit, other)
}
\arguments{
\item{...}{Complete fits from \code{\link{smc}} or \code{\link{nested_sampling}}, or
lists of \code{log_evidence} and \code{log_evidence_error}. Their errors are taken
to be independent, so give them different seeds.}
\item{weights}{The models' prior probabilities, up to a constant; equal by default.}
\item{reference}{The name or position of the model that the others are compared with.}
\item{fit}{A \link[=emuq_posterior]{posterior}, under a proper prior.}
\item{other}{Another proper \code{\link{prior}} of the same parameters.}
}
\value{
\code{compare_models} returns a data frame with a row for each model:
\code{log_evidence}, \code{log_bayes_factor} and \code{probability}, each with its
standard error, and the \code{lower} and \code{upper} ends of the probability's 95\%
Monte Carlo interval.

\code{prior_sensitivity} returns a list, with a \code{print} method, of
\item{change, change_error}{What to add to the log evidence, and its standard error.}
\item{log_evidence, log_evidence_error}{The sum; \code{NA} for Markov chains.}
\item{effective, pareto_k}{The effective number of weighted draws, and the shape of
the largest weights, which is heavy above 0.7.}
\item{unseen}{The mass of \code{other} outside the support of the first prior, which
is taken to have no likelihood.}
\item{reliable, message}{The verdict, and the same in words.}
}
\examples{
set.seed(1)
y <- c(2, 4, 3, 3, 5, 2)
poisson <- smc(function(theta) sum(dpois(y, theta, log = TRUE)),
               prior(rate = dist_gamma(2, 0.5)))
geometric <- smc(function(theta) sum(dgeom(y, theta, log = TRUE)),
                 prior(chance = dist_beta(1, 1)))
compare_models(poisson, geometric)
prior_sensitivity(poisson, prior(rate = dist_exponential(0.1)))
}
