# The bootstrap particle filter.

# The observations, as a matrix with a row for each time.
as_observations <- function(y) {
  rows <- if (is.data.frame(y)) as.matrix(y) else y
  if (!is_numbers(rows) || length(rows) == 0 || length(dim(rows)) > 2) {
    refuse("y", "a numeric vector, or a table with a row for each time", y)
  }
  matrix(as.vector(rows), NROW(rows), dimnames = list(NULL, colnames(rows)))
}

# The size of the state is not known until `init` has run, so this call comes
# before the filter exists. Its runs are the first under the seed.
first_states <- function(init, n, seed) {
  x <- with_runs(list(seed = seed, before = 0), n, init(n))
  if (is.data.frame(x)) x <- as.matrix(x)
  if (!is_numbers(x) || NROW(x) != n || length(dim(x)) > 2 || length(x) == 0) {
    refuse_result("init", sprintf("%d numbers, or %d rows", n, n), x)
  }
  x
}

particle_filter <- function(y, init, step, log_obs, n = 1000,
                            resample_below = 0.5, resampling = "systematic",
                            probs = NULL, seed = NULL,
                            progress = interactive()) {
  if (anyNA(probs)) refuse("probs", "probabilities, from 0 to 1", NA)
  model <- list(
    y = as_observations(y), time = if (stats::is.ts(y)) c(stats::time(y)),
    step = check_function(step), log_obs = check_function(log_obs),
    probs = if (length(probs)) check_probabilities(probs),
    progress = check_flag(progress), seed = as_seed(seed)
  )
  options <- core_options(
    "filter",
    particles = check_count(n), times = nrow(model$y), seed = model$seed,
    resample_below = check_number(resample_below),
    resampling = code_of(resampling, codes$RESAMPLING)
  )
  x <- first_states(check_function(init), n, model$seed)
  model$dimnames <- if (is.matrix(x)) list(NULL, colnames(x))
  model$shape <- if (is.matrix(x)) {
    attributes(matrix(FALSE, n, ncol(x), dimnames = model$dimnames))
  }
  handle <- new_handle(core("filter_size", options = options, dim = NCOL(x)))
  core("filter_init", handle, options = options, dim = NCOL(x))
  .Call(C_answer, handle, x)
  run_filter(handle, model)
}

# The states: `held` if there are any, and otherwise the core's.
states <- function(handle, model, held) {
  if (is.null(held)) .Call(C_lend_inputs, handle, model$dimnames) else held
}

# Returns a matrix of new states if it is just what the core would give back,
# which saves copying it out again.
answer_step <- function(handle, request, model, held) {
  moved <- forceAndCall(
    2, model$step, states(handle, model, held), request$time
  )
  dim <- request$out_dim
  alike <- is.double(moved) && length(moved) == request$n * dim &&
    identical(attributes(moved), model$shape)
  if (!alike) {
    labels <- usable_names(model$dimnames[[2]])
    moved <- as_outputs(moved, request$n, dim, labels, "step")
  }
  .Call(C_answer, handle, moved)
  if (dim > 1 && alike && .Call(C_all_finite, moved)) moved
}

answer_weigh <- function(handle, request, model, held) {
  observed <- model$y[request$time, ]
  if (all(is.na(observed))) {
    return(core(
      "tell", handle,
      ticket = request$ticket, first = 1, count = request$n,
      outcome = constants$RUN_MISSING
    ))
  }
  densities <- forceAndCall(
    3, model$log_obs, observed, states(handle, model, held), request$time
  )
  if (is.logical(densities) && !all(is.na(densities))) {
    refuse_result("log_obs", "log densities", densities)
  }
  densities <- as_outputs(densities, request$n, 1, NULL, "log_obs")
  .Call(C_answer, handle, densities)
}

resamplings <- function(handle) {
  core("filter_describe", handle)$resamplings
}

# `model$history` has a summary of each time so far. The core can give one only
# before the next request.
run_filter <- function(handle, model) {
  times <- nrow(model$y)
  history <- as.list(model$history)
  keep <- function(time) {
    history[[time]] <<- .Call(C_filter_summary, handle, model$probs)
  }
  advance <- function(meter) {
    held <- NULL
    while (!is.null(request <- .Call(C_ask, handle))) {
      current$runs <- request$runs
      current$n <- request$n
      if (request$task == constants$TASK_STEP) {
        if (!is.null(held) && resamplings(handle) > before) held <- NULL
        held <- answer_step(handle, request, model, held)
      } else {
        answer_weigh(handle, request, model, held)
        keep(request$time)
        if (!is.null(held)) before <- resamplings(handle)
        meter$show(sprintf("time %d of %d", request$time, times))
      }
    }
  }
  result <- function() {
    reached <- core("filter_describe", handle)$times
    if (reached > length(history)) keep(reached)
    model$history <- history
    filter_result(handle, model)
  }
  fit <- supervise(handle, model$progress, advance, result)
  if (fit$ending != "complete") warn("%s", filter_ending(fit))
  fit
}

filter_ending <- function(fit) {
  switch(fit$ending,
    died = sprintf("no particle could explain observation %d", fit$died_at),
    failed = sprintf("every particle failed at time %d", fit$died_at),
    running = sprintf("stopped after %d times", sum(!is.na(fit$cumulative)))
  )
}

# The history as a table with a row for each time, which is NA if not reached.
history_table <- function(model, dim) {
  width <- 2 + dim * (2 + length(model$probs))
  values <- as.double(unlist(model$history))
  length(values) <- width * nrow(model$y)
  as_rows(values, width)
}

filter_result <- function(handle, model) {
  info <- core("filter_describe", handle)
  dim <- info$dim
  table <- history_table(model, dim)
  shaped <- function(rows) {
    if (is.null(model$dimnames)) c(rows) else `dimnames<-`(rows, model$dimnames)
  }
  state <- function(part) table[, 2 + (part - 1) * dim + 1:dim, drop = FALSE]
  ending <- name_of(info$ending, codes$ENDING)
  complete <- ending == "complete"
  structure(class = "emuq_filter", list(
    log_likelihood = info$log_likelihood,
    mean = shaped(state(1)), sd = shaped(sqrt(state(2))),
    quantiles = quantile_array(table[, -seq_len(2 + 2 * dim)], model, dim),
    effective_size = table[, 2], cumulative = table[, 1],
    particles = if (complete) last_particles(handle, info, model),
    weights = if (complete) core("filter_weights", handle, n = info$particles),
    n = info$particles, resamplings = info$resamplings, failed = info$failed,
    ending = ending,
    died_at = if (ending %in% c("died", "failed")) info$times + 1 else NA_real_,
    time = if (is.null(model$time)) seq_len(nrow(table)) else model$time,
    missing = rowSums(!is.na(model$y)) == 0, seed = model$seed, model = model
  ))
}

last_particles <- function(handle, info, model) {
  x <- core("filter_particles", handle, dim = info$dim, n = info$particles)
  if (is.null(model$dimnames)) x else as_rows(x, info$dim, model$dimnames[[2]])
}

quantile_array <- function(values, model, dim) {
  if (is.null(model$probs)) {
    return(NULL)
  }
  levels <- paste0(100 * model$probs, "%")
  if (is.null(model$dimnames)) {
    return(matrix(values, nrow(model$y), dimnames = list(NULL, levels)))
  }
  extents <- c(nrow(model$y), dim, length(levels))
  array(values, extents, c(model$dimnames, list(levels)))
}

logLik.emuq_filter <- function(object, ...) {
  reached <- !is.na(object$cumulative) | object$ending != "running"
  log_lik_object(object$log_likelihood, sum(reached & !object$missing))
}
