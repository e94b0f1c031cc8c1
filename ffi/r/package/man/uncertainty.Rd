\name{uncertainty}
\alias{uncertainty}
\alias{plot.emuq_uncertainty}
\title{Uncertainty Analysis}
\description{The distribution of a simulator's output when its inputs follow
their priors, with bands for the emulator's own uncertainty.}
\usage{
uncertainty(em, prior, probs = c(0.05, 0.5, 0.95), thresholds = NULL,
            noise = FALSE, level = 0.95, points = NULL, realisations = NULL,
            seed = NULL)
\method{plot}{emuq_uncertainty}(x, output = 1, ...)
}
\arguments{
\item{em}{An emulator.}
\item{prior}{A \code{\link{prior}}, matched to its inputs by name.}
\item{probs}{The probabilities of the quantiles.}
\item{thresholds}{Where to find the distribution function: a vector, or a column
for each output. By default, 101 values that span each output.}
\item{noise}{Whether to include the noise of a run.}
\item{level}{The probability of each band.}
\item{points}{Points in each of eight samples of the priors; 1024 by default.
The time grows as their cube.}
\item{realisations}{Draws of the emulator; 400 by default.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{x}{A result.}
\item{output}{The name or position of the output to plot.}
\item{...}{Graphical parameters.}
}
\value{
A list of the data frames \code{mean}, \code{variance}, \code{quantiles} and
\code{cdf}. Each has the \code{output}, its \code{value}, \code{lower} and
\code{upper} limits, and the two sources of error: \code{sampling_sd} and
\code{emulator_sd}. \code{plot} draws the distribution function.
}
\examples{
p <- prior(load = dist_normal(10, 2), area = dist_uniform(1, 2))
x <- latin_hypercube(p, 12)
stress <- uncertainty(emulate(x, x$load / x$area), p, points = 128)
stress
plot(stress)
}
