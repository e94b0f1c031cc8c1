\name{give_up}
\alias{give_up}
\alias{abc_threshold}
\title{Give Up on a Hopeless Run}
\description{
A simulator under \code{\link{abc_smc}}, \code{\link{abc_mcmc}} or
\code{\link{abc_gibbs}} may stop once it knows that its run cannot be accepted.
The run is rejected, and is not a failure.
}
\usage{
give_up()
abc_threshold()
}
\value{
\code{give_up} gives the value to return in place of the summaries. A vectorised
simulator fills the run's row with it. \code{abc_threshold} gives a list of
\item{distance}{The largest distance that can be accepted. It is \code{Inf}
under any other method.}
\item{scale}{What each summary's difference is divided by.}
}
\examples{
simulate <- function(theta) {
  limit <- 30 + abc_threshold()$distance
  cases <- 0
  for (week in 1:10) {
    cases <- cases + rpois(1, theta[["rate"]])
    if (cases > limit) return(give_up())
  }
  cases
}
abc_smc(simulate, prior(rate = dist_uniform(0, 20)), 30, 2, n = 200)$gave_up
}
