\name{plot.emuq_waves}
\alias{plot.emuq_waves}
\alias{predict.emuq_waves}
\alias{pair_grid}
\title{Plot a Study, and Screen Points}
\description{Reads a study from \code{\link{history_match}}.}
\usage{
\method{plot}{emuq_waves}(x, which = "volume", inputs = NULL, outputs = NULL, wave = NULL,
     zoom = FALSE, cells = 20, ...)
\method{predict}{emuq_waves}(object, newdata, each = FALSE, ...)
pair_grid(study, first, second, cells = 20, zoom = FALSE)
}
\arguments{
\item{x, object, study}{A study.}
\item{which}{One of the plots below.}
\item{inputs, outputs}{Names or positions. By default all, or the first ten inputs
in a matrix of pairs.}
\item{wave}{The wave to show. By default all for \code{"cuts"}, and the last for
\code{"validation"}.}
\item{zoom}{Whether to cover only what is left, or for \code{"outputs"} only the
last wave's values.}
\item{cells}{The cells along each side, which have equal prior probability.}
\item{newdata}{The points to screen.}
\item{each}{Whether to give each target's score.}
\item{first, second}{The names or positions of two inputs.}
\item{...}{For \code{plot}, graphical parameters.}
}
\section{Plots}{
\tabular{ll}{
\code{"volume"} \tab What each wave leaves, and how its runs went. \cr
\code{"matches"} \tab Pairs of inputs: the matches, the other runs, and what is left. \cr
\code{"outputs"} \tab Outputs by wave, with the match band shaded and matches in orange. \cr
\code{"cuts"} \tab The share that each target rules out of what was left. \cr
\code{"validation"} \tab Each run as the others predict it; red if outside its interval. \cr
\code{"failures"} \tab The runs and the failures, against each input. \cr
\code{"pairs"} \tab Least implausibility, and optical depth: the share of each cell that is left.
}
}
\value{
\code{plot} returns the data that it drew, invisibly.

\code{predict} returns a data frame: the largest \code{implausibility} in any wave,
which is infinite outside the prior; \code{nroy}, for not ruled out yet; and the
chances \code{p_match} and \code{p_crash} that a run would match or fail. With
\code{each}, it returns a matrix with a column for each target.

\code{pair_grid} returns the cells' edges \code{x} and \code{y}, and matrices
\code{least} and \code{depth}, as \code{\link{image}} takes them.
}
\examples{
set.seed(1)
p <- prior(a = dist_uniform(0, 1), b = dist_uniform(-1, 1))
study <- history_match(function(x) x[["a"]] + x[["b"]]^2, p,
                       list(y = target(1, sd = 0.05)), waves = 2)
plot(study)
plot(study, "pairs")
predict(study, data.frame(a = c(0.2, 0.75), b = 0.5))
}
