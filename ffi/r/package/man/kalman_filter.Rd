\name{kalman_filter}
\alias{kalman_filter}
\alias{logLik.emuq_kalman}
\title{The Kalman Filter and Smoother}
\description{
The exact states and likelihood of a linear Gaussian model, in which \code{x[t]
= transition x[t - 1] + offset + N(0, noise)} and \code{y[t] = observation x[t]
+ N(0, error)}. No step comes before the first observation.
}
\usage{
kalman_filter(y, start_mean, start_covariance, noise, error, transition = NULL,
              observation = NULL, offset = NULL, times = NULL,
              given = "present", ahead = 0)
}
\arguments{
\item{y}{The observations, as for \code{\link{particle_filter}}. \code{NA} is
missing.}
\item{start_mean, start_covariance}{Of the state at the first observation. The
names of the mean name the states.}
\item{noise, error}{The covariances of the step and of the observation.}
\item{transition}{By default that of a random walk.}
\item{observation}{By default the identity.}
\item{offset}{A vector, or a row for each time.}
\item{times}{The time of each observation and forecast. With them the model is
in continuous time: \code{dx = (transition x + offset) dt + N(0, noise dt)}.}
\item{given}{The observations that each state is given: \code{"present"}
filters, \code{"all"} smooths, and \code{"past"} forecasts one step.}
\item{ahead}{How many times to forecast beyond the data.}
}
\details{
In place of a matrix, a number is a multiple of the identity, and a vector is a
diagonal or the only row. An array with a third dimension, or a vector of 1 by 1
matrices, has one for each time.
}
\value{
A list, with \code{print}, \code{summary} and \code{plot} methods, that includes
\item{log_likelihood, cumulative}{Of all the observations, and after each time.}
\item{mean, sd}{Of the state: a value for each time, or a row if the state is a
matrix.}
\item{covariance}{An array of time by state by state.}
\item{forecast, forecast_sd, ranks, crps}{Of each observation given those before
it; see \code{\link{check_forecasts}}.}
\item{ending}{\code{"complete"}; \code{"died"} if an observation without error
is impossible; or \code{"failed"} on overflow. The last two warn.}
}
\examples{
fit <- kalman_filter(Nile, 1000, 200^2, noise = 1469, error = 15099,
                     given = "all", ahead = 10)
logLik(fit)
plot(fit)
}
