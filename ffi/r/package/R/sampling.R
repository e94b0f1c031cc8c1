# What the samplers of a likelihood or a loss share.

# `density` is a list of one: the user's function, under its argument's name.
sampler_model <- function(algorithm, density, prior, vectorised, seed,
                          progress) {
  check_function(density[[1]], names(density))
  c(density, list(
    algorithm = algorithm, prior = check_prior(prior),
    vectorised = check_flag(vectorised), progress = check_flag(progress),
    seed = as_seed(seed)
  ))
}

start_sampler <- function(model, options, ...) {
  name <- model$algorithm
  dim <- length(model$prior)
  handle <- sized_call(
    paste0(name, "_size"), paste0(name, "_init"),
    options = options, dim = dim, parameters = dim,
    priors = prior_structs(model$prior), ...
  )
  run_sampler(handle, model)
}

as_densities <- function(value, n, name) {
  if (n == 1 && length(value) != 1) refuse_result(name, "one number", value)
  as.double(as_outputs(value, n, 1, NULL, name))
}

# A gradient goes by position: arithmetic leaves misleading names on it.
as_gradient <- function(value, n, dim, attached) {
  if (attached && is.null(value)) {
    fail("with `gradient = TRUE`, `log_lik` needs the attribute \"gradient\"")
  }
  if (n == 1 && is.atomic(value) && !is.null(value)) {
    if (is_lone_na(value)) value <- rep(NA_real_, dim)
    if (!is_numbers(value) || length(value) != dim) {
      refuse_result("gradient", shape_wanted(dim, 1), value)
    }
    return(as.double(value))
  }
  as.double(as_outputs(value, n, dim, NULL, "gradient"))
}

# Where the glue's loop calls the user's functions, under their own names.
sampling_frame <- function(model, show) {
  name <- names(model)[1]
  gradient <- model[["gradient"]]
  list2env(parent = emptyenv(), c(model[1], list(
    gradient = gradient, show = show, vectorised = model$vectorised,
    dimnames = list(NULL, names(model$prior)),
    density_call = call(name, quote(theta)),
    gradient_call = if (is.function(gradient)) quote(gradient(theta)),
    tidy_density = function(value, n) {
      as_densities(value, n, name)
    },
    tidy_gradient = function(value, n) {
      as_gradient(value, n, length(model$prior), isTRUE(gradient))
    }
  )))
}

run_sampler <- function(handle, model) {
  sampler <- switch(model$algorithm,
    mcmc = list(progress = mcmc_progress, result = mcmc_result),
    smc = list(progress = smc_progress, result = smc_result),
    nested = list(progress = nested_progress, result = nested_result)
  )
  describe <- function() core(paste0(model$algorithm, "_describe"), handle)
  source <- attr(model[[1]], "source", exact = TRUE)
  advance <- function(meter) {
    show <- function() meter$show(sampler$progress(describe()))
    if (!is.null(source)) {
      running <- function() describe()$ending == constants$ENDING_RUNNING
      return(sample_source(handle, source, running, show))
    }
    frame <- sampling_frame(model, if (model$progress) show)
    .Call(C_sample_all, handle, frame, current)
  }
  result <- function() sampler$result(handle, describe(), model)
  fit <- supervise(handle, model$progress, advance, result)
  if (!fit$converged || fit$failed > 0) warn("%s", fit$message)
  if (is.null(source)) fit else with_predictions(fit, source)
}

# Runs an algorithm whose `result(handle, info, model)` says whether to warn.
supervise_posterior <- function(handle, model, advance, result) {
  fit <- supervise(handle, model$progress, advance, function() {
    result(handle, core(paste0(model$algorithm, "_describe"), handle), model)
  })
  if (fit$warning) warn("%s", fit$message)
  fit
}

# The draws that each chain makes towards `n` in all.
draws_each <- function(n, chains) {
  ceiling(check_count(n) / check_count(chains))
}

# A fit with `count` draws, and the `fields` that are its sampler's own.
new_posterior <- function(handle, info, model, count, fields) {
  names <- names(model$prior)
  x <- if (count > 0) core("draws", handle, dim = length(names), n = count)
  structure(
    class = c(paste0("emuq_", model$algorithm), "emuq_posterior"),
    c(
      list(draws = rows_frame(as.double(x), names)), fields,
      list(prior = model$prior), run_fields(handle, info, model)
    )
  )
}

run_fields <- function(handle, info, model) {
  list(
    message = sentence_of(model$algorithm, handle),
    ending = name_of(info$ending, codes$ENDING), seed = model$seed,
    model = model
  )
}

is_chains <- function(fit) {
  !is.null(fit[["chains"]])
}

chain_count <- function(fit) {
  if (is_chains(fit)) fit$chains else 1
}

check_draws <- function(fit, name) {
  if (nrow(fit$draws) == 0) fail("`%s` has no draws", name)
  fit$draws
}

# Iterations by chains by parameters.
draws_array <- function(fit) {
  x <- as.matrix(check_draws(fit, "x"))
  chains <- chain_count(fit)
  array(x, c(nrow(x) / chains, chains, ncol(x)), list(NULL, NULL, colnames(x)))
}

to_posterior <- function(x, ...) {
  posterior::as_draws_array(draws_array(x))
}

to_coda <- function(x, ...) {
  coda::mcmc(as.matrix(check_draws(x, "x")))
}

to_coda_list <- function(x, ...) {
  all <- draws_array(x)
  coda::mcmc.list(lapply(seq_len(ncol(all)), function(chain) {
    coda::mcmc(matrix(all[, chain, ], nrow(all), dimnames = dimnames(all)[-2]))
  }))
}
