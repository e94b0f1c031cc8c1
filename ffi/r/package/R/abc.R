# Rejection ABC.

distance_code <- function(distance) {
  if (is.function(distance)) {
    return(constants$DISTANCE_USER)
  }
  code_of(distance, c(
    euclidean = constants$DISTANCE_EUCLIDEAN, max = constants$DISTANCE_MAXIMUM
  ))
}

# The arguments of rejection_init that say what simulations are compared with.
abc_comparison <- function(observed, scale, errors, own_distance) {
  if (own_distance) {
    if (!is.null(scale) || !is.null(errors)) {
      fail("`scale` and `errors` have no use when `distance` is a function")
    }
    return(list(summaries = 0))
  }
  count <- length(observed)
  if (!is_numbers(observed) || count == 0) {
    refuse("observed", "a numeric vector", observed)
  }
  labels <- usable_names(names(observed))
  if (is_dist(errors)) errors <- list(errors)
  list(
    summaries = count, observed = observed,
    scale = if (!is.null(scale)) {
      one_each(check_numbers(scale), labels, count, "scale")
    },
    errors = if (!is.null(errors)) {
      errors <- lapply(errors, check_dist, "errors")
      lapply(one_each(errors, labels, count, "errors"), dist_struct)
    }
  )
}

abc_rejection <- function(simulate, prior, observed, tolerance = NULL, n = 1000,
                          budget = NULL, distance = "euclidean", scale = NULL,
                          errors = NULL, probabilistic = FALSE,
                          vectorised = FALSE, batch = NULL, seed = NULL,
                          progress = interactive()) {
  own_distance <- is.function(distance)
  if (!own_distance && is.list(observed)) observed <- unlist(observed)
  comparison <- abc_comparison(observed, scale, errors, own_distance)
  model <- list(
    simulate = check_function(simulate), prior = check_prior(prior),
    distance = distance, observed = observed,
    labels = if (own_distance) "distance" else usable_names(names(observed)),
    vectorised = check_flag(vectorised), progress = check_flag(progress),
    probabilistic = check_flag(probabilistic) || !is.null(errors),
    seed = as_seed(seed)
  )
  options <- core_options(
    "rejection",
    draws = check_count(n), seed = model$seed,
    tolerance = optional_number(tolerance),
    budget = optional_count(budget, most = 2^53), batch = optional_count(batch),
    distance = distance_code(distance), probabilistic = probabilistic
  )
  handle <- new_handle(core(
    "rejection_size",
    options = options, parameters = length(prior),
    summaries = comparison$summaries
  ))
  core(
    "rejection_init", handle,
    options = options, parameters = length(prior),
    priors = lapply(prior, dist_struct), summaries = comparison$summaries,
    observed = comparison$observed, scale = comparison$scale,
    errors = comparison$errors
  )
  run_abc(handle, model)
}

# The model's simulator, made to return the `dim` outputs that `source` lists.
checked_simulator <- function(model, dim, source) {
  simulate <- model$simulate
  if (model$vectorised) {
    function(theta) batch_outputs(simulate(theta), nrow(theta), dim, model)
  } else {
    function(theta) one_run_outputs(simulate(theta), dim, model, source)
  }
}

run_abc <- function(handle, model) {
  dim <- core("rejection_describe", handle)$outputs
  run <- checked_simulator(model, dim, "observed")
  report <- function(done) abc_progress(handle, done)
  advance <- function(meter) answer_all(handle, model, run, report, meter)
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

own_distances <- function(simulated, n, model) {
  distances <- model$distance(simulated, model$observed)
  distances <- as_outputs(distances, n, 1, NULL, "distance")
  if (any(distances < 0, na.rm = TRUE)) {
    refuse_result("distance", "at least 0", min(distances, na.rm = TRUE))
  }
  distances
}

batch_outputs <- function(simulated, n, dim, model) {
  force(simulated)
  if (is.function(model$distance)) {
    return(own_distances(simulated, n, model))
  }
  as_outputs(simulated, n, dim, model$labels, "simulate")
}

# The outputs of one run. A lone NA is a failure, whatever their number.
one_run_outputs <- function(simulated, dim, model, source) {
  if (is_lone_na(simulated)) {
    return(NA_real_)
  }
  if (is.function(model$distance)) {
    return(own_distances(simulated, 1, model))
  }
  if (is.list(simulated)) simulated <- unlist(simulated)
  order <- positions_by_name(names(simulated), model$labels, "simulate")
  if (!is.null(order)) simulated <- simulated[order]
  if (!is_numbers(simulated) || length(simulated) != dim) {
    wanted <- sprintf("as many numbers as `%s` has (%d)", source, dim)
    refuse_result("simulate", wanted, simulated)
  }
  simulated
}

abc_result <- function(handle, model) {
  info <- core("rejection_describe", handle)
  theta <- core("draws", handle, dim = info$parameters, n = info$kept)
  kept <- core("rejection_outputs", handle, dim = info$outputs, n = info$kept)
  labels <- model$labels
  if (is.null(labels)) labels <- default_names(info$outputs, "y")
  request <- .Call(C_ask, handle)
  done <- if (is.null(request)) info$simulations else request$runs$before
  structure(class = "emuq_abc", list(
    draws = rows_frame(theta, names(model$prior)),
    outputs = as_rows(kept$y, info$outputs, labels), distances = kept$distances,
    n = info$draws, simulations = info$simulations, failed = info$failed,
    pending = done - info$simulations, acceptance = info$acceptance,
    tolerance = if (model$probabilistic) NA_real_ else info$tolerance,
    ending = name_of(info$ending, codes$ENDING), prior = model$prior,
    seed = model$seed, model = model
  ))
}
