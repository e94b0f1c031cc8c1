\name{ensemble_filter}
\alias{ensemble_filter}
\title{The Ensemble Kalman Filter}
\description{
Moves its members towards each observation instead of weighting them, so a few
dozen can track a large state. Its log-likelihood is a Gaussian approximation.
}
\usage{
ensemble_filter(y, init, step, observe, sd, n = 100, inflation = 1,
                radius = NULL, state_places = NULL, observed_places = NULL,
                probs = NULL, times = NULL, ahead = 0, simulate_obs = NULL,
                seed = NULL, progress = interactive())
}
\arguments{
\item{y}{The observations, as for \code{\link{particle_filter}}. \code{NA} is
missing.}
\item{init, step, simulate_obs}{As for \code{\link{particle_filter}}.}
\item{observe}{\code{observe(x, t)} gives the observation that each member
predicts, with no noise.}
\item{sd}{The standard deviation of each observed value's independent noise.}
\item{n}{The number of members.}
\item{inflation}{Multiplies each member's distance from the mean before an
update.}
\item{radius}{For localisation: an observed value moves only the parts of the
state within this distance.}
\item{state_places, observed_places}{The place of each value of the state, and
of an observation: a vector, or a matrix of up to three columns.}
\item{probs}{Probabilities at which to record quantiles of the state.}
\item{times}{The time of each observation, for results and plots.}
\item{ahead}{How many times to forecast beyond the data.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
The same as \code{\link{particle_filter}}.
}
\examples{
fit <- ensemble_filter(
  Nile, init = function(n) rnorm(n, 1000, 200),
  step = function(x, t) rnorm(length(x), x, 38), observe = function(x, t) x, sd = 123
)
plot(fit)
}
