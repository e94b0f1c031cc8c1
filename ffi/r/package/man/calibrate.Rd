\name{calibrate}
\alias{calibrate}
\alias{emulated_log_lik}
\alias{predict.emuq_posterior}
\title{Calibrate Through an Emulator}
\description{
Gives the posterior of a simulator's inputs, with an emulator or a study in its
place. An observation is a new run plus normal error and discrepancy, and the
emulator's variance is in the likelihood. It warns if an observation cannot be
reproduced or was left out, or if the posterior lies outside the runs.
}
\usage{
calibrate(em, prior = NULL, observed = NULL, sd = NULL, discrepancy = 0,
          sampler = "smc", ...)
emulated_log_lik(em, observed = NULL, sd = NULL, discrepancy = 0)
\method{predict}{emuq_posterior}(object, level = 0.95, ...)
}
\arguments{
\item{em}{An emulator of any number of outputs, or a study from
\code{\link{history_match}}.}
\item{prior}{A \code{\link{prior}} of the inputs. A study's own is the default, and
its likelihood is zero outside that.}
\item{observed}{Numbers, by name or position, or a named list of \code{\link{target}}.
An output that is \code{NA} is only predicted. So is one that is left out, unless it
has a target in the study.}
\item{sd, discrepancy}{When \code{observed} is numbers: the standard deviations of
each one's error, and of the simulator's discrepancy.}
\item{sampler}{\code{"\link{smc}"}, \code{"\link{nuts}"},
\code{"\link{nested_sampling}"} or \code{"\link{markov_chains}"}.}
\item{...}{For \code{calibrate}, the sampler's options, such as \code{n} and \code{seed}.}
\item{object}{A fit from \code{calibrate}.}
\item{level}{The probability of each interval.}
}
\value{
\code{calibrate} returns the sampler's \link[=emuq_posterior]{posterior}, whose
\code{predictions} are those of \code{predict}. That describes a new run at an input
drawn from the posterior, with a row for each output:
\item{mean, sd, lower, median, upper}{Its distribution, without the observation's error.}
\item{emulator_sd, emulator_share}{The emulator's part of \code{sd}, and its share of
the variance in the likelihood.}
\item{tail}{The two-sided probability of an observation at least as far out.}
\item{remote}{The share of the draws that are well outside the range of the runs.}
\item{verdict, message, warning}{\code{"fits"}, \code{"unobserved"}, or \code{"coarse"}
if more runs would sharpen the posterior; or, with a warning,
\code{"extrapolated"}, \code{"conflicts"} or \code{"left_out"}.}

\code{emulated_log_lik} returns a \code{function(theta, gradient = FALSE)} of one
point or many, which can attach the attribute \code{"gradient"}.
}
\examples{
set.seed(1)
p <- prior(a = dist_uniform(0, 1), b = dist_uniform(0, 1))
x <- latin_hypercube(p, 20)
em <- emulate(x, with(x, cbind(flow = a + b^2, head = a - b, loss = a * b)))
fit <- calibrate(em, p, observed = c(flow = 0.85, head = 0.1), sd = 0.02)
summary(fit)
predict(fit)[c("mean", "lower", "upper", "verdict")]
plot(fit, "predictions")
}
