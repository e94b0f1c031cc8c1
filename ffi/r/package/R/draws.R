# Random draws from each kind of object.

draws <- function(object, ...) {
  UseMethod("draws")
}

draws.default <- function(object, ...) {
  wanted <- "a distribution, a prior, an emulator, an expansion or a fit"
  refuse("object", wanted, object)
}

sample_dist <- function(d, n, rng) {
  if (is_fitted(d)) {
    return(sample_jointly(list(d), n, rng))
  }
  core("dist_sample", dist = dist_struct(d), n = check_count(n, 0), rng = rng)$x
}

draws.emuq_dist <- function(object, n = 1, seed = NULL, ...) {
  check_no_more(...)
  sample_dist(object, n, new_rng(seed))
}

draws.emuq_prior <- function(object, n = 1, seed = NULL, ...) {
  check_no_more(...)
  seed <- as_seed(seed)
  if (!is.null(fitted_density(object))) {
    return(rows_frame(sample_jointly(object, n, new_rng(seed)), names(object)))
  }
  frame(Map(
    function(d, stream) sample_dist(d, n, new_rng(seed, stream)),
    object, seq_along(object) - 1
  ))
}

draws.emuq_emulator <- function(object, newdata, n = 1, seed = NULL, ...) {
  check_no_more(...)
  count <- length(object$outputs)
  drawn <- call_jointly(
    "draw", object, newdata,
    outputs = count, draws = check_count(n), rng = new_rng(seed)
  )
  if (count == 1) {
    values <- matrix(drawn$values, n, byrow = TRUE)
    return(structure(values, jitter = drawn$jitter))
  }
  shape <- c(count, length(drawn$values) / count / n, n)
  aperm(array(drawn$values, shape, list(object$outputs, NULL, NULL)))
}

draws.emuq_expansion <- function(object, n = 1, seed = NULL, ...) {
  check_no_more(...)
  z <- stream_normals(check_count(n) * object$modes, as_seed(seed))
  to_fields(object, matrix(z, n, byrow = TRUE))
}

draws.emuq_abc <- function(object, ...) {
  check_no_more(...)
  object$draws
}

draws.emuq_posterior <- draws.emuq_abc

draws.emuq_states <- function(object, ...) {
  check_no_more(...)
  paths <- object[["paths"]]
  if (is.null(paths)) fail("`object` has no paths")
  times <- seq_along(object$time)
  names <- t(outer(state_names(object), times, paste, sep = "_"))
  frame(stats::setNames(columns_of(matrix(paths, nrow(paths))), names))
}

draws.emuq_waves <- function(object, n = NULL, seed = NULL, ...) {
  check_no_more(...)
  handle <- study_handle(object)
  dim <- length(object$prior)
  x <- if (is.null(n)) {
    core("draws", handle, dim = dim, n = core("waves_describe", handle)$draws)
  } else {
    n <- check_count(n, 0)
    core("waves_sample", handle, seed = as_seed(seed), dim = dim, n = n)
  }
  rows_frame(x, names(object$prior))
}
