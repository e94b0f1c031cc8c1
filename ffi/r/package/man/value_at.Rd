\name{value_at}
\alias{value_at}
\alias{slope_at}
\alias{integral_over}
\alias{sum_of}
\title{Linear Quantities of a Simulator}
\description{
Quantities for \code{\link{emulate_informed}} to be told or asked, with a row for
each point. They can be added, subtracted, and multiplied or divided by numbers,
row by row. \code{sum_of} adds up a quantity's rows.
}
\usage{
value_at(x, mean = NULL, basis = NULL)
slope_at(x, input = NULL, order = 1, mean = NULL, basis = NULL)
integral_over(lower, upper, mean = NULL, basis = NULL)
sum_of(quantity)
}
\arguments{
\item{x}{\link[=emuq-package]{Points}.}
\item{input}{The name or position of the input to differentiate by. Several give
a mixed derivative.}
\item{order}{How many times to differentiate.}
\item{lower, upper}{The corners of each box. An input that is equal in both is
held there.}
\item{mean, basis}{The same quantity of the emulator's own \code{mean} and
\code{basis}, if it has them: values, or a function of \code{x} or \code{lower}.
\code{value_at} finds them itself, unless the emulator came from a file.}
\item{quantity}{A quantity.}
}
\value{A quantity.}
\examples{
x <- c(0.1, 0.4, 0.7)
periodic <- known(value_at(1) - value_at(0), 0)
em <- emulate_informed(x, sin(2 * pi * x), periodic)
predict(em, slope_at(c(0, 0.5)))
}
