# Fitting an emulator.

training_table <- function(x, name = "x") {
  if (is_numbers(x) && length(dim(x)) < 2) x <- matrix(x)
  x <- as_table(x, NULL, name)
  if (column_count(x) == 0) fail("`%s` has no columns", name)
  if (!is.null(column_names(x)) && !are_distinct_names(column_names(x))) {
    fail("give each column of `%s` a name of its own, or give none", name)
  }
  as_doubles(x, name)
}

# The runs that have no NA, with a column of `x` and of `y` each. If `apart`, a
# run is kept for the outputs that it has.
complete_runs <- function(points, y, apart = FALSE) {
  if (!is_numbers(y) && !is.data.frame(y)) refuse("y", "numeric", y)
  y <- training_table(y, "y")
  labels <- column_names(y)
  x <- point_columns(points)
  y <- point_columns(y)
  if (ncol(y) != ncol(x)) {
    noun <- if (nrow(y) == 1) "values" else "rows"
    fail("`y` has %d %s, but `x` has %d rows", ncol(y), noun, ncol(x))
  }
  check_rows(is.infinite(x), "x", "infinite")
  check_rows(is.infinite(y), "y", "infinite")
  gaps <- unname(ifelse(colSums(is.na(x)) > 0, nrow(y), colSums(is.na(y))))
  lost <- gaps >= if (apart) nrow(y) else 1
  if (any(gaps > 0)) {
    warn(
      "dropped %d of %d runs%s, for NA in `x` or `y`", sum(gaps > 0), ncol(y),
      if (all(lost[gaps > 0])) "" else " from the outputs that they lack"
    )
  }
  list(
    x = x[, !lost, drop = FALSE], y = y[, !lost, drop = FALSE],
    outputs = labels, dropped = which(gaps > 0)
  )
}

training_set <- function(x, y, apart = FALSE) {
  x <- training_table(x)
  runs <- complete_runs(x, y, apart)
  if (ncol(runs$x) == 0) fail("`x` and `y` hold no complete run")
  c(runs, list(inputs = column_names(x)))
}

one_output <- function(runs) {
  if (nrow(runs$y) != 1) {
    fail("`y` has %d columns, but this takes one output", nrow(runs$y))
  }
  runs
}

fixed_lengthscales <- function(lengthscale, runs) {
  if (is.null(lengthscale)) {
    return(NULL)
  }
  check_numbers(lengthscale)
  given <- one_each(lengthscale, runs$inputs, nrow(runs$x), "lengthscale")
  replace(given, is.na(given) & !is.nan(given), constants$ESTIMATE)
}

model_options <- function(.kind, kernel = NULL, trend = NULL, variance = NULL,
                          nugget = NULL, restarts = NULL, ...) {
  core_options(
    .kind,
    kernel = if (!is.null(kernel)) code_of(kernel, codes$KERNEL),
    trend = if (!is.null(trend)) code_of(trend, codes$TREND),
    variance = if (!is.null(variance)) check_number(variance),
    nugget = if (!is.null(nugget)) check_number(nugget),
    restarts = if (!is.null(restarts)) check_count(restarts, 0), ...
  )
}

gp_options <- function(kernel = NULL, trend = NULL, variance = NULL,
                       nugget = NULL, restarts = 0, transforms = NULL, ...) {
  check_no_more(...)
  model_options(
    "gp", kernel, trend, variance, nugget, restarts,
    transforms = if (!is.null(transforms)) {
      codes$TRANSFORMS[[if (check_flag(transforms)) "on" else "off"]]
    }
  )
}

emulate <- function(x, y, kernel = NULL, trend = NULL, variance = NULL,
                    lengthscale = NULL, nugget = NULL, restarts = 0,
                    transforms = NULL, method = "automatic", inducing = NULL) {
  options <- gp_options(kernel, trend, variance, nugget, restarts, transforms)
  method <- code_of(method, codes$METHOD[c("automatic", "exact", "sparse")])
  inducing <- if (is.null(inducing)) 0 else check_count(inducing)
  runs <- training_set(x, y, apart = TRUE)
  lengthscale <- fixed_lengthscales(lengthscale, runs)
  fit <- function(x, y) {
    sized_call(
      "emulator_size", "emulator_fit",
      options = options, method = method, inducing = inducing, dim = nrow(x),
      n = ncol(x), x = x, y = y, lengthscale = lengthscale
    )
  }
  alone <- nrow(runs$y) == 1
  handle <- if (alone) fit(runs$x, runs$y) else fit_independent(runs, fit)
  new_emulator(handle, runs$inputs, runs$outputs, runs$dropped)
}

add_runs <- function(em, x, y) {
  handle <- exact_handle(em)
  runs <- one_output(complete_runs(emulator_points(em, x, "x"), y))
  capacity <- em$runs + length(runs$y)
  size <- core("gp_resize_size", handle, capacity = capacity)
  block <- core("gp_resize", handle, capacity = capacity, size = size)
  copy <- handle_around(block)
  for (run in seq_along(runs$y)) {
    point <- runs$x[, run]
    core("gp_add_run", copy, dim = length(point), x = point, y = runs$y[run])
  }
  later <- as.integer(em$runs) + length(em$dropped) + runs$dropped
  new_emulator(copy, input_names(em), em$outputs, c(em$dropped, later))
}
