# ABC-MCMC, and ABC-within-Gibbs.

block_struct <- function(update, tolerance, skip = 0, summaries = 0) {
  if (isTRUE(optional_number(tolerance) < 0)) {
    refuse("tolerance", "at least 0", tolerance)
  }
  list(
    update = code_of(update, codes$UPDATE), skip = skip, summaries = summaries,
    tolerance = if (is.null(tolerance)) -1 else tolerance
  )
}

start_abc_chains <- function(model, comparison, plan, membership, n, chains,
                             warmup, budget, start, ahead, moves) {
  options <- core_options(
    "abc_chains",
    draws = draws_each(n, chains), chains = chains,
    latents = length(model[["latents"]]), warmup = optional_count(warmup, 0),
    budget = optional_count(budget, most = 2^53), ahead = optional_count(ahead),
    moves = optional_number(moves), distance = distance_code(model$distance),
    seed = model$seed
  )
  starts <- chain_starts(start, model$prior, chains)
  run_simulations(model = model, start_abc(
    model, options, comparison,
    blocks = length(plan), plan = plan, membership = membership,
    n = length(starts) / length(model$prior), starts = starts
  ))
}

abc_mcmc <- function(simulate, prior, observed, tolerance = NULL,
                     n = 1000 * chains, chains = 4, warmup = NULL,
                     budget = NULL, distance = "euclidean", scale = NULL,
                     start = NULL, ahead = NULL, moves = NULL,
                     vectorised = FALSE, seed = NULL,
                     progress = interactive()) {
  model <- abc_model(
    "abc_chains", simulate, prior, observed, distance, vectorised, seed,
    progress
  )
  comparison <- abc_comparison(model, scale)
  comparison$summaries <- max(1, comparison$summaries)
  start_abc_chains(
    model, comparison, list(block_struct("walk", tolerance)), NULL, n, chains,
    warmup, budget, start, ahead, moves
  )
}

block_updates <- function(simulate, draw) {
  if (is.null(simulate) && is.null(draw)) {
    fail("a block needs `simulate`, `draw` or both")
  }
  if (is.null(draw)) {
    return(c("walk", "prior"))
  }
  if (is.null(simulate)) "exact" else "proposed"
}

abc_block <- function(parameters, simulate = NULL, observed = NULL,
                      tolerance = NULL, scale = NULL, draw = NULL,
                      update = NULL) {
  if (!length(parameters) || !are_distinct_names(parameters)) {
    refuse("parameters", "the names of parameters", parameters)
  }
  updates <- block_updates(simulate, draw)
  if (is.null(update)) update <- updates[1]
  code_of(update, codes$UPDATE[updates])
  if (is.null(simulate) && length(c(observed, tolerance, scale))) {
    fail("`observed`, `tolerance` and `scale` have no use without `simulate`")
  }
  own_distance <- !is.null(simulate) && is.null(observed)
  if (own_distance) observed <- 0
  if (!is.null(simulate)) observed <- check_observed(observed)
  structure(class = "emuq_block", list(
    parameters = parameters, update = update, observed = observed,
    simulate = if (!is.null(simulate)) check_function(simulate),
    draw = if (!is.null(draw)) check_function(draw),
    own_distance = own_distance, tolerance = optional_number(tolerance),
    scale = summary_scales(scale, observed)
  ))
}

block_membership <- function(blocks, prior) {
  if (!is.list(blocks) || !all(vapply(blocks, inherits, NA, "emuq_block"))) {
    refuse("blocks", "a list of results of abc_block()", blocks)
  }
  members <- lapply(blocks, `[[`, "parameters")
  named <- unlist(members)
  if (anyDuplicated(named) || !setequal(named, names(prior))) {
    fail("`blocks` must name each of %s once", quoted(names(prior)))
  }
  rep(seq_along(blocks), lengths(members))[match(names(prior), named)]
}

# With none at all, the core is free to choose them.
joined_scales <- function(scales, counts) {
  absent <- lengths(scales) == 0
  if (!all(absent)) {
    unlist(replace(scales, absent, lapply(counts[absent], rep, x = 1)))
  }
}

abc_gibbs <- function(blocks, prior, latents = NULL, n = 1000 * chains,
                      chains = 4, warmup = NULL, budget = NULL,
                      distance = "euclidean", start = NULL, ahead = NULL,
                      moves = NULL, vectorised = FALSE, seed = NULL,
                      progress = interactive()) {
  membership <- block_membership(blocks, check_prior(prior))
  if (!are_distinct_names(c(names(prior), latents)) || is.numeric(latents)) {
    refuse("latents", "names that no parameter has", latents)
  }
  field <- function(name) unname(lapply(blocks, `[[`, name))
  counts <- lengths(field("observed"))
  if (sum(counts) == 0) fail("at least one of `blocks` must simulate")
  skips <- cumsum(counts) - counts
  # The functions are the model's own, so that resume() can replace them.
  functions <- c(field("simulate"), field("draw"))
  names(functions) <- t(outer(c("simulate", "draw"), seq_along(blocks), paste0))
  model <- c(Filter(is.function, functions), list(
    algorithm = "abc_chains", prior = prior, latents = latents, skips = skips,
    blocks = lapply(blocks, Filter, f = Negate(is.function)),
    observed = unlist(field("observed")), distance = check_string(distance),
    vectorised = check_flag(vectorised), progress = check_flag(progress),
    seed = as_seed(seed)
  ))
  start_abc_chains(
    model, list(
      summaries = sum(counts), observed = model$observed,
      scale = joined_scales(field("scale"), counts)
    ),
    Map(
      block_struct, field("update"), field("tolerance"), skips * (counts > 0),
      counts
    ),
    membership, n, chains, warmup, budget, start, ahead, moves
  )
}

# A block's outputs in their `places` in a row of `width` for each run.
placed <- function(outputs, x, places, width) {
  rows <- matrix(0, if (is.matrix(x)) nrow(x) else 1, width)
  rows[, places] <- outputs
  rows
}

block_simulation <- function(model, index) {
  block <- model$blocks[[index]]
  summaries <- length(model$observed)
  own <- model$skips[index] + seq_along(block$observed)
  places <- c(own, summaries + seq_along(model$latents))
  labels <- usable_names(names(block$observed))
  run <- checked_simulator(dim = length(places), source = "observed", list(
    simulate = model[[paste0("simulate", index)]],
    vectorised = model$vectorised,
    labels = if (!is.null(labels)) c(labels, model$latents)
  ))
  limit <- if (block$own_distance) Inf
  list(inputs = names(model$prior), own = own, run = function(x) {
    rows <- placed(run(x), x, places, summaries + length(model$latents))
    rows[rows[, own[1]] %in% c(give_up(), limit), ] <- give_up()
    rows
  })
}

block_draw <- function(model, index) {
  draw <- model[[paste0("draw", index)]]
  names <- model$blocks[[index]]$parameters
  places <- match(names, names(model$prior))
  list(inputs = c(names(model$prior), model$latents), run = function(x) {
    n <- if (is.matrix(x)) nrow(x) else 1
    drawn <- as_outputs(draw(x), n, length(names), names, "draw")
    placed(drawn, x, places, length(model$prior))
  })
}

answer_blocks <- function(handle, model, meter) {
  indices <- seq_along(model$blocks)
  simulations <- lapply(indices, block_simulation, model = model)
  draws <- lapply(indices, block_draw, model = model)
  task <- NULL
  task_for <- function(request) {
    drawing <- request$task == constants$TASK_CONDITIONAL
    task <<- (if (drawing) draws else simulations)[[max(request$time, 1)]]
  }
  read <- function() {
    found <- read_threshold(handle, length(model$observed))
    list(distance = found$distance, scale = found$scale[task$own])
  }
  with_threshold(
    read, answer_tasks(handle, model, task_for, simulation_count, meter)
  )
}

abc_chains_result <- function(handle, info, model) {
  blocks <- frame(core("abc_chains_blocks", handle, blocks = info$blocks))
  row.names(blocks) <- usable_names(names(model[["blocks"]]))
  latents <- if (info$latents > 0) {
    rows_frame(
      core("abc_chains_latents", handle, dim = info$latents, n = info$draws),
      model$latents
    )
  }
  simulated_posterior(handle, info, model, info$draws, c(
    undefined_as_na(info[c(
      "chains", "tolerance", "acceptance", "rhat", "ess", "gave_up",
      "failed_draws"
    )]),
    list(
      blocks = undefined_as_na(blocks), latents = latents,
      converged = info$converged == 1, warning = info$warns == 1
    )
  ))
}
