\name{abc_model_choice}
\alias{abc_model_choice}
\title{Choose among Models by ABC}
\description{
Gives each model's probability from a table of runs, and how often each model is
recognised from its own data. The models need not have equally many runs.
}
\usage{
abc_model_choice(model, summaries, observed, weights = NULL, tolerance = NULL,
                 n = NULL, scaling = "automatic", scale = NULL,
                 distance = "euclidean", pool = NULL, pilot = NULL, seed = NULL)
}
\arguments{
\item{model}{Each run's model, as a factor, names or numbers.}
\item{summaries}{The summaries, with a row for each run. A run with one that is
not finite has failed.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{weights}{The models' prior probabilities, up to a constant. They are equal
by default.}
\item{tolerance}{Keeps the runs within this distance, or a random \code{n} of
them. \code{NULL} keeps the closest.}
\item{n}{The most runs to keep. By default it is the closest 1\% but from 100 to
1,000, or up to 1,000 within a tolerance.}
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
A list, with \code{print} and \code{plot} methods, that includes
\item{table}{A row for each model: its \code{runs}, those \code{failed} and
\code{accepted}, its \code{probability} given that it does not fail, that
number's 95\% Monte Carlo interval, its \code{bayes_factor} over the likeliest,
and its probability \code{if_mismatch}, where a failure is an outcome that the
data rule out.}
\item{best}{The likeliest model.}
\item{confusion}{For each true model's row, the shares of its runs that were
given to each model.}
\item{checks}{The verdicts on the choice and on the confusion, each of which
warns of a fault.}
}
\examples{
model <- rep(c("near", "far"), 10000)
choice <- abc_model_choice(model, rnorm(20000, 3 * (model == "far")), 2.2)
choice
plot(choice)
}
