\name{nested_sampling}
\alias{nested_sampling}
\title{Nested Sampling}
\description{
Gives the evidence and posterior draws, with several modes or flat parts in the
likelihood. It warns if new points did not rank evenly among the live ones, or if
another check fails.
}
\usage{
nested_sampling(log_lik, prior, n = NULL, live = NULL, search = "automatic",
                tolerance = 0.1, steps = NULL, budget = NULL, batch = NULL,
                vectorised = FALSE, seed = NULL, progress = interactive())
}
\arguments{
\item{log_lik}{A function from a named vector of parameters to the log-likelihood,
without the prior. \code{-Inf} rejects the point, and \code{NA} is a failure, which
is counted and rejected. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A proper \code{\link{prior}}.}
\item{n}{The number of draws; by default four for each live point, up to 10,000.}
\item{live}{The live points; by default 450, or 25 for each parameter if that is
more. Four times as many halve the error.}
\item{search}{How new points are found: \code{"ellipsoids"}, \code{"slices"}, or
\code{"automatic"}, which takes ellipsoids for up to 12 parameters.}
\item{tolerance}{The run ends when the live points could hold no more than this
share of the evidence.}
\item{steps}{The slice moves that make one new point.}
\item{budget}{The most evaluations. By default there is no limit.}
\item{batch}{The most points in a batch; by default a tenth of the live points.}
\item{vectorised}{Whether \code{log_lik} takes a matrix with a row for each point,
and returns a value for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{log_evidence, log_evidence_error}{The estimate and its Monte Carlo standard
error.}
\item{information}{The Kullback-Leibler divergence of the posterior from the prior.}
\item{insertion_p}{The p-value of the check of ranks.}
\item{effective}{The effective number of draws, some of which are copies.}
}
\seealso{\code{\link{compare_models}}, \code{\link{smc}}}
\examples{
set.seed(1)
eggbox <- function(x) (2 + cos(x[, "a"] / 2) * cos(x[, "b"] / 2))^5
side <- dist_uniform(0, 10 * pi)
fit <- nested_sampling(eggbox, prior(a = side, b = side), vectorised = TRUE)
fit
plot(fit)
}
