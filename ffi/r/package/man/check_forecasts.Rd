\name{check_forecasts}
\alias{check_forecasts}
\title{Score Forecasts of One Step}
\description{
Judges the ranks of the observations within their forecasts, which are uniform
and independent if the model is right. It warns of a fault.
}
\usage{
check_forecasts(fit)
}
\arguments{
\item{fit}{A result of \code{\link{kalman_filter}}, or of a filter that was
given \code{simulate_obs}.}
}
\value{
A list, with \code{print} and \code{plot} methods, that includes
\item{passed, message}{The verdict.}
\item{table}{A row for each observed value: the \code{count}, the
\code{mean_crps}, the \code{coverage} of the central 90\%, the \code{bias},
\code{spread} and \code{dependence} in standard errors, and the \code{verdict}.}
}
\examples{
check <- check_forecasts(kalman_filter(Nile, 1000, 200^2, 1469, 15099))
check
plot(check)
}
