\name{abc_adjust}
\alias{abc_adjust}
\title{Regression Adjustment}
\description{
Moves each draw to where it would be had its summaries been the observed ones.
It is exact at any tolerance if the posterior's mean is linear in the summaries
and its shape is fixed, and can blur separate modes. Draws keep to their priors'
bounds and integers.
}
\usage{
abc_adjust(fit, method = "ridge")
}
\arguments{
\item{fit}{A result of \code{\link{abc_rejection}}, \code{\link{abc_smc}} or
\code{\link{abc_table}}, whose distance was not a function.}
\item{method}{\code{"linear"} for least squares, or \code{"ridge"}, which is
safer with many summaries.}
}
\value{
The fit, with
\item{draws, unadjusted}{The draws after and before.}
\item{adjustment}{A \link[=check_fit]{check}, which warns if the data lie beyond
the accepted runs.}
}
\examples{
fit <- abc_rejection(function(theta) rnorm(1, theta), prior(a = dist_normal()),
                     observed = 1, tolerance = 2)
abc_adjust(fit)
}
