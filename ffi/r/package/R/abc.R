# Rejection ABC.

abc_rejection <- function(simulate, prior, observed, tolerance = NULL, n = 1000,
                          budget = NULL, distance = "euclidean", scale = NULL,
                          errors = NULL, probabilistic = FALSE,
                          vectorised = FALSE, batch = NULL, seed = NULL,
                          progress = interactive()) {
  model <- abc_model(
    "rejection", simulate, prior, observed, distance, vectorised, seed, progress
  )
  model$probabilistic <- check_flag(probabilistic) || !is.null(errors)
  comparison <- abc_comparison(model, scale, errors)
  options <- core_options(
    "rejection",
    draws = check_count(n), seed = model$seed,
    tolerance = optional_number(tolerance),
    budget = optional_count(budget, most = 2^53), batch = optional_count(batch),
    distance = distance_code(distance), probabilistic = probabilistic
  )
  model$scale <- comparison$scale
  room <- if (any(vapply(prior, is_fitted, NA))) constants$FITTED_ROOM else 0
  run_abc(start_abc(model, options, comparison, .room = room), model)
}

run_abc <- function(handle, model) {
  dim <- core("rejection_describe", handle)$outputs
  run <- checked_simulator(model, dim, "observed")
  report <- function(done) abc_progress(handle, done)
  advance <- function(meter) {
    with_threshold(NULL, answer_all(handle, model, run, report, meter))
  }
  result <- function() abc_result(handle, model)
  fit <- supervise(handle, model$progress, advance, result)
  if (fit$ending == "budget") {
    warn(
      "the `budget` of %s simulations ran out with %s of %s draws; %s failed",
      counted(fit$simulations), counted(nrow(fit$draws)), counted(fit$n),
      counted(fit$failed)
    )
  }
  fit
}

abc_progress <- function(handle, simulations) {
  info <- core("rejection_describe", handle)
  sprintf(
    "%s simulations; %s of %s draws",
    counted(simulations), counted(info$kept), counted(info$draws)
  )
}

abc_result <- function(handle, model) {
  info <- core("rejection_describe", handle)
  theta <- core("draws", handle, dim = info$parameters, n = info$kept)
  kept <- core("rejection_outputs", handle, dim = info$outputs, n = info$kept)
  labels <- summary_names(model$labels, info$outputs)
  request <- .Call(C_ask, handle)
  done <- if (is.null(request)) info$simulations else request$runs$before
  structure(class = "emuq_abc", list(
    draws = rows_frame(theta, names(model$prior)),
    outputs = as_rows(kept$y, info$outputs, labels), distances = kept$distances,
    n = info$draws, simulations = info$simulations, failed = info$failed,
    pending = done - info$simulations, acceptance = info$acceptance,
    tolerance = if (model$probabilistic) NA_real_ else info$tolerance,
    ending = name_of(info$ending, codes$ENDING), prior = model$prior,
    observed = compared_with(model), scale = model[["scale"]],
    distance = if (is.character(model$distance)) model$distance,
    seed = model$seed, model = model
  ))
}
