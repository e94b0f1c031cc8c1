\name{gp_abc}
\alias{gp_abc}
\alias{predict.emuq_gpabc}
\title{ABC with an Emulated Likelihood}
\description{
Emulates the log-likelihood in waves, rules out hopeless regions, and samples
the emulator. It suits a slow simulator with a few parameters. \code{predict}
gives the emulated log-likelihood, which is \code{-Inf} where a point is ruled
out.
}
\usage{
gp_abc(simulate, prior, observed, n = 4000, waves = NULL, points = NULL,
       replicates = NULL, estimator = "synthetic", tolerance = NULL,
       shrinkage = NULL, distance = "euclidean", scale = NULL, drop = NULL,
       accuracy = NULL, vectorised = FALSE, seed = NULL,
       progress = interactive())
\method{predict}{emuq_gpabc}(object, newdata, ...)
}
\arguments{
\item{simulate}{A function from a named vector of parameters to a vector of
summaries. \code{NA} or an infinite summary marks a failed run, which is
counted. An error stops the work; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}.}
\item{observed}{The observed summaries. They are matched by name to simulated
ones that have the same names.}
\item{n}{The number of draws.}
\item{waves}{The most waves; 8 by default.}
\item{points}{The new points in each; by default 40 a parameter and at least
60.}
\item{replicates}{The runs at each point. By default there are 20 a summary and
at least 100, or 1,000 for a kernel.}
\item{estimator}{\code{"synthetic"} is a normal density with the summaries' mean
and shrunken covariance. \code{"uniform"}, \code{"gaussian"} and
\code{"exponential"} are the means of those kernels of the distance.}
\item{tolerance}{The width that a kernel needs.}
\item{shrinkage}{How far correlations shrink, from 0 to 1. \code{NULL}
cross-validates.}
\item{distance}{\code{"euclidean"}, \code{"max"}, or a \code{function(simulated,
observed)} such as \code{\link{sample_distance}}.}
\item{scale}{What each summary's difference is divided by.}
\item{drop}{How far below the best log-likelihood a point is hopeless; by
default 10, or 5 more than the number of parameters if that is larger.}
\item{accuracy}{The waves stop at this error in the emulated log-likelihood; 0.2
by default.}
\item{vectorised}{Whether your functions take a matrix with a row for each run,
and return a value or a row for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{object}{A result of \code{gp_abc}.}
\item{newdata}{Points, with a row each.}
\item{...}{Not used.}
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{volume}{The prior probability of what is left.}
\item{noise, error}{The standard deviations of one point's estimate, and of the
emulator's error.}
\item{waves, points}{A row for each wave, and for each point. \code{plot(fit,
"waves")} shows them.}
}
\examples{
fit <- gp_abc(function(theta) rnorm(nrow(theta), theta), prior(a = dist_normal()),
              observed = 1, vectorised = TRUE)
fit
predict(fit, c(0, 1, 2))
plot(fit, "waves")
}
