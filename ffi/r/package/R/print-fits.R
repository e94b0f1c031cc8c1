# Printing and summarising posteriors and studies.

move_titles <- c(
  nuts = "NUTS", walk = "Random walk", differential = "Differential evolution",
  slice = "Slice sampling"
)

in_chains <- function(title, fit) {
  paste(title, "in", how_many(fit$chains, "chain"))
}

sampler_title <- function(fit) {
  switch(class(fit)[1],
    emuq_smc = "Sequential Monte Carlo",
    emuq_nested = "Nested sampling",
    emuq_abc_smc = "ABC-SMC",
    emuq_abc_table = "ABC from a table",
    emuq_abc_chains = in_chains(
      if (nrow(fit$blocks) > 1) "ABC-within-Gibbs" else "ABC-MCMC", fit
    ),
    emuq_synthetic = in_chains("Simulated likelihood", fit),
    emuq_gpabc = "GP-ABC",
    emuq_ssm = if (is_chains(fit)) in_chains("PMMH", fit) else "SMC^2",
    emuq_pgas = in_chains("Particle Gibbs", fit),
    emuq_mcmc = sprintf(
      "%s%s", in_chains(move_titles[[fit$method]], fit),
      if (fit$temperatures > 1) {
        sprintf(" of %s temperatures", counted(fit$temperatures))
      } else {
        ""
      }
    )
  )
}

how_many <- function(count, noun) {
  paste0(counted(count), " ", noun, if (count != 1) "s")
}

work_done <- function(fit) {
  counts <- c(
    simulation = fit[["simulations"]], evaluation = fit[["evaluations"]],
    sweep = fit[["sweeps"]]
  )
  how_many(counts[[1]], names(counts)[1])
}

posterior_lines <- function(fit) {
  c(
    sprintf(
      "%s: %s from %s", sampler_title(fit), how_many(nrow(fit$draws), "draw"),
      work_done(fit)
    ),
    # The other samplers' sentences give their own estimates.
    if (inherits(fit, "emuq_nested") && !is.na(fit$log_evidence)) {
      sprintf(
        "The log evidence is %.3f, with an error of %s.",
        fit$log_evidence, format(fit$log_evidence_error, digits = 2)
      )
    },
    strwrap(c(fit$message, prediction_lines(fit[["predictions"]]))),
    adjustment_lines(fit),
    if (fit$ending == "running") "Stopped; resume() carries on from here"
  )
}

adjustment_lines <- function(fit) {
  strwrap(fit[["adjustment"]]$message)
}

print.emuq_posterior <- function(x, ...) {
  say("%s", posterior_lines(x))
  means <- paste("Means:", assignments(colMeans(x$draws)))
  if (nrow(x$draws)) say("%s", strwrap(means, exdent = 2))
  invisible(x)
}

summary.emuq_posterior <- function(object, ...) {
  table <- if (is_chains(object) && nrow(object$draws)) {
    brief_diagnosis(diagnose(object)$table)
  } else {
    draws_table(object$draws)
  }
  new_summary(posterior_lines(object), table)
}

format.emuq_target <- function(x, ...) {
  aim <- if (x$lower == x$upper) {
    short(x$lower)
  } else if (is.finite(x$lower) && is.finite(x$upper)) {
    paste("from", short(x$lower), "to", short(x$upper))
  } else if (is.finite(x$lower)) {
    paste("at least", short(x$lower))
  } else if (is.finite(x$upper)) {
    paste("at most", short(x$upper))
  } else {
    "none"
  }
  errors <- Filter(function(sd) sd > 0, x[c("sd", "discrepancy")])
  paste(c(aim, if (length(errors)) assignments(errors)), collapse = ", ")
}

print.emuq_target <- function(x, ...) {
  say("Target: %s", format(x))
  invisible(x)
}

conflict_lines <- function(study) {
  missed <- study$conflicts$targets
  missed <- missed[!is.na(missed$discrepancy), ]
  sprintf(
    "At the closest point `%s` is %s; a discrepancy of %s would reconcile it.",
    row.names(missed), short(missed$predicted), short(missed$discrepancy)
  )
}

waves_lines <- function(study) {
  c(
    strwrap(c(study$message, conflict_lines(study))),
    if (!is.null(study[["model"]])) {
      "Stopped; resume() carries on from here"
    } else if (study$ending == "running") {
      "Waiting: run pending_runs(), and give their outputs to finish_runs()"
    }
  )
}

print.emuq_waves <- function(x, ...) {
  say("%s", waves_lines(x))
  if (nrow(x$waves)) {
    shown <- c("wave", "runs", "failed", "matches", "volume", "lost")
    say("")
    print(x$waves[shown], digits = 3, row.names = FALSE)
  }
  invisible(x)
}

summary.emuq_waves <- function(object, ...) {
  checks <- object$checks
  doubts <- checks[!checks$verdict %in% c("passed", "untargeted"), ]
  notes <- sprintf(
    "Wave %d, `%s`: %s", doubts$wave, doubts$output, doubts$message
  )
  new_summary(c(waves_lines(object), strwrap(notes, exdent = 2)), object$waves)
}
