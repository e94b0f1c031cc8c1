# Distributions, and priors made of independent ones.

# An object names its family, as a code need not last from release to release.
dist_struct <- function(d) {
  if (is_fitted(d)) {
    fail("this needs a named distribution, and not one from fit_prior()")
  }
  list(
    family = constants[[paste0("DIST_", toupper(d$family))]],
    parameters = c(d$parameters, numeric(4 - length(d$parameters)))
  )
}

new_dist <- function(family, ...) {
  given <- list(...)
  parameters <- vapply(
    names(given), function(name) check_number(given[[name]], name), 0
  )
  d <- list(family = family, parameters = parameters)
  d$support <- unlist(core("dist_support", dist = dist_struct(d)))
  structure(d, class = "emuq_dist")
}

dist_uniform <- function(lower = 0, upper = 1) {
  new_dist("uniform", lower = lower, upper = upper)
}

dist_log_uniform <- function(lower, upper) {
  new_dist("log_uniform", lower = lower, upper = upper)
}

dist_normal <- function(mean = 0, sd = 1) {
  new_dist("normal", mean = mean, sd = sd)
}

dist_truncated_normal <- function(mean = 0, sd = 1, lower = -Inf, upper = Inf) {
  new_dist(
    "truncated_normal",
    mean = mean, sd = sd, lower = lower, upper = upper
  )
}

dist_log_normal <- function(meanlog = 0, sdlog = 1) {
  new_dist("log_normal", meanlog = meanlog, sdlog = sdlog)
}

dist_exponential <- function(rate = 1) {
  new_dist("exponential", rate = rate)
}

dist_gamma <- function(shape, rate = 1) {
  new_dist("gamma", shape = shape, rate = rate)
}

dist_inverse_gamma <- function(shape, scale = 1) {
  new_dist("inverse_gamma", shape = shape, scale = scale)
}

dist_beta <- function(shape1, shape2) {
  new_dist("beta", shape1 = shape1, shape2 = shape2)
}

dist_student_t <- function(df, location = 0, scale = 1) {
  new_dist("student_t", df = df, location = location, scale = scale)
}

dist_discrete_uniform <- function(lower, upper) {
  new_dist("discrete_uniform", lower = lower, upper = upper)
}

dist_flat <- function(lower = -Inf, upper = Inf) {
  new_dist("flat", lower = lower, upper = upper)
}

is_flat <- function(d) {
  d$family == "flat"
}

is_dist <- function(value) {
  inherits(value, "emuq_dist")
}

check_dist <- function(value, name) {
  if (!is_dist(value)) {
    refuse(name, "a distribution, such as dist_normal(0, 1)", value)
  }
  value
}

prior <- function(...) {
  given <- list(...)
  joined <- vapply(given, inherits, NA, "emuq_prior")
  given[!joined] <- lapply(given[!joined], list)
  if (!is.null(names(given))) names(given)[joined] <- ""
  parts <- do.call(c, lapply(given, unclass))
  if (!are_distinct_names(names(parts))) {
    fail("each argument of prior() needs a name of its own")
  }
  parts <- Map(check_dist, parts, names(parts))
  fitted_density(parts)
  structure(parts, class = "emuq_prior")
}

check_prior <- function(value, name = deparse(substitute(value))) {
  if (!inherits(value, "emuq_prior")) refuse(name, "made by prior()", value)
  value
}

# Another prior for the same parameters as `prior`, put in their order.
check_like_prior <- function(value, prior, name = deparse(substitute(value))) {
  if (!setequal(names(check_prior(value, name)), names(prior))) {
    fail("`%s` must be a prior of %s", name, quoted(names(prior)))
  }
  structure(unclass(value)[names(prior)], class = class(value))
}

# Calls dist_`what` on the values that are not NA, keeping their shape.
# `input` is the C function's name for them.
map_values <- function(d, what, input, values, name, result = NULL) {
  known <- !is.na(check_numbers(values, name))
  arguments <- list(dist = dist_struct(d), n = sum(known))
  arguments[[input]] <- as.double(values[known])
  mapped <- do.call(core, c(paste0("dist_", what), arguments))
  storage.mode(values) <- "double"
  replace(values, known, if (is.null(result)) mapped else mapped[[result]])
}

# As map_values(), for a distribution or for each column of a prior.
map_dist <- function(d, what, input, values, name = input, result = NULL) {
  if (is_dist(d)) {
    return(map_values(d, what, input, values, name, result))
  }
  if (!inherits(d, "emuq_prior")) refuse("d", "a distribution or a prior", d)
  columns <- columns_of(as_points(values, names(d), name = name))
  frame(Map(
    function(part, column) map_values(part, what, input, column, name, result),
    d, columns
  ))
}

# A prior's parts are independent, so their logarithms add.
joint <- function(logs) {
  if (is.data.frame(logs)) Reduce(`+`, logs) else logs
}

log_density <- function(d, x) {
  if (is_dist(d) && is_fitted(d)) {
    x[] <- fitted_log_density(list(d), t(c(check_numbers(x))))
    return(x)
  }
  if (inherits(d, "emuq_prior") && !is.null(fitted_density(d))) {
    points <- as_points(x, names(d), name = "x")
    return(fitted_log_density(d, point_columns(points)))
  }
  joint(map_dist(d, "log_density", "x", x))
}

cdf <- function(d, x) {
  map_dist(d, "cdf", "x", x)
}

to_real <- function(d, x) {
  map_dist(d, "to_real", "x", x)
}

from_real <- function(d, z) {
  list(
    x = map_dist(d, "from_real", "z", z, result = "x"),
    log_slope = joint(map_dist(d, "from_real", "z", z, result = "log_slope"))
  )
}

quantile.emuq_dist <- function(x, probs = seq(0, 1, 0.25), ...) {
  check_no_more(...)
  map_values(x, "quantile", "p", check_probabilities(probs), "probs")
}

quantile.emuq_prior <- function(x, probs = seq(0, 1, 0.25), ...) {
  check_no_more(...)
  if (is.list(probs) || is.matrix(probs)) {
    check_probabilities(unlist(probs), "probs")
    return(map_dist(x, "quantile", "p", probs, "probs"))
  }
  frame(lapply(x, stats::quantile, probs))
}
