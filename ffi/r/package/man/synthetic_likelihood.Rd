\name{synthetic_likelihood}
\alias{synthetic_likelihood}
\title{Markov Chains on a Simulated Likelihood}
\description{
Estimates the likelihood of each proposal from many runs there. The default
suits summaries that are close to normal.
}
\usage{
synthetic_likelihood(simulate, prior, observed, n = 1000 * chains,
                     replicates = NULL, estimator = "synthetic",
                     tolerance = NULL, shrinkage = NULL, distance = "euclidean",
                     scale = NULL, warmup = NULL, chains = 4, temperatures = 1,
                     start = NULL, vectorised = FALSE, seed = NULL,
                     progress = interactive())
}
\arguments{
\item{simulate}{A function from a named vector of parameters to a vector of
summaries. \code{NA} or an infinite summary marks a failed run, which is
counted. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{n}{The draws from all the chains together.}
\item{replicates}{The runs at each point. By default there are 20 a summary and
at least 100, or 1,000 for a kernel.}
\item{estimator}{\code{"synthetic"} is a normal density with the summaries' mean
and shrunken covariance. \code{"uniform"}, \code{"gaussian"} and
\code{"exponential"} are the means of those kernels of the distance.}
\item{tolerance}{The width that a kernel needs.}
\item{shrinkage}{How far correlations shrink, from 0 to 1. \code{NULL}
cross-validates.}
\item{distance}{\code{"euclidean"}, \code{"max"}, or a \code{function(simulated,
observed)} such as \code{\link{sample_distance}}.}
\item{scale}{What each summary's difference is divided by.}
\item{warmup}{The iterations in which each chain adapts; 300 by default.}
\item{chains}{The number of chains.}
\item{temperatures}{Copies of each chain, from the posterior down to the prior.}
\item{start}{One first point, or a row for each chain. By default they come from
the prior.}
\item{vectorised}{Whether your functions take a matrix with a row for each run,
and return a value or a row for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{rhat, ess}{The largest R-hat, and the smallest effective sample size.}
\item{replicates, acceptance}{The runs at each point, and the mean chance of a
move.}
}
\examples{
fit <- synthetic_likelihood(function(theta) rnorm(nrow(theta), theta),
                            prior(a = dist_normal()), observed = 1,
                            vectorised = TRUE)
summary(fit)
}
