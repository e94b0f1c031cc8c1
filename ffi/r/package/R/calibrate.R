# Calibration through a source, which is an emulator or a study.

# With no `sd`, observations are targets, or NULL for a study's own.
stated_targets <- function(observed, discrepancy) {
  if (!identical(discrepancy, 0) || is_numbers(observed)) {
    fail("`sd` is needed, unless `observed` is targets with their own errors")
  }
  if (!is.null(observed)) as_targets(observed, "observed")
}

# A target for each of the `outputs` that `observed` covers.
observed_targets <- function(observed, sd, discrepancy, outputs) {
  if (is.null(sd)) {
    return(stated_targets(observed, discrepancy))
  }
  if (is.list(observed) && !all(vapply(observed, is_numbers, NA))) {
    fail("`sd` has no use when `observed` is targets with their own errors")
  }
  # Outputs that have only default names go by position.
  named <- !identical(outputs, default_outputs(length(outputs))) ||
    all(names(observed) %in% outputs)
  observed <- check_numbers(unlist(observed), "observed")
  if (named && !is.null(names(observed))) outputs <- names(observed)
  labels <- if (named) outputs else names(observed)
  observed <- one_each(observed, NULL, length(outputs), "observed", FALSE)
  each <- function(value, name) {
    one_each(check_numbers(value, name), labels, length(outputs), name)
  }
  stats::setNames(nm = outputs, Map(
    function(value, ...) if (is.na(value)) target() else target(value, ...),
    observed, each(sd, "sd"), each(discrepancy, "discrepancy")
  ))
}

new_source <- function(em, observed, sd, discrepancy) {
  if (inherits(em, "emuq_waves")) {
    source <- list(inputs = names(em$prior), named = TRUE)
    targets <- table_targets(em$targets)
  } else {
    if (!inherits(em, "emuq_emulator")) {
      refuse("em", "one emulator, of any number of outputs, or a study", em)
    }
    if (is.null(observed)) refuse("observed", "numbers or targets", observed)
    source <- unclass(em)[c("inputs", "named")]
    targets <- sapply(em$outputs, function(name) target(), simplify = FALSE)
  }
  given <- observed_targets(observed, sd, discrepancy, names(targets))
  targets <- changed(targets, given, "observed")
  c(source, list(goals = lapply(targets, unclass), bytes = em$bytes))
}

# Calls a function of the source and its observations, at the points `x`.
call_source <- function(.name, source, x, ...) {
  handle <- .Call(C_shared_handle, source$bytes)
  core(
    .name, handle,
    outputs = length(source$goals), goals = source$goals, dim = nrow(x),
    n = ncol(x), x = x, draws = x, ...,
    .scratch = core("calibration_size", handle, n = ncol(x))
  )
}

source_log_lik <- function(source) {
  function(theta, gradient = FALSE) {
    points <- as_points(theta, source$inputs, source$named, "theta")
    x <- finite_columns(points, "theta")
    width <- if (check_flag(gradient)) nrow(x) + 1 else 1
    y <- call_source("calibration_log_likelihood", source, x, width = width)
    if (!gradient) {
      return(y)
    }
    y <- as_rows(y, width, c("", source$inputs))
    structure(unname(y[, 1]), gradient = y[, -1, drop = FALSE])
  }
}

emulated_log_lik <- function(em, observed = NULL, sd = NULL, discrepancy = 0) {
  source <- new_source(em, observed, sd, discrepancy)
  source_log_lik(source)
}

calibrate <- function(em, prior = NULL, observed = NULL, sd = NULL,
                      discrepancy = 0, sampler = "smc", ...) {
  source <- new_source(em, observed, sd, discrepancy)
  run <- code_of(sampler, list(
    smc = smc, nuts = function(...) nuts(..., gradient = TRUE),
    nested_sampling = nested_sampling, markov_chains = markov_chains
  ))
  if (is.null(prior)) prior <- em[["prior"]]
  log_lik <- structure(source_log_lik(source), source = source)
  run(log_lik, emulator_prior(source, prior), ...)
}

# The core answers the sampler itself, in stretches that grow until they are
# long enough to be worth a report.
sample_source <- function(handle, source, running, show) {
  block <- block_of(.Call(C_shared_handle, source$bytes))
  size <- length(block)
  scratch <- core("calibrate_size", handle, size = size, source = block)
  requests <- 1
  with_progress(function(fraction) NULL, while (running()) {
    began <- proc.time()[[3]]
    core(
      "calibrate", handle,
      size = size, source = block, outputs = length(source$goals),
      goals = source$goals, requests = requests, .scratch = scratch
    )
    if (proc.time()[[3]] - began < 0.1) requests <- 2 * requests
    show()
  })
}

with_predictions <- function(fit, source) {
  fit$source <- source
  if (nrow(fit$draws) == 0) {
    return(fit)
  }
  fit$predictions <- stats::predict(fit)
  doubts <- prediction_lines(fit$predictions[fit$predictions$warning, ])
  if (length(doubts)) warn("%s", paste(doubts, collapse = "\n"))
  fit
}

# What is said of each output that does not simply fit.
prediction_lines <- function(table) {
  table <- table[!table$verdict %in% c("fits", "unobserved"), ]
  first_lines(sprintf("`%s`: %s", rownames(table), table$message))
}

predict.emuq_posterior <- function(object, level = 0.95, ...) {
  check_no_more(...)
  source <- object[["source"]]
  if (is.null(source)) fail("only a fit from calibrate() can predict")
  found <- struct_list(call_source(
    "calibration_predict", source, point_columns(check_draws(object, "object")),
    level = check_inner_probabilities(check_number(level), "level")
  ))
  table <- undefined_as_na(struct_table(found))
  table$verdict <- name_of(table$verdict, codes$PREDICTION)
  table$warning <- table$warning == 1
  table$message <- vapply(found, function(one) {
    sentence_of("calibration", NULL, prediction = one)
  }, "")
  `row.names<-`(table, names(source$goals))
}
