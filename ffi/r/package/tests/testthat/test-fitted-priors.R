# a and b are standard normal, with a correlation of 0.8.
correlated_prior <- function() {
  a <- stream_normals(8000, 1)
  fit_prior(data.frame(a, b = 0.8 * a + 0.6 * stream_normals(8000, 2)))
}

test_that("a fitted prior has the density and draws of its sample", {
  p <- correlated_prior()
  exact <- dnorm(0.5, log = TRUE) + dnorm(0, 0.4, 0.6, log = TRUE)
  expect_lt(abs(log_density(p, c(b = 0, a = 0.5)) - exact), 0.1)
  expect_lt(abs(log_density(p$b, 1) - dnorm(1, log = TRUE)), 0.1)
  expect_true(is.na(log_density(p, c(NA, 0))))
  x <- draws(p, 4000, seed = 1)
  expect_within_errors(cor(x$a, x$b), 0.8, 0.36 / sqrt(2500))
  design <- sobol_points(p, 1024, seed = 1)
  expect_within_errors(cor(design$a, design$b), 0.8, 0.36 / sqrt(900))
  expect_output(print(summary(p)), "fitted")
  expect_one_page(p)
})

test_that("a fitted prior joins others, and goes wherever a prior goes", {
  p <- prior(c = dist_uniform(2, 3), correlated_prior())
  expect_named(p, c("c", "a", "b"))
  # Seeing a = 1 with unit noise moves the mean of b to 0.4.
  simulate <- function(theta) theta[, "a"] + run_normals()
  log_lik <- function(theta) -(theta[, "a"] - 1)^2 / 2
  for (fit in list(
    abc_rejection(simulate, p, 1, 0.1, vectorised = TRUE, seed = 1),
    abc_smc(simulate, p, 1, 0.1, vectorised = TRUE, seed = 1),
    smc(log_lik, p, vectorised = TRUE, seed = 1),
    nuts(log_lik, p, vectorised = TRUE, seed = 1)
  )) {
    expect_within_errors(colMeans(draws(fit)), c(2.5, 0.5, 0.4), 1 / sqrt(800))
  }
  expect_one_page(fit, "marginals")
})

test_that("a fitted prior keeps its limits, and heeds weights", {
  fit <- abc_rejection(c, prior(a = dist_uniform()), 0, 0.3, seed = 1)
  p <- fit_prior(fit)
  expect_equal(log_density(p$a, -0.01), -Inf)
  x <- stream_normals(8000, 1)
  tilted <- fit_prior(x, weights = exp(x / 2))
  expect_within_errors(mean(draws(tilted, 8000, 1)$x1), 0.5, 1 / sqrt(3000))
  expect_refusal(prior(p, tilted), "only one")
  expect_refusal(prior(p, b = p$a), "only once")
  expect_refusal(prior(p, p), "name of its own")
  expect_refusal(fit_prior(c(x, NA)), "row 8001")
  expect_refusal(fit_prior(x, lower = c(z = 0)), "`lower`")
  expect_refusal(cdf(p, 0.1), "fit_prior")
})
