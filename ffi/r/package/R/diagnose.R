# Convergence diagnostics, for any sampler's draws.

# A table of draws with one chain after another, and the number of chains.
as_chains <- function(x, chains) {
  if (inherits(x, "emuq_posterior")) {
    return(list(table = check_draws(x, "x"), chains = chain_count(x)))
  }
  if (inherits(x, "mcmc.list")) {
    table <- do.call(rbind, lapply(x, function(one) as.matrix(unclass(one))))
    return(list(table = table, chains = length(x)))
  }
  if (inherits(x, "draws")) x <- unclass(posterior::as_draws_array(x))
  if (length(dim(x)) == 3) {
    table <- matrix(x, ncol = dim(x)[3], dimnames = dimnames(x)[c(NA, 3)])
    return(list(table = table, chains = ncol(x)))
  }
  list(table = as_table(x, "x", "x"), chains = chains)
}

diagnosis_columns <- c(
  mean = "mean", sd = "sd", q5 = "lower", median = "median", q95 = "upper",
  mcse_mean = "mean_error", mcse_sd = "sd_error", mcse_median = "median_error",
  rhat = "rhat", ess_bulk = "bulk_ess", ess_tail = "tail_ess"
)

diagnose <- function(x, chains = NULL, probs = NULL) {
  given <- as_chains(x, c(optional_count(chains), 1)[1])
  if (!is.null(chains) && chains != given$chains) {
    fail("`chains` is %d, but `x` has %d", chains, given$chains)
  }
  names <- usable_names(column_names(given$table))
  if (column_count(given$table) == 0) refuse("x", "a table of draws", x)
  x <- point_columns(as_doubles(given$table, "x"))
  if (is.null(names)) names <- default_names(nrow(x))
  on_draws <- function(.name, ...) {
    core(
      .name,
      dim = nrow(x), n = ncol(x), chains = given$chains, interleaved = 0, x = x,
      ..., .scratch = core("chains_size", n = ncol(x), chains = given$chains)
    )
  }
  diagnosis <- new_diagnosis(on_draws("chains_diagnose"), names)
  if (!is.null(probs)) {
    found <- on_draws(
      "chains_quantiles",
      levels = length(check_inner_probabilities(probs)), probabilities = probs
    )
    diagnosis[c("quantiles", "quantile_errors")] <- lapply(found, function(x) {
      `row.names<-`(undefined_as_na(rows_frame(x, percent(probs))), names)
    })
  }
  diagnosis
}

new_diagnosis <- function(found, names) {
  summaries <- undefined_as_na(struct_table(found$summaries))
  table <- summaries[diagnosis_columns]
  names(table) <- names(diagnosis_columns)
  table$verdict <- name_of(summaries$convergence, codes$CHAINS)
  row.names(table) <- names
  report <- undefined_as_na(found$report)
  structure(class = "emuq_diagnosis", list(
    table = table, rhat = report$rhat, ess = report$ess,
    worst = names[report$worst],
    converged = report$convergence == constants$CHAINS_CONVERGED,
    message = sentence_of("chains", NULL, report = found$report)
  ))
}

print.emuq_diagnosis <- function(x, ...) {
  print(new_summary(strwrap(x$message), brief_diagnosis(x$table)), ...)
  invisible(x)
}

# What fits across a console.
brief_diagnosis <- function(table) {
  table$rhat <- round(table$rhat, 3)
  sizes <- c("ess_bulk", "ess_tail")
  table[sizes] <- round(table[sizes])
  table[setdiff(names(table), c("mcse_sd", "mcse_median", "verdict"))]
}
