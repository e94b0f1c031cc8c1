# Particle smoothers, which follow a filter.

particle_smoother <- function(y, init, step, log_obs, log_step = NULL,
                              lag = NULL, n = 4000, paths = 1000, moves = NULL,
                              ...) {
  if (!is.null(lag) && !is.null(log_step)) {
    fail("a fixed `lag` has no use for `log_step`")
  }
  method <- if (is.null(log_step)) "ancestry" else "backward"
  smoothing <- list(
    method = if (is.null(lag)) method else "lag", lag = optional_count(lag, 0),
    paths = if (is.null(lag)) check_count(paths) else 0, particles = n,
    moves = optional_count(moves)
  )
  weighted_filter(y, init, step, log_obs, n = n, ..., .smoothing = list(
    log_step = optional_function(log_step), smoothing = smoothing
  ))
}

smoother_handle <- function(model) {
  settings <- model$smoothing
  if (!is.null(settings$bytes)) {
    return(.Call(C_load_handle, settings$bytes))
  }
  options <- core_options(
    "smoother",
    particles = settings$particles, paths = settings$paths,
    window = min(settings$lag + 1, nrow(model$y)), moves = settings$moves,
    seed = model$seed
  )
  sized_call(
    "smoother_size", "smoother_init",
    options = options, dim = model$states
  )
}

# The means, variances and quantiles of these times, with a column each.
smoothed_columns <- function(handle, model, first, times) {
  read <- function(.name, ...) {
    core(.name, handle, dim = model$states, first = first, times = times, ...)
  }
  found <- read("smoother_moments")
  if (length(model$probs)) {
    found$quantiles <- read(
      "smoother_quantiles",
      levels = length(model$probs), probabilities = model$probs
    )
  }
  do.call(rbind, lapply(found, matrix, ncol = times))
}

# The functions that run_filter() calls. `columns` has the finished times.
new_smoother <- function(filter, model) {
  handle <- smoother_handle(model)
  settings <- model$smoothing
  n <- settings$particles
  columns <- as.list(settings$columns)
  finished <- FALSE
  read_to <- function(time) {
    first <- length(columns) + 1
    found <- smoothed_columns(handle, model, first, time - first + 1)
    columns[first:time] <<- columns_of(found)
  }
  list(
    record = function(time) {
      core(
        "smoother_record", handle,
        dim = model$states, n = n, weights = present_weights(filter, n),
        x = core("filter_particles", filter, dim = model$states, n = n),
        ancestors = core("filter_ancestors", filter, n = n)
      )
      if (isTRUE(time > settings$lag)) read_to(time - settings$lag)
    },
    finish = function(reached) {
      if (reached < nrow(model$y)) {
        return()
      }
      # A resumed run may have stopped while it was drawing.
      if (settings$method != "lag" && is.null(.Call(C_ask, handle))) {
        core("smoother_draw", handle, method = codes$PATHS[[settings$method]])
      }
      if (settings$method == "backward") {
        .Call(C_answer_series, handle, series_frame(model, NULL), current)
      }
      if (reached > length(columns)) read_to(reached)
      finished <<- TRUE
    },
    result = function(fit) {
      smoother_result(handle, fit, columns, finished)
    }
  )
}

smoother_result <- function(handle, filter, columns, finished) {
  model <- filter$model
  filter$model <- NULL
  ending <- filter$ending
  if (ending == "complete" && !finished) ending <- "running"
  if (ending == "running") {
    model$smoothing[c("bytes", "columns")] <- list(saved_bytes(handle), columns)
  }
  info <- if (finished) core("smoother_describe", handle)
  width <- model$states * (2 + length(model$probs))
  sound <- finished && info$sound == 1
  structure(class = c("emuq_smoother", "emuq_states"), c(
    state_summaries(by_time(columns, width, model), model),
    list(
      paths = if (finished && info$paths > 0) {
        path_array(model = model, core(
          "smoother_paths", handle,
          dim = info$dim, times = info$times, n = info$paths
        ))
      },
      method = model$smoothing$method, effective_size = info$effective_size,
      log_likelihood = filter$log_likelihood, filter = filter,
      converged = sound, warning = !sound, ending = ending,
      message = if (finished) {
        sentence_of("smoother", handle)
      } else if (filter$ending != "complete") {
        paste("Not complete:", filter_ending(filter))
      }
    ),
    series_fields(model), list(seed = model$seed, model = model)
  ))
}
