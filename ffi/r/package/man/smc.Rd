\name{smc}
\alias{smc}
\alias{sample_below}
\title{Sequential Monte Carlo}
\description{
\code{smc} moves a population from the prior to the posterior by adaptive
tempering, and gives the evidence. \code{sample_below} samples the prior where a
loss is at most \code{cut}, and gives that set's prior probability, however small.
Both cope with several modes or pieces, and warn if a check fails.
}
\usage{
smc(log_lik, prior, n = 4000, power = 1, budget = NULL, batch = NULL,
    keep = 0.5, mixing = NULL, vectorised = FALSE, seed = NULL,
    progress = interactive())
sample_below(loss, prior, cut, n = 4000, least_volume = 1e-18,
             budget = NULL, batch = NULL, keep = 0.5, mixing = NULL,
             vectorised = FALSE, seed = NULL, progress = interactive())
}
\arguments{
\item{log_lik}{A function from a named vector of parameters to the log-likelihood,
without the prior. \code{-Inf} rejects the point, and \code{NA} is a failure, which
is counted and rejected. An error stops the work; see \code{\link{resume}}.}
\item{loss}{A function like \code{log_lik}, except that \code{Inf} rejects the point.}
\item{prior}{A proper \code{\link{prior}}.}
\item{n}{The population, and so the draws. It may be rounded up.}
\item{power}{What the log-likelihood is multiplied by.}
\item{cut}{The largest loss in the set.}
\item{least_volume}{The search gives up once it has found nothing in this share of
the prior.}
\item{budget}{The most evaluations. By default there is no limit.}
\item{batch}{The most points in any batch but the first; by default \code{n / 10}.}
\item{keep}{The share of the population that each stage keeps, in effect.}
\item{mixing}{How many times over each stage's chains should forget where they
started. \code{NULL} takes the library's default.}
\item{vectorised}{Whether your function takes a matrix with a row for each point,
and returns a value for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{log_evidence, log_evidence_error}{From \code{smc}: the estimate and its Monte
Carlo standard error. They are \code{NA} unless the run is complete.}
\item{volume, volume_error, log_volume}{The same for the set of \code{sample_below}.
If no point was found, the volume is 0 and \code{ending} is \code{"empty"}.}
\item{power, cut}{The one that was reached.}
\item{best, smallest_loss}{The point with the largest likelihood or the smallest
loss, and that loss.}
\item{effective}{How many independent draws the draws are worth.}
\item{stages}{The number of stages.}
}
\seealso{\code{\link{compare_models}}, \code{\link{nested_sampling}}}
\examples{
set.seed(1)
p <- prior(rate = dist_gamma(2, 0.5))
fit <- smc(function(theta) sum(dpois(c(2, 4, 3), theta, log = TRUE)), p)
fit$log_evidence
summary(fit)

# A thin ring
square <- prior(a = dist_uniform(-2, 2), b = dist_uniform(-2, 2))
ring <- sample_below(function(x) abs(rowSums(x^2) - 1), square, cut = 0.01,
                     vectorised = TRUE)
c(ring$volume, 0.02 * pi / 16)
plot(ring)
}
