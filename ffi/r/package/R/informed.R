# Emulators with physical knowledge.

new_statement <- function(quantity, ...) {
  if (!is_quantity(quantity)) {
    wanted <- "from value_at(), slope_at() or integral_over()"
    refuse("quantity", wanted, quantity)
  }
  values <- list(...)
  for (name in names(values)) {
    if (!is.numeric(values[[name]]) || anyNA(values[[name]])) {
      refuse(name, "numbers", values[[name]])
    }
  }
  statement <- list(quantity = quantity, values = values)
  structure(statement, class = "emuq_statement")
}

known <- function(quantity, value, sd = 0) {
  statement <- new_statement(quantity, value = value, sd = sd)
  if (!all(is.finite(value))) refuse("value", "finite", value)
  if (any(sd < 0)) refuse("sd", "at least 0", min(sd))
  statement
}

bounded <- function(quantity, lower = -Inf, upper = Inf) {
  if (missing(lower) && missing(upper)) fail("give `lower`, `upper` or both")
  new_statement(quantity, lower = lower, upper = upper)
}

# The limits and noise of a statement's `n` rows.
statement_limits <- function(statement, n) {
  given <- statement$values
  given <- Map(one_each, given, list(NULL), n, names(given))
  if (is.null(given$value)) {
    return(cbind(given$lower, given$upper, 0))
  }
  cbind(given$value, given$value, given$sd^2)
}

as_statements <- function(known) {
  if (inherits(known, "emuq_statement")) known <- list(known)
  if (!is.list(known) || !all(vapply(known, inherits, NA, "emuq_statement"))) {
    refuse("known", "a list of statements from known() and bounded()", known)
  }
  known
}

# The arguments of informed_fit that say what is known.
stated_rows <- function(statements, model) {
  terms <- limits <- NULL
  for (statement in statements) {
    more <- terms_of(statement$quantity, model)
    count <- max(more$row)
    more$row <- more$row + NROW(limits)
    terms <- if (is.null(terms)) more else bind_terms(terms, more)
    limits <- rbind(limits, statement_limits(statement, count))
  }
  c(row_arguments(terms), list(
    y = limits[, 1], y_upper = limits[, 2], noise = limits[, 3],
    bounds = sum(limits[, 1] != limits[, 2])
  ))
}

emulate_informed <- function(x, y, known = list(), mean = NULL, basis = NULL,
                             kernel = NULL, trend = NULL, variance = NULL,
                             lengthscale = NULL, nugget = NULL, restarts = 0) {
  options <- model_options(
    "informed", kernel, trend, variance, nugget, restarts
  )
  runs <- one_output(training_set(x, y))
  lengthscale <- fixed_lengthscales(lengthscale, runs)
  own <- Filter(Negate(is.null), list(mean = mean, basis = basis))
  own <- Map(check_function, own, names(own))
  model <- list(inputs = runs$inputs, named = !is.null(runs$inputs), own = own)
  if (!model$named) model$inputs <- default_names(nrow(runs$x))
  made <- new_statement(value_at(t(runs$x)), value = c(runs$y), sd = 0)
  handle <- do.call(sized_call, c(
    list("informed_size", "informed_fit", options = options),
    stated_rows(c(list(made), as_statements(known)), model),
    list(runs = ncol(runs$x), lengthscale = lengthscale)
  ))
  em <- new_emulator(handle, runs$inputs, runs$outputs, runs$dropped)
  em$own[names(own)] <- own
  em
}

# A file holds no functions, so `own` starts with only their names.
informed_details <- function(handle, inputs) {
  info <- core("informed_describe", handle)
  found <- core(
    "informed_estimates", handle,
    dim = info$dim, coefficients = info$coefficients, n = info$rows
  )
  of_trend <- seq_len(info$coefficients - info$functions)
  labels <- c("(Intercept)", inputs)[of_trend]
  labels <- c(labels, sprintf("basis%d", seq_len(info$functions)))
  c(model_details(info), list(
    lengthscale = stats::setNames(found$lengthscale, inputs),
    coefficients = stats::setNames(found$beta, labels),
    log_marginal = info$log_marginal, redundant = which(found$redundant == 1),
    own = list(mean = NA, basis = NA)[c(info$has_mean, info$functions) > 0]
  ))
}

# Whether a prediction must go as rows, which the user's functions apply to.
needs_rows <- function(em, newdata) {
  length(.subset2(em, "own")) > 0L || inherits(newdata, "emuq_quantity")
}

call_with_rows <- function(.name, em, newdata, ..., .joint = FALSE) {
  handle <- handle_of_kind(em, "informed", "a fit by emulate_informed()")
  if (!is_quantity(newdata)) {
    x <- finite_columns(emulator_points(em, newdata), "newdata")
    newdata <- value_at(t(x))
  }
  rows <- row_arguments(terms_of(newdata, em))
  scratch <- if (.joint) core("emulator_joint_size", handle, n = rows$n)
  do.call(core, c(list(.name, handle, ..., .scratch = scratch), rows))
}

predict_rows <- function(em, newdata, sd, noise, outside, probs) {
  if (is_quantity(newdata) && (noise || outside)) {
    fail("`noise` and `outside` are for points, not for quantities")
  }
  found <- call_with_rows("informed_predict", em, newdata)
  spread <- sqrt(found$variance + noise * em$nugget)
  quantiles <- lapply(named_levels(probs), stats::qnorm, found$mean, spread)
  c(found["mean"], if (sd) list(sd = spread), quantiles)
}
