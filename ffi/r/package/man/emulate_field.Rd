\name{emulate_field}
\alias{emulate_field}
\alias{emulate_shared}
\alias{emulator_parts}
\title{Emulate Many Outputs}
\description{
\code{\link{emulate}} fits each output on its own, which suits a few unlike
ones. \code{emulate_shared} gives them one correlation matrix, each with its own
trend and variance, and so costs little more than one fit. \code{emulate_field}
emulates their principal components, and keeps what those miss in the variance.
}
\usage{
emulate_shared(x, y, kernel = NULL, trend = NULL, lengthscale = NULL,
               nugget = NULL)
emulate_field(x, y, share = NULL, modes = NULL, weights = NULL,
              lengthscale = NULL, ...)
emulator_parts(em)
}
\arguments{
\item{x, kernel, trend, lengthscale}{As for \code{\link{emulate}}.}
\item{y}{A row for each run, and a column for each output. A run with any
\code{NA} is dropped, with a warning.}
\item{nugget}{The noise's variance, as a share of each output's variance.}
\item{share, modes, weights}{As for \code{\link{principal_components}}.}
\item{...}{\code{kernel}, \code{trend}, \code{variance}, \code{nugget},
\code{restarts} and \code{transforms}, for each component.}
\item{em}{An emulator.}
}
\value{
An \link[=emulate]{emulator}. That of a shared factor also has each output's
\code{variances}, and that of a field its \code{expansion}.

\code{emulator_parts} returns a list of the emulators inside another: one for
each independent output, component or varying regime.
}
\examples{
times <- seq(0, 5, by = 0.25)
decay <- function(x) x$start * exp(-outer(x$rate, times))
p <- prior(start = dist_uniform(1, 2), rate = dist_uniform(0.5, 1))
x <- latin_hypercube(p, 15)
em <- emulate_field(x, decay(x))
em
plot(times, predict(em, c(start = 1.5, rate = 0.7))$mean)

emulate_shared(x, decay(x))
}
