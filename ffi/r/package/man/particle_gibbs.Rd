\name{particle_gibbs}
\alias{particle_gibbs}
\title{Particle Gibbs with Ancestor Sampling}
\description{
Samples the paths of a state-space model, alone or with its parameters. It is
exact for any number of particles from two, and needs the transition density.
Each density must include every term that depends on the parameters.
}
\usage{
particle_gibbs(y, init, step, log_obs, log_step = NULL, prior = NULL,
               n = 1000 * chains, chains = 4, particles = NULL, warmup = NULL,
               paths = NULL, log_init = NULL, conditional = NULL, start = NULL,
               proposals = if (vectorised) 15 else 2, ancestor_sampling = TRUE,
               times = NULL, vectorised = FALSE, seed = NULL,
               progress = interactive())
}
\arguments{
\item{y}{The observations, as for \code{\link{particle_filter}}. \code{NA} is
missing.}
\item{init, step, log_obs}{As for \code{\link{particle_filter}}, with the
parameters last: \code{init(n, theta)}, \code{step(x, t, theta)} and
\code{log_obs(y_t, x, t, theta)}. \code{theta} is one named vector. With no
\code{prior}, no function takes \code{theta}.}
\item{log_step}{\code{log_step(to, x, t, theta)} gives the log density of each
step from \code{x} to \code{to}.}
\item{prior}{A \code{\link{prior}}, or \code{NULL} for the paths alone.}
\item{n}{The draws from all the chains together.}
\item{chains}{The number of chains.}
\item{particles}{The particles of each chain; 30 by default.}
\item{warmup}{The sweeps that are dropped; by default 500, or 100 with no
parameters.}
\item{paths}{The paths that each chain stores; 50 by default.}
\item{log_init}{\code{log_init(x, theta)} gives the log density of the first
state. It is needed if \code{init} reads \code{theta}.}
\item{conditional}{\code{conditional(theta, path)} draws the parameters given
one path, in place of self-tuned moves.}
\item{start}{The first parameters of every chain. Give them if the prior is
vague.}
\item{proposals}{The proposals in a move of the parameters, up to 15. Unless
\code{vectorised}, each costs a call of your functions at every time.}
\item{ancestor_sampling}{Without it, the early states of a long series seldom
change.}
\item{times}{The time of each observation, for results and plots.}
\item{vectorised}{Whether \code{theta} is instead a matrix with a row for each
particle, so that one call serves many sets of parameters.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
With a \code{prior} it is a \link[=emuq_posterior]{posterior}, and
\code{plot(fit, "states")} shows the states. With none, \code{plot} shows them
and \code{\link{draws}} gives the paths. It has
\item{mean, sd}{Of the state: a value for each time, or a row if the state is a
matrix.}
\item{error}{The Monte Carlo error of that mean.}
\item{paths}{An array of path by time, and then by state if that is a matrix.}
\item{rhat, ess}{The worst of any parameter or state.}
\item{renewal}{The least share of sweeps that replaced a time's state.}
}
\examples{
fit <- particle_gibbs(
  Nile[1:10], init = function(n) rnorm(n, 1000, 200),
  step = function(x, t) rnorm(length(x), x, 38),
  log_obs = function(y, x, t) dnorm(y, x, 123, log = TRUE),
  log_step = function(to, x, t) dnorm(to, x, 38, log = TRUE), n = 2000
)
plot(fit)
}
