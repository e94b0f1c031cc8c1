# ABC from runs that are already made: posteriors, adjustment and model choice.

# A table of numbers as the core takes it, with its columns' names on the rows.
named_columns <- function(x, prefix, name) {
  x <- as_table(x, "x", name)
  if (column_count(x) == 0) refuse(name, "a table with a row for each run", x)
  names <- usable_names(column_names(x))
  if (is.null(names)) names <- default_names(column_count(x), prefix)
  `dimnames<-`(point_columns(as_doubles(x, name)), list(names, NULL))
}

# As named_columns(), for the summaries that `observed` has, in its order.
summary_columns <- function(summaries, observed) {
  labels <- usable_names(names(observed))
  if (!is.null(labels) || length(observed) == 1) {
    wanted <- summary_names(labels, 1)
    summaries <- as_points(summaries, wanted, !is.null(labels), "summaries")
  }
  y <- named_columns(summaries, "y", "summaries")
  if (nrow(y) != length(observed)) {
    fail("`observed` has length %d, but needs %d", length(observed), nrow(y))
  }
  if (!is.null(labels)) rownames(y) <- labels
  y
}

check_same_runs <- function(x, y, name) {
  if (ncol(x) != ncol(y)) {
    fail("`%s` has %d runs, but `summaries` has %d", name, ncol(x), ncol(y))
  }
}

# Reads the runs, which are the columns of `x` and `y`, and describes the table.
read_runs <- function(x, y, observed, priors, tolerance, n, scaling, scale,
                      distance, pool, pilot, seed, ...) {
  seed <- as_seed(seed)
  handle <- sized_call(
    "abc_table_size", "abc_table_init",
    parameters = nrow(x), priors = priors, summaries = nrow(y),
    observed = observed, scale = summary_scales(scale, observed),
    options = core_options(
      "abc_table",
      draws = optional_count(n), tolerance = optional_number(tolerance),
      pool = optional_count(pool), pilot = optional_count(pilot),
      runs = ncol(x), scaling = code_of(scaling, codes$MAP), seed = seed,
      distance = distance_code(check_string(distance)), ...
    )
  )
  repeat {
    core(
      "abc_table_add", handle,
      parameters = nrow(x), summaries = nrow(y), n = ncol(x), x = x,
      simulated = y
    )
    if (core("abc_table_end_pass", handle) == 0) break
  }
  info <- core("abc_table_describe", handle)
  sound <- info$verdict == constants$ABC_TABLE_SOUND
  list(handle = handle, info = info, fields = list(
    observed = stats::setNames(observed, rownames(y)), simulations = info$runs,
    failed = info$failed, tolerance = info$tolerance,
    acceptance = info$acceptance, converged = sound, warning = !sound,
    verdict = sub("^table_", "", name_of(info$verdict, abc_codes("^table_"))),
    message = sentence_of("abc_table", handle), ending = "complete",
    seed = seed, bytes = saved_bytes(handle)
  ))
}

abc_codes <- function(pattern, ...) {
  codes$ABC[grep(pattern, names(codes$ABC), ...)]
}

table_posterior <- function(table, prior) {
  info <- table$info
  found <- core(
    "abc_table_accepted", table$handle,
    parameters = info$parameters, summaries = info$summaries, n = info$kept
  )
  x <- core("draws", table$handle, dim = info$parameters, n = info$kept)
  labels <- names(table$fields$observed)
  structure(class = c("emuq_abc_table", "emuq_posterior"), c(list(
    draws = rows_frame(x, names(prior)),
    unadjusted = rows_frame(found$x, names(prior)),
    outputs = as_rows(found$simulated, info$summaries, labels),
    distances = found$distances, rows = found$positions,
    scale = stats::setNames(found$scale, labels), prior = prior
  ), table$fields))
}

unbounded_prior <- function(names) {
  do.call(prior, stats::setNames(rep(list(dist_flat()), length(names)), names))
}

# The priors whose bounds an adjustment must respect, if there are any.
bounding_structs <- function(prior) {
  unbounded <- vapply(prior, identical, NA, dist_flat())
  if (!all(unbounded)) prior_structs(prior)
}

abc_table <- function(parameters, summaries, observed, prior = NULL,
                      tolerance = NULL, n = NULL, adjustment = "none",
                      scaling = "automatic", scale = NULL,
                      distance = "euclidean", pool = NULL, pilot = NULL,
                      seed = NULL) {
  if (is.null(prior)) {
    x <- named_columns(parameters, "x", "parameters")
    prior <- unbounded_prior(rownames(x))
  } else {
    names <- names(check_prior(prior))
    x <- point_columns(as_points(parameters, names, name = "parameters"))
  }
  observed <- check_observed(observed)
  y <- summary_columns(summaries, observed)
  check_same_runs(x, y, "parameters")
  fit <- table_posterior(prior = prior, read_runs(
    x, y, observed, bounding_structs(prior), tolerance, n, scaling, scale,
    distance, pool, pilot, seed,
    adjustment = code_of(adjustment, codes$ADJUST)
  ))
  if (fit$warning) warn("%s", fit$message)
  fit
}

# The runs that a fit accepted, before any adjustment, with any weights.
accepted_runs <- function(fit) {
  if (!inherits(fit, c("emuq_abc", "emuq_abc_smc", "emuq_abc_table"))) {
    refuse("fit", "from abc_rejection(), abc_smc() or abc_table()", fit)
  }
  check_draws(fit, "fit")
  if (is.null(fit[["observed"]])) {
    fail("`fit` kept no summaries, because its distance was a function")
  }
  if (inherits(fit, "emuq_abc_smc")) {
    return(fit$population)
  }
  original <- if (is.null(fit[["unadjusted"]])) fit$draws else fit$unadjusted
  list(draws = original, outputs = fit$outputs)
}

# The rows of `n` equally weighted draws, in random order.
resampled_rows <- function(weights, n, seed) {
  rows <- resample(weights, seed = seed)
  rows <- rows[ceiling((seq_len(n) - 0.5) * length(rows) / n)]
  rows[order(stream_uniforms(n, seed, 1))]
}

abc_adjust <- function(fit, method = "ridge") {
  runs <- accepted_runs(fit)
  sizes <- list(
    parameters = length(fit$prior), summaries = length(fit$observed),
    n = nrow(runs$draws)
  )
  found <- do.call(core, c("abc_adjust", sizes, list(
    method = code_of(method, codes$ADJUST), observed = fit$observed,
    priors = bounding_structs(fit$prior), x = point_columns(runs$draws),
    simulated = t(runs$outputs), weights = runs[["weights"]],
    .scratch = do.call(core, c("abc_adjust_size", sizes))
  )))
  rows <- seq_len(nrow(fit$draws))
  if (!is.null(runs[["weights"]])) {
    rows <- resampled_rows(runs$weights, length(rows), fit$seed)
  }
  adjusted <- rows_frame(found$adjusted, names(fit$prior))
  fit$draws <- frame(lapply(adjusted, `[`, rows))
  fit$unadjusted <- frame(lapply(runs$draws, `[`, rows))
  fit$adjustment <- new_check(found$check, colnames(runs$outputs))
  fit
}

abc_model_choice <- function(model, summaries, observed, weights = NULL,
                             tolerance = NULL, n = NULL, scaling = "automatic",
                             scale = NULL, distance = "euclidean", pool = NULL,
                             pilot = NULL, seed = NULL) {
  if (!is.atomic(model) || anyNA(model) || nlevels(factor(model)) < 2) {
    refuse("model", "each run's model, of at least two", model)
  }
  model <- factor(model)
  labels <- levels(model)
  count <- length(labels)
  if (!is.null(weights)) {
    weights <- one_each(check_numbers(weights), labels, count, "weights", FALSE)
  }
  observed <- check_observed(observed)
  x <- t(as.double(model))
  y <- summary_columns(summaries, observed)
  check_same_runs(x, y, "model")
  table <- read_runs(
    x, y, observed, NULL, tolerance, n, scaling, scale, distance, pool, pilot,
    seed,
    models = count
  )
  if (table$fields$warning) warn("%s", table$fields$message)
  on_table <- function(.name) {
    core(.name, table$handle, models = count, weights = weights)
  }
  choice <- on_table("abc_table_choose")
  confusion <- on_table("abc_table_confusion")
  checks <- list(choice = choice$check, confusion = confusion$check)
  checks <- lapply(checks, new_check, labels)
  structure(class = "emuq_choice", c(list(
    table = labelled_table(choice$chances, labels),
    best = checks$choice$worst, checks = checks,
    confusion = matrix(
      confusion$matrix, count,
      byrow = TRUE, dimnames = list(true = labels, chosen = labels)
    )
  ), table$fields))
}

print.emuq_choice <- function(x, ...) {
  lines <- c(x$message, vapply(x$checks, `[[`, "", "message"))
  print(new_summary(strwrap(lines), x$table), ...)
  say("\nConfusion matrix:")
  print(x$confusion, digits = 3)
  invisible(x)
}
