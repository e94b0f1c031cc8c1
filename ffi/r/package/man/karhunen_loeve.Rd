\name{karhunen_loeve}
\alias{karhunen_loeve}
\alias{principal_components}
\alias{to_fields}
\alias{to_coefficients}
\title{Expand a Random Field}
\description{
Writes a field as its mean plus a few modes, whose coefficients can be a
simulator's inputs. For a Gaussian field they are independent and standard
normal. \code{karhunen_loeve} starts from a kernel or a covariance matrix, and
\code{principal_components} from a sample.
}
\usage{
karhunen_loeve(points = NULL, kernel = "matern52", variance = 1,
               lengthscale = NULL, covariance = NULL, mean = NULL,
               weights = NULL, share = NULL, modes = NULL)
principal_components(fields, weights = NULL, share = NULL, modes = NULL)
to_fields(e, coefficients)
to_coefficients(e, fields)
}
\arguments{
\item{points}{Where the field's values are, with a row each.}
\item{kernel}{\code{"se"}, \code{"matern32"}, \code{"matern52"}, \code{"cauchy"}
or \code{"exponential"}.}
\item{variance}{The variance of each value.}
\item{lengthscale}{One length scale, or one for each column of \code{points}.}
\item{covariance}{A matrix, in place of the four arguments above.}
\item{mean}{The mean field; 0 by default.}
\item{weights}{How much each value counts, such as its cell's area.}
\item{share}{Keep the fewest modes that hold this share of the variance; 0.9999
by default.}
\item{modes}{Keep this many instead.}
\item{fields, coefficients}{A row for each field.}
\item{e}{An expansion, or an emulator from \code{\link{emulate_field}}.}
}
\value{
An expansion is a list, with methods for \code{print}, \code{plot} and
\code{\link{draws}}.
\item{mean, basis}{The mean field, and a column for each mode, scaled by the root
of its eigenvalue.}
\item{variances}{The eigenvalues.}
\item{remainder}{At each value, the mean square of what the modes miss.}
\item{modes, share, total_variance}{What was kept.}

\code{to_fields} and \code{to_coefficients} return a row for each field.
}
\examples{
depth <- seq(0, 1, by = 0.02)
e <- karhunen_loeve(depth, lengthscale = 0.3, modes = 5)
e
plot(e)
to_coefficients(e, to_fields(e, c(1, 0, -1, 0, 2)))
}
