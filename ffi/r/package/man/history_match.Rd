\name{history_match}
\alias{history_match}
\alias{target}
\title{History Matching in Waves}
\description{
Finds the inputs at which a simulator matches observations. Each wave runs the
simulator where nothing has yet been ruled out, emulates and validates each output,
and rules out more. An emulator that fails validation is widened or skipped, and
\code{summary} says so. A crash never counts as implausible.
}
\usage{
history_match(simulate, prior, targets, waves = 4, runs_per_wave = NULL,
              replicates = 1, runs = NULL, matches = NULL, design = "mixed",
              scoring = "band", cutoff = 3, nth = 1, training = NULL,
              particles = NULL, stop_early = TRUE, revise = TRUE,
              vectorised = FALSE, seed = NULL, progress = interactive())
target(value = NULL, sd = 0, discrepancy = 0, lower = -Inf, upper = Inf)
}
\arguments{
\item{simulate}{A function from a named vector of inputs to the outputs, which are
matched to \code{targets} by name, or else by position. An output that is \code{NA}
is missing, and a lone \code{NA} is a crash. An error stops the work; see
\code{\link{resume}}. With \code{NULL}, you make the runs; see
\code{\link{pending_runs}}.}
\item{prior}{A \code{\link{prior}}. \code{dist_log_uniform} gives an input a log
scale, and \code{dist_discrete_uniform} makes it an integer.}
\item{targets}{A named list with a \code{target} for each output. Or a data frame of
the arguments of \code{target}, with \code{NA} for those not used, and the outputs
as row names or a column \code{output}.}
\item{waves}{The most waves of new runs.}
\item{runs_per_wave}{The runs in each, replicates included. By default there are ten
points for each input.}
\item{replicates}{The runs at each point, for a stochastic simulator.}
\item{runs}{Old runs, with a column for each input and output, and replicates next
to each other. They are wave 0.}
\item{matches}{The study stops once it has this many.}
\item{design}{How runs are chosen: \code{"space_filling"}, \code{"match_seeking"},
\code{"mixed"} for both by turns, or \code{"entropy"} for those expected to say most
about which points match.}
\item{scoring}{\code{"band"} rules a point out only if it misses the match band by
more than the emulator's uncertainty. \code{"classical"} adds the variances, and
also loses matches near the band's edges.}
\item{cutoff}{The half-width of the match band in standard deviations, and the most
implausibility that is kept.}
\item{nth}{A wave rules a point out by its \code{nth} largest score.}
\item{training}{The most points in an emulator; by default all, up to 1,000.}
\item{particles}{The uniform samples that stand for what is left; 4,000 by default.}
\item{stop_early}{Whether to stop once the emulators no longer improve.}
\item{revise}{Whether to widen a wave once later emulators predict matches that it
ruled out.}
\item{vectorised}{Whether \code{simulate} takes a matrix with a row for each run,
and returns a row for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{value, lower, upper}{The observed value, or else an interval or one bound.
With none of them the output is only recorded.}
\item{sd, discrepancy}{The standard deviations of the observation's error, and of
the simulator's discrepancy from reality.}
}
\value{
A study, with \code{\link{draws}}, \code{print}, \code{summary},
\code{\link[=plot.emuq_waves]{plot}}, \code{\link[=predict.emuq_waves]{predict}} and
\code{\link[=update.emuq_waves]{update}} methods. It includes
\item{matches}{The inputs and outputs of the runs that match. With replicates, a
point matches as a whole.}
\item{runs}{Every run, with its \code{wave}, whether it \code{failed} or is a
\code{match}, the \code{implausibility} of its own outputs, and the first wave that
its inputs are \code{ruled_out_by}.}
\item{volume, volume_error}{The prior probability of what is left, and its standard
error.}
\item{lost}{The estimated share of the true matches that have been ruled out.}
\item{waves}{Those figures for each wave, with the \code{match_share} that is
expected of what it leaves, and any further factor of \code{caution} on its
emulators' standard deviations.}
\item{checks}{For each wave and output: the emulator's \code{verdict} and
\code{message}, its leave-one-out \code{error} and \code{coverage}, any
\code{widening}, the share of what was left that it \code{cuts} and that it
\code{cuts_alone}, and whether the target was \code{relaxed} to the nearest run.}
\item{targets}{Each target, with the \code{lowest} and \code{highest} match.}
\item{conflicts}{If nothing is left: the \code{closest} point, its
\code{implausibility}, and for the \code{targets} that it misses, the prediction and
the discrepancy that would reconcile them.}
\item{ending, message}{Why it stopped: \code{"matches"}, \code{"budget"},
\code{"settled"}, \code{"empty"}, \code{"failed"} or \code{"running"}. The message
is a warning if nothing is left or every run failed.}
}
\examples{
set.seed(1)
p <- prior(a = dist_uniform(0, 1), b = dist_uniform(-1, 1))
simulate <- function(x) c(sum = x[["a"]] + x[["b"]]^2, sine = sin(3 * x[["a"]]))
study <- history_match(simulate, p, waves = 2, list(
  sum = target(1, sd = 0.02), sine = target(lower = 0.5)
))
study
head(study$matches)
plot(study, "matches")
}
