# Scoring forecasts of one step.

# The ranks and then the CRPS of the observation at `time`. The simulated noise
# has a seed of its own, so that it does not repeat the step's.
forecast_scores <- function(handle, model, time) {
  observed <- model$y[time, ]
  info <- core("filter_describe", handle)
  if (all(is.na(observed)) || info$ending != constants$ENDING_RUNNING) {
    return(rep(NA_real_, 2 * length(observed)))
  }
  n <- info$particles
  runs <- list(seed = -1 - model$seed, before = (time - 1) * n)
  x <- present_states(handle, model)
  simulated <- with_runs(runs, n, model$simulate_obs(x, time))
  simulated <- as_predictions(simulated, n, model, "simulate_obs")
  unlist(use.names = FALSE, core(
    "filter_score", handle,
    dim = length(observed), n = n, x = t(simulated), y = observed
  ))
}

# A row for each time, or a vector if one value is observed.
observation_shaped <- function(rows, model) {
  rows[is.na(rows)] <- NA
  if (ncol(rows) == 1) c(rows) else `colnames<-`(rows, colnames(model$y))
}

score_tables <- function(scores, model) {
  count <- ncol(model$y)
  table <- by_time(scores, 2 * count, model)
  list(
    ranks = observation_shaped(table[, 1:count, drop = FALSE], model),
    crps = observation_shaped(table[, -(1:count), drop = FALSE], model)
  )
}

check_forecasts <- function(fit) {
  if (!inherits(fit, c("emuq_filter", "emuq_kalman")) || is.null(fit$ranks)) {
    refuse("fit", "from kalman_filter(), or a filter with `simulate_obs`", fit)
  }
  ranks <- as.matrix(fit$ranks)
  labels <- summary_names(usable_names(colnames(ranks)), ncol(ranks))
  found <- lapply(seq_along(labels), function(j) {
    scores <- list(
      n = nrow(ranks), ranks = ranks[, j], crps = as.matrix(fit$crps)[, j]
    )
    bins <- constants$FORECAST_BINS
    c(
      do.call(core, c("forecast_judge", scores, bins = bins)),
      message = do.call(sentence_of, c(list("forecast", NULL), scores))
    )
  })
  table <- labelled_table(lapply(found, `[[`, "info"), labels)
  table$verdict <- name_of(table$verdict, codes$FORECAST)
  passed <- table$verdict == "calibrated"
  messages <- vapply(found, `[[`, "", "message")
  if (length(labels) > 1) messages <- paste0(labels, ": ", messages)
  if (!all(passed)) warn("%s", paste(messages[!passed], collapse = "\n"))
  check <- new_summary(
    strwrap(messages), table,
    passed = all(passed), message = messages,
    ranks = stats::setNames(as.data.frame(ranks), labels)
  )
  structure(check, class = c("emuq_forecasts", class(check)))
}
