\name{save_emulator}
\alias{save_emulator}
\alias{load_emulator}
\alias{export_emulator}
\title{Share an Emulator with Other Languages}
\description{
\code{save_emulator} and \code{load_emulator} write and read the file that emuq
uses in C, Fortran, MATLAB and Rust and the \command{emuq} command. It holds the
names of the inputs and outputs.

\code{export_emulator} writes source code for a constant array, which firmware
uses in place, from an exact fit to one output. In single precision it refits, checks the copy against the
original, and refuses if they are not close.
}
\usage{
save_emulator(em, file, names = TRUE)
load_emulator(file, inputs = NULL, outputs = NULL)
export_emulator(em, file, name = "emulator", language = "c", precision = 32,
                mean_only = FALSE, tolerance = NULL)
}
\arguments{
\item{em}{An emulator.}
\item{file}{A path.}
\item{names}{\code{FALSE} leaves the names out, as C's \code{emuq_gp_} functions
need.}
\item{inputs, outputs}{Names, in order, in place of the file's.}
\item{name}{The array's name.}
\item{language}{\code{"c"} or \code{"rust"}.}
\item{precision}{32 or 64 bits.}
\item{mean_only}{Whether to leave out what only the variance needs, which is most
of the size.}
\item{tolerance}{The largest acceptable error of the mean, as a share of the
outputs' standard deviation; \code{NULL} for the library's default.}
}
\value{
\code{load_emulator} returns an emulator, and \code{save_emulator} returns
\code{em} invisibly.

\code{export_emulator} invisibly returns a list of the worst \code{mean_error},
that as a \code{relative_error}, the worst relative \code{sd_error}, the copy's
\code{nugget}, and its \code{size} in bytes.
}
\examples{
em <- emulate(1:8, sin(1:8), lengthscale = 2, nugget = 1e-4)
file <- tempfile()
save_emulator(em, file)
load_emulator(file, inputs = "depth")

str(export_emulator(em, file, name = "pump"))
unlink(file)
}
