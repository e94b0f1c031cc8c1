\name{sobol_indices}
\alias{sobol_indices}
\alias{morris}
\alias{main_effects}
\alias{plot.emuq_sensitivity}
\title{Sensitivity Analysis}
\description{
Which inputs matter, under independent priors. \code{sobol_indices} shares out
the output's variance. \code{morris} screens many inputs from few runs.
\code{main_effects} gives the output's mean against each input, less its overall
mean.
}
\usage{
sobol_indices(f, prior, n = 4096, groups = NULL, level = 0.95,
              sampling = "sobol", outputs = NULL, realisations = NULL,
              vectorised = FALSE, seed = NULL, progress = interactive())
morris(f, prior, n = 32, level = 0.95, sampling = "sobol", outputs = NULL,
       realisations = NULL, vectorised = FALSE, seed = NULL,
       progress = interactive())
main_effects(f, prior, n = 256, points = 21, level = 0.95, sampling = "sobol",
             outputs = NULL, realisations = NULL, vectorised = FALSE,
             seed = NULL, progress = interactive())
\method{plot}{emuq_sensitivity}(x, output = 1, ...)
}
\arguments{
\item{f}{An emulator, or a function of one named vector. An error or \code{NA}
from a function stops the study; see \code{\link{resume}}.}
\item{prior}{A \code{\link{prior}}, matched to an emulator's inputs by name.}
\item{n}{The sample size, best a power of two. With \eqn{d} inputs or groups,
Sobol' indices take \eqn{n (d + 2)} runs, Morris screening \eqn{n (d + 1)}, and
main effects \code{n * (d * points + 1)}.}
\item{groups}{A named list of inputs' names, for the indices of each group.}
\item{points}{Points on each curve.}
\item{level}{The probability of each interval.}
\item{sampling}{\code{"sobol"}, which is the more accurate and has cautious
intervals, or \code{"random"}.}
\item{outputs}{The number or names of a function's outputs; one by default.}
\item{realisations}{Draws that measure an emulator's own uncertainty; 100 by
default, and 0 to trust its mean.}
\item{vectorised}{Whether \code{f} takes a matrix with a row for each run.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show the progress of a long study of a function.}
\item{x}{A result.}
\item{output}{The name or position of the output to plot.}
\item{...}{Graphical parameters.}
}
\value{
A list, with methods for \code{print}, \code{summary} and \code{plot}. With
several outputs, each statistic gains a last dimension for them.
\item{first, total}{Sobol' indices: the share of the variance that learning an
input would remove, and that would remain after learning all the others. They
are not clipped to lie between 0 and 1.}
\item{mu, mu_star, sigma}{Morris's mean, mean size and standard deviation of the
change in the output for each unit of prior probability.}
\item{grid, effect}{Main effects, with a column for each input.}
\item{table}{Every \code{value}, with its \code{lower} and \code{upper} limits.
A larger \code{n} lowers \code{sampling_sd}, and more training runs lower
\code{emulator_sd}.}
\item{best, clear}{The input most worth learning, and whether its interval lies
above every other's.}
\item{mean, variance}{Of the output.}
\item{simulations}{The runs made.}
}
\examples{
p <- prior(a = dist_uniform(), b = dist_uniform(), c = dist_normal(0, 0.2))
f <- function(x) sin(5 * x[["a"]]) + 4 * x[["b"]] * x[["c"]]
fit <- sobol_indices(f, p, n = 512)
fit
plot(fit)

plot(morris(f, p))
plot(main_effects(f, p, n = 32))
}
