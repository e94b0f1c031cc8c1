# Simulators that switch, jump or are stochastic.

check_labels <- function(labels, count) {
  if (!is.atomic(labels) || length(labels) != count) {
    refuse("labels", sprintf("a vector of %d values", count), labels)
  }
  labels
}

# The integer label of each run that was kept, and what they stand for.
label_codes <- function(labels, runs) {
  count <- ncol(runs$x) + length(runs$dropped)
  labels <- check_labels(labels, count)[setdiff(seq_len(count), runs$dropped)]
  if (anyNA(labels)) fail("`labels` is NA for a run that has an output")
  if (is_numbers(labels)) {
    return(list(codes = labels))
  }
  labels <- factor(labels)
  list(codes = as.integer(labels), levels = levels(labels))
}

regime_details <- function(handle, runs) {
  count <- core("regimes_count", handle)
  regimes <- core("regimes_describe", handle, regimes = count)
  names(regimes)[1] <- "label"
  regimes$constant[is.nan(regimes$constant)] <- NA
  labels <- core("regimes_labels", handle, n = runs)
  list(regimes = frame(regimes), labels = labels)
}

fit_labelled <- function(.kind, .runs, .labels, ...) {
  labels <- if (!is.null(.labels)) label_codes(.labels, .runs)
  em <- fit_runs(.kind, .runs, labels = labels$codes, ...)
  if (!is.null(labels$levels)) {
    em$regimes$label <- labels$levels[em$regimes$label]
    em$labels <- labels$levels[em$labels]
  }
  em
}

emulate_regimes <- function(x, y, labels = NULL, most = NULL, ...) {
  options <- core_options(
    "regimes",
    most = if (!is.null(most)) check_count(most)
  )
  part <- gp_options(...)
  runs <- one_output(training_set(x, y))
  fit_labelled("regimes", runs, labels, options = options, part = part)
}

classify <- function(x, labels, variance = NULL, lengthscale = NULL) {
  options <- core_options(
    "classifier",
    variance = if (!is.null(variance)) check_number(variance)
  )
  x <- training_table(x)
  check_labels(labels, ncol(point_columns(x)))
  runs <- training_set(x, ifelse(is.na(c(labels)), NA, 0))
  fit_labelled(
    "classifier", runs, labels,
    options = options, lengthscale = fixed_lengthscales(lengthscale, runs)
  )
}

regime_probabilities <- function(em, newdata) {
  handle <- handle_of_kind(em, "regimes", "regimes or a classifier")
  chances <- pointwise(
    "regimes_probabilities", handle, emulator_points(em, newdata),
    regimes = nrow(em$regimes)
  )
  `colnames<-`(chances, em$regimes$label)
}

emulate_stochastic <- function(x, y, kernel = NULL) {
  options <- model_options("stochastic", kernel)
  fit_runs("stochastic", one_output(training_set(x, y)), options = options)
}

noise_sd <- function(em, newdata) {
  handle <- handle_of_kind(em, "stochastic", "a stochastic emulator")
  sqrt(pointwise("stochastic_noise", handle, emulator_points(em, newdata)))
}
