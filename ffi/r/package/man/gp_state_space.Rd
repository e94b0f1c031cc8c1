\name{gp_state_space}
\alias{gp_state_space}
\alias{predict.emuq_gpss}
\alias{plot.emuq_gpss}
\title{Learn What a Dynamic Model Gets Wrong}
\description{
Adds a Gaussian process of the state, and Gaussian noise of unknown variance, to
the model's step or to its predicted observation. Give \code{log_obs} for the
first, and \code{observe} with \code{log_step} for the second. There is one
chain, so compare seeds if the observations hide part of the state.
}
\usage{
gp_state_space(y, init, step, log_obs = NULL, observe = NULL, log_step = NULL,
               method = "gibbs", particles = NULL, sweeps = NULL, warmup = NULL,
               inputs = NULL, basis = NULL, domain = NULL, scale = NULL,
               lengthscale = NULL, noise = NULL, times = NULL, seed = NULL,
               progress = interactive())
\method{predict}{emuq_gpss}(object, newdata, ...)
\method{plot}{emuq_gpss}(x, which = "discrepancy", ...)
}
\arguments{
\item{y}{The observations, as for \code{\link{particle_filter}}. \code{NA} is
missing.}
\item{init, step, log_obs}{As for \code{\link{particle_filter}}. Beside
\code{log_obs}, \code{step} must have no noise.}
\item{observe}{\code{observe(x, t)} gives the observation that each state
predicts, with no noise.}
\item{log_step}{\code{log_step(to, x, t)} gives the log density of each step
from \code{x} to \code{to}.}
\item{method}{\code{"gibbs"}, or \code{"variational"}, which is far quicker and
whose band is approximate.}
\item{particles}{The particles in a sweep; 30 by default.}
\item{sweeps, warmup}{The sweeps in all, and those dropped. By default Gibbs has
2,000 and 500.}
\item{inputs}{The discrepancy depends on this many of the first values of the
state, up to 3. By default it is all of them.}
\item{basis}{The sines along each input; by default 64, 14 or 7 for 1, 2 or 3
inputs.}
\item{domain}{A lower and an upper limit, in a row for each input.}
\item{scale, lengthscale, noise}{The prior medians of the discrepancy's standard
deviation and lengthscales, and the prior mean of the noise's variance. By
default these and \code{domain} come from the early paths.}
\item{times}{The time of each observation, for results and plots.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{object, x}{A result of \code{gp_state_space}.}
\item{newdata}{States, with a row each.}
\item{...}{For \code{plot}, graphical parameters.}
\item{which}{\code{"discrepancy"}, along each input with the others at their
means, or \code{"states"}.}
}
\value{
\code{predict} gives a data frame of the discrepancy's \code{mean} and
\code{sd}. The fit has
\item{mean, sd}{Of the state: a value for each time, or a row if the state is a
matrix.}
\item{noise, scale, lengthscale, lower, upper}{What was learned for each output,
and the domain.}
\item{converged, message}{The verdict, which warns of a fault.}
}
\examples{
x <- stats::filter(rnorm(100, sd = 0.5), 0.8, "recursive")
fit <- gp_state_space(
  x + rnorm(100, sd = 0.2), init = function(n) rnorm(n),
  step = function(x, t) 0.3 * x,
  log_obs = function(y, x, t) dnorm(y, x, 0.2, log = TRUE), method = "variational"
)
predict(fit, c(-1, 1))
plot(fit)
}
