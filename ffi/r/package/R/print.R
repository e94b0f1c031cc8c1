# Printing and summarising.

say <- function(format, ...) {
  cat(sprintf(format, ...), sep = "\n")
}

short <- function(values) {
  vapply(values, format, "", digits = 4)
}

assignments <- function(values) {
  paste(names(values), "=", short(values), collapse = ", ")
}

# Every summary is some lines of text above a table.
new_summary <- function(lines, table, ...) {
  structure(list(lines = lines, table = table, ...), class = "emuq_summary")
}

print.emuq_summary <- function(x, digits = 4, ...) {
  say("%s", c(x$lines, ""))
  print(x$table, digits = digits, ...)
  invisible(x)
}

# A row of `statistics(part)` for each named part.
tabulate_parts <- function(parts, statistics) {
  as.data.frame(do.call(rbind, lapply(parts, statistics)))
}

interval_levels <- c(`2.5%` = 0.025, `50%` = 0.5, `97.5%` = 0.975)

format.emuq_dist <- function(x, ...) {
  if (is_fitted(x)) {
    return(sprintf("fitted(%s)", assignments(x$support)))
  }
  sprintf("%s(%s)", x$family, assignments(x$parameters))
}

print.emuq_dist <- function(x, ...) {
  say("%s", format(x))
  invisible(x)
}

print.emuq_prior <- function(x, ...) {
  say("%s ~ %s", format(names(x)), vapply(x, format, ""))
  invisible(x)
}

summary.emuq_prior <- function(object, ...) {
  new_summary(
    c(
      if (is.null(fitted_density(object))) "Independent priors",
      strwrap(fitted_density(object)$message)
    ),
    cbind(
      family = vapply(object, `[[`, "", "family"),
      tabulate_parts(object, function(d) {
        inner <- NA * interval_levels
        if (!is_flat(d)) inner <- shown_quantiles(d, interval_levels)
        c(d$support[1], inner, d$support[2])
      })
    )
  )
}

part_lines <- function(em) {
  handle <- emulator_handle(em)
  output_lines(em$outputs, vapply(seq_along(em$outputs), function(at) {
    part <- part_handle(at, handle)
    size <- core("emulator_describe", part)$summary_size
    core("emulator_summary", part, size = size)
  }, ""))
}

emulator_lines <- function(em) {
  c(
    sprintf("Emulator of %s runs: %s", counted(em$runs), em$summary),
    if (em$kind == "independent") part_lines(em),
    if (isTRUE(em$jitter > 0)) {
      sprintf("Jitter of %s was added", short(em$jitter))
    },
    if (length(em$dropped)) {
      sprintf("Runs dropped for NA: %d", length(em$dropped))
    },
    if (isFALSE(em$converged)) "The search for hyperparameters did not converge"
  )
}

print.emuq_emulator <- function(x, ...) {
  say("%s", emulator_lines(x))
  invisible(x)
}

model_lines <- function(em) {
  c(
    sprintf("Variance %s, nugget %s", short(em$variance), short(em$nugget)),
    if (length(em$coefficients)) paste("Trend:", assignments(em$coefficients)),
    paste("Log marginal likelihood", short(stats::logLik(em)))
  )
}

summary.emuq_emulator <- function(object, ...) {
  lines <- emulator_lines(object)
  if (!is.null(object$kernel)) lines <- c(lines, model_lines(object))
  columns <- c("lower", "upper", "lengthscale", "activity")
  table <- as.data.frame(unclass(object)[intersect(columns, names(object))])
  # A run may be all that determines a term of the trend, and so have no test.
  check <- tryCatch(validate(object)$report, emuq_error = conditionMessage)
  if (is.character(check)) {
    return(new_summary(c(lines, paste("No leave-one-out:", check)), table))
  }
  lines <- c(lines, output_lines(object$outputs, sprintf(
    "Leave-one-out: RMSE %s, with %.0f%% of runs in their 95%% intervals: %s",
    short(check$rmse), 100 * check$coverage, check$verdict
  )))
  new_summary(lines, table, rmse = check$rmse, coverage = check$coverage)
}

draws_table <- function(draws) {
  tabulate_parts(draws, function(x) {
    c(mean = mean(x), sd = stats::sd(x), stats::quantile(x, interval_levels))
  })
}

abc_lines <- function(fit) {
  c(
    sprintf(
      "Rejection ABC: %s draws from %s simulations, of which %s failed",
      counted(nrow(fit$draws)), counted(fit$simulations), counted(fit$failed)
    ),
    sprintf(
      "Acceptance %s, %s", short(fit$acceptance),
      if (is.na(fit$tolerance)) {
        "probabilistic"
      } else {
        paste("tolerance", short(fit$tolerance))
      }
    ),
    adjustment_lines(fit),
    switch(fit$ending,
      budget = sprintf("The budget ran out before %s draws", counted(fit$n)),
      running = sprintf(
        "Stopped %s runs into the next batch; resume() carries on from there",
        counted(fit$pending)
      )
    )
  )
}

print.emuq_abc <- function(x, ...) {
  say("%s", abc_lines(x))
  if (nrow(x$draws)) say("Means: %s", assignments(colMeans(x$draws)))
  invisible(x)
}

summary.emuq_abc <- function(object, ...) {
  new_summary(abc_lines(object), draws_table(object$draws))
}

filter_lines <- function(fit) {
  c(
    sprintf(
      switch(fit$method,
        particle = "Particle filter: %s particles, %s times (%s missing)",
        quasi = "Quasi-Monte Carlo filter: %s particles, %s times (%s missing)",
        ensemble = "Ensemble Kalman filter: %s members, %s times (%s missing)"
      ),
      counted(fit$n), counted(length(fit$time)), counted(sum(fit$missing))
    ),
    sprintf(
      "Log-likelihood %.2f, with %s resamplings and %s failed runs",
      fit$log_likelihood, counted(fit$resamplings), counted(fit$failed)
    ),
    if (fit$ending != "complete") paste("Not complete:", filter_ending(fit))
  )
}

print.emuq_filter <- function(x, ...) {
  say("%s", filter_lines(x))
  invisible(x)
}

state_names <- function(fit) {
  if (!is.matrix(fit$mean)) {
    return("state")
  }
  names <- usable_names(colnames(fit$mean))
  if (is.null(names)) default_names(ncol(fit$mean)) else names
}

summary.emuq_filter <- function(object, ...) {
  reached <- sum(!is.na(object$cumulative))
  lines <- c(filter_lines(object), if (reached > 0) {
    weakest <- which.min(object$effective_size)
    c(
      sprintf(
        "Smallest effective sample size %s, at time %s",
        counted(object$effective_size[weakest]), format(object$time[weakest])
      ),
      sprintf("The state at time %s:", format(object$time[reached]))
    )
  })
  last <- function(values) as.matrix(values)[max(reached, 1), ]
  new_summary(lines, data.frame(
    mean = last(object$mean), sd = last(object$sd),
    row.names = state_names(object)
  ))
}
