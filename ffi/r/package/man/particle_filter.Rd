\name{particle_filter}
\alias{particle_filter}
\title{Particle Filters}
\description{
Follows the hidden state of a time series, and estimates its likelihood. Your
functions take all the particles at once: a vector, or a matrix with a row each.
A particle for which they give \code{NA} has failed; it is counted, and gets no
weight.
}
\usage{
particle_filter(y, init, step, log_obs, n = 1000, resample_below = 0.5,
                resampling = "systematic", probs = NULL, seed = NULL,
                progress = interactive(), method = "particle", guided = FALSE,
                look_ahead = NULL, times = NULL, ahead = 0,
                simulate_obs = NULL)
}
\arguments{
\item{y}{The observations: a vector, a time series, or a table with a row for
each time. \code{NA} is a missing observation, at which the particles move but
are not weighed. A row that is only partly \code{NA} goes to \code{log_obs}.}
\item{init}{\code{init(n)} draws the state at the first observation.}
\item{step}{\code{step(x, t)} moves the states on to observation \code{t}, which
is 2, 3 and so on.}
\item{log_obs}{\code{log_obs(y_t, x, t)} gives the log density of observation
\code{t} for each particle.}
\item{n}{The number of particles.}
\item{resample_below}{Resample when the effective sample size is below this share
of \code{n}. 1 always resamples, and 0 never does.}
\item{resampling}{\code{"systematic"}, \code{"stratified"}, \code{"residual"} or
\code{"multinomial"}.}
\item{probs}{Probabilities at which to record quantiles of the state.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{method}{\code{"particle"}, or \code{"quasi"} for sequential quasi-Monte
Carlo, which is more precise if \code{init} and \code{step} take their noise from
\code{\link{run_normals}} or \code{run_uniforms}.}
\item{guided}{Whether \code{init} and \code{step} may draw from a proposal. Their
states then carry the attribute \code{"log_weight"}: the log of the model's density
over the proposal's. \code{\link{sde_step}} sets it.}
\item{look_ahead}{For an auxiliary filter, \code{look_ahead(y_t, x, t)} gives a
rough log density of observation \code{t}, given the states one time before.}
\item{times}{The time of each observation and forecast, for results and plots.
\code{t} remains a position, so an irregular step spans \code{times[t - 1:0]}.}
\item{ahead}{How many times to forecast beyond the data.}
\item{simulate_obs}{\code{simulate_obs(x, t)} draws an observation from each
particle, noise included, for \code{\link{check_forecasts}}.}
}
\value{
A list, with \code{print}, \code{summary}, \code{plot} and \code{logLik} methods,
that includes
\item{log_likelihood}{The logarithm of an unbiased estimate of the likelihood.}
\item{mean, sd}{Of the state, given the observations so far: a value for each
time, or a row if the state is a matrix. Times not reached are \code{NA}.}
\item{quantiles}{An array of time by probability, or of time by state by
probability.}
\item{effective_size, cumulative}{The effective sample size and the
log-likelihood after each time.}
\item{particles, weights}{Those at the last time, if the filter got there.}
\item{ranks, crps}{With \code{simulate_obs}, the scores of each forecast.}
\item{resamplings, failed}{Counts.}
\item{ending}{\code{"complete"}; \code{"died"} if no particle could explain an
observation; \code{"failed"} if every particle failed; or \code{"running"} if it
was stopped (see \code{\link{resume}}). The middle two give a warning, and a
log-likelihood of \code{-Inf}.}
\item{died_at}{The observation at which that happened.}
\item{seed}{The seed that was used.}
}
\examples{
flow <- Nile
flow[21:30] <- NA
fit <- particle_filter(
  flow,
  init = function(n) rnorm(n, 1000, 200),
  step = function(x, t) x + rnorm(length(x), sd = 38),
  log_obs = function(y, x, t) dnorm(y, x, 123, log = TRUE)
)
summary(fit)
plot(fit)
}
