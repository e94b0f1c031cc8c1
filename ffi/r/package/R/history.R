# History matching: how far inputs are from reproducing the observations.

# Outputs that have no emulators of their own each stand for the `whole`.
split_outputs <- function(em) {
  if (length(.subset2(em, "outputs")) == 1L) {
    return(list(em))
  }
  each <- rep(list(em), length(em$outputs))
  if (em$kind == "independent") each <- emulator_parts(em)
  whole <- if (em$kind != "independent") em
  structure(each, names = output_names(em), whole = whole)
}

# Checks an emulator, or a list with one for each output, and returns a list.
as_emulators <- function(em) {
  if (inherits(em, "emuq_emulator")) {
    return(split_outputs(em))
  }
  if (!is.list(em) || !length(em) ||
    !all(vapply(em, inherits, NA, "emuq_emulator"))) {
    refuse("em", "an emulator, or a list of emulators", em)
  }
  if (!is.null(names(em)) && !are_distinct_names(names(em))) {
    fail("each emulator in `em` needs a name of its own, or none may have one")
  }
  if (any(lengths(lapply(em, `[[`, "outputs")) > 1)) {
    fail("each emulator in a list must have one output")
  }
  if (length(unique(lapply(em, `[[`, "inputs"))) > 1) {
    fail("the emulators in `em` must have the same inputs, in the same order")
  }
  em
}

per_output <- function(value, em, name, recycle = TRUE) {
  if (is.list(value)) value <- unlist(value)
  check_numbers(value, name)
  value <- one_each(value, names(em), length(em), name, recycle)
  if (!is.numeric(value) || !all(is.finite(value))) {
    refuse(name, "finite numbers", value)
  }
  value
}

per_output_variance <- function(sd, em, name) {
  sd <- per_output(sd, em, name)
  if (any(sd < 0)) refuse(name, "at least 0", min(sd))
  sd^2
}

# Calls a function of the targets at each point.
call_with_targets <- function(.name, em, newdata, observed, sd, discrepancy,
                              ...) {
  handles <- lapply(em, emulator_handle)
  sizes <- lapply(handles, core, .name = "describe")
  targets <- Map(
    list,
    block = handles,
    block_size = lapply(sizes, `[[`, "block_size"),
    observed = per_output(observed, em, "observed", recycle = FALSE),
    observation_variance = per_output_variance(sd, em, "sd"),
    discrepancy_variance = per_output_variance(discrepancy, em, "discrepancy")
  )
  roomiest <- handles[[which.max(vapply(sizes, `[[`, 0, "scratch_size"))]]
  pointwise(
    .name, roomiest, emulator_points(em[[1]], newdata),
    outputs = length(em), targets = targets, ...
  )
}

# Only exact Gaussian processes can be targets, which is the quick way to score.
are_exact <- function(em) {
  for (one in em) {
    if (.subset2(one, "kind") != "gp") {
      return(FALSE)
    }
  }
  TRUE
}

# A new run's mean and variance at each point that is `known`, a column each.
stacked_predictions <- function(em, newdata) {
  whole <- attr(em, "whole")
  sources <- if (is.null(whole)) em else list(whole)
  found <- lapply(sources, stats::predict, newdata, noise = TRUE)
  stacked <- function(part) t(do.call(cbind, lapply(found, `[[`, part)))
  mean <- stacked("mean")
  known <- unname(!is.na(mean[1, ]))
  list(
    known = known, mean = mean[, known], variance = stacked("sd")[, known]^2
  )
}

# A row for each point, and a column for each output.
output_scores <- function(em, newdata, observed, sd, discrepancy) {
  if (are_exact(em)) {
    return(call_with_targets(
      "match_scores", em, newdata, observed, sd, discrepancy
    ))
  }
  found <- stacked_predictions(em, newdata)
  scores <- matrix(NA_real_, length(found$known), length(em))
  scores[found$known, ] <- as_rows(dim = length(em), core(
    "implausibility",
    outputs = length(em), n = sum(found$known), mean = found$mean,
    variance = found$variance,
    observed = per_output(observed, em, "observed", recycle = FALSE),
    observation_variance = per_output_variance(sd, em, "sd"),
    discrepancy_variance = per_output_variance(discrepancy, em, "discrepancy")
  ))
  scores
}

implausibility <- function(em, newdata, observed, sd, discrepancy = 0, nth = 1,
                           each = FALSE) {
  em <- as_emulators(em)
  check_count(nth, most = length(em))
  check_flag(each)
  scores <- output_scores(em, newdata, observed, sd, discrepancy)
  if (each) {
    return(`colnames<-`(scores, names(em)))
  }
  pointwise("nth_largest", NULL, scores, nth = nth)
}

not_ruled_out <- function(em, newdata, observed, sd, discrepancy = 0, nth = 1,
                          cutoff = 3) {
  em <- as_emulators(em)
  options <- core_options(
    "screen",
    nth = check_count(nth, most = length(em)), cutoff = check_number(cutoff)
  )
  if (!are_exact(em)) {
    scores <- output_scores(em, newdata, observed, sd, discrepancy)
    return(pointwise("nth_largest", NULL, scores, nth = nth) <= cutoff)
  }
  call_with_targets(
    "screen", em, newdata, observed, sd, discrepancy,
    options = options
  )$keep
}

# Puts a covariance matrix in the order of the outputs.
output_covariance <- function(covariance, em) {
  outputs <- length(em)
  square <- is.numeric(covariance) && all(is.finite(covariance)) &&
    all(dim(as.matrix(covariance)) == outputs)
  if (!square) {
    wanted <- sprintf("a finite %d by %d matrix", outputs, outputs)
    refuse("covariance", wanted, covariance)
  }
  covariance <- as.matrix(covariance)
  order <- stats::setNames(seq_len(outputs), colnames(covariance))
  order <- one_each(order, names(em), outputs, "covariance")
  if (!isSymmetric(unname(covariance))) fail("`covariance` is not symmetric")
  covariance[order, order]
}

multivariate_implausibility <- function(em, newdata, observed, covariance) {
  em <- as_emulators(em)
  observed <- per_output(observed, em, "observed", recycle = FALSE)
  errors <- output_covariance(covariance, em)
  found <- stacked_predictions(em, newdata)
  known <- found$known
  scores <- core(
    "multivariate_implausibility",
    outputs = length(em), observed = observed, errors = errors, n = sum(known),
    mean = found$mean, width = 1, variance = found$variance,
    .scratch = core("multivariate_size", outputs = length(em))
  )
  replace(rep(NA_real_, length(known)), known, scores)
}
