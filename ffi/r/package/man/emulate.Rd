\name{emulate}
\alias{emulate}
\alias{add_runs}
\title{Fit a Gaussian-Process Emulator}
\description{
\code{emulate} fits a Gaussian process to a simulator's runs, and estimates by
marginal likelihood each hyperparameter that is not given. The fit cannot be
interrupted, and its time grows as the cube of the number of runs.

\code{add_runs} conditions on more runs and keeps the hyperparameters, which is
far quicker than fitting again.
}
\usage{
emulate(x, y, kernel = NULL, trend = NULL, variance = NULL,
        lengthscale = NULL, nugget = NULL, restarts = 0)
add_runs(em, x, y)
}
\arguments{
\item{x}{The inputs: a data frame or matrix with a row for each run, or a vector
if there is one input.}
\item{y}{The output of each run. Runs with \code{NA} here or in \code{x} are
dropped, with a warning.}
\item{kernel}{\code{"se"} (squared exponential), \code{"matern32"},
\code{"matern52"} or \code{"cauchy"}. By default it is chosen, with a transform of
the output and warps of the inputs. Naming any part of the model turns those off.}
\item{trend}{\code{"zero"}, \code{"constant"} or \code{"linear"}.
Its coefficients are integrated out.}
\item{variance}{The prior variance of the function.}
\item{lengthscale}{One length scale, or one for each input, in the input's units.
\code{NA} estimates that one.}
\item{nugget}{The variance of the noise in a run. 0 interpolates.}
\item{restarts}{Extra searches, from random starting points.}
\item{em}{An emulator, which is not changed.}
}
\value{
An emulator: a list that includes
\item{inputs, runs}{The inputs' names, and the number of runs.}
\item{kernel, trend, variance, lengthscale, nugget, coefficients}{The model.}
\item{jitter}{Variance added to the nugget to keep the fit stable.}
\item{lower, upper}{The training range of each input.}
\item{converged, evaluations}{How the search went.}
\item{dropped}{The rows that were dropped.}
\item{bytes}{The emulator as the contents of a file. Calculations use only this,
so changing the numbers above does not change the model.}

It has methods for \code{\link[=predict.emuq_emulator]{predict}},
\code{\link{draws}}, \code{print}, \code{summary}, \code{coef}, \code{nobs},
\code{\link[=leave_one_out]{logLik}} and \code{\link[=leave_one_out]{plot}}.
}
\examples{
simulator <- function(x) sin(5 * x$a) + x$b^2
x <- latin_hypercube(prior(a = dist_uniform(), b = dist_uniform()), 25)
em <- emulate(x, simulator(x))
summary(em)

more <- data.frame(a = 1.2, b = 0.5)
predict(em, more)
predict(add_runs(em, more, simulator(more)), more)
}
