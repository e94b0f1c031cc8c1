\name{emulate_stochastic}
\alias{emulate_stochastic}
\alias{noise_sd}
\title{Emulate a Stochastic Simulator}
\description{
Emulates a simulator's mean, and noise whose variance changes with the inputs.
Runs at equal points are replicates, which add little to the cost; none are
needed. \code{predict} describes the mean, or with \code{noise = TRUE} a new run.
}
\usage{
emulate_stochastic(x, y, kernel = NULL)
noise_sd(em, newdata)
}
\arguments{
\item{x, y, kernel}{As for \code{\link{emulate}}, with one output.}
\item{em}{A stochastic emulator.}
\item{newdata}{\link[=emuq-package]{Points}.}
}
\value{
An \link[=emulate]{emulator} that also has the number of \code{distinct} points.
\code{noise_sd} returns the standard deviation of a run about the mean.
}
\examples{
x <- rep(seq(0, 1, by = 0.1), 10)
em <- emulate_stochastic(x, rnorm(110, sin(3 * x), 0.05 + 0.3 * x))
noise_sd(em, c(0.1, 0.9))
plot(em)
}
