\name{sde_step}
\alias{sde_step}
\title{Move Particles through an SDE}
\description{
Integrates \code{dx = drift dt + sigma dW} over an interval by Euler-Maruyama,
with independent noise in each component. It is the step of a filter, or a
simulator on its own.
}
\usage{
sde_step(x, drift, sigma, from, to, step, target = NULL, sd = NULL,
         scale = NULL, antithetic = FALSE, from_runs = FALSE, seed = NULL)
}
\arguments{
\item{x}{The states: a vector, or a matrix with a row for each particle.}
\item{drift}{\code{drift(x, time)} gives the drifts, in the shape of \code{x}.}
\item{sigma}{Each component's noise, which may be 0.}
\item{from, to}{The ends of the interval: one each, or one for each particle.}
\item{step}{The length of every step but the last. The error is of this order.}
\item{target, sd}{Steers each component whose \code{target} is not \code{NA}
towards it, as an observation at \code{to} with error \code{sd}.}
\item{scale}{\code{scale(x, time)} gives factors of \code{sigma}, for noise that
depends on the state.}
\item{antithetic}{Whether neighbouring particles get opposite noise. Do not use
it in \code{\link{particle_gibbs}}.}
\item{from_runs}{Whether the noise is keyed by the runs in hand, as
\code{\link{run_normals}} is, instead of by \code{seed}. Two such calls within
one call of your function then get the same noise.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
}
\value{
The moved states. With a \code{target} they carry the attribute
\code{"log_weight"}, which undoes the steering in a filter with \code{guided =
TRUE}.
}
\examples{
x <- sde_step(rep(1, 1000), function(x, time) -x, sigma = 0.5, from = 0, to = 1,
              step = 0.01)
c(mean(x), exp(-1))
}
