\name{emulate_regimes}
\alias{emulate_regimes}
\alias{classify}
\alias{regime_probabilities}
\title{Emulate Switches and Steps}
\description{
\code{emulate_regimes} fits a Gaussian-process classifier to a simulator's
regimes, and an emulator to each that is not constant. Near a boundary the mean
lies between the regimes, so use the median for a best guess. \code{classify}
fits the classifier alone.
}
\usage{
emulate_regimes(x, y, labels = NULL, most = NULL, ...)
classify(x, labels, variance = NULL, lengthscale = NULL)
regime_probabilities(em, newdata)
}
\arguments{
\item{x, y, lengthscale}{As for \code{\link{emulate}}, with one output.}
\item{labels}{Each run's regime or class: whole numbers, logical values, strings
or a factor. Without them, regimes are found from repeated values, gaps and jumps
in \code{y}. That can miss a kink or a small jump, so give labels if you can.}
\item{most}{The most regimes to find; 6 by default.}
\item{...}{\code{kernel}, \code{trend}, \code{variance}, \code{nugget},
\code{restarts} and \code{transforms}, for each regime.}
\item{variance}{The latent variance. A larger one sharpens the boundary.}
\item{em}{A result of either fit.}
\item{newdata}{\link[=emuq-package]{Points}.}
}
\value{
An \link[=emulate]{emulator} that also has each run's \code{labels}, and a table
of \code{regimes}: their \code{label}, \code{runs} and any \code{constant} value.
A classifier's output is the label. There, and in a saved file, strings and
factors are their level's number.

\code{regime_probabilities} returns a column for each regime or class.
}
\examples{
x <- seq(0, 1, length.out = 30)
em <- emulate_regimes(x, ifelse(x < 0.4, 0, 2 + sin(3 * x)))
em
predict(em, c(0.2, 0.4, 0.6), probs = 0.5)

regime_probabilities(classify(x, ifelse(x < 0.4, "dry", "wet")), c(0.2, 0.6))
}
