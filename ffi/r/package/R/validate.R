# Judging an emulator, on new runs or by leaving each of its own out.

# The outputs of new runs, with a column each, in the emulator's order.
held_outputs <- function(em, y, runs) {
  if (length(em$outputs) == 1 && is.atomic(y) && is.null(dim(y))) y <- matrix(y)
  named <- !is.null(output_names(em))
  y <- point_columns(as_points(y, em$outputs, named, "y"))
  if (ncol(y) != runs) fail("`y` has %d runs, but `x` has %d", ncol(y), runs)
  check_rows(is.infinite(y), "y", "infinite")
  y
}

hold_out <- function(em, x, y, options, pivots) {
  handle <- emulator_handle(em)
  x <- finite_columns(emulator_points(em, x, "x"), "x")
  if (ncol(x) == 0) fail("`x` has no rows")
  y <- held_outputs(em, y, ncol(x))
  pivots <- min(pivots, ncol(x))
  c(list(observed = y), core(
    "validation_hold_out", handle,
    options = options, dim = nrow(x), outputs = nrow(y), n = ncol(x), x = x,
    y = y, pivots = pivots, .scratch = core(
      "validation_hold_out_size", handle,
      n = ncol(x), pivots = pivots
    )
  ))
}

# A row for each run that has the output, by output.
validation_runs <- function(found, outputs) {
  columns <- found[c("observed", "mean", "lower", "upper", "scores")]
  names(columns)[5] <- "score"
  columns <- lapply(columns, function(x) c(as_rows(x, length(outputs))))
  n <- length(columns$mean) / length(outputs)
  run <- rep(seq_len(n), length(outputs))
  runs <- c(list(output = rep(outputs, each = n), run = run), columns)
  frame(lapply(runs, `[`, !is.na(runs$observed)))
}

pivoted_errors <- function(found, outputs, counts) {
  room <- length(found$errors) / length(outputs)
  used <- sequence(counts) + rep(room * (seq_along(outputs) - 1), counts)
  frame(list(
    output = rep(outputs, counts), run = as.integer(found$order[used]),
    error = as.double(found$errors[used])
  ))
}

validate <- function(em, x = NULL, y = NULL, level = 0.95, significance = 0.05,
                     estimated = TRUE, pivots = 100) {
  handle <- emulator_handle(em)
  if (is.null(x) != is.null(y)) fail("give both `x` and `y`, or neither")
  options <- core_options(
    "validation",
    level = check_number(level), significance = check_number(significance),
    estimated = check_flag(estimated)
  )
  check_count(pivots, 0)
  found <- if (is.null(x)) {
    core(
      "validation_leave_one_out", handle,
      options = options, outputs = length(em$outputs), n = em$runs
    )
  } else {
    hold_out(em, x, y, options, pivots)
  }
  sentence <- vapply(struct_list(found$reports), function(report) {
    core("validation_sentence", report = report, size = constants$SENTENCE_SIZE)
  }, "")
  report <- `row.names<-`(struct_table(found$reports), em$outputs)
  report$verdict <- vapply(report$verdict, name_of, "", codes$VERDICT)
  labels <- if (length(em$outputs) > 1) em$outputs
  structure(class = "emuq_validation", list(
    verdict = stats::setNames(report$verdict, labels),
    sentence = stats::setNames(sentence, labels), report = report,
    runs = validation_runs(found, em$outputs),
    pivoted = pivoted_errors(found, em$outputs, report$pivots),
    held_out = !is.null(x), outputs = em$outputs, level = level
  ))
}
