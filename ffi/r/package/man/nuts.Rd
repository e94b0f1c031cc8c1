\name{nuts}
\alias{nuts}
\alias{markov_chains}
\title{Markov Chain Monte Carlo}
\description{
\code{nuts} is the No-U-Turn sampler, for a smooth likelihood of real parameters.
\code{markov_chains} needs no gradient, and also suits integers and hard edges.
Both warn if the chains have not converged, or if the model failed anywhere.
}
\usage{
nuts(log_lik, prior, gradient = NULL, n = 1000 * chains, warmup = 1000,
     chains = 4, temperatures = 1, thin = 1, start = NULL,
     metric = "low_rank", acceptance = NULL, step = NULL, max_depth = 10,
     power = 1, skip_chains = 0, vectorised = FALSE, seed = NULL,
     progress = interactive())
markov_chains(log_lik, prior, method = "slice", n = 1000 * chains,
              warmup = 1000, chains = 4, temperatures = 1, thin = 1,
              start = NULL, metric = "low_rank", acceptance = NULL,
              step = NULL, power = 1, skip_chains = 0, vectorised = FALSE,
              seed = NULL, progress = interactive())
}
\arguments{
\item{log_lik}{A function from a named vector of parameters to the log-likelihood,
without the prior. \code{-Inf} rejects the point, and \code{NA} is a failure, which
is counted and rejected. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}. Bounds are handled for you.}
\item{gradient}{A function like \code{log_lik} that returns its gradient, in the
order of \code{prior} whatever its names. \code{TRUE} takes it from the attribute
\code{"gradient"} of the log-likelihood, as \code{\link{deriv}} gives it.
\code{NULL} uses finite differences. See \code{\link{check_gradient}}.}
\item{method}{\code{"slice"}, \code{"differential"} for differential evolution, or
\code{"walk"} for an adaptive random walk, whose likelihood may be an unbiased
estimate.}
\item{n}{The draws to keep in all. It is rounded up to a multiple of \code{chains}.}
\item{warmup}{The iterations in which each chain first adapts.}
\item{chains}{The number of chains.}
\item{temperatures}{Copies of each chain, from the posterior down to the prior,
which swap states. Try 12 if the posterior may have several modes.}
\item{thin}{Each chain makes this many draws for each one that is kept.}
\item{start}{One point, or a row for each chain. By default they start from the prior.}
\item{metric}{What warm-up learns of the posterior's shape: \code{"unit"} for
nothing, \code{"diagonal"}, \code{"low_rank"} or \code{"dense"}.}
\item{acceptance}{The mean acceptance to aim at. For NUTS it is 0.8 by default, or
0.9 with tempering, and rises if warm-up nearly diverges.}
\item{step}{A fixed step, in units of the metric. By default it adapts.}
\item{max_depth}{The most times that a trajectory doubles.}
\item{power}{What the log-likelihood is multiplied by.}
\item{skip_chains}{The chains before these, when several processes share one run
and one \code{seed}.}
\item{vectorised}{Whether your functions take a matrix with a row for each point,
and return a value, or a row of the gradient, for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{rhat, ess}{The largest split R-hat and the smallest effective sample size,
over every draw, kept or not. \code{\link{diagnose}} gives the rank-normalised ones.}
\item{divergences, deep}{The draws whose trajectory diverged, or reached
\code{max_depth}.}
\item{acceptance}{The mean chance of acceptance since warm-up.}
\item{trace}{For each draw: its \code{chain}, \code{iteration},
\code{log_likelihood}, \code{acceptance} and \code{steps}, and whether it was
\code{divergent}.}
\item{ladder}{For each chain and temperature: the \code{power}, the \code{step}, and
the rate of \code{swaps} with the next.}
\item{trips}{The states that came all the way from the prior to the posterior.}
}
\examples{
set.seed(1)
log_lik <- function(theta) {
  sum(dnorm(cars$dist, theta[["slope"]] * cars$speed, theta[["sd"]], log = TRUE))
}
p <- prior(slope = dist_flat(), sd = dist_log_normal(2, 1))
fit <- nuts(log_lik, p)
summary(fit)
plot(fit)

# Two modes, which hold 80\% and 20\% of the posterior
two <- function(x) log(0.8 * dnorm(x, -5) + 0.2 * dnorm(x, 5, 0.5))
fit <- markov_chains(two, prior(x = dist_uniform(-10, 10)), temperatures = 4,
                     vectorised = TRUE)
mean(draws(fit)$x < 0)
}
