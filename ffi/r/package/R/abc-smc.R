# Sequential ABC.

abc_smc <- function(simulate, prior, observed, tolerance = NULL, n = 1000,
                    budget = NULL, distance = "euclidean", scale = NULL,
                    scaling = "automatic", keep = NULL, vectorised = FALSE,
                    batch = NULL, seed = NULL, progress = interactive()) {
  model <- abc_model(
    "abc_smc", simulate, prior, observed, distance, vectorised, seed, progress
  )
  options <- core_options(
    "abc_smc",
    draws = check_count(n), tolerance = optional_number(tolerance),
    budget = optional_count(budget, most = 2^53), batch = optional_count(batch),
    keep = optional_number(keep), distance = distance_code(distance),
    scaling = code_of(scaling, codes$SCALING), seed = model$seed
  )
  handle <- start_abc(model, options, abc_comparison(model, scale))
  run_simulations(handle, model)
}

last_population <- function(handle, info, model) {
  found <- core(
    "abc_smc_population", handle,
    parameters = info$parameters, outputs = info$outputs, n = info$particles
  )
  labels <- summary_names(model$labels, info$outputs)
  list(scale = stats::setNames(found$scale, labels), population = list(
    draws = rows_frame(found$x, names(model$prior)),
    outputs = as_rows(found$y, info$outputs, labels),
    distances = found$distances, weights = found$weights
  ))
}

abc_smc_result <- function(handle, info, model) {
  history <- core("abc_smc_history", handle, n = info$generations)
  names(history) <- c(
    "tolerance", "simulations", "acceptance", "effective", "log_evidence"
  )
  complete <- info$ending == constants$ENDING_COMPLETE
  simulated_posterior(handle, info, model, info$draws, c(
    info[c("tolerance", "effective", "log_evidence", "gave_up")],
    if (info$particles > 0) last_population(handle, info, model),
    list(
      log_evidence_error = info$error, history = frame(history),
      converged = complete, warning = !complete, bytes = saved_bytes(handle),
      settings = Filter(Negate(is.function), model)
    )
  ))
}

update.emuq_abc_smc <- function(object, simulate, tolerance = NULL,
                                budget = NULL, distance = NULL, ...) {
  check_no_more(...)
  if (object$ending == "running") fail("`object` was stopped; use resume()")
  model <- c(list(simulate = check_function(simulate)), object$settings)
  if (is.null(object[["observed"]])) {
    model$distance <- check_function(distance)
  } else if (!is.null(distance)) {
    fail("`distance` is only for a run whose distance was a function")
  }
  handle <- .Call(C_load_handle, object$bytes)
  core(
    "abc_smc_resume", handle,
    tolerance = c(optional_number(tolerance), constants$CLOSEST)[1],
    budget = c(optional_count(budget, most = 2^53), constants$USUAL_BUDGET)[1]
  )
  run_simulations(handle, model)
}
