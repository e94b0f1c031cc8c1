\name{sample_distance}
\alias{sample_distance}
\title{Distances between Samples}
\description{
Compares whole samples, with no summaries. It can be the \code{distance} of any
ABC method.
}
\usage{
sample_distance(simulated, observed, metric = "wasserstein", order = 1,
                bandwidth = NULL, slices = NULL, seed = 0)
}
\arguments{
\item{simulated}{A sample, or a list of them. If \code{observed} is a vector,
each row of a matrix is a sample.}
\item{observed}{A vector, or a table with a row for each point. Put its columns
on a common scale.}
\item{metric}{\code{"wasserstein"} is exact, for up to 2,048 points in several
dimensions. \code{"sliced"} averages it along random directions. \code{"mmd"} is
the maximum mean discrepancy under a Gaussian kernel.}
\item{order}{The order of a Wasserstein distance: 1 or 2.}
\item{bandwidth}{The kernel's standard deviation; by default the median distance
between observed points.}
\item{slices}{The number of directions; 50 by default.}
\item{seed}{Keys the directions.}
}
\value{
A distance for each sample, which is \code{NA} if it has a value that is not
finite.
}
\examples{
sample_distance(rnorm(100, 1), rnorm(80))
abc_smc(function(theta) rnorm(30, theta), prior(a = dist_normal()), rnorm(30, 1),
        distance = sample_distance, n = 200, budget = 4000)
}
