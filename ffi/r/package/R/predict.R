# Predicting with an emulator.

predict.emuq_emulator <- function(object, newdata, sd = TRUE, noise = FALSE,
                                  outside = FALSE, ...) {
  # A loop may call this for one point at a time, so defaults go unchecked.
  if (nargs() > 2L || missing(newdata)) {
    check_no_more(...)
    check_flag(sd)
    check_flag(noise)
    check_flag(outside)
    if (missing(newdata)) newdata <- training_runs(object)$x
  }
  handle <- emulator_handle(object)
  points <- emulator_points(object, newdata)
  if (sd) {
    result <- if (noise) {
      pointwise(
        "emulator_predict", handle, points,
        of = constants$OF_RUN, outputs = 1
      )
    } else {
      pointwise("gp_predict", handle, points)
    }
    result <- list(mean = drop(result$mean), sd = sqrt(drop(result$variance)))
  } else {
    result <- list(mean = pointwise("gp_mean", handle, points))
  }
  if (outside) result$outside <- pointwise("gp_outside", handle, points)
  result <- frame(result)
  if (is.list(newdata) && .row_names_info(newdata) > 0L) {
    row.names(result) <- attr(newdata, "row.names")
  }
  result
}

predict_gradient <- function(em, newdata) {
  handle <- emulator_handle(em)
  slopes <- pointwise("gp_gradient", handle, emulator_points(em, newdata))
  names(slopes) <- c("mean", "variance")
  lapply(slopes, `colnames<-`, em$inputs)
}

# Calls a function of all the points at once.
call_jointly <- function(.name, em, newdata, ...) {
  handle <- emulator_handle(em)
  x <- point_columns(emulator_points(em, newdata))
  check_rows(!is.finite(x), "newdata", "NA or infinite")
  core(
    .name, handle,
    dim = nrow(x), n = ncol(x), x = x, ...,
    .scratch = core("gp_joint_size", handle, n = ncol(x))
  )
}

predict_joint <- function(em, newdata) {
  joint <- call_jointly("gp_covariance", em, newdata)
  dim(joint$covariance) <- rep(length(joint$mean), 2)
  joint
}
