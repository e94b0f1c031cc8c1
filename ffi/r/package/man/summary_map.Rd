\name{summary_map}
\alias{summary_map}
\alias{predict.emuq_summary_map}
\title{Scale or Learn Summaries}
\description{
Fits a map of summaries to pilot runs. Apply it with \code{predict} to the
observed summaries, and inside the simulator of any ABC method.
}
\usage{
summary_map(summaries, parameters = NULL, scaling = NULL)
\method{predict}{emuq_summary_map}(object, newdata, ...)
}
\arguments{
\item{summaries}{The summaries, with a row for each run. A run with one that is
not finite has failed.}
\item{parameters}{The parameters of those runs, which a learned map needs.}
\item{scaling}{\code{"robust"} divides by the median absolute deviation.
\code{"mahalanobis"} whitens. \code{"learned"}, the default when there are
\code{parameters}, predicts each of them by least squares.}
\item{object}{A map.}
\item{newdata}{The summaries of one run, or a table of them.}
\item{...}{Not used.}
}
\value{
\code{predict} gives a vector for one run, and otherwise a matrix. The map has
\item{centre, scale}{Each summary's median and robust scale.}
\item{explained}{For a learned map, the share of each parameter's variance that
it explains.}
\item{check}{The verdict, which warns if the summaries are of no use.}
}
\examples{
runs <- draws(prior(a = dist_normal()), 20000)
s <- rnorm(20000, runs$a)
map <- summary_map(cbind(s, noise = rnorm(20000, sd = 100)), runs)
map
predict(map, c(s = 1, noise = 50))
}
