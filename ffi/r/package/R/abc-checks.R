# Checks of an ABC analysis.

# The core's verdict, whose positions are among `labels`, with its plot's data.
new_check <- function(check, labels, ...) {
  finding <- name_of(check$finding, abc_codes("^(table|test)_|^(levels|fit_)",
    invert = TRUE
  ))
  result <- structure(class = "emuq_check", c(
    list(
      test = sub("^test_", "", name_of(check$test, abc_codes("^test_"))),
      finding = finding, passed = finding == "passed",
      worst = labels[max(check$worst, 1)],
      message = sentence_of("abc_check", NULL, check = check)
    ),
    undefined_as_na(check[c("statistic", "p_value", "count", "clipped")]),
    list(...)
  ))
  # The core knows positions, and not names.
  place <- sprintf("\\b%.0f(st|nd|rd|th) [a-z]+", check$worst)
  found <- regexpr(place, result$message)
  regmatches(result$message, found) <- sprintf(
    "%s (`%s`)", regmatches(result$message, found), result$worst
  )
  if (!result$passed) warn("%s", result$message)
  result
}

tolerance_table <- function(check) {
  table <- data.frame(check$tolerances, check$means, check$sds)
  columns <- outer(colnames(check$means), c("mean", "sd"), paste, sep = "_")
  stats::setNames(table, c("tolerance", columns))
}

print.emuq_check <- function(x, ...) {
  table <- if (x$test == "tolerance") tolerance_table(x) else x[["bands"]]
  if (is.null(table)) {
    say("%s", strwrap(x$message))
  } else {
    print(new_summary(strwrap(x$message), table), ...)
  }
  invisible(x)
}

table_handle <- function(fit) {
  if (!inherits(fit, c("emuq_abc_table", "emuq_choice"))) {
    refuse("fit", "from abc_table() or abc_model_choice()", fit)
  }
  if (!is.null(fit[["adjustment"]])) {
    fail("to check an adjustment, give it to abc_table() as `adjustment`")
  }
  .Call(C_load_handle, fit$bytes)
}

# The draws of rejection ABC, read as a table that keeps them all.
rejection_table <- function(fit) {
  runs <- accepted_runs(fit)
  if (is.na(fit$tolerance)) fail("`fit` has no tolerance to check")
  read_runs(
    point_columns(runs$draws), t(runs$outputs), fit$observed, NULL, NULL,
    nrow(runs$draws), "none", fit[["scale"]], fit$distance, NULL, NULL, fit$seed
  )$handle
}

check_tolerance <- function(fit) {
  own <- inherits(fit, "emuq_abc") && is.null(fit[["adjustment"]])
  handle <- if (own) rejection_table(fit) else table_handle(fit)
  labels <- names(fit[["prior"]])
  if (inherits(fit, "emuq_choice")) labels <- row.names(fit$table)
  found <- core(
    "abc_table_tolerance", handle,
    dim = length(labels), levels = constants$ABC_LEVELS
  )
  new_check(
    found$check, labels,
    tolerances = found$tolerances,
    means = as_rows(found$means, length(labels), labels),
    sds = as_rows(found$sds, length(labels), labels)
  )
}

check_coverage <- function(fit) {
  if (!inherits(fit, "emuq_abc_table")) refuse("fit", "from abc_table()", fit)
  handle <- table_handle(fit)
  labels <- names(fit$prior)
  found <- core(
    "abc_table_coverage", handle,
    parameters = length(labels), sets = core("abc_table_describe", handle)$sets
  )
  new_check(found$check, labels, ranks = rows_frame(found$ranks, labels))
}

check_fit <- function(fit, model = 1) {
  handle <- table_handle(fit)
  models <- if (inherits(fit, "emuq_choice")) row.names(fit$table) else "1"
  found <- core(
    "abc_table_goodness", handle,
    model = match(chosen(model, models, "model"), models),
    sets = constants$ABC_FIT_SETS
  )
  new_check(
    found$check, names(fit$observed),
    statistics = found$statistics[seq_len(found$check$count)]
  )
}

# A fresh run at each row of `x`, with a row of outputs each.
simulate_at <- function(x, model) {
  dim <- length(model$observed)
  run <- checked_simulator(model, dim, "observed")
  runs <- function(before) list(seed = model$seed, before = before)
  with_threshold(NULL, if (model$vectorised) {
    matrix(with_runs(runs(0), nrow(x), run(x)), nrow(x))
  } else {
    as_rows(dim = dim, vapply(seq_len(nrow(x)), function(row) {
      as.double(rep_len(with_runs(runs(row - 1), 1, run(x[row, ])), dim))
    }, numeric(dim)))
  })
}

check_predictive <- function(fit, simulate, observed = fit$observed, n = 1000,
                             vectorised = FALSE, seed = NULL) {
  if (!inherits(fit, c("emuq_abc", "emuq_posterior"))) {
    refuse("fit", "a posterior", fit)
  }
  x <- as.matrix(check_draws(fit, "fit"))
  model <- abc_model(
    "predictive", simulate, fit$prior, check_observed(observed), "euclidean",
    vectorised, seed, FALSE
  )
  rows <- ceiling(seq_len(check_count(n)) * nrow(x) / n)
  simulated <- simulate_at(x[rows, , drop = FALSE], model)
  simulated[simulated == give_up()] <- NA
  labels <- summary_names(model$labels, ncol(simulated))
  found <- core(
    "abc_predictive",
    summaries = length(labels), observed = model$observed, n = n,
    simulated = t(simulated), .scratch = core("abc_predictive_size", n = n)
  )
  bands <- labelled_table(found$bands, labels)
  new_check(
    found$check, labels,
    bands = cbind(observed = unname(model$observed), bands),
    simulated = `colnames<-`(simulated, labels)
  )
}
