# Nested sampling.

nested_sampling <- function(log_lik, prior, n = NULL, live = NULL,
                            search = "automatic", tolerance = 0.1, steps = NULL,
                            budget = NULL, batch = NULL, vectorised = FALSE,
                            seed = NULL, progress = interactive()) {
  model <- sampler_model(
    "nested", list(log_lik = log_lik), prior, vectorised, seed, progress
  )
  start_sampler(model, core_options(
    "nested",
    draws = optional_count(n), live = optional_count(live),
    search = code_of(search, codes$SEARCH), tolerance = check_number(tolerance),
    steps = optional_count(steps), budget = optional_count(budget, most = 2^53),
    batch = optional_count(batch), seed = model$seed
  ))
}

nested_progress <- function(info) {
  sprintf(
    "%s evaluations; log volume %.1f, log evidence so far %.2f",
    counted(info$calls), info$log_volume, info$log_evidence
  )
}

nested_result <- function(handle, info, model) {
  if (info$ending == constants$ENDING_RUNNING) {
    info$log_evidence <- info$error <- NA_real_
  }
  sound <- c(constants$NESTED_SOUND, constants$NESTED_FAILURES)
  new_posterior(handle, info, model, info$draws, c(
    list(log_evidence = info$log_evidence, log_evidence_error = info$error),
    undefined_as_na(info[c("effective", "information", "insertion_p", "live")]),
    list(
      evaluations = info$calls, failed = info$failures,
      converged = info$verdict %in% sound
    )
  ))
}
