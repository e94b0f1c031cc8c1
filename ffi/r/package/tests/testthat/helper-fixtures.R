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

cubic <- function(theta) {
  2 * (theta + 2) * theta * (theta - 2) + sqrt(0.1 + theta^2) * run_normals()
}

noisy_identity <- function(theta) theta + run_normals()

toy_abc <- function(simulate = noisy_identity, observed = 1, tolerance = 0.5,
                    n = 30, seed = 3, ...) {
  abc_rejection(
    simulate, prior(a = dist_normal()), observed, tolerance, n,
    seed = seed, ...
  )
}

# A prior of `dim` parameters, x1 and so on, which are all alike.
alike <- function(d, dim) {
  do.call(prior, stats::setNames(rep(list(d), dim), paste0("x", seq_len(dim))))
}

square <- prior(a = dist_uniform(-5, 5), b = dist_uniform(-5, 5))

# Within `square`, a is close to N(1, 1) and b is N(0, 1/4).
bowl <- function(x) -0.5 * ((x[["a"]] - 1)^2 + 4 * x[["b"]]^2)
bowl_slope <- function(x) c(1 - x[["a"]], -4 * x[["b"]])

# Draws one page, with the title given, and leaves par() as it was.
expect_one_page <- function(object, ...) {
  file <- tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  kept <- c("mfrow", "mar", "oma", "cex", "fig")
  before <- graphics::par(kept)
  drawn <- testthat::expect_invisible(plot(object, ..., main = "A title"))
  testthat::expect_identical(graphics::par(kept), before)
  grDevices::dev.off()
  page <- readLines(file, warn = FALSE)
  testthat::expect_length(grep("/Type /Page ", page, useBytes = TRUE), 1)
  testthat::expect_match(page, "A title", all = FALSE, useBytes = TRUE)
  invisible(drawn)
}

# Wraps `f` so that it raises an error at its `at`th call, and counts calls.
failing_at <- function(at, f) {
  calls <- 0
  function(...) {
    calls <<- calls + 1
    if (calls == at) stop(errorCondition("diverged", class = "model_error"))
    f(...)
  }
}

unit_square <- prior(a = dist_uniform(), b = dist_uniform())

strip <- function(x) c(sum = x[["a"]] + x[["b"]], gap = x[["a"]] - x[["b"]])

# Half of a diagonal strip matches: a + b within 0.15 of 1, and a above b.
strip_targets <- list(sum = target(1, 0.03, 0.04), gap = target(lower = 0))

toy_study <- function(simulate = strip, targets = strip_targets, waves = 2,
                      prior = unit_square, ...) {
  history_match(simulate, prior, targets, waves, ..., particles = 400, seed = 3)
}
