\name{abc_smc}
\alias{abc_smc}
\alias{update.emuq_abc_smc}
\title{Sequential ABC}
\description{
Lowers the tolerance in generations, and proposes parameters where earlier
simulations were accepted. It samples the same posterior as
\code{\link{abc_rejection}}, from far fewer simulations. \code{update} takes a
run that has ended to a lower tolerance or a bigger budget.
}
\usage{
abc_smc(simulate, prior, observed, tolerance = NULL, n = 1000, budget = NULL,
        distance = "euclidean", scale = NULL, scaling = "automatic",
        keep = NULL, vectorised = FALSE, batch = NULL, seed = NULL,
        progress = interactive())
\method{update}{emuq_abc_smc}(object, simulate, tolerance = NULL, budget = NULL,
       distance = NULL, ...)
}
\arguments{
\item{simulate}{A function from a named vector of parameters to a vector of
summaries. \code{NA} or an infinite summary marks a failed run, which is
counted. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{tolerance}{The final tolerance, which may be 0, in the summaries' own
units unless they are scaled. \code{NULL} goes as low as the budget allows. In
\code{update} it is in the run's own \code{scale}.}
\item{n}{The number of draws.}
\item{budget}{The most simulations, counting any so far. By default it is about
\code{100 * n} with no tolerance, and otherwise \code{1000 * n} or a million,
whichever is more. Running out gives a warning, and the last whole population.}
\item{distance}{\code{"euclidean"}, \code{"max"}, or a \code{function(simulated,
observed)} such as \code{\link{sample_distance}}.}
\item{scale}{What each summary's difference is divided by.}
\item{scaling}{\code{"fixed"} uses \code{scale}. \code{"prior"} uses each
summary's robust spread under the prior, and \code{"adaptive"} its spread in
each generation, which allows no \code{tolerance}. \code{"automatic"} is
adaptive for several summaries with no \code{tolerance} or \code{scale}, and
otherwise fixed.}
\item{keep}{The share of a population that the next tolerance keeps; 0.25 by
default.}
\item{vectorised}{Whether your functions take a matrix with a row for each run,
and return a value or a row for each.}
\item{batch}{The most runs in one batch; 1,024 by default.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{object}{A result of \code{abc_smc}. It holds no functions, so give
\code{simulate} again, and any \code{distance} that was one.}
\item{...}{Not used.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{gave_up}{The runs that \code{\link{give_up}} ended.}
\item{tolerance, scale}{Those of the last whole population.}
\item{population}{Its \code{draws}, \code{outputs}, \code{distances} and
\code{weights}.}
\item{effective}{The independent draws that it is worth.}
\item{log_evidence, log_evidence_error}{The log of the chance that a run from
the prior is within that tolerance. Compare it between models only under the
same summaries, scales and tolerance.}
\item{history}{A row for each generation, which \code{plot(fit, "generations")}
shows.}
}
\examples{
p <- prior(mean = dist_normal(0, 10), sd = dist_uniform(0, 5))
simulate <- function(theta) {
  x <- rnorm(50, theta[["mean"]], theta[["sd"]])
  c(mean(x), sd(x))
}
fit <- abc_smc(simulate, p, observed = c(1, 2), tolerance = 1, n = 200)
fit <- update(fit, simulate, tolerance = 0.5)
summary(fit)
plot(fit, "generations")
}
