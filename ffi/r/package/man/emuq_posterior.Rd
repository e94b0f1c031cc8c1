\name{emuq_posterior}
\alias{emuq_posterior}
\alias{plot.emuq_posterior}
\title{Posteriors and Their Plots}
\description{
What \code{\link{nuts}}, \code{\link{markov_chains}}, \code{\link{smc}},
\code{\link{nested_sampling}}, \code{\link{abc_smc}} and the other samplers
return. It has
\code{\link{draws}}, \code{print}, \code{summary} and \code{plot} methods.
}
\usage{
\method{plot}{emuq_posterior}(x, which = NULL, parameters = NULL, ...)
}
\arguments{
\item{x}{A posterior.}
\item{which}{\code{"trace"}, the default for Markov chains; \code{"pairs"}, the
default otherwise; \code{"marginals"}; after \code{\link{calibrate}},
\code{"predictions"}; after \code{\link{abc_smc}}, \code{"generations"}; after
\code{\link{gp_abc}}, \code{"waves"}; or after \code{\link{particle_gibbs}},
\code{"states"}. Divergences, and predictions with a warning, are in red.}
\item{parameters}{Their names or positions. By default all, or for pairs the first ten.}
\item{...}{Graphical parameters.}
}
\section{Fields}{
\describe{
\item{\code{draws}}{A data frame of equally weighted draws.}
\item{\code{converged}, \code{message}}{Whether the run passed its checks, and the
verdict in words.}
\item{\code{evaluations}, \code{failed}}{The points at which your function was
evaluated, and those at which it gave \code{NA}. ABC counts
\code{simulations} instead.}
\item{\code{ending}}{\code{"complete"}, \code{"budget"}, \code{"empty"}, or
\code{"running"} if it was stopped.}
\item{\code{prior}, \code{seed}}{Those that were used.}
}
}
\section{Other packages}{
The \code{as_draws} functions and \code{summarise_draws} of \pkg{posterior} take a
posterior or an ABC fit, and keep its chains apart. So does \code{as.mcmc.list} of
\pkg{coda}, whose \code{as.mcmc} pools them.
}
\value{\code{x}, invisibly.}
\examples{
set.seed(1)
p <- prior(a = dist_normal(), b = dist_normal())
fit <- nuts(function(x) -2 * (x[["a"]] - x[["b"]])^2, p)
plot(fit, "pairs")
if (requireNamespace("coda", quietly = TRUE)) {
  coda::gelman.diag(coda::as.mcmc.list(fit))
}
}
