# Markov chains, and the check of a gradient.

check_gradient_source <- function(gradient) {
  if (!is.null(gradient) && !is.function(gradient) && !isTRUE(gradient)) {
    refuse("gradient", "NULL, a function or TRUE", gradient)
  }
  gradient
}

chain_starts <- function(start, prior, chains) {
  if (is.null(start)) {
    return(numeric())
  }
  start <- as_points(start, names(prior), name = "start")
  start <- finite_columns(start, "start")
  if (!ncol(start) %in% c(1, chains)) {
    fail("`start` has %d points, but needs 1 or %d", ncol(start), chains)
  }
  start
}

start_chains <- function(model, n, warmup, chains, temperatures, thin, start,
                         power, skip_chains, ...) {
  check_count(chains, most = constants$MCMC_MAX_CHAINS)
  each <- draws_each(n, chains)
  options <- core_options(
    "mcmc",
    draws = each * check_count(thin), keep = each, chains = chains,
    warmup = check_count(warmup, 0), temperatures = check_count(temperatures),
    power = check_number(power), skip_chains = check_count(skip_chains, 0),
    seed = model$seed, ...
  )
  starts <- chain_starts(start, model$prior, chains)
  count <- length(starts) / length(model$prior)
  start_sampler(model, options, n = count, starts = starts)
}

nuts <- function(log_lik, prior, gradient = NULL, n = 1000 * chains,
                 warmup = 1000, chains = 4, temperatures = 1, thin = 1,
                 start = NULL, metric = "low_rank", acceptance = NULL,
                 step = NULL, max_depth = 10, power = 1, skip_chains = 0,
                 vectorised = FALSE, seed = NULL, progress = interactive()) {
  model <- sampler_model(
    "mcmc", list(log_lik = log_lik), prior, vectorised, seed, progress
  )
  model$gradient <- check_gradient_source(gradient)
  start_chains(
    model, n, warmup, chains, temperatures, thin, start, power, skip_chains,
    gradient = !is.null(gradient), metric = code_of(metric, codes$METRIC),
    acceptance = optional_number(acceptance), step = optional_number(step),
    max_depth = check_count(max_depth)
  )
}

markov_chains <- function(log_lik, prior, method = "slice", n = 1000 * chains,
                          warmup = 1000, chains = 4, temperatures = 1, thin = 1,
                          start = NULL, metric = "low_rank", acceptance = NULL,
                          step = NULL, power = 1, skip_chains = 0,
                          vectorised = FALSE, seed = NULL,
                          progress = interactive()) {
  model <- sampler_model(
    "mcmc", list(log_lik = log_lik), prior, vectorised, seed, progress
  )
  start_chains(
    model, n, warmup, chains, temperatures, thin, start, power, skip_chains,
    method = code_of(method, codes$MOVE[names(codes$MOVE) != "nuts"]),
    metric = code_of(metric, codes$METRIC),
    acceptance = optional_number(acceptance), step = optional_number(step)
  )
}

mcmc_progress <- function(info) {
  sprintf(
    "%s of %s iterations; %s divergences",
    counted(info$iterations), counted(info$planned), counted(info$divergences)
  )
}

mcmc_trace <- function(handle, info) {
  each <- info$kept / info$chains
  trace <- core("mcmc_trace", handle, n = info$kept)
  trace$divergent <- trace$divergent == 1
  frame(c(list(
    chain = rep(seq_len(info$chains), each = each),
    iteration = rep(seq_len(each) * info$thin, info$chains)
  ), trace))
}

mcmc_ladder <- function(handle, info) {
  do.call(rbind, lapply(seq_len(info$chains), function(chain) {
    rungs <- core(
      "mcmc_ladder", handle,
      chain = chain, temperatures = info$temperatures
    )
    names(rungs) <- c("power", "step", "swaps")
    data.frame(chain, undefined_as_na(rungs))
  }))
}

mcmc_result <- function(handle, info, model) {
  new_posterior(handle, info, model, info$kept, c(
    list(
      trace = mcmc_trace(handle, info), ladder = mcmc_ladder(handle, info),
      method = name_of(info$method, codes$MOVE), converged = info$converged == 1
    ),
    undefined_as_na(info[c(
      "chains", "temperatures", "evaluations", "failed", "divergences", "deep",
      "trips", "acceptance", "rhat", "ess"
    )])
  ))
}

check_gradient <- function(log_lik, gradient, at, vectorised = FALSE) {
  check_function(log_lik)
  if (!isTRUE(gradient)) check_function(gradient)
  check_flag(vectorised)
  if (is.list(at)) at <- unlist(at)
  if (!is.numeric(at) || !length(at) || !all(is.finite(at))) {
    refuse("at", "one point, as a vector of finite numbers", at)
  }
  dim <- length(at)
  shaped <- function(x) {
    x <- stats::setNames(as.double(x), names(at))
    if (vectorised) t(x) else x
  }
  given <- as_gradient(n = 1, dim = dim, attached = isTRUE(gradient), {
    if (isTRUE(gradient)) {
      attr(log_lik(shaped(at)), "gradient")
    } else {
      gradient(shaped(at))
    }
  })
  n <- constants$GRADIENT_POINTS * dim
  points <- matrix(core("gradient_points", dim = dim, x = at, n = n), dim)
  values <- apply(points, 2, function(x) {
    as_densities(log_lik(shaped(x)), 1, "log_lik")
  })
  found <- core(
    "gradient_check",
    dim = dim, x = at, gradient = given, n = n, values = values
  )
  names <- usable_names(names(at))
  if (is.null(names)) names <- default_names(dim)
  gradient_verdict(found$report, data.frame(
    gradient = given, estimate = found$estimates, row.names = names
  ))
}

gradient_verdict <- function(report, table) {
  worst <- row.names(table)[report$worst]
  agrees <- report$agrees == 1
  line <- if (agrees) {
    "The gradient agrees with finite differences"
  } else {
    sprintf(
      "The gradient is wrong: its relative error in `%s` is %s",
      worst, short(report$error)
    )
  }
  new_summary(line, table, agrees = agrees, error = report$error, worst = worst)
}
