\name{abc_rejection}
\alias{abc_rejection}
\title{Rejection ABC}
\description{
Approximate Bayesian computation: simulates at draws from the prior, and keeps
those whose summaries are close to the observed ones.
}
\usage{
abc_rejection(simulate, prior, observed, tolerance = NULL, n = 1000,
              budget = NULL, distance = "euclidean", scale = NULL,
              errors = NULL, probabilistic = FALSE, vectorised = FALSE,
              batch = NULL, seed = NULL, progress = interactive())
}
\arguments{
\item{simulate}{A function from a named vector of parameters to a vector of
summaries. \code{NA} or an infinite summary marks a failed run, which is counted
and never kept. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}.}
\item{observed}{The observed summaries. If \code{simulate} uses the same names,
they are matched by name.}
\item{tolerance}{The largest distance that is kept, which may be 0. \code{NULL}
spends the whole budget, and keeps the closest.}
\item{n}{The number of draws to keep.}
\item{budget}{The most simulations. By default it is \code{100 * n} when keeping
the closest, and otherwise \code{1000 * n} or a million, whichever is more.
Running out gives a warning, and the draws so far.}
\item{distance}{\code{"euclidean"}, \code{"max"}, or a
\code{function(simulated, observed)}, whose two arguments may then be any
objects.}
\item{scale}{What each summary's difference is divided by.}
\item{errors}{One of the \link{distributions}, or a list with one for each
summary. Acceptance is then by chance, and the draws are exact for a model in
which each observation is the simulator's output plus that error.}
\item{probabilistic}{With a function as \code{distance}, whether to keep each run
with chance \code{exp(-distance)}.}
\item{vectorised}{Whether \code{simulate} takes a matrix with a row for each run,
and returns a value or a row for each. A \code{distance} function then gets that
whole result, and returns a value for each run.}
\item{batch}{The most runs in one batch; 1,024 by default.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
}
\value{
A list, with \code{\link{draws}}, \code{print}, \code{summary} and \code{plot}
methods, that includes
\item{draws, outputs, distances}{The parameters, summaries and distance of each
run kept. With a \code{distance} function, the one output is the distance.}
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{acceptance}{The share of runs that were acceptable.}
\item{tolerance}{The stated one, or the largest distance among the closest.
\code{NA} if acceptance is by chance.}
\item{ending}{\code{"complete"}, \code{"budget"}, or \code{"running"} if it was
stopped.}
\item{seed}{The seed that was used.}
}
\examples{
p <- prior(rate = dist_gamma(2, 0.5))
fit <- abc_rejection(function(theta) mean(rpois(10, theta["rate"])), p,
                     observed = 3.2, tolerance = 0.15, n = 200)
summary(fit)
plot(fit)

# Exact inference for an observation with normal error, many runs at a time
fit <- abc_rejection(function(theta) sqrt(theta[, "rate"]), p, observed = 2,
                     errors = dist_normal(0, 0.1), vectorised = TRUE)
head(draws(fit))
}
