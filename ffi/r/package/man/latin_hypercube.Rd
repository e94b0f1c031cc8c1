\name{latin_hypercube}
\alias{latin_hypercube}
\alias{sobol_points}
\title{Space-Filling Designs}
\description{A maximin Latin hypercube, for training runs, or scrambled Sobol'
points, which are quick in large numbers and can be extended.}
\usage{
latin_hypercube(prior, n, seed = NULL)
sobol_points(prior, n, skip = 0, seed = NULL)
}
\arguments{
\item{prior}{A \code{\link{prior}}, whose quantiles the design is mapped through,
or a number of inputs, for the unit cube.}
\item{n}{The number of points.}
\item{skip}{Points of the sequence to pass over. With the same \code{seed}, this
extends an earlier design.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
}
\value{A data frame with a row for each point.}
\examples{
p <- prior(a = dist_uniform(0, 10), b = dist_log_uniform(0.01, 1))
plot(latin_hypercube(p, 20), log = "y")
sobol_points(2, 4, skip = 4, seed = 1)
}
