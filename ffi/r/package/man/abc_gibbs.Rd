\name{abc_gibbs}
\alias{abc_gibbs}
\alias{abc_block}
\title{ABC within Gibbs}
\description{
Updates blocks of parameters in turn. Each block has its own simulator,
summaries and tolerance, or is drawn exactly. It suits hierarchical models.
}
\usage{
abc_gibbs(blocks, prior, latents = NULL, n = 1000 * chains, chains = 4,
          warmup = NULL, budget = NULL, distance = "euclidean", start = NULL,
          ahead = NULL, moves = NULL, vectorised = FALSE, seed = NULL,
          progress = interactive())
abc_block(parameters, simulate = NULL, observed = NULL, tolerance = NULL,
          scale = NULL, draw = NULL, update = NULL)
}
\arguments{
\item{blocks}{A list of blocks, which between them name each parameter once.}
\item{prior}{A \code{\link{prior}}. For a block that you draw it gives only the
limits and the start.}
\item{latents}{The names of values that every simulator returns after its
summaries. A chain keeps those of its last accepted run.}
\item{n}{The draws from all the chains together.}
\item{chains}{The number of chains.}
\item{warmup}{The sweeps that are dropped after tuning; by default 10 for one
block, and otherwise 100.}
\item{budget}{The most simulations. By default each block has 1,000 a draw, or a
million if that is more.}
\item{distance}{\code{"euclidean"} or \code{"max"}.}
\item{start}{One first point, or a row for each chain. By default they come from
the prior.}
\item{ahead}{The most runs that one chain asks for at once; 64 by default. 1
wastes none.}
\item{moves}{The accepted moves that a walk is tuned to make for each draw; 5 by
default.}
\item{vectorised}{Whether your functions take a matrix with a row for each run,
and return a value or a row for each.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
\item{progress}{Whether to show progress on long work.}
\item{parameters}{The names of the block's parameters.}
\item{simulate}{A function from all the parameters to the block's summaries, and
then any latent values.}
\item{observed}{The block's observed summaries. With none, \code{simulate}
returns its own distance, where \code{Inf} rejects a run.}
\item{tolerance}{The largest distance that is accepted. \code{NULL} lowers it
until an accepted run costs about 25 simulations.}
\item{scale}{What each summary's difference is divided by.}
\item{draw}{A function from all the parameters and latent values, in one named
vector, to a draw of the block's parameters. Alone, it draws from their full
conditional distribution. Beside \code{simulate}, it draws from their prior
given the others.}
\item{update}{For a block with only \code{simulate}: \code{"walk"}, the default,
takes Metropolis steps, and \code{"prior"} draws from the prior until a run is
accepted.}
}
\details{
Blocks whose summaries are not sufficient may have no joint distribution, and
the result may then depend on their order. \code{\link{resume}} knows the
functions of the first block as \code{simulate1} and \code{draw1}, and so on.
}
\value{
A \link[=emuq_posterior]{posterior}, which also has
\item{simulations, failed}{The runs made, and how many of them failed.}
\item{rhat, ess}{The largest R-hat, and the smallest effective sample size.}
\item{tolerance, acceptance}{The tolerance in force, and the share of runs
accepted at it.}
\item{blocks}{Each block's tolerance and acceptance.}
\item{latents}{The latent values of each draw.}
\item{failed_draws}{Your draws that were \code{NA}, or outside the prior.}
}
\examples{
# b ~ N(0, 1), a ~ N(b, 1), and one observation from N(a, 1)
blocks <- list(
  abc_block("a", function(x) rnorm(nrow(x), x[, "a"]), observed = 1,
            tolerance = 0.5, draw = function(x) rnorm(nrow(x), x[, "b"])),
  abc_block("b", draw = function(x) rnorm(nrow(x), x[, "a"] / 2, sqrt(0.5)))
)
p <- prior(a = dist_normal(0, 2), b = dist_normal())
summary(abc_gibbs(blocks, p, n = 1600, vectorised = TRUE))
}
