# Fitting an emulator, and reading the fit.

# `inputs` is NULL if they have no names.
new_emulator <- function(handle, inputs, dropped = integer()) {
  info <- core("gp_describe", handle)
  named <- !is.null(inputs)
  if (!named) inputs <- default_names(info$dim)
  ranges <- core("gp_inputs", handle, dim = info$dim)
  coefficients <- core("gp_coefficients", handle, terms = info$terms)
  names(coefficients) <- c("(Intercept)", inputs)[seq_len(info$terms)]
  structure(class = "emuq_emulator", c(
    list(
      inputs = inputs, named = named, runs = info$runs,
      kernel = name_of(info$kernel, codes$KERNEL),
      trend = name_of(info$trend, codes$TREND)
    ),
    info[c("variance", "nugget", "jitter")],
    lapply(ranges, stats::setNames, inputs),
    list(
      coefficients = coefficients, converged = info$converged == 1,
      evaluations = info$evaluations, dropped = dropped,
      bytes = saved_bytes(handle)
    )
  ))
}

emulator_handle <- function(em, name = "em") {
  if (!inherits(em, "emuq_emulator")) refuse(name, "made by emulate()", em)
  .Call(C_shared_handle, .subset2(em, "bytes"))
}

emulator_points <- function(em, x, name = "newdata") {
  as_points(x, .subset2(em, "inputs"), .subset2(em, "named"), name)
}

# The runs that have no NA, with a column of `x` each.
complete_runs <- function(points, y) {
  if (is.data.frame(y)) y <- as.matrix(y)
  if (!is_numbers(y) || NCOL(y) != 1) {
    refuse("y", "a numeric vector, with one output for each run", y)
  }
  x <- point_columns(points)
  if (length(y) != ncol(x)) {
    fail("`y` has %d values, but `x` has %d rows", length(y), ncol(x))
  }
  check_rows(is.infinite(x), "x", "infinite")
  check_rows(matrix(is.infinite(y), 1), "y", "infinite")
  lost <- as.vector(is.na(y) | colSums(is.na(x)) > 0)
  if (any(lost)) {
    warn("dropped %d of %d runs, for NA in `x` or `y`", sum(lost), length(y))
  }
  list(
    x = x[, !lost, drop = FALSE], y = as.double(y[!lost]), dropped = which(lost)
  )
}

training_table <- function(x) {
  if (is.numeric(x) && is.null(dim(x))) x <- matrix(x)
  x <- as_table(x, NULL, "x")
  if (column_count(x) == 0) fail("`x` has no columns")
  if (!is.null(column_names(x)) && !are_distinct_names(column_names(x))) {
    fail("each column of `x` needs a name of its own, or none may have one")
  }
  as_doubles(x, "x")
}

fixed_lengthscales <- function(lengthscale, inputs, dim) {
  if (is.null(lengthscale)) {
    return(NULL)
  }
  given <- one_each(check_numbers(lengthscale), inputs, dim, "lengthscale")
  replace(given, is.na(given) & !is.nan(given), constants$ESTIMATE)
}

emulate <- function(x, y, kernel = NULL, trend = NULL, variance = NULL,
                    lengthscale = NULL, nugget = NULL, restarts = 0) {
  options <- core_options(
    "gp",
    kernel = if (!is.null(kernel)) code_of(kernel, codes$KERNEL),
    trend = if (!is.null(trend)) code_of(trend, codes$TREND),
    variance = if (!is.null(variance)) check_number(variance),
    nugget = if (!is.null(nugget)) check_number(nugget),
    restarts = check_count(restarts, 0)
  )
  x <- training_table(x)
  dim <- column_count(x)
  lengthscale <- fixed_lengthscales(lengthscale, column_names(x), dim)
  runs <- complete_runs(x, y)
  n <- length(runs$y)
  if (n == 0) fail("`x` and `y` hold no complete run")
  handle <- new_handle(core("gp_size", options = options, dim = dim, n = n))
  core(
    "gp_fit", handle,
    options = options, dim = dim, n = n, x = runs$x, y = runs$y,
    lengthscale = lengthscale
  )
  new_emulator(handle, column_names(x), runs$dropped)
}

add_runs <- function(em, x, y) {
  handle <- emulator_handle(em)
  runs <- complete_runs(emulator_points(em, x, "x"), y)
  capacity <- em$runs + length(runs$y)
  size <- core("gp_resize_size", handle, capacity = capacity)
  block <- core("gp_resize", handle, capacity = capacity, size = size)
  bare <- new_handle(list(block_size = size, scratch_size = 0), block)
  copy <- new_handle(core("describe", bare), block)
  for (run in seq_along(runs$y)) {
    point <- runs$x[, run]
    core("gp_add_run", copy, dim = length(point), x = point, y = runs$y[run])
  }
  later <- as.integer(em$runs) + length(em$dropped) + runs$dropped
  new_emulator(copy, if (em$named) em$inputs, c(em$dropped, later))
}

training_runs <- function(em) {
  handle <- emulator_handle(em)
  runs <- core("gp_training", handle, dim = length(em$inputs), n = em$runs)
  list(x = rows_frame(runs$x, em$inputs), y = runs$y)
}

leave_one_out <- function(em) {
  observed <- training_runs(em)$y
  left <- core("gp_leave_one_out", emulator_handle(em), n = em$runs)
  sd <- sqrt(left$variance)
  frame(list(
    observed = observed, mean = left$mean, sd = sd,
    residual = (observed - left$mean) / sd
  ))
}

log_marginal_gradient <- function(em) {
  handle <- emulator_handle(em)
  slopes <- core("gp_log_marginal_gradient", handle, n = length(em$inputs) + 2)
  names(slopes) <- c(paste0("lengthscale.", em$inputs), "variance", "nugget")
  slopes
}

# A marginal likelihood has no count of free parameters to penalise.
log_lik_object <- function(value, nobs) {
  structure(value, df = NA_integer_, nobs = nobs, class = "logLik")
}

logLik.emuq_emulator <- function(object, ...) {
  log_lik_object(core("gp_log_marginal", emulator_handle(object)), object$runs)
}

nobs.emuq_emulator <- function(object, ...) {
  object$runs
}
