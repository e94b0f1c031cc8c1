\name{resample}
\alias{resample}
\title{Resample Weighted Particles}
\description{Draws as many ancestors as there are weights. A particle of weight
zero is never drawn.}
\usage{resample(weights, resampling = "systematic", uniform = NULL, seed = NULL)}
\arguments{
\item{weights}{Weights, which need not sum to 1.}
\item{resampling}{\code{"systematic"}, \code{"stratified"}, \code{"residual"} or
\code{"multinomial"}.}
\item{uniform}{Your own uniform draw, for systematic resampling.}
\item{seed}{A whole number, or \code{NULL} to take one from R's generator.}
}
\value{Sorted indices.}
\examples{resample(c(0.1, 0, 0.6, 0.3))}
