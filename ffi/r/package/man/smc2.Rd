\name{smc2}
\alias{smc2}
\alias{pmmh}
\title{Parameters and Evidence of a State-Space Model}
\description{
\code{smc2} takes the observations in turn, and gives the evidence too.
\code{pmmh} is particle marginal Metropolis-Hastings. Both are exact for any
number of particles, choose that number themselves, and need no transition
density. Parameters whose filter dies are rejected.
}
\usage{
smc2(y, init, step, log_obs, prior, n = 1000, particles = NULL,
     most_particles = NULL, mixing = NULL, batch = NULL, method = "particle",
     guided = FALSE, vectorised = FALSE, seed = NULL, progress = interactive())
pmmh(y, init, step, log_obs, prior, n = 1000 * chains, chains = 4,
     warmup = NULL, particles = NULL, most_particles = NULL,
     method = "particle", guided = FALSE, vectorised = FALSE, seed = NULL,
     progress = interactive())
}
\arguments{
\item{y}{The observations, as for \code{\link{particle_filter}}. \code{NA} is
missing.}
\item{init, step, log_obs}{As for \code{\link{particle_filter}}, with the
parameters last: \code{init(n, theta)}, \code{step(x, t, theta)} and
\code{log_obs(y_t, x, t, theta)}. \code{theta} is one named vector.}
\item{prior}{A \code{\link{prior}}.}
\item{n}{The number of draws in all.}
\item{particles, most_particles}{The first and fewest particles in a filter, and
the most; 64 and 1,024 by default. Making them equal fixes the number.}
\item{mixing}{How many times over a stage's chains forget their starts; 4 by
default. The cost is about proportional.}
\item{batch}{The filters in a round of proposals; by default a tenth of
\code{n}, and at least 50.}
\item{method, guided}{As for \code{\link{particle_filter}}.}
\item{vectorised}{Whether \code{theta} is instead a matrix with a row for each
particle, so that one call serves many sets of parameters.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{chains}{The number of chains.}
\item{warmup}{The iterations in which chains adapt, and particles are chosen;
200 by default.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{particles, noise}{The particles in each filter, and the standard deviation
of a filter's log-likelihood.}
\item{evaluations, failed}{The filters that were run, and those that failed.}
\item{log_evidence, log_evidence_error}{From \code{smc2}; see
\code{\link{compare_models}}.}
\item{effective, stages, restarts, collapsed}{From \code{smc2}: the independent
draws that the population is worth, how often it moved and started again, and
whether an observation left few points with any weight.}
\item{rhat, ess, acceptance}{From \code{pmmh}.}
}
\examples{
init <- function(n, theta) rnorm(n, 1000, 200)
step <- function(x, t, theta) rnorm(length(x), x, 38)
log_obs <- function(y, x, t, theta) dnorm(y, x, theta[["sd"]], log = TRUE)
fit <- smc2(Nile[1:10], init, step, log_obs, prior(sd = dist_log_normal(5, 0.5)),
            n = 300)
summary(fit)
}
