\name{predict.emuq_emulator}
\alias{predict.emuq_emulator}
\alias{predict_joint}
\alias{predict_gradient}
\title{Predict with an Emulator}
\description{The emulator's posterior for the simulator's output, in the output's
own units.}
\usage{
\method{predict}{emuq_emulator}(object, newdata, sd = TRUE, noise = FALSE,
        outside = FALSE, probs = NULL, ...)
predict_joint(em, newdata)
predict_gradient(em, newdata)
}
\arguments{
\item{object, em}{An emulator.}
\item{newdata}{\link[=emuq-package]{Points}; for \code{predict}, the training
inputs of an exact fit by default. A row with \code{NA} gives \code{NA}, but is an error in
\code{predict_joint}.}
\item{sd}{\code{FALSE} gives only the mean, which is much quicker.}
\item{noise}{\code{FALSE} gives the standard deviation of the function, and
\code{TRUE} that of a new run, with the nugget. The default fit counts its nugget
in both, unless the runs show it to be noise.}
\item{outside}{Whether to flag points outside the training range.}
\item{probs}{Probabilities of quantiles, which allow for skew.}
\item{...}{Not used.}
}
\value{
\code{predict} returns a data frame of \code{mean}, \code{sd} and, if asked,
\code{outside} and quantiles named as \code{"97.5\%"}. With several outputs,
the mean, the standard deviation and each quantile are matrices, with a column
for each output.

\code{predict_joint} returns a list of \code{mean} and \code{covariance}, for
one output.

\code{predict_gradient} returns the slopes of the \code{mean} and of the
\code{variance}, as matrices with a row for each point and a column for each
input. It needs an exact fit to one output.
}
\examples{
em <- emulate(1:8, sqrt(1:8))
predict(em, c(2.5, NA, 12), outside = TRUE)
predict(em, 12, probs = c(0.025, 0.975))
predict_joint(em, c(2.5, 2.6))
predict_gradient(em, 4)$mean
}
