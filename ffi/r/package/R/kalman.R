# The exact filter and smoother of a linear Gaussian model.

# A matrix of `rows` by `columns`, or one for each time. A number is a multiple
# of the identity, and a vector a diagonal, or the one row.
system_matrix <- function(value, rows, columns, times, name) {
  check_numbers(value, name)
  if (length(dim(value)) < 2) {
    if (rows * columns == 1 && length(value) %in% c(1, times)) {
      return(c(value))
    }
    if (rows == columns && length(value) %in% c(1, rows)) {
      value <- diag(value, rows)
    } else if (rows == 1) {
      value <- t(value)
    }
  }
  extents <- c(dim(value), 1, 1, 1)
  if (any(extents[1:2] != c(rows, columns)) || !extents[3] %in% c(1, times)) {
    wanted <- sprintf("a %d by %d matrix, or one for each time", rows, columns)
    refuse(name, wanted, value)
  }
  c(value)
}

system_offset <- function(offset, dim, times) {
  if (is.null(offset)) {
    return(numeric(dim))
  }
  by_row <- NROW(offset) == times && NCOL(offset) == dim
  if (!is_numbers(offset) || !(by_row || length(offset) == dim)) {
    refuse("offset", paste(dim, "numbers, or a row for each time"), offset)
  }
  c(t(offset))
}

# Repeats `parts`, whose single copies have these `sizes`, to a common count.
equal_copies <- function(parts, sizes, name) {
  count <- max(lengths(parts) / sizes)
  c(Map(rep_len, parts, sizes * count), stats::setNames(list(count), name))
}

kalman_filter <- function(y, start_mean, start_covariance, noise, error,
                          transition = NULL, observation = NULL, offset = NULL,
                          times = NULL, given = "present", ahead = 0) {
  model <- as_series(y, times, ahead)
  dim <- model$states <- length(check_numbers(start_mean))
  if (dim == 0) refuse("start_mean", "a numeric vector", start_mean)
  if (dim > 1) model$dimnames <- list(NULL, names(start_mean))
  count <- nrow(model$y)
  seen <- ncol(model$y)
  if (is.null(transition)) transition <- if (is.null(times)) 1 else 0
  if (is.null(observation)) observation <- 1
  sizes <- list(
    dim = dim, observed = seen, times = count,
    given = code_of(given, codes$GIVEN)
  )
  steps <- equal_copies(name = "steps", sizes = c(dim^2, dim, dim^2), list(
    transition = system_matrix(transition, dim, dim, count, "transition"),
    offset = system_offset(offset, dim, count),
    noise = system_matrix(noise, dim, dim, count, "noise")
  ))
  sensors <- equal_copies(name = "sensors", sizes = seen * c(dim, seen), list(
    observation = system_matrix(observation, seen, dim, count, "observation"),
    error = system_matrix(error, seen, seen, count, "error")
  ))
  found <- do.call(core, c("kalman", sizes, steps, sensors, list(
    start_mean = start_mean, at = times, y = t(model$y),
    start_covariance = system_matrix(
      start_covariance, dim, dim, 1, "start_covariance"
    ),
    .scratch = do.call(core, c("kalman_size", sizes))
  )))
  fit <- kalman_result(found, model, given)
  if (fit$ending != "complete") warn("%s", fit$message)
  fit
}

kalman_result <- function(found, model, given) {
  dim <- model$states
  ending <- name_of(found$info$ending, codes$ENDING)
  ended_at <- found$info$filtered + 1
  y <- c(t(model$y))
  scored <- which(is.finite(y + found$forecast) & found$forecast_sd > 0)
  scores <- core(
    "forecast_normals",
    n = length(scored), mean = found$forecast[scored],
    sd = found$forecast_sd[scored], y = y[scored]
  )
  scores <- lapply(scores, replace, x = NA * y, list = scored)
  found[-length(found)] <- undefined_as_na(found[-length(found)])
  covariance <- aperm(array(found$covariance, c(dim, dim, nrow(model$y))))
  dimnames(covariance) <- model$dimnames[c(1, 2, 2)]
  variances <- matrix(found$covariance, dim^2)[which(diag(dim) == 1), ]
  structure(class = c("emuq_kalman", "emuq_states"), c(
    list(
      log_likelihood = found$info$log_likelihood,
      mean = state_rows(found$mean, model),
      sd = state_rows(sqrt(c(variances)), model), covariance = covariance,
      cumulative = found$cumulative, given = given, ending = ending,
      message = switch(ending,
        died = sprintf("Observation %d is impossible.", ended_at),
        failed = sprintf("Time %d overflowed.", ended_at)
      )
    ),
    lapply(c(found[c("forecast", "forecast_sd")], scores), function(values) {
      observation_shaped(as_rows(values, ncol(model$y)), model)
    }),
    series_fields(model)
  ))
}

logLik.emuq_kalman <- function(object, ...) {
  log_lik_object(object$log_likelihood, sum(!object$missing))
}
