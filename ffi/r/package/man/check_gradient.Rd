\name{check_gradient}
\alias{check_gradient}
\title{Check a Gradient}
\description{Compares a gradient with finite differences, at one point.}
\usage{
check_gradient(log_lik, gradient, at, vectorised = FALSE)
}
\arguments{
\item{log_lik, gradient, vectorised}{As for \code{\link{nuts}}.}
\item{at}{A named vector, or a data frame of one row, in the order of the prior.}
}
\value{
A list, with a \code{print} method, of
\item{agrees}{Whether \code{error} is at most 0.001.}
\item{error, worst}{The largest relative error beyond what the differences can
resolve, and the parameter that has it.}
\item{table}{The \code{gradient} and its numerical \code{estimate}.}
}
\examples{
log_lik <- function(x) -x[["a"]]^2 * x[["b"]]
slip <- function(x) c(-2 * x[["a"]] * x[["b"]], x[["a"]]^2)
check_gradient(log_lik, slip, c(a = 1, b = 2))
}
