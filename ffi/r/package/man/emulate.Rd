\name{emulate}
\alias{emulate}
\alias{add_runs}
\title{Fit a Gaussian-Process Emulator}
\description{
\code{emulate} fits a Gaussian process to a simulator's runs. It chooses the
kernel, a transform of the output and warps of the inputs, and printing says what
it chose. Naming any part of the model turns the transforms off. A long fit
shows its progress, and Ctrl-C stops it; see \link{emuq-package}.

\code{add_runs} conditions on more runs and keeps the hyperparameters, which is
far quicker than fitting again. It needs an exact fit to one output.
}
\usage{
emulate(x, y, kernel = NULL, trend = NULL, variance = NULL,
        lengthscale = NULL, nugget = NULL, restarts = 0, transforms = NULL,
        method = "automatic", inducing = NULL)
add_runs(em, x, y)
}
\arguments{
\item{x}{The inputs: a data frame or matrix with a row for each run, or a vector
if there is one input.}
\item{y}{The output of each run, or a column for each output, which are fitted
independently. \code{NA} drops a run from that output, with a warning, and in
\code{x} from them all.}
\item{kernel}{\code{"se"} (squared exponential), \code{"matern32"},
\code{"matern52"} or \code{"cauchy"}.}
\item{trend}{\code{"zero"}, \code{"constant"} or \code{"linear"}.
Its coefficients are integrated out.}
\item{variance}{The prior variance of the function.}
\item{lengthscale}{One length scale, or one for each input, in the input's units.
\code{NA} estimates that one.}
\item{nugget}{The variance of the noise in a run. 0 interpolates.}
\item{restarts}{Extra searches, from random starting points.}
\item{transforms}{\code{FALSE} turns the transforms off. \code{TRUE} keeps them
when parts are named, which then describe the transformed output.}
\item{method}{\code{"exact"} takes time that grows as the cube of the runs, and
\code{"sparse"} in proportion to them. \code{"automatic"} is exact for up to 2500
runs.}
\item{inducing}{The most inducing runs in a sparse fit; 2000 by default.}
\item{em}{An emulator, which is not changed.}
}
\value{
An emulator: a list that includes
\item{kind}{\code{"gp"} for an exact fit to one output; otherwise
\code{"sparse"}, \code{"independent"}, \code{"shared"}, \code{"field"},
\code{"regimes"}, \code{"stochastic"} or \code{"informed"}.}
\item{inputs, outputs, runs}{The names, and the number of runs.}
\item{summary}{The model in one line.}
\item{lower, upper}{The training range of each input.}
\item{dropped}{The rows that were dropped.}
\item{bytes}{The emulator as the contents of a file. Calculations use only this,
so changing the numbers above does not change the model.}

The kind \code{"gp"} also has its \code{kernel}, \code{trend}, \code{variance},
\code{lengthscale}, \code{nugget} and \code{coefficients}, which describe the
transformed model; each input's \code{activity}, or share of the squared slope;
any \code{jitter} added to the nugget to keep the fit stable; and whether the
search \code{converged}, in how many \code{evaluations}.

It has methods for \code{\link[=predict.emuq_emulator]{predict}},
\code{\link{draws}}, \code{print}, \code{summary}, \code{coef}, \code{nobs},
\code{\link[=leave_one_out]{logLik}} and \code{\link[=leave_one_out]{plot}}.
}
\seealso{\code{\link{validate}}, \code{\link{emulate_field}},
\code{\link{emulate_regimes}}, \code{\link{emulate_stochastic}},
\code{\link{emulate_informed}}}
\examples{
simulator <- function(x) sin(5 * x$a) + x$b^2
x <- latin_hypercube(prior(a = dist_uniform(), b = dist_uniform()), 25)
em <- emulate(x, simulator(x))
summary(em)

more <- data.frame(a = 1.2, b = 0.5)
predict(em, more)
predict(add_runs(em, more, simulator(more)), more)
}
