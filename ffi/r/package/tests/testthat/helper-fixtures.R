reference <- function(name) {
  utils::read.csv(testthat::test_path("reference", paste0(name, ".csv")))
}

# Each value must agree: relatively, or absolutely below 1.
expect_close <- function(actual, expected, tolerance = 1e-9) {
  actual <- as.vector(unlist(actual))
  expected <- as.vector(unlist(expected))
  testthat::expect_length(actual, length(expected))
  gap <- abs(actual - expected) / pmax(1, abs(expected))
  testthat::expect_lte(max(gap), tolerance)
}

expect_within_errors <- function(actual, expected, standard_error) {
  testthat::expect_lt(max(abs(actual - expected) / standard_error), 4.5)
}

expect_mean <- function(values, expected) {
  error <- stats::sd(values) / sqrt(length(values))
  expect_within_errors(mean(values), expected, error)
}

expect_share <- function(share, expected, n) {
  expect_within_errors(share, expected, sqrt(expected * (1 - expected) / n))
}

expect_refusal <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "emuq_error")
}

# An emulator of inputs `a` and `b`, whose length scales differ.
toy_emulator <- function(simulator = function(a, b) sin(4 * a) + b^2, n = 20) {
  x <- stats::setNames(sobol_points(2, n, seed = 1), c("a", "b"))
  emulate(
    x, simulator(x$a, x$b),
    variance = 1, lengthscale = c(0.5, 1.2), nugget = 1e-5
  )
}

toy_points <- function(n) {
  stats::setNames(sobol_points(2, n, seed = 2), c("a", "b"))
}

# A random walk, seen with noise, whose draws depend on the seed alone.
walk_filter <- function(y = sin(1:12), step = function(x, t) x + run_normals(),
                        log_obs = function(y, x, t) -0.5 * (y - x)^2,
                        init = function(n) run_normals(), n = 100, ...) {
  particle_filter(y, init, step, log_obs, n = n, seed = 3, ...)
}

noisy_identity <- function(theta) theta + run_normals()

toy_abc <- function(simulate = noisy_identity, observed = 1, tolerance = 0.5,
                    n = 30, seed = 3, ...) {
  abc_rejection(
    simulate, prior(a = dist_normal()), observed, tolerance, n,
    seed = seed, ...
  )
}
