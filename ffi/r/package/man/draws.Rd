\name{draws}
\alias{draws}
\alias{draws.emuq_dist}
\alias{draws.emuq_prior}
\alias{draws.emuq_emulator}
\alias{draws.emuq_expansion}
\alias{draws.emuq_abc}
\alias{draws.emuq_posterior}
\alias{draws.emuq_waves}
\title{Random Draws}
\description{Equally weighted draws from a distribution, a prior, an emulator, the
expansion of a field, a posterior, or what a history match has left.}
\usage{
draws(object, ...)
\method{draws}{emuq_dist}(object, n = 1, seed = NULL, ...)
\method{draws}{emuq_prior}(object, n = 1, seed = NULL, ...)
\method{draws}{emuq_emulator}(object, newdata, n = 1, seed = NULL, ...)
\method{draws}{emuq_expansion}(object, n = 1, seed = NULL, ...)
\method{draws}{emuq_abc}(object, ...)
\method{draws}{emuq_posterior}(object, ...)
\method{draws}{emuq_waves}(object, n = NULL, seed = NULL, ...)
}
\arguments{
\item{object}{What to draw from.}
\item{n}{The number of draws. For a study, \code{NULL} gives the sample that it
holds, and a number makes new draws.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{newdata}{The points at which to draw the function jointly.}
\item{...}{Not used.}
}
\value{
A vector for a distribution, and a data frame for a prior, a fit or a study.
Markov chains follow one another. For an
emulator, an array of draws by points, and by outputs if there are several. From
an exact fit, its attribute \code{jitter} is any variance added to make the
covariance invertible. For an expansion, a Gaussian field in each row.
}
\examples{
draws(dist_beta(2, 5), 3)

em <- emulate(1:6, sin(1:6))
x <- seq(0, 7, by = 0.1)
matplot(x, t(draws(em, x, n = 5)), type = "l", ylab = "Draws")
}
