\name{particle_smoother}
\alias{particle_smoother}
\title{Particle Smoothers}
\description{
Gives each state's distribution given later observations too. By default it
follows the particles' ancestors, which suits short series. It warns if too few
particles lie behind some time.
}
\usage{
particle_smoother(y, init, step, log_obs, log_step = NULL, lag = NULL, n = 4000,
                  paths = 1000, moves = NULL, ...)
}
\arguments{
\item{y, init, step, log_obs}{As for \code{\link{particle_filter}}.}
\item{log_step}{\code{log_step(to, x, t)} gives the log density of each step
from \code{x} to \code{to}, up to a constant. With it the paths are sampled
backwards, which suits long series.}
\item{lag}{Smooths each state by only this many later observations, and draws no
paths.}
\item{n}{The number of particles.}
\item{paths}{The number of paths to draw.}
\item{moves}{The Metropolis moves of each path at each time, in backward
sampling; 4 by default.}
\item{...}{Other arguments of \code{\link{particle_filter}}, such as
\code{probs} and \code{seed}.}
}
\value{
A list, with \code{print}, \code{summary} and \code{plot} methods, that includes
\item{mean, sd}{Of the state: a value for each time, or a row if the state is a
matrix.}
\item{quantiles}{As for \code{\link{particle_filter}}.}
\item{paths}{An array of path by time, and then by state if that is a matrix.
\code{\link{draws}} gives them as a data frame.}
\item{effective_size}{The least, over the times, of the effective number of
particles behind a state.}
\item{log_likelihood, filter}{The result of the filter.}
}
\examples{
fit <- particle_smoother(
  Nile, init = function(n) rnorm(n, 1000, 200),
  step = function(x, t) rnorm(length(x), x, 38),
  log_obs = function(y, x, t) dnorm(y, x, 123, log = TRUE),
  log_step = function(to, x, t) dnorm(to, x, 38, log = TRUE)
)
summary(fit)
plot(fit)
}
