# Seeds, and the random numbers that are the same in every language.

# `current$runs` and `current$n` describe the runs that a user's function is
# working on. `current$stopped` is what unfinished() returns.
current <- new.env(parent = emptyenv())

as_seed <- function(seed) {
  if (is.null(seed)) sample.int(1e15, 1) else check_count(seed, -2^53, 2^53)
}

new_rng <- function(seed, stream = 0) {
  core("rng_init", seed = as_seed(seed), stream = check_count(stream, 0, 2^53))
}

stream_uniforms <- function(n, seed, stream = 0) {
  core("rng_uniforms", n = check_count(n, 0), rng = new_rng(seed, stream))$x
}

stream_normals <- function(n, seed, stream = 0) {
  core("rng_normals", n = check_count(n, 0), rng = new_rng(seed, stream))$x
}

# The key to the runs in hand, and their number.
present_runs <- function(user) {
  runs <- current$runs
  if (is.null(runs)) {
    fail("%s works only inside a function that emuq is running", user)
  }
  if (is.list(runs)) {
    return(list(runs = runs, n = current$n))
  }
  # The glue's loops keep all three in one vector.
  list(runs = list(seed = runs[1], before = runs[2]), n = runs[3])
}

for_runs <- function(what, ...) {
  present <- present_runs(paste0("run_", what, "()"))
  core(paste0("runs_", what), runs = present$runs, n = present$n, ...)
}

run_normals <- function(draw = 0) {
  for_runs("normals", draw = check_count(draw, 0))
}

run_uniforms <- function(draw = 0) {
  for_runs("uniforms", draw = check_count(draw, 0))
}

run_seeds <- function() {
  for_runs("seeds")
}

resample <- function(weights, resampling = "systematic", uniform = NULL,
                     seed = NULL) {
  code <- code_of(resampling, codes$RESAMPLING)
  n <- length(check_numbers(weights))
  if (!is.null(uniform)) {
    if (resampling != "systematic") {
      fail("`uniform` is only for systematic resampling")
    }
    return(core(
      "resample_systematic",
      uniform = check_number(uniform), n = n, weights = weights
    ))
  }
  core(
    "resample",
    resampling = code, rng = new_rng(seed), n = n, weights = weights,
    .scratch = core("resample_size", resampling = code, n = n)
  )$ancestors
}
