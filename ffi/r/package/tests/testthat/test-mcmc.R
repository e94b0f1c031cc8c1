expect_bowl <- function(fit) {
  found <- diagnose(fit)$table
  expect_within_errors(found$mean, c(1, 0), found$mcse_mean)
  expect_within_errors(found$sd, c(1, 0.5), found$mcse_sd)
  testthat::expect_true(fit$converged)
}

test_that("every move, and every source of gradients, finds the posterior", {
  expect_bowl(nuts(bowl, square, bowl_slope, seed = 1))
  expect_bowl(nuts(bowl, square, seed = 1))
  expect_bowl(nuts(bowl, prior(a = dist_flat(), b = dist_flat()), seed = 1))
  for (method in c("walk", "differential", "slice")) {
    fit <- markov_chains(bowl, square, method, seed = 1)
    expect_identical(fit$method, method)
    expect_bowl(fit)
  }
})

test_that("a model gives the same draws in whichever form it comes", {
  run <- function(...) nuts(..., prior = square, seed = 1)
  expected <- run(bowl, bowl_slope)
  both <- function(x) structure(bowl(x), gradient = t(bowl_slope(x)))
  expect_identical(run(both, TRUE), expected)
  misnamed <- function(x) stats::setNames(bowl_slope(x), c("b", "a"))
  expect_identical(run(bowl, misnamed), expected)
  rows <- function(x) -0.5 * ((x[, "a"] - 1)^2 + 4 * x[, "b"]^2)
  slopes <- function(x) cbind(1 - x[, "a"], -4 * x[, "b"])
  expect_identical(run(rows, slopes, vectorised = TRUE), expected)
  expect_equal(expected$trace$log_likelihood, bowl(draws(expected)))
})

test_that("tempering weighs both modes", {
  two <- function(x) {
    near <- function(centre, sd) exp(rowSums(dnorm(x, centre, sd, log = TRUE)))
    log(0.8 * near(-5, 1) + 0.2 * near(5, 0.5) + 1e-300)
  }
  fit <- nuts(
    two, alike(dist_uniform(-10, 10), 2),
    n = 12000, temperatures = 8, vectorised = TRUE, seed = 1
  )
  heavy <- diagnose(draws(fit)$x1 < 0, chains = 4)$table
  expect_within_errors(heavy$mean, 0.8, heavy$mcse_mean)
  expect_lt(heavy$mcse_mean, 0.03)
  expect_identical(range(fit$ladder$power), c(0, 1))
})

test_that("an orbit that closes between two checks is noticed", {
  fit <- suppressWarnings(nuts(
    function(x) -0.5 * sum(x^2), alike(dist_flat(), 100), function(x) -x,
    n = 100, warmup = 20, chains = 1, metric = "unit", step = 0.4, seed = 1
  ))
  expect_lt(max(fit$trace$steps), 2^4)
})

test_that("a chain's draws are its own, and thinning picks among them", {
  run <- function(...) suppressWarnings(nuts(bowl, square, ..., seed = 1))
  four <- run(n = 200, warmup = 50)
  alone <- run(n = 50, warmup = 50, chains = 1, skip_chains = 2)
  expect_identical(draws(alone)$a, draws(four)$a[four$trace$chain == 3])
  thinned <- run(n = 40, warmup = 50, thin = 5)
  expect_identical(draws(thinned)$a, draws(four)$a[seq(5, 200, by = 5)])
  expect_equal(thinned$trace$iteration[1:2], c(5, 10))
})

test_that("chains in different modes, and failures, are warned of", {
  apart <- function(x) -50 * (abs(x) - 3)^2
  expect_warning(
    fit <- nuts(
      apart, prior(x = dist_normal(0, 5)),
      n = 400, warmup = 100, start = c(-3, 3, -3, 3), seed = 1
    ),
    "Not converged",
    class = "emuq_warning"
  )
  expect_false(fit$converged)
  holed <- function(x) if (x[["a"]] > 2) NA else bowl(x)
  expect_warning(fit <- markov_chains(holed, square, seed = 1), "failed")
  expect_gt(fit$failed, 0)
  expect_lte(max(draws(fit)$a), 2)
})

test_that("a gradient is not asked for where there is no density", {
  edged <- function(x) if (x[["a"]] > 2) -Inf else bowl(x)
  slope <- function(x) if (x[["a"]] > 2) stop("outside") else bowl_slope(x)
  expect_warning(fit <- nuts(edged, square, slope, seed = 1), "diverged")
  expect_equal(sum(fit$trace$divergent), fit$divergences)
  expect_one_page(fit, "pairs")
  expect_one_page(fit)
})

test_that("mistakes are named", {
  expect_refusal(nuts(1, square), "`log_lik` must be a function")
  expect_refusal(nuts(bowl, list()), "`prior` must be made by prior")
  expect_refusal(nuts(identity, square), "one number, not 2 numeric values")
  expect_refusal(nuts(function(x) "a", square), "one number, not \"a\"")
  expect_refusal(nuts(function(x) 0, square, vectorised = TRUE), "numbers")
  expect_refusal(nuts(bowl, square, function(x) 1), "`gradient` must return 2")
  expect_refusal(nuts(bowl, square, TRUE), "attribute \"gradient\"")
  expect_refusal(nuts(bowl, square, "yes"), "`gradient` must be")
  expect_refusal(nuts(bowl, square, start = c(a = 1, c = 2)), "no column `b`")
  expect_refusal(nuts(bowl, square, start = diag(2)), "needs 1 or 4")
  expect_refusal(nuts(bowl, square, chains = "two"), "`chains` must be")
  expect_refusal(nuts(bowl, square, metric = "full"), "`metric` must be one of")
  expect_refusal(nuts(function(x) -Inf, square), "no start with a finite")
  expect_refusal(nuts(function(x) Inf, square), "below infinity")
})

test_that("a wrong gradient is found", {
  at <- c(a = 0.3, b = -1)
  right <- check_gradient(bowl, bowl_slope, at)
  expect_true(right$agrees)
  expect_close(right$table$estimate, c(0.7, 4), 1e-6)
  wrong <- check_gradient(bowl, function(x) bowl_slope(x) * c(1, 1.01), at)
  expect_false(wrong$agrees)
  expect_output(print(wrong), "error in `b`")
  both <- deriv(~ a * b^2, c("a", "b"), function.arg = TRUE)
  derived <- function(x) both(x[, "a"], x[, "b"])
  expect_true(check_gradient(derived, TRUE, at, vectorised = TRUE)$agrees)
})
