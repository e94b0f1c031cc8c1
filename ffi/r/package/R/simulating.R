# What the methods that call a stochastic simulator share.

distance_code <- function(distance) {
  if (is.function(distance)) {
    return(constants$DISTANCE_USER)
  }
  code_of(distance, c(
    euclidean = constants$DISTANCE_EUCLIDEAN, max = constants$DISTANCE_MAXIMUM
  ))
}

abc_model <- function(algorithm, simulate, prior, observed, distance,
                      vectorised, seed, progress) {
  own_distance <- is.function(distance)
  if (!own_distance && is.list(observed)) observed <- unlist(observed)
  c(
    sampler_model(
      algorithm, list(simulate = simulate), prior, vectorised, seed, progress
    ),
    list(
      distance = distance, observed = observed,
      labels = if (own_distance) "distance" else usable_names(names(observed))
    )
  )
}

# The observed summaries, of which there are none under a user's distance.
compared_with <- function(model) {
  if (!is.function(model$distance)) model$observed
}

summary_names <- function(labels, count) {
  if (is.null(labels)) default_names(count, "y") else labels
}

check_observed <- function(observed) {
  if (is.list(observed)) observed <- unlist(observed)
  if (!is_numbers(observed) || length(observed) == 0) {
    refuse("observed", "a numeric vector", observed)
  }
  observed
}

summary_scales <- function(scale, observed) {
  if (!is.null(scale)) {
    labels <- usable_names(names(observed))
    one_each(check_numbers(scale), labels, length(observed), "scale")
  }
}

# The arguments of an init call that say what simulations are compared with.
abc_comparison <- function(model, scale, errors = NULL) {
  if (is.function(model$distance)) {
    if (!is.null(scale) || !is.null(errors)) {
      fail("`scale` and `errors` have no use when `distance` is a function")
    }
    return(list(summaries = 0))
  }
  count <- length(check_observed(model$observed))
  if (is_dist(errors)) errors <- list(errors)
  list(
    summaries = count, observed = model$observed,
    scale = summary_scales(scale, model$observed),
    errors = if (!is.null(errors)) {
      errors <- lapply(errors, check_dist, "errors")
      lapply(one_each(errors, model$labels, count, "errors"), dist_struct)
    }
  )
}

# Makes the algorithm's handle, with `.room` more bytes than its size call asks.
start_abc <- function(model, options, comparison, ..., .room = 0) {
  arguments <- c(comparison, list(
    options = options, parameters = length(model$prior),
    priors = prior_structs(model$prior), ...
  ))
  call <- function(what, handle) {
    do.call(core, c(list(paste0(model$algorithm, what), handle), arguments))
  }
  sizes <- call("_size", NULL)
  sizes$block_size <- sizes$block_size + .room
  handle <- new_handle(sizes)
  call("_init", handle)
  handle
}

give_up <- function() {
  constants$GAVE_UP
}

# `read()` gives the open request's threshold. It is NULL if there is none.
with_threshold <- function(read, code) {
  outer <- current$threshold
  on.exit(current$threshold <- outer)
  current$threshold <- read
  code
}

read_threshold <- function(handle, outputs) {
  found <- core("abc_threshold", handle, outputs = outputs)
  list(distance = found$threshold, scale = found$scale)
}

abc_threshold <- function() {
  read <- current$threshold
  if (is.null(read)) list(distance = Inf, scale = 1) else read()
}

# The model's simulator, made to return the `dim` outputs that `source` lists.
checked_simulator <- function(model, dim, source) {
  simulate <- model$simulate
  if (model$vectorised) {
    return(function(theta) {
      batch_outputs(simulate(theta), nrow(theta), dim, model)
    })
  }
  labels <- model$labels
  # A user's distance takes every result, so none is ready as it stands.
  ready <- if (is.function(model$distance)) -1 else dim
  function(theta) {
    y <- simulate(theta)
    plain <- is.double(y) && !is.object(y) && length(y) == ready &&
      (is.null(labels) || identical(names(y), labels))
    if (plain) y else one_run_outputs(y, dim, model, source)
  }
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

# The outputs of one run. A lone NA or give_up() stands for them all.
one_run_outputs <- function(simulated, dim, model, source) {
  if (is_lone_na(simulated)) {
    return(NA_real_)
  }
  if (identical(simulated, constants$GAVE_UP)) {
    return(simulated)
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

# What each of them but rejection has of its own.
simulation_method <- function(algorithm) {
  switch(algorithm,
    abc_smc = list(result = abc_smc_result, threshold = TRUE),
    abc_chains = list(result = abc_chains_result, threshold = TRUE),
    synthetic = list(result = synthetic_result, threshold = FALSE),
    gpabc = list(result = gp_abc_result, threshold = FALSE)
  )
}

simulation_count <- function(done) {
  how_many(done, "simulation")
}

run_simulations <- function(handle, model) {
  method <- simulation_method(model$algorithm)
  advance <- function(meter) {
    if (!is.null(model[["blocks"]])) {
      return(answer_blocks(handle, model, meter))
    }
    dim <- max(1, length(compared_with(model)))
    run <- checked_simulator(model, dim, "observed")
    with_threshold(
      if (method$threshold) function() read_threshold(handle, dim),
      answer_all(handle, model, run, simulation_count, meter)
    )
  }
  supervise_posterior(handle, model, advance, method$result)
}

# As new_posterior(), with the fields that all these methods have.
simulated_posterior <- function(handle, info, model, count, fields) {
  new_posterior(handle, info, model, count, c(
    fields, info[c("simulations", "failed")],
    list(observed = compared_with(model))
  ))
}
