# The parameters of a state-space model: SMC^2, PMMH and particle Gibbs.

start_series_sampler <- function(model, ..., .start = numeric()) {
  name <- model$algorithm
  options <- core_options(
    name,
    times = nrow(model$y), states = model$states, seed = model$seed, ...
  )
  run_series(model = model, sized_call(
    paste0(name, "_size"), paste0(name, "_init"),
    options = options, dim = length(model$prior),
    priors = prior_structs(model$prior), length = length(.start), start = .start
  ))
}

start_ssm <- function(y, functions, prior, particles, most_particles, .method,
                      guided, vectorised, seed, progress, ...) {
  model <- series_model(
    "ssm", as_series(y), functions, check_prior(prior), vectorised, seed,
    progress
  )
  model$guided <- check_flag(guided)
  start_series_sampler(
    model,
    particles = optional_count(particles),
    most_particles = optional_count(most_particles), guided = guided,
    quasi = filter_method(.method) == constants$FILTER_QUASI, ...
  )
}

smc2 <- function(y, init, step, log_obs, prior, n = 1000, particles = NULL,
                 most_particles = NULL, mixing = NULL, batch = NULL,
                 method = "particle", guided = FALSE, vectorised = FALSE,
                 seed = NULL, progress = interactive()) {
  start_ssm(
    y, list(init = init, step = step, log_obs = log_obs), prior, particles,
    most_particles, method, guided, vectorised, seed, progress,
    draws = check_count(n), mixing = optional_number(mixing),
    chains = optional_count(batch)
  )
}

pmmh <- function(y, init, step, log_obs, prior, n = 1000 * chains, chains = 4,
                 warmup = NULL, particles = NULL, most_particles = NULL,
                 method = "particle", guided = FALSE, vectorised = FALSE,
                 seed = NULL, progress = interactive()) {
  start_ssm(
    y, list(init = init, step = step, log_obs = log_obs), prior, particles,
    most_particles, method, guided, vectorised, seed, progress,
    method = constants$SSM_PMMH, draws = draws_each(n, chains), chains = chains,
    warmup = optional_count(warmup, 0)
  )
}

ssm_progress <- function(info) {
  paste0(
    how_many(info$calls, "filter"), " of ", counted(info$particles),
    " particles",
    if (info$method == constants$SSM_SMC2) paste("; time", counted(info$taken))
  )
}

ssm_result <- function(handle, info, model) {
  own <- if (info$method == constants$SSM_PMMH) {
    c(info[c("chains", "rhat", "acceptance")], ess = info$effective)
  } else {
    # Short of the last observation, the core's estimate is of something else.
    ended <- if (info$ending == constants$ENDING_RUNNING) NA else 1
    c(info[c("effective", "stages", "restarts")], list(
      log_evidence = ended * info$log_evidence,
      log_evidence_error = ended * info$error, collapsed = info$collapsed == 1
    ))
  }
  new_posterior(handle, info, model, info$draws, c(
    undefined_as_na(c(own, info[c("particles", "noise")])),
    list(
      evaluations = info$calls, failed = info$failures,
      converged = info$converged == 1,
      warning = info$converged == 0 || info$failures > 0
    )
  ))
}

particle_gibbs <- function(y, init, step, log_obs, log_step = NULL,
                           prior = NULL, n = 1000 * chains, chains = 4,
                           particles = NULL, warmup = NULL, paths = NULL,
                           log_init = NULL, conditional = NULL, start = NULL,
                           proposals = if (vectorised) 15 else 2,
                           ancestor_sampling = TRUE, times = NULL,
                           vectorised = FALSE, seed = NULL,
                           progress = interactive()) {
  if (is.null(prior) && length(c(conditional, start))) {
    fail("`conditional` and `start` have no use without a `prior`")
  }
  optional <- list(
    log_step = log_step, log_init = log_init, conditional = conditional
  )
  functions <- c(
    list(init = init, step = step, log_obs = log_obs),
    Filter(Negate(is.null), optional)
  )
  model <- series_model(
    "pgas", as_series(y, times), functions,
    if (!is.null(prior)) check_prior(prior), vectorised, seed, progress
  )
  if (model$init_reads_theta && !length(c(log_init, conditional))) {
    fail("`init` reads the parameters, so give its log density as `log_init`")
  }
  each <- draws_each(n, chains)
  start_series_sampler(
    model,
    draws = each, chains = chains, particles = optional_count(particles),
    paths = min(c(optional_count(paths, 0), 50)[1], each),
    warmup = optional_count(warmup), proposals = check_count(proposals),
    transition_density = !is.null(log_step), first_density = !is.null(log_init),
    ancestor_sampling = check_flag(ancestor_sampling),
    update = if (!is.null(conditional)) constants$PGAS_CONDITIONAL,
    .start = c(chain_starts(start, prior, 1))
  )
}

# Each run is one chain's parameters, and then its path.
answer_conditional <- function(handle, model) {
  request <- .Call(C_ask, handle)
  names <- names(model$prior)
  inputs <- .Call(C_request_inputs, handle, list(NULL, NULL))
  drawn <- lapply(seq_len(request$n), function(run) {
    runs <- request$runs
    runs$before <- runs$before + run - 1
    theta <- stats::setNames(inputs[run, seq_along(names)], names)
    path <- state_rows(inputs[run, -seq_along(names)], model)
    theta <- with_runs(runs, 1, model$conditional(theta, path))
    as_outputs(theta, 1, length(names), names, "conditional")
  })
  .Call(C_answer, handle, do.call(rbind, drawn))
}

pgas_progress <- function(info) {
  sprintf("%s of %s sweeps", counted(info$iterations), counted(info$planned))
}

# A result that is about the states alone.
new_states <- function(handle, info, model, fields) {
  structure(class = c(paste0("emuq_", model$algorithm), "emuq_states"), c(
    fields, run_fields(handle, info, model)
  ))
}

pgas_result <- function(handle, info, model) {
  states <- if (info$draws > 0) {
    core("pgas_states", handle, states = info$states, times = info$times)
  }
  fields <- c(
    lapply(undefined_as_na(states), state_rows, model),
    undefined_as_na(info[c("chains", "rhat", "ess", "acceptance", "renewal")]),
    list(
      paths = if (info$paths > 0) {
        path_array(model = model, core(
          "pgas_paths", handle,
          length = info$states * info$times, n = info$paths
        ))
      },
      sweeps = info$iterations, failed = info$failures,
      converged = info$converged == 1, warning = info$warning == 1
    ),
    series_fields(model)
  )
  if (info$dim == 0) {
    return(new_states(handle, info, model, fields))
  }
  new_posterior(handle, info, model, info$draws, fields)
}
