\name{emulate_informed}
\alias{emulate_informed}
\alias{known}
\alias{bounded}
\title{Emulate with Physical Knowledge}
\description{Fits an emulator to runs and to what else is known: a mean function
or basis, and the values or bounds of any \link[=value_at]{linear quantities}. A
bound holds only at the points that it names.}
\usage{
emulate_informed(x, y, known = list(), mean = NULL, basis = NULL,
                 kernel = NULL, trend = NULL, variance = NULL,
                 lengthscale = NULL, nugget = NULL, restarts = 0)
known(quantity, value, sd = 0)
bounded(quantity, lower = -Inf, upper = Inf)
}
\arguments{
\item{x, y, kernel, trend, variance, lengthscale, nugget, restarts}{As for
\code{\link{emulate}}, with one output and no transforms.}
\item{known}{A statement from \code{known} or \code{bounded}, or a list of them.}
\item{mean}{A function of a matrix of points, giving the prior mean at each.}
\item{basis}{A function of a matrix of points, giving a column for each basis
function. Their coefficients are integrated out, with those of the trend.}
\item{quantity}{A \link[=value_at]{quantity}.}
\item{value, sd}{Its value and that value's error: one, or one for each row.}
\item{lower, upper}{Its limits: one, or one for each row.}
}
\value{
An \link[=emulate]{emulator}. \code{predict}, \code{predict_joint} and
\code{draws} take a quantity in place of points. Its \code{redundant} rows,
counting the runs first, were set aside because others say as much.

With a \code{mean} or \code{basis}, points cannot be \code{NA}, and the analyses
that choose their own points refuse the emulator. \code{\link{saveRDS}} keeps
those functions, but \code{\link{save_emulator}} does not.
}
\examples{
x <- c(0.1, 0.3, 0.8, 1)
em <- emulate_informed(x, tanh(4 * x), nugget = 0, known = list(
  known(value_at(0), 0),
  bounded(slope_at(seq(0, 1, by = 0.2)), lower = 0)
))
predict(em, c(0.5, 0.6))
predict(em, integral_over(0, 1))
}
