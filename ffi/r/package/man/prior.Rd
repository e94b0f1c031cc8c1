\name{prior}
\alias{prior}
\title{A Prior of Named Parameters}
\description{Names a simulator's parameters, and gives each a distribution.}
\usage{prior(...)}
\arguments{\item{...}{Named \link{distributions}, and whole priors to join to
them, such as one from \code{\link{fit_prior}}.}}
\value{A named list, with \code{print}, \code{summary} and \code{plot} methods.}
\seealso{\code{\link{log_density}}, \code{\link{draws}}}
\examples{
p <- prior(a = dist_uniform(0, 1), b = dist_normal(0, sd = 2))
summary(p)
draws(p, 3)
}
