# Euler-Maruyama steps of many particles.

# A fresh key at each call keeps a loop over intervals from repeating its noise.
sde_runs <- function(from_runs, seed, n) {
  if (!check_flag(from_runs)) {
    return(list(seed = as_seed(seed), before = 0))
  }
  present <- present_runs("`from_runs`")
  if (present$n != n) {
    fail("with `from_runs`, `x` must have all %d particles", present$n)
  }
  present$runs
}

sde_intervals <- function(from, to, n) {
  lengths <- c(length(check_numbers(from)), length(check_numbers(to)))
  if (!all(lengths %in% c(1, n)) || !isTRUE(all(to >= from))) {
    fail("`from` and `to` must be times in order: one each, or one a particle")
  }
  to - from
}

check_particles <- function(x) {
  if (!is.numeric(x) || !length(x) || length(dim(x)) > 2) {
    refuse("x", "a numeric vector, or a matrix with a row a particle", x)
  }
}

sde_step <- function(x, drift, sigma, from, to, step, target = NULL, sd = NULL,
                     scale = NULL, antithetic = FALSE, from_runs = FALSE,
                     seed = NULL) {
  check_particles(x)
  check_function(drift)
  optional_function(scale)
  n <- NROW(x)
  model <- with_state_of(list(), x)
  dim <- model$states
  labels <- usable_names(colnames(x))
  each <- function(value, name) {
    one_each(check_numbers(value, name), labels, dim, name)
  }
  steered <- !is.null(target)
  sigma <- each(sigma, "sigma")
  if (steered) target <- each(target, "target")
  if (steered || !is.null(sd)) sd <- each(sd, "sd")
  interval <- sde_intervals(from, to, n)
  runs <- sde_runs(from_runs, seed, n)
  options <- core_options(
    "sde",
    step = check_number(step), antithetic = check_flag(antithetic)
  )
  intervals <- length(interval)
  scratch <- core("sde_step_size", dim = dim)
  columns <- function(rows) if (dim == 1) rows else t(rows)
  at <- function(f, name, taken) {
    if (!is.null(f)) {
      columns(as_outputs(f(x, from + taken * step), n, dim, labels, name))
    }
  }
  steps <- core(
    "sde_count",
    options = options, intervals = intervals, interval = interval
  )
  log_weight <- 0
  for (taken in seq_len(steps) - 1) {
    found <- core(
      "sde_step",
      options = options, runs = runs, taken = taken, dim = dim, sigma = sigma,
      intervals = intervals, interval = interval, target = target, sd = sd,
      n = n, x = columns(x), drift = at(drift, "drift", taken),
      scale = at(scale, "scale", taken), .scratch = scratch
    )
    x <- state_rows(found$moved, model)
    if (steered) log_weight <- log_weight + found$log_weight
  }
  if (steered) attr(x, "log_weight") <- log_weight
  x
}
