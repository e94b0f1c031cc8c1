# Likelihoods estimated from repeated simulations: in chains, or emulated.

estimator_options <- function(model, replicates, estimator, tolerance,
                              shrinkage, ...) {
  core_options(
    model$algorithm,
    replicates = optional_count(replicates),
    estimator = code_of(estimator, codes$ESTIMATOR),
    tolerance = optional_number(tolerance),
    shrinkage = optional_number(shrinkage),
    distance = distance_code(model$distance), seed = model$seed, ...
  )
}

synthetic_likelihood <- function(simulate, prior, observed, n = 1000 * chains,
                                 replicates = NULL, estimator = "synthetic",
                                 tolerance = NULL, shrinkage = NULL,
                                 distance = "euclidean", scale = NULL,
                                 warmup = NULL, chains = 4, temperatures = 1,
                                 start = NULL, vectorised = FALSE, seed = NULL,
                                 progress = interactive()) {
  model <- abc_model(
    "synthetic", simulate, prior, observed, distance, vectorised, seed, progress
  )
  options <- estimator_options(
    model, replicates, estimator, tolerance, shrinkage,
    draws = draws_each(n, chains), chains = chains,
    warmup = optional_count(warmup, 0), temperatures = check_count(temperatures)
  )
  starts <- chain_starts(start, prior, chains)
  run_simulations(model = model, start_abc(
    model, options, abc_comparison(model, scale),
    n = length(starts) / length(prior), starts = starts
  ))
}

synthetic_result <- function(handle, info, model) {
  chains <- core("mcmc_describe", handle)
  simulated_posterior(handle, info, model, info$kept, c(
    undefined_as_na(chains[c("chains", "acceptance", "rhat", "ess")]),
    list(
      replicates = info$replicates, converged = info$converged == 1,
      warning = info$warning == 1
    )
  ))
}

gp_abc <- function(simulate, prior, observed, n = 4000, waves = NULL,
                   points = NULL, replicates = NULL, estimator = "synthetic",
                   tolerance = NULL, shrinkage = NULL, distance = "euclidean",
                   scale = NULL, drop = NULL, accuracy = NULL,
                   vectorised = FALSE, seed = NULL, progress = interactive()) {
  model <- abc_model(
    "gpabc", simulate, prior, observed, distance, vectorised, seed, progress
  )
  options <- estimator_options(
    model, replicates, estimator, tolerance, shrinkage,
    draws = check_count(n), waves = optional_count(waves),
    points = optional_count(points), drop = optional_number(drop),
    accuracy = optional_number(accuracy)
  )
  handle <- start_abc(model, options, abc_comparison(model, scale))
  run_simulations(handle, model)
}

emulated_waves <- function(handle, info, model) {
  wave <- seq_len(info$waves)
  waves <- struct_table(lapply(wave, function(wave) {
    core("gpabc_wave", handle, wave = wave)
  }))
  found <- core("gpabc_points", handle, dim = info$parameters, n = info$points)
  list(waves = cbind(wave, undefined_as_na(waves)), points = frame(c(
    list(wave = rep(wave, waves$points)),
    rows_frame(found$x, names(model$prior)),
    found[c("log_likelihood", "variance")]
  )))
}

gp_abc_result <- function(handle, info, model) {
  simulated_posterior(handle, info, model, info$kept, c(
    undefined_as_na(info[c("replicates", "volume", "noise", "error")]),
    if (info$waves > 0) emulated_waves(handle, info, model),
    list(
      converged = info$sound == 1, warning = info$warning == 1,
      bytes = saved_bytes(handle)
    )
  ))
}

predict.emuq_gpabc <- function(object, newdata, ...) {
  check_no_more(...)
  points <- as_points(newdata, names(object$prior))
  pointwise("gpabc_predict", .Call(C_shared_handle, object$bytes), points)
}
