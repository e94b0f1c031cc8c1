\name{validate}
\alias{validate}
\alias{plot.emuq_validation}
\title{Validate an Emulator}
\description{
Judges whether an emulator's errors are as large as it expects, on runs that it
has not seen, or else by leaving out each of its own. New runs are the stronger
test, since leaving a run out keeps the hyperparameters that it helped to choose.
}
\usage{
validate(em, x = NULL, y = NULL, level = 0.95, significance = 0.05,
         estimated = TRUE, pivots = 100)
\method{plot}{emuq_validation}(x, output = 1, ...)
}
\arguments{
\item{em}{An emulator.}
\item{x}{The new runs' \link[=emuq-package]{points}; for \code{plot}, a result.}
\item{y}{Their outputs, with a column each if there are several. \code{NA} is a
missing output.}
\item{level}{The probability of each interval.}
\item{significance}{The chance of failing a sound emulator's output.}
\item{estimated}{\code{FALSE} if the emulator's variance was stated.}
\item{pivots}{The most new runs to test jointly.}
\item{output}{The name or position of the output to plot.}
\item{...}{Graphical parameters.}
}
\value{
A list, with methods for \code{print}, \code{summary} and \code{plot}.
\item{verdict}{For each output, \code{"valid"}, \code{"overconfident"},
\code{"underconfident"}, \code{"biased"}, \code{"miscorrelated"} or
\code{"inconclusive"}.}
\item{sentence}{The same in words.}
\item{report}{A row for each output, with its \code{rmse}, the share of the
variance \code{explained}, the \code{coverage}, and for new runs the
\code{mahalanobis} distance and the limits expected of it.}
\item{runs}{Each run's \code{observed} value, \code{mean}, interval and normal
\code{score}.}
\item{pivoted}{The new runs' pivoted-Cholesky errors. Large early ones point to a
wrong variance, and large late ones to wrong length scales.}
}
\examples{
simulator <- function(x) abs(x$x1 - 0.4) + sin(4 * x$x2)
x <- latin_hypercube(2, 30)
em <- emulate(x, simulator(x))
validate(em)

new <- latin_hypercube(2, 20)
plot(validate(em, new, simulator(new)))
}
