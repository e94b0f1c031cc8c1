\name{abc_mcmc}
\alias{abc_mcmc}
\title{ABC by Markov Chains}
\description{
Chains that move only when a simulation is within the tolerance. They close in
on it together, while they tune their proposals.
}
\usage{
abc_mcmc(simulate, prior, observed, tolerance = NULL, n = 1000 * chains,
         chains = 4, warmup = NULL, budget = NULL, distance = "euclidean",
         scale = NULL, start = NULL, ahead = NULL, moves = NULL,
         vectorised = FALSE, seed = NULL, progress = interactive())
}
\arguments{
\item{simulate}{A function from a named vector of parameters to a vector of
summaries. \code{NA} or an infinite summary marks a failed run, which is
counted. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{tolerance}{The largest distance that is accepted. \code{NULL} lowers it
until an accepted run costs about 25 simulations.}
\item{n}{The draws from all the chains together.}
\item{chains}{The number of chains.}
\item{warmup}{The sweeps that are dropped after tuning; by default 10 for one
block, and otherwise 100.}
\item{budget}{The most simulations. By default each block has 1,000 a draw, or a
million if that is more.}
\item{distance}{\code{"euclidean"}, \code{"max"}, or a \code{function(simulated,
observed)} such as \code{\link{sample_distance}}.}
\item{scale}{What each summary's difference is divided by.}
\item{start}{One first point, or a row for each chain. By default they come from
the prior.}
\item{ahead}{The most runs that one chain asks for at once; 64 by default. 1
wastes none.}
\item{moves}{The accepted moves that a walk is tuned to make for each draw; 5 by
default.}
\item{vectorised}{Whether your functions take a matrix with a row for each run,
and return a value or a row for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{rhat, ess}{The largest R-hat, and the smallest effective sample size.}
\item{tolerance, acceptance}{The tolerance in force, and the share of runs
accepted at it.}
}
\examples{
fit <- abc_mcmc(function(theta) rnorm(nrow(theta), theta), prior(a = dist_normal()),
                observed = 1, tolerance = 0.3, vectorised = TRUE)
summary(fit)
plot(fit)
}
