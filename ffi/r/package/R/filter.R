# Particle and ensemble filters.

filter_method <- function(method) {
  code_of(method, codes$FILTER[c("particle", "quasi")])
}

filter_model <- function(y, init, step, probs, times, ahead, simulate_obs, seed,
                         progress) {
  if (anyNA(probs)) refuse("probs", "probabilities, from 0 to 1", NA)
  c(as_series(y, times, ahead), list(
    init = check_function(init), step = check_function(step),
    simulate_obs = optional_function(simulate_obs), stepped = 0,
    probs = if (length(probs)) check_probabilities(probs),
    progress = check_flag(progress), seed = as_seed(seed)
  ))
}

# The size of the state is not known until `init` has run, so that call comes
# before the filter exists. Its runs are the first under the seed, unless they
# must have low discrepancy. `prepare(handle, model)` comes before any request.
start_filter <- function(model, n, ..., prepare = function(...) NULL) {
  options <- core_options(
    "filter",
    particles = check_count(n), times = nrow(model$y), seed = model$seed, ...
  )
  x <- with_runs(list(seed = model$seed, before = 0), n, model$init(n))
  x <- check_first_states(x, n)
  model <- with_state_of(model, x)
  model$method <- name_of(options$method, codes$FILTER)
  model$shape <- if (is.matrix(x)) {
    attributes(matrix(FALSE, n, ncol(x), dimnames = model$dimnames))
  }
  handle <- sized_call(
    "filter_size", "filter_init",
    options = options, dim = model$states
  )
  prepare(handle, model)
  if (model$method != "quasi") {
    .Call(C_answer, handle, as_moves(x, n, model, "init"))
    model$stepped <- 1
  }
  run_filter(handle, model)
}

# `.smoothing` is NULL, or what particle_smoother() adds to the model.
weighted_filter <- function(y, init, step, log_obs, n = 1000,
                            resample_below = 0.5, resampling = "systematic",
                            probs = NULL, seed = NULL, progress = interactive(),
                            method = "particle", guided = FALSE,
                            look_ahead = NULL, times = NULL, ahead = 0,
                            simulate_obs = NULL, .smoothing = NULL) {
  model <- c(
    filter_model(
      y, init, step, probs, times, ahead, simulate_obs, seed, progress
    ),
    list(
      log_obs = check_function(log_obs), guided = check_flag(guided),
      look_ahead = optional_function(look_ahead)
    ),
    .smoothing
  )
  if (guided && !is.null(simulate_obs)) {
    fail("guided moves have seen the data, so `simulate_obs` cannot score them")
  }
  start_filter(
    model, n,
    resample_below = check_number(resample_below),
    resampling = code_of(resampling, codes$RESAMPLING),
    method = filter_method(method), guided = guided,
    look_ahead = !is.null(look_ahead)
  )
}

particle_filter <- function(y, init, step, log_obs, n = 1000,
                            resample_below = 0.5, resampling = "systematic",
                            probs = NULL, seed = NULL, progress = interactive(),
                            method = "particle", guided = FALSE,
                            look_ahead = NULL, times = NULL, ahead = 0,
                            simulate_obs = NULL) {
  weighted_filter(
    y, init, step, log_obs, n, resample_below, resampling, probs, seed,
    progress, method, guided, look_ahead, times, ahead, simulate_obs
  )
}

localise <- function(handle, model, radius, state_places, observed_places) {
  places <- function(given, count, name) {
    if (NROW(check_numbers(given, name)) != count) {
      refuse(name, sprintf("%d numbers, or %d rows", count, count), given)
    }
    t(given)
  }
  core(
    "filter_localise", handle,
    radius = check_number(radius), axes = NCOL(state_places),
    dim = model$states, observed = ncol(model$y),
    state_places = places(state_places, model$states, "state_places"),
    observed_places = places(observed_places, ncol(model$y), "observed_places")
  )
}

ensemble_filter <- function(y, init, step, observe, sd, n = 100, inflation = 1,
                            radius = NULL, state_places = NULL,
                            observed_places = NULL, probs = NULL, times = NULL,
                            ahead = 0, simulate_obs = NULL, seed = NULL,
                            progress = interactive()) {
  model <- filter_model(
    y, init, step, probs, times, ahead, simulate_obs, seed, progress
  )
  model$observe <- check_function(observe)
  count <- ncol(model$y)
  model$errors <- one_each(check_numbers(sd), colnames(model$y), count, "sd")
  if (!isTRUE(all(sd > 0))) refuse("sd", "above 0", sd)
  check_number(inflation)
  local <- length(c(radius, state_places, observed_places)) > 0
  start_filter(
    model, n,
    method = constants$FILTER_ENSEMBLE, observed = count,
    prepare = function(handle, model) {
      core("filter_inflate", handle, inflation = inflation)
      if (local) localise(handle, model, radius, state_places, observed_places)
    }
  )
}

filter_ending <- function(fit) {
  switch(fit$ending,
    died = sprintf("no particle could explain observation %d", fit$died_at),
    failed = sprintf("every particle failed at time %d", fit$died_at),
    running = sprintf("stopped after %d times", sum(!is.na(fit$cumulative)))
  )
}

filter_result <- function(handle, model) {
  info <- core("filter_describe", handle)
  width <- 2 + info$dim * (2 + length(model$probs))
  table <- by_time(model$history, width, model)
  ending <- name_of(info$ending, codes$ENDING)
  complete <- ending == "complete"
  structure(class = "emuq_filter", c(
    list(log_likelihood = info$log_likelihood),
    state_summaries(table[, -(1:2), drop = FALSE], model),
    list(
      effective_size = table[, 2], cumulative = table[, 1],
      particles = if (complete) present_states(handle, model),
      weights = if (complete) present_weights(handle, info$particles),
      n = info$particles, resamplings = info$resamplings, failed = info$failed,
      method = model$method, ending = ending,
      died_at = if (ending %in% c("died", "failed")) {
        info$times + 1
      } else {
        NA_real_
      }
    ),
    if (!is.null(model[["simulate_obs"]])) score_tables(model$scores, model),
    series_fields(model), list(seed = model$seed, model = model)
  ))
}

present_weights <- function(handle, n) {
  core("filter_weights", handle, n = n)
}

present_states <- function(handle, model) {
  n <- core("filter_describe", handle)$particles
  state_rows(core("filter_particles", handle, dim = model$states, n = n), model)
}

logLik.emuq_filter <- function(object, ...) {
  reached <- !is.na(object$cumulative) | object$ending != "running"
  log_lik_object(object$log_likelihood, sum(reached & !object$missing))
}
