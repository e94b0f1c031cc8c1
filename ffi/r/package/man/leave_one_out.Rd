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
in 20 should be between -2 and 2.
}
\usage{
leave_one_out(em)
training_runs(em)
log_marginal_gradient(em)
\method{logLik}{emuq_emulator}(object, ...)
\method{plot}{emuq_emulator}(x, ...)
}
\arguments{
\item{em, object, x}{An emulator.}
\item{...}{For \code{plot}, graphical parameters for every panel.}
}
\value{
\code{leave_one_out} returns a data frame of \code{observed}, \code{mean},
\code{sd}, which includes the nugget, and the standardised \code{residual}.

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
