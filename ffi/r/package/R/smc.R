# Sequential Monte Carlo: a posterior with its evidence, or a set with its
# volume.

start_smc <- function(model, n, budget, batch, keep, mixing, ...) {
  start_sampler(model, core_options(
    "smc",
    particles = check_count(n), budget = optional_count(budget, most = 2^53),
    chains = optional_count(batch), keep = check_number(keep),
    mixing = optional_number(mixing), seed = model$seed, ...
  ))
}

smc <- function(log_lik, prior, n = 4000, power = 1, budget = NULL,
                batch = NULL, keep = 0.5, mixing = NULL, vectorised = FALSE,
                seed = NULL, progress = interactive()) {
  model <- sampler_model(
    "smc", list(log_lik = log_lik), prior, vectorised, seed, progress
  )
  start_smc(model, n, budget, batch, keep, mixing, level = check_number(power))
}

sample_below <- function(loss, prior, cut, n = 4000, least_volume = 1e-18,
                         budget = NULL, batch = NULL, keep = 0.5, mixing = NULL,
                         vectorised = FALSE, seed = NULL,
                         progress = interactive()) {
  model <- sampler_model(
    "smc", list(loss = loss), prior, vectorised, seed, progress
  )
  start_smc(
    model, n, budget, batch, keep, mixing,
    schedule = constants$SCHEDULE_CUT, level = check_number(cut),
    least_volume = check_number(least_volume)
  )
}

smc_progress <- function(info) {
  sprintf(
    "%s evaluations; stage %s, at %s %s",
    counted(info$calls), counted(info$stages),
    if (info$schedule == constants$SCHEDULE_CUT) "cut" else "power",
    short(info$level)
  )
}

# Short of the final level, the core's estimate is of something else.
smc_estimates <- function(info) {
  complete <- info$ending == constants$ENDING_COMPLETE
  estimate <- if (complete) info$log_evidence else NA_real_
  error <- if (complete) info$error else NA_real_
  if (info$schedule == constants$SCHEDULE_TEMPERED) {
    return(list(
      log_evidence = estimate, log_evidence_error = error, power = info$level
    ))
  }
  if (info$ending == constants$ENDING_EMPTY) estimate <- -Inf
  list(
    volume = exp(estimate), volume_error = exp(estimate) * error,
    log_volume = estimate, cut = info$level, smallest_loss = info$smallest_loss
  )
}

smc_result <- function(handle, info, model) {
  best <- rep(NA_real_, info$dim)
  if (is.finite(info$smallest_loss)) {
    best <- core("smc_best", handle, dim = info$dim)
  }
  new_posterior(handle, info, model, info$draws, c(smc_estimates(info), list(
    effective = info$effective, stages = info$stages,
    best = stats::setNames(best, names(model$prior)), evaluations = info$calls,
    failed = info$failures, converged = info$converged == 1
  )))
}
