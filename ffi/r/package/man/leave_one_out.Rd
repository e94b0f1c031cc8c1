\name{leave_one_out}
\alias{leave_one_out}
\alias{training_runs}
\alias{log_marginal_gradient}
\alias{logLik.emuq_emulator}
\alias{plot.emuq_emulator}
\title{Check an Emulator}
\description{
\code{leave_one_out} predicts each run from all the others, with the
hyperparameters as they are, and \code{plot} shows the result. About 19 residuals
in 20 should be between -2 and 2. \code{\link{validate}} gives a verdict. A sparse fit
checks only the runs that it held out, and has \code{NaN} for the others. A field
has it for up to 4,194,304 runs times values, and its plot is of its components.

\code{training_runs} and \code{log_marginal_gradient} need an exact fit to one
output. So does \code{logLik}, or one with physical knowledge.
}
\usage{
leave_one_out(em, wave = NULL)
training_runs(em)
log_marginal_gradient(em)
\method{logLik}{emuq_emulator}(object, ...)
\method{plot}{emuq_emulator}(x, output = 1, ...)
}
\arguments{
\item{em, object, x}{An emulator. \code{leave_one_out} also takes a study from
\code{\link{history_match}}.}
\item{wave}{The wave of a study whose emulators are checked; by default the last.}
\item{output}{The name or position of the output to plot.}
\item{...}{For \code{plot}, graphical parameters for every panel.}
}
\value{
\code{leave_one_out} returns a data frame of \code{observed}, \code{mean},
\code{sd}, which includes the nugget, and the \code{residual} as a normal score.
With several outputs, each is a matrix with a column for each. For a study it has
a row for each \code{output} and training point: the point's first \code{run},
its \code{observed} value, the \code{predicted} median, the \code{lower} and
\code{upper} ends of a 95\% interval, and the normal \code{score}.

\code{training_runs} returns a list of \code{x} and \code{y}.

\code{logLik} returns the log marginal likelihood, under a prior of density 1 for
the trend's coefficients. \code{log_marginal_gradient} returns its slopes in the
logarithm of each hyperparameter.
}
\examples{
x <- latin_hypercube(2, 20)
em <- emulate(x, exp(x$x1) * cos(3 * x$x2))
head(leave_one_out(em))
logLik(em)
plot(em)
}
