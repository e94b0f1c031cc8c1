\name{pending_runs}
\alias{pending_runs}
\alias{finish_runs}
\alias{update.emuq_waves}
\title{Carry On a Study}
\description{
For a simulator that runs elsewhere, call \code{\link{history_match}} with
\code{simulate = NULL}. \code{pending_runs} gives the inputs of the next wave, and
\code{finish_runs} takes their outputs, analyses the wave and designs the next. Keep
the study with \code{\link{saveRDS}} meanwhile.

\code{update} analyses all of a study's runs again, with changed targets, prior or
options, and can then add waves. No run is repeated.
}
\usage{
pending_runs(study)
finish_runs(study, outputs, progress = interactive())
\method{update}{emuq_waves}(object, simulate = NULL, targets = NULL, prior = object$prior,
       waves = NULL, runs = NULL, ..., vectorised = FALSE,
       seed = object$seed, progress = interactive())
}
\arguments{
\item{study, object}{A study, which may be one from \code{\link{unfinished}}.}
\item{outputs}{A table with a row for each pending run and a column for each output,
with \code{NA} for what is missing. If it also has all the inputs, to five
significant digits or more, the rows may be in any order.}
\item{targets}{The targets to change, by name.}
\item{waves}{How many more waves to run; by default, those that were still to come.
Give \code{stop_early = FALSE} to run them even if the emulators have settled. A
study with nothing left runs no more unless something else changes.}
\item{runs}{More old runs. With these, or with smaller waves, all the runs so far
become wave 0.}
\item{simulate, prior, vectorised, seed, progress, ...}{As for
\code{\link{history_match}}. Options that are not given stay as they were.}
}
\value{
\code{pending_runs} returns a data frame, whose row names are the runs' numbers. It
has no rows once the study has ended. The others return a new study, and leave the
one given as it was.
}
\examples{
set.seed(1)
p <- prior(a = dist_uniform(0, 1), b = dist_uniform(-1, 1))
study <- history_match(NULL, p, list(y = target(1, sd = 0.02)), waves = 2)
while (nrow(x <- pending_runs(study)) > 0) {
  study <- finish_runs(study, data.frame(y = x$a + x$b^2))
}
study

update(study, targets = list(y = target(1.1, sd = 0.05)))
}
