# Karhunen-Loeve expansions of fields.

truncation <- function(share, modes) {
  if (!is.null(share) && !is.null(modes)) {
    fail("give `share` or `modes`, but not both")
  }
  core_options(
    "expansion",
    share = if (!is.null(share)) check_number(share),
    modes = if (!is.null(modes)) check_count(modes)
  )
}

each_value <- function(value, count, name) {
  if (!is.null(value)) one_each(check_numbers(value, name), NULL, count, name)
}

# `handle` may also be that of an emulator of a field.
expansion_details <- function(handle, labels) {
  info <- core("expansion_describe", handle)
  e <- core("expansion_read", handle, values = info$values, modes = info$modes)
  dim(e$basis) <- c(info$values, info$modes)
  dimnames(e$basis) <- list(labels, default_names(info$modes, "z"))
  names(e$mean) <- names(e$remainder) <- labels
  c(e, info[c("modes", "share", "total_variance")])
}

new_expansion <- function(handle, labels = NULL) {
  structure(
    c(expansion_details(handle, labels), list(bytes = saved_bytes(handle))),
    class = "emuq_expansion"
  )
}

# The arguments of expansion_of_kernel that describe the covariance.
kernel_covariance <- function(points, kernel, variance, lengthscale) {
  points <- training_table(points, "points")
  x <- finite_columns(points, "points")
  check_numbers(lengthscale)
  list(
    "expansion_of_kernel",
    correlation = code_of(kernel, codes$CORRELATION),
    variance = check_number(variance), dim = nrow(x), values = ncol(x),
    points = x, lengthscale = one_each(
      lengthscale, column_names(points), nrow(x), "lengthscale"
    )
  )
}

matrix_covariance <- function(covariance) {
  square <- is.matrix(covariance) && nrow(covariance) == ncol(covariance)
  if (!square || !is.numeric(covariance)) {
    refuse("covariance", "a square matrix", covariance)
  }
  if (!isSymmetric(unname(covariance))) fail("`covariance` is not symmetric")
  list(
    "expansion_of_matrix",
    values = nrow(covariance), covariance = covariance
  )
}

karhunen_loeve <- function(points = NULL, kernel = "matern52", variance = 1,
                           lengthscale = NULL, covariance = NULL, mean = NULL,
                           weights = NULL, share = NULL, modes = NULL) {
  call <- if (is.null(covariance)) {
    kernel_covariance(points, kernel, variance, lengthscale)
  } else {
    of_kernel <- c("points", "kernel", "variance", "lengthscale")
    clash <- intersect(of_kernel, names(match.call()))
    if (length(clash)) fail("`covariance` leaves no use for %s", quoted(clash))
    matrix_covariance(covariance)
  }
  handle <- do.call(sized_call, c("expansion_size", call, list(
    options = truncation(share, modes),
    mean = each_value(mean, call$values, "mean"),
    weights = each_value(weights, call$values, "weights")
  )))
  new_expansion(handle)
}

principal_components <- function(fields, weights = NULL, share = NULL,
                                 modes = NULL) {
  options <- truncation(share, modes)
  fields <- training_table(fields, "fields")
  y <- finite_columns(fields, "fields")
  handle <- sized_call(
    "expansion_samples_size", "expansion_of_samples",
    options = options, values = nrow(y), n = ncol(y), fields = y,
    weights = each_value(weights, nrow(y), "weights")
  )
  new_expansion(handle, column_names(fields))
}

# Calls a function of each row of `x`, whose columns go along `axis` of the
# basis: 1 for a field's values, and 2 for its coefficients.
map_expansion <- function(job, e, x, axis, name) {
  if (inherits(e, "emuq_emulator") && e$kind == "field") {
    e <- c(e$expansion, e["bytes"])
  } else if (!inherits(e, "emuq_expansion")) {
    refuse("e", "an expansion, or an emulator of a field", e)
  }
  labels <- dimnames(e$basis)[[axis]]
  if (is.null(labels)) labels <- default_names(nrow(e$basis), "y")
  named <- axis == 1 && !identical(labels, default_names(length(labels), "y"))
  result <- pointwise(
    job, .Call(C_shared_handle, e$bytes), as_points(x, labels, named, name),
    values = nrow(e$basis), modes = e$modes
  )
  `colnames<-`(result, dimnames(e$basis)[[3 - axis]])
}

to_fields <- function(e, coefficients) {
  map_expansion("expansion_fields", e, coefficients, 2, "coefficients")
}

to_coefficients <- function(e, fields) {
  map_expansion("expansion_coefficients", e, fields, 1, "fields")
}

print.emuq_expansion <- function(x, ...) {
  say(
    "Expansion of a field of %s values: %s %s, with %.2f%% of its variance",
    counted(length(x$mean)), counted(x$modes),
    ngettext(x$modes, "mode", "modes"), 100 * x$share
  )
  invisible(x)
}
