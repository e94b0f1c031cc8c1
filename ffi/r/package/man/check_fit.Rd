\name{check_fit}
\alias{check_tolerance}
\alias{check_coverage}
\alias{check_fit}
\alias{check_predictive}
\title{Checks of an ABC Analysis}
\description{
\code{check_tolerance} asks whether a smaller tolerance would change the answer.
\code{check_coverage} asks whether the posterior is calibrated for data like
these. \code{check_fit} asks whether the model and its prior could have made the
data. \code{check_predictive} simulates afresh at the draws, and asks whether
the fitted model reproduces the data. Each warns of a fault.
}
\usage{
check_tolerance(fit)
check_coverage(fit)
check_fit(fit, model = 1)
check_predictive(fit, simulate, observed = fit$observed, n = 1000,
                 vectorised = FALSE, seed = NULL)
}
\arguments{
\item{fit}{A result of \code{\link{abc_table}}. \code{check_tolerance} and
\code{check_fit} also take one of \code{\link{abc_model_choice}}, and
\code{check_tolerance} one of \code{\link{abc_rejection}}.
\code{check_predictive} takes any posterior.}
\item{model}{The name or position of a model, if there are several.}
\item{simulate}{A simulator, as for \code{\link{abc_rejection}}. Summaries that
were not fitted make the sharpest check.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{n}{The number of runs. A verdict takes 40 for each summary.}
\item{vectorised}{Whether your functions take a matrix with a row for each run,
and return a value or a row for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
}
\value{
A list, with \code{print} and \code{plot} methods, that includes
\item{passed, finding, message}{The verdict.}
\item{worst, statistic, p_value, count}{The parameter or summary that fares
worst, what was measured, its p-value allowing for all that were looked at, and
how much it rests on.}
\item{tolerances, means, sds}{From \code{check_tolerance}: the posterior of all
the draws, and of the closest half, quarter and eighth.}
\item{ranks}{From \code{check_coverage}: each true parameter's rank in each
pseudo-observed data set, which should be uniform.}
\item{statistics}{From \code{check_fit}: the statistic of each pseudo-observed
data set.}
\item{bands, simulated}{From \code{check_predictive}: each summary's quantiles,
and the runs.}
}
\examples{
runs <- draws(prior(a = dist_normal()), 20000)
s <- rnorm(20000, runs$a)
fit <- abc_table(runs, s, observed = 1)
check_tolerance(fit)
plot(check_coverage(fit))
check_fit(fit)
plot(check_predictive(fit, function(theta) rnorm(1, theta)))
}
