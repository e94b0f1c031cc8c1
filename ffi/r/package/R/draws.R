# Random draws from each kind of object.

draws <- function(object, ...) {
  UseMethod("draws")
}

draws.default <- function(object, ...) {
  refuse("object", "a distribution, a prior, an emulator or an ABC fit", object)
}

sample_dist <- function(d, n, rng) {
  core("dist_sample", dist = dist_struct(d), n = check_count(n, 0), rng = rng)$x
}

draws.emuq_dist <- function(object, n = 1, seed = NULL, ...) {
  check_no_more(...)
  sample_dist(object, n, new_rng(seed))
}

draws.emuq_prior <- function(object, n = 1, seed = NULL, ...) {
  check_no_more(...)
  seed <- as_seed(seed)
  frame(Map(
    function(d, stream) sample_dist(d, n, new_rng(seed, stream)),
    object, seq_along(object) - 1
  ))
}

draws.emuq_emulator <- function(object, newdata, n = 1, seed = NULL, ...) {
  check_no_more(...)
  drawn <- call_jointly(
    "gp_draw", object, newdata,
    draws = check_count(n), rng = new_rng(seed)
  )
  structure(matrix(drawn$values, n, byrow = TRUE), jitter = drawn$jitter)
}

draws.emuq_abc <- function(object, ...) {
  check_no_more(...)
  object$draws
}
