# Answering a filter's requests.

# The states: `held` if there are any, and otherwise the core's.
states <- function(handle, model, held) {
  if (is.null(held)) .Call(C_lend_inputs, handle, model$dimnames) else held
}

# Returns a matrix of new states if it is just what the core would give back,
# which saves copying it out again.
answer_step <- function(handle, request, model, held, holds) {
  moved <- forceAndCall(
    2, model$step, states(handle, model, held), request$time
  )
  dim <- request$out_dim
  alike <- is.double(moved) && length(moved) == request$n * dim &&
    identical(attributes(moved), model$shape)
  if (!alike) moved <- as_moves(moved, request$n, model, "step")
  .Call(C_answer, handle, moved)
  if (holds && dim > 1 && alike && .Call(C_all_finite, moved)) moved
}

# Each member's residuals and then the errors' sds, which are Inf if missing.
ensemble_outputs <- function(observed, x, request, model) {
  n <- request$n
  predicted <- model$observe(x, request$time)
  predicted <- as_predictions(predicted, n, model, "observe")
  residuals <- rep(observed, each = n) - matrix(predicted, n)
  residuals[, is.na(observed)] <- 0
  c(residuals, rep(replace(model$errors, is.na(observed), Inf), each = n))
}

# Answers any request that reads an observation, by the function called `name`.
answer_observation <- function(handle, request, model, held, name) {
  observed <- model$y[request$time, ]
  if (all(is.na(observed))) {
    return(core(
      "tell", handle,
      ticket = request$ticket, first = 1, count = request$n,
      outcome = constants$RUN_MISSING
    ))
  }
  if (name == "observe") {
    x <- states(handle, model, held)
    outputs <- ensemble_outputs(observed, x, request, model)
  } else {
    outputs <- as_log_densities(n = request$n, name = name, forceAndCall(
      3, model[[name]], observed, states(handle, model, held), request$time
    ))
  }
  .Call(C_answer, handle, outputs)
}

resamplings <- function(handle) {
  core("filter_describe", handle)$resamplings
}

unless_resampled <- function(held, handle, before) {
  if (!is.null(held) && resamplings(handle) == before) held
}

# Only this filter leaves its states alone until it resamples.
is_bootstrap <- function(model) {
  model$method == "particle" && is.null(model[["look_ahead"]])
}

# Calls `moved(time)` and `weighed(time)` before the request that comes next.
answer_filter <- function(handle, model, moved, weighed) {
  holds <- is_bootstrap(model)
  weigher <- if (model$method == "ensemble") "observe" else "log_obs"
  held <- NULL
  while (!is.null(request <- .Call(C_ask, handle))) {
    current$runs <- request$runs
    current$n <- n <- request$n
    if (request$task == constants$TASK_STEP) {
      held <- unless_resampled(held, handle, before)
      held <- answer_step(handle, request, model, held, holds)
      moved(request$time)
    } else if (request$task == constants$TASK_INITIALISE) {
      .Call(C_answer, handle, as_moves(model$init(n), n, model, "init"))
      moved(1)
    } else if (request$task == constants$TASK_LOOK_AHEAD) {
      answer_observation(handle, request, model, NULL, "look_ahead")
    } else {
      answer_observation(handle, request, model, held, weigher)
      weighed(request$time)
      if (!is.null(held)) before <- resamplings(handle)
    }
  }
}

# `model$history` has a summary of each time so far, and `model$scores` those of
# its forecast. The core can give them only before the next request.
run_filter <- function(handle, model) {
  history <- as.list(model$history)
  scores <- as.list(model$scores)
  stepped <- model$stepped
  scoring <- !is.null(model[["simulate_obs"]])
  smoother <- if (!is.null(model[["smoothing"]])) new_smoother(handle, model)
  moved <- function(time) {
    stepped <<- time
    if (scoring && time > length(scores)) {
      scores[[time]] <<- forecast_scores(handle, model, time)
    }
  }
  keep <- function(time) {
    history[[time]] <<- .Call(C_filter_summary, handle, model$probs)
    if (!is.null(smoother) && length(history) == time) smoother$record(time)
  }
  advance <- function(meter) {
    moved(stepped)
    answer_filter(handle, model, moved, function(time) {
      keep(time)
      meter$show(sprintf("time %d of %d", time, nrow(model$y)))
    })
    if (!is.null(smoother)) smoother$finish(length(history))
  }
  result <- function() {
    reached <- core("filter_describe", handle)$times
    if (reached > length(history)) keep(reached)
    model[c("history", "scores", "stepped")] <- list(history, scores, stepped)
    fit <- filter_result(handle, model)
    if (is.null(smoother)) fit else smoother$result(fit)
  }
  fit <- supervise(handle, model$progress, advance, result)
  if (!is.null(smoother)) {
    if (fit$warning) warn("%s", fit$message)
  } else if (fit$ending != "complete") {
    warn("%s", filter_ending(fit))
  }
  fit
}
