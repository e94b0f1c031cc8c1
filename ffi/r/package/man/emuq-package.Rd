\name{emuq-package}
\alias{emuq-package}
\alias{emuq}
\docType{package}
\title{Uncertainty Quantification for Simulators}
\description{
Describe a simulator's inputs with a \code{\link{prior}}, run it on a
\code{\link{latin_hypercube}}, and \code{\link{emulate}} it. Then
\code{\link{validate}} the emulator, find the output's \code{\link{uncertainty}},
and trace that to the inputs with \code{\link{sobol_indices}}. Rule out inputs by
\code{\link{implausibility}}, or in waves by \code{\link{history_match}}.

Find a posterior with \code{\link{nuts}}, \code{\link{smc}},
\code{\link{nested_sampling}} or \code{\link{abc_smc}}, or
\code{\link{calibrate}} through an emulator, and
\code{\link{compare_models}} by their evidence. Follow a time series with
\code{\link{particle_filter}}, and find its parameters with \code{\link{smc2}}.
\code{vignette("emuq")} is a worked example.
}
\section{Points}{
Points are a data frame or a matrix, with a row each. Columns are matched by
name, and extra ones are ignored; where either side has no names, they go by
position. A bare vector is one point, or many if there is only one input.
}
\section{Random numbers}{
With \code{seed = NULL} a function takes its seed from R's generator, so
\code{\link{set.seed}} repeats it. A whole number as \code{seed} fixes emuq's own
draws, but not those that your functions take from R; see
\code{\link{run_normals}}.
}
\section{Storing objects}{
Emulators and fits are plain lists. They can be kept with \code{\link{saveRDS}}
or sent to the workers of \pkg{parallel}.
}
\section{Conditions}{
The package's errors have class \code{"emuq_error"}, and its warnings
\code{"emuq_warning"}. Errors in your own functions pass through unchanged; see
\code{\link{resume}}.
}
\section{Options}{
\code{emuq.progress_after} is the seconds of work after which progress is
shown; 2 by default. \code{emuq.progress} says whether fitting, predicting,
screening and the analysis of an emulator show it; by default they do if R is
interactive.
}
\keyword{package}
