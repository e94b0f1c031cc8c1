# Predicting with an emulator.

distribution_code <- function(noise) {
  if (noise) constants$OF_RUN else constants$OF_FUNCTION
}

moments <- function(em, handle, points, sd, noise) {
  outputs <- .subset2(em, "outputs")
  count <- length(outputs)
  if (!sd) {
    mean <- pointwise("emulator_mean", handle, points, outputs = count)
    return(list(mean = by_output(mean, outputs)))
  }
  found <- pointwise(
    "emulator_predict", handle, points,
    of = distribution_code(noise), outputs = count
  )
  list(
    mean = by_output(found$mean, outputs),
    sd = by_output(sqrt(found$variance), outputs)
  )
}

named_levels <- function(probs) {
  if (length(probs)) stats::setNames(probs, percent(probs))
}

quantile_columns <- function(em, handle, points, probs, noise) {
  lapply(named_levels(probs), function(p) {
    by_output(outputs = em$outputs, pointwise(
      "emulator_quantile", handle, points,
      of = distribution_code(noise), p = p, outputs = length(em$outputs)
    ))
  })
}

is_outside <- function(em, handle, newdata) {
  points <- emulator_points(em, newdata)
  if (em$kind == "gp") {
    return(pointwise("gp_outside", handle, points))
  }
  x <- point_columns(points)
  unname(colSums(x < em$lower | x > em$upper) > 0)
}

predict_points <- function(em, handle, newdata, sd, noise, probs) {
  points <- emulator_points(em, newdata)
  # One exact Gaussian process has a call whose results need no reshaping.
  result <- if (sd && !noise && .subset2(em, "kind") == "gp") {
    found <- pointwise("gp_predict", handle, points)
    list(mean = found$mean, sd = sqrt(found$variance))
  } else {
    moments(em, handle, points, sd, noise)
  }
  if (is.null(probs)) {
    return(result)
  }
  c(result, quantile_columns(em, handle, points, probs, noise))
}

own_inputs <- function(em) {
  if (em$kind != "gp") fail("an emulator of this kind needs `newdata`")
  training_runs(em)$x
}

predict.emuq_emulator <- function(object, newdata, sd = TRUE, noise = FALSE,
                                  outside = FALSE, probs = NULL, ...) {
  # A loop may call this for one point at a time, so defaults go unchecked.
  if (nargs() > 2L || missing(newdata)) {
    check_no_more(...)
    check_flag(sd)
    check_flag(noise)
    check_flag(outside)
    if (!is.null(probs)) check_inner_probabilities(probs)
    if (missing(newdata)) newdata <- own_inputs(object)
  }
  handle <- emulator_handle(object)
  result <- if (needs_rows(object, newdata)) {
    predict_rows(object, newdata, sd, noise, outside, probs)
  } else {
    predict_points(object, handle, newdata, sd, noise, probs)
  }
  if (outside) result$outside <- is_outside(object, handle, newdata)
  result <- frame(result)
  if (is.list(newdata) && .row_names_info(newdata) > 0L) {
    row.names(result) <- attr(newdata, "row.names")
  }
  result
}

predict_gradient <- function(em, newdata) {
  handle <- exact_handle(em)
  slopes <- pointwise("gp_gradient", handle, emulator_points(em, newdata))
  names(slopes) <- c("mean", "variance")
  lapply(slopes, `colnames<-`, em$inputs)
}

# Calls a function of all the points at once.
call_jointly <- function(.job, em, newdata, ...) {
  handle <- emulator_handle(em)
  if (needs_rows(em, newdata)) {
    name <- paste0("informed_", .job)
    return(call_with_rows(name, em, newdata, ..., .joint = TRUE))
  }
  x <- finite_columns(emulator_points(em, newdata), "newdata")
  core(
    paste0(if (em$kind == "gp") "gp_" else "emulator_", .job), handle,
    dim = nrow(x), n = ncol(x), x = x, ...,
    .scratch = core("emulator_joint_size", handle, n = ncol(x))
  )
}

predict_joint <- function(em, newdata) {
  emulator_handle(em)
  if (length(em$outputs) > 1) {
    fail("`em` has %d outputs, but this takes one", length(em$outputs))
  }
  joint <- call_jointly("covariance", em, newdata)
  dim(joint$covariance) <- rep(length(joint$mean), 2)
  joint
}
