# What the methods for a time series share: its times, and the state's shape.

# The observations, as a matrix with a row for each time.
as_observations <- function(y) {
  rows <- if (is.data.frame(y)) as.matrix(y) else y
  if (!is_numbers(rows) || length(rows) == 0 || length(dim(rows)) > 2) {
    refuse("y", "a numeric vector, or a table with a row for each time", y)
  }
  matrix(as.vector(rows), NROW(rows), dimnames = list(NULL, colnames(rows)))
}

# The observations with `ahead` missing ones after them, and the time of each.
as_series <- function(y, times = NULL, ahead = 0) {
  rows <- as_observations(y)
  count <- nrow(rows) + check_count(ahead, 0)
  if (is.null(times)) {
    times <- seq_len(count)
    if (stats::is.ts(y)) {
      times <- stats::tsp(y)[1] + (times - 1) / stats::frequency(y)
    }
  }
  if (!is.numeric(times) || length(times) != count ||
    !isFALSE(is.unsorted(times))) {
    refuse("times", sprintf("%d numbers in order", count), times)
  }
  list(y = rbind(rows, matrix(NA, ahead, ncol(rows))), time = times)
}

series_fields <- function(model) {
  list(time = model$time, missing = rowSums(!is.na(model$y)) == 0)
}

# Checks the result of `init`, which shows the size of the state.
check_first_states <- function(x, n) {
  if (is.data.frame(x)) x <- as.matrix(x)
  if (!is_numbers(x) || NROW(x) != n || length(dim(x)) > 2 || length(x) == 0) {
    refuse_result("init", sprintf("%d numbers, or %d rows", n, n), x)
  }
  x
}

with_state_of <- function(model, x) {
  model$states <- NCOL(x)
  model$dimnames <- if (is.matrix(x)) list(NULL, colnames(x))
  model
}

# Checks the states from `init` or `step`, and adds a guided move's log weights.
as_moves <- function(value, n, model, name) {
  weights <- attr(value, "log_weight", exact = TRUE)
  labels <- usable_names(model$dimnames[[2]])
  moved <- as_outputs(value, n, model$states, labels, name)
  if (!isTRUE(model[["guided"]])) {
    if (is.null(weights)) {
      return(moved)
    }
    fail("`%s` gave a \"log_weight\", which needs `guided = TRUE`", name)
  }
  if (is.null(weights)) weights <- 0
  if (!is.numeric(weights) || !length(weights) %in% c(1, n)) {
    refuse_result(name, sprintf("a \"log_weight\" of %d numbers", n), weights)
  }
  cbind(moved, as.vector(weights))
}

as_log_densities <- function(value, n, name) {
  if (is.logical(value) && !all(is.na(value))) {
    refuse_result(name, "log densities", value)
  }
  as_outputs(value, n, 1, NULL, name)
}

as_predictions <- function(value, n, model, name) {
  as_outputs(value, n, ncol(model$y), usable_names(colnames(model$y)), name)
}

# A row for each time, or a vector if the state is one.
state_shaped <- function(rows, model) {
  if (is.null(model$dimnames)) c(rows) else `dimnames<-`(rows, model$dimnames)
}

# The core's columns of states.
state_rows <- function(values, model) {
  state_shaped(as_rows(values, model$states), model)
}

# `table` has a row for each time: the means, variances and quantiles.
state_summaries <- function(table, model) {
  dim <- model$states
  part <- function(at) table[, (at - 1) * dim + 1:dim, drop = FALSE]
  list(
    mean = state_shaped(part(1), model),
    sd = state_shaped(sqrt(part(2)), model),
    quantiles = quantile_array(table[, -seq_len(2 * dim)], model)
  )
}

quantile_array <- function(values, model) {
  if (is.null(model$probs)) {
    return(NULL)
  }
  levels <- paste0(100 * model$probs, "%")
  if (is.null(model$dimnames)) {
    return(matrix(values, nrow(model$y), dimnames = list(NULL, levels)))
  }
  extents <- c(nrow(model$y), model$states, length(levels))
  array(values, extents, c(model$dimnames, list(levels)))
}

# A list of the first times' values, as a table that is NA at the later times.
by_time <- function(rows, width, model) {
  values <- as.double(unlist(rows))
  length(values) <- width * nrow(model$y)
  as_rows(values, width)
}

# Paths by times, and then by the state's values if it is a matrix.
path_array <- function(values, model) {
  times <- nrow(model$y)
  if (is.null(model$dimnames)) {
    return(as_rows(values, times))
  }
  extents <- c(model$states, times, length(values) / model$states / times)
  aperm(array(values, extents, list(model$dimnames[[2]], NULL, NULL)))
}

# The user's function for each task, and then its arguments.
series_functions <- list(
  initialise = c("init", "n"), step = c("step", "x", "t"),
  weigh = c("log_obs", "y", "x", "t"), first_state = c("log_init", "x"),
  transition = c("log_step", "to", "x", "t"), predict = c("observe", "x", "t")
)

# The call of each function, at its task's code.
series_calls <- function(model) {
  theta <- if (length(model[["prior"]])) "theta"
  calls <- lapply(series_functions, function(words) {
    as.call(lapply(c(words, theta), as.name))
  })
  tasks <- codes$TASK[names(series_functions)]
  replace(vector("list", max(tasks)), tasks, calls)
}

tidy_series <- function(value, n, task, model) {
  name <- series_functions[[name_of(task, codes$TASK)]][1]
  as.double(switch(name,
    init = ,
    step = as_moves(value, n, model, name),
    observe = as_predictions(value, n, model, name),
    as_log_densities(value, n, name)
  ))
}

# Where the glue's loop calls the user's functions, under their own names.
series_frame <- function(model, show) {
  frame <- list2env(parent = emptyenv(), c(Filter(is.function, model), list(
    calls = series_calls(model), show = show, states = model$states,
    state_dimnames = model$dimnames, vectorised = isTRUE(model[["vectorised"]]),
    theta_dimnames = list(NULL, names(model[["prior"]])),
    observations = lapply(seq_len(nrow(model$y)), function(t) {
      if (!all(is.na(model$y[t, ]))) model$y[t, ]
    }),
    tidy = function(value, n) tidy_series(value, n, frame$task, model)
  )))
  frame
}

# Runs the algorithm to its end, on a model of a series.
run_series <- function(handle, model) {
  method <- switch(model$algorithm,
    ssm = list(progress = ssm_progress, result = ssm_result),
    pgas = list(progress = pgas_progress, result = pgas_result),
    gpss = list(progress = gpss_progress, result = gpss_result)
  )
  describe <- function() core(paste0(model$algorithm, "_describe"), handle)
  advance <- function(meter) {
    show <- function() meter$show(method$progress(describe()))
    frame <- series_frame(model, if (model$progress) show)
    while (.Call(C_answer_series, handle, frame, current)) {
      answer_conditional(handle, model)
    }
  }
  supervise_posterior(handle, model, advance, method$result)
}

# Some parameters that the prior allows.
trial_parameters <- function(model, n) {
  theta <- vapply(model$prior, function(d) {
    if (is_flat(d)) from_real(d, 0)$x else draws(d, 1, model$seed)
  }, 0)
  if (!model$vectorised) {
    return(theta)
  }
  matrix(theta, n, length(theta), TRUE, list(NULL, names(theta)))
}

# `functions` are the user's, by name. A trial of `init` shows the state's size.
series_model <- function(algorithm, series, functions, prior, vectorised, seed,
                         progress) {
  model <- c(Map(check_function, functions, names(functions)), series, list(
    algorithm = algorithm, prior = prior, vectorised = check_flag(vectorised),
    progress = check_flag(progress), seed = as_seed(seed)
  ))
  n <- 2
  model$init_reads_theta <- FALSE
  # An argument is worked out only if the function reads it.
  theta <- function() {
    model$init_reads_theta <<- TRUE
    trial_parameters(model, n)
  }
  x <- with_runs(list(seed = model$seed, before = 0), n, {
    if (is.null(prior)) model$init(n) else model$init(n, theta())
  })
  with_state_of(model, check_first_states(x, n))
}
