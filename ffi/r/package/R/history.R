# History matching: how far inputs are from reproducing the observations.

# Checks an emulator, or a list with one for each output, and returns a list.
as_emulators <- function(em) {
  if (inherits(em, "emuq_emulator")) {
    return(list(em))
  }
  if (!is.list(em) || !length(em) ||
    !all(vapply(em, inherits, NA, "emuq_emulator"))) {
    refuse("em", "an emulator, or a list of emulators", em)
  }
  if (!is.null(names(em)) && !are_distinct_names(names(em))) {
    fail("each emulator in `em` needs a name of its own, or none may have one")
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

implausibility <- function(em, newdata, observed, sd, discrepancy = 0, nth = 1,
                           each = FALSE) {
  em <- as_emulators(em)
  check_count(nth, most = length(em))
  check_flag(each)
  scores <- call_with_targets(
    "match_scores", em, newdata, observed, sd, discrepancy
  )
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
  points <- emulator_points(em[[1]], newdata)
  predictions <- lapply(em, function(one) {
    pointwise("gp_predict", emulator_handle(one), points)
  })
  known <- !is.na(predictions[[1]]$mean)
  stacked <- function(part) {
    point_columns(lapply(predictions, function(one) one[[part]][known]))
  }
  scores <- core(
    "multivariate_implausibility",
    outputs = length(em), observed = observed, errors = errors, n = sum(known),
    mean = stacked("mean"), width = 1, variance = stacked("variance"),
    .scratch = core("multivariate_size", outputs = length(em))
  )
  replace(rep(NA_real_, length(known)), known, scores)
}
