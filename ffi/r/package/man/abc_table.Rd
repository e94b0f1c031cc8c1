\name{abc_table}
\alias{abc_table}
\title{ABC from a Table of Runs}
\description{
Finds a posterior from runs that are already made, at parameters drawn from the
prior.
}
\usage{
abc_table(parameters, summaries, observed, prior = NULL, tolerance = NULL,
          n = NULL, adjustment = "none", scaling = "automatic", scale = NULL,
          distance = "euclidean", pool = NULL, pilot = NULL, seed = NULL)
}
\arguments{
\item{parameters}{The parameters, with a row for each run.}
\item{summaries}{The summaries, with a row for each run. A run with one that is
not finite has failed.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{prior}{The \code{\link{prior}}, whose bounds an adjustment then respects.}
\item{tolerance}{Keeps the runs within this distance, or a random \code{n} of
them. \code{NULL} keeps the closest.}
\item{n}{The most runs to keep. By default it is the closest 1\% but from 100 to
1,000, or up to 1,000 within a tolerance.}
\item{adjustment}{\code{"none"}, \code{"linear"} or \code{"ridge"}; see
\code{\link{abc_adjust}}.}
\item{scaling}{\code{"none"}, or one of the maps of \code{\link{summary_map}}.
\code{"automatic"} is robust unless there is a \code{tolerance} or a
\code{scale}.}
\item{scale}{What each summary's difference is divided by.}
\item{distance}{\code{"euclidean"} or \code{"max"}.}
\item{pool}{The nearest runs held for \code{\link{check_coverage}}; about 16 a
draw by default.}
\item{pilot}{The runs held at random, for scales and the other checks; 10,000 by
default.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{rows, unadjusted, outputs, distances}{The place in the table, parameters,
summaries and distance of each draw's run.}
\item{tolerance, scale, acceptance}{What was applied, and the share of runs that
met it.}
\item{verdict}{\code{"sound"}, or a fault that \code{message} and a warning
explain.}
}
\examples{
runs <- draws(prior(a = dist_normal()), 20000)
s <- rnorm(20000, runs$a)
fit <- abc_table(runs, s, observed = 1, tolerance = 0.5, adjustment = "ridge")
summary(fit)
}
