# Maps of summaries, and distances between samples.

summary_map <- function(summaries, parameters = NULL, scaling = NULL) {
  y <- named_columns(summaries, "y", "summaries")
  x <- y[0, , drop = FALSE]
  if (!is.null(parameters)) x <- named_columns(parameters, "x", "parameters")
  check_same_runs(x, y, "parameters")
  if (is.null(scaling)) scaling <- if (nrow(x) > 0) "learned" else "robust"
  code <- code_of(scaling, codes$MAP[c("robust", "mahalanobis", "learned")])
  if (scaling == "learned" && nrow(x) == 0) {
    fail("a learned map needs `parameters`")
  }
  handle <- sized_call(
    "summary_map_size", "summary_map_fit",
    scaling = code, parameters = nrow(x), summaries = nrow(y), n = ncol(y),
    x = x, simulated = y
  )
  outputs <- switch(scaling,
    robust = rownames(y),
    mahalanobis = default_names(nrow(y), "component"),
    learned = rownames(x)
  )
  found <- core(
    "summary_map_read", handle,
    summaries = nrow(y), outputs = nrow(x) * (scaling == "learned")
  )
  structure(class = "emuq_summary_map", list(
    scaling = scaling, summaries = rownames(y), outputs = outputs,
    named = !is.null(column_names(summaries)),
    centre = stats::setNames(found$centre, rownames(y)),
    scale = stats::setNames(found$scale, rownames(y)),
    explained = if (scaling == "learned") {
      stats::setNames(found$explained, outputs)
    },
    check = new_check(found$check, outputs), bytes = saved_bytes(handle)
  ))
}

predict.emuq_summary_map <- function(object, newdata, ...) {
  check_no_more(...)
  y <- point_columns(as_points(newdata, object$summaries, object$named))
  count <- length(object$outputs)
  mapped <- as_rows(dim = count, names = object$outputs, core(
    "summary_map_apply", .Call(C_shared_handle, object$bytes),
    summaries = nrow(y), outputs = count, n = ncol(y), simulated = y
  ))
  if (is.null(dim(newdata)) && ncol(y) == 1) mapped[1, ] else mapped
}

print.emuq_summary_map <- function(x, ...) {
  lines <- c(
    paste("A map of summaries:", x$scaling), strwrap(x$check$message),
    if (x$scaling == "learned") {
      paste("Variance explained:", assignments(x$explained))
    }
  )
  print(new_summary(lines, data.frame(x[c("centre", "scale")])), ...)
  invisible(x)
}

# One sample, with a column for each point.
sample_columns <- function(sample, name) {
  if (is.data.frame(sample)) sample <- as.matrix(sample)
  if (!is_numbers(sample) || !length(sample) || length(dim(sample)) > 2) {
    refuse(name, "a sample: a vector, or a table with a row a point", sample)
  }
  t(sample)
}

sample_distance <- function(simulated, observed, metric = "wasserstein",
                            order = 1, bandwidth = NULL, slices = NULL,
                            seed = 0) {
  options <- core_options(
    "sample_distance",
    metric = code_of(metric, codes$SAMPLES), order = check_count(order),
    bandwidth = optional_number(bandwidth), slices = optional_count(slices),
    seed = as_seed(seed)
  )
  observed <- sample_columns(observed, "observed")
  dim <- nrow(observed)
  measure <- function(sample) {
    x <- sample_columns(sample, "simulated")
    if (dim > 1 && nrow(x) != dim) {
      fail("`simulated` has %d columns, but needs %d", nrow(x), dim)
    }
    # Beside a sample of single values, each row of a matrix is a sample.
    runs <- if (dim == 1 && nrow(x) > 1) ncol(x) else 1
    n <- length(x) / dim / runs
    distances <- core(
      "sample_distance",
      options = options, dim = dim, m = ncol(observed), observed = observed,
      n = n, runs = runs, simulated = x, .scratch = core(
        "sample_distance_size",
        options = options, dim = dim, m = ncol(observed), n = n
      )
    )
    replace(distances, is.na(distances), NA)
  }
  listed <- is.list(simulated) && !is.data.frame(simulated)
  if (listed) vapply(simulated, measure, 0) else measure(simulated)
}
