\name{diagnose}
\alias{diagnose}
\title{Diagnose Markov Chains}
\description{
Rank-normalised split R-hat, effective sample sizes and Monte Carlo errors, for
draws from any sampler. The chains have converged if every R-hat is at most 1.01,
every effective sample size is at least 400, and no chain is stuck.
}
\usage{
diagnose(x, chains = NULL, probs = NULL)
}
\arguments{
\item{x}{A \link[=emuq_posterior]{posterior}; a vector, matrix or data frame of
draws, with one chain after another; an array of iterations by chains by
parameters; or the draws of \pkg{posterior} or \pkg{coda}.}
\item{chains}{How many chains a vector, matrix or data frame holds; one by default.}
\item{probs}{Further quantiles to estimate.}
}
\value{
A list, with a \code{print} method, of
\item{table}{A row for each parameter, whose columns are named as in
\pkg{posterior}. Its \code{verdict} is \code{"converged"}, \code{"short"},
\code{"unmixed"}, \code{"stuck"} or \code{"undefined"}. A figure is \code{NA} if the
draws are all the same, or one is not finite.}
\item{rhat, ess, worst}{The largest R-hat, the smallest effective sample size, and
the name of the worst parameter.}
\item{converged, message}{The verdict, and the same in words.}
\item{quantiles, quantile_errors}{With \code{probs}, a column for each.}
}
\examples{
set.seed(1)
x <- data.frame(mixed = rnorm(2000), drifting = cumsum(rnorm(2000)))
diagnose(x, chains = 4)
}
