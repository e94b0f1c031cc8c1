\name{resume}
\alias{resume}
\alias{unfinished}
\title{Recover and Resume Stopped Work}
\description{
When an error or Ctrl-C stops an ABC method such as \code{\link{abc_smc}}, a filter
such as \code{\link{particle_filter}}, \code{\link{history_match}}, a sampler such as
\code{\link{nuts}}, or a \link[=sobol_indices]{sensitivity study},
\code{unfinished} returns the work so far.
\code{resume} carries on from the call of your function that did not return.
}
\usage{
unfinished()
resume(fit = unfinished(), ..., f = NULL)
}
\arguments{
\item{fit}{A stopped run.}
\item{..., f}{Mended versions of your functions, by name.}
}
\details{
Only the latest stopped run is held. Assign it to keep it, or use
\code{\link{saveRDS}} and resume in another R. It holds your functions, but not
the global variables that they use.

A stopped ABC run shows the draws and counts of its whole batches. The finished
runs of the last batch are kept too, and count once it is resumed;
\code{pending} is their number. So it is with a study's last wave.

The state-space samplers, such as \code{\link{smc2}}, repeat the batch of
particles that was stopped.

Stopped Markov chains show the draws that all of them have made. SMC and nested
sampling have no draws or evidence until they end.
}
\value{A fit like that of the function that was stopped. \code{unfinished}
returns \code{NULL} if there is none.}
\examples{
p <- prior(a = dist_uniform())
fragile <- function(theta) if (theta > 0.99) stop("no convergence") else theta
try(abc_rejection(fragile, p, observed = 0.5, tolerance = 0.1, n = 300))
unfinished()

resume(simulate = function(theta) if (theta > 0.99) NA else theta)
}
