x <- toy_points(20)
lines <- emulate(x, cbind(sum = x$a + x$b, gap = x$a - x$b, twice = 2 * x$a))
observed <- c(gap = 0.2, sum = 1)

# Errors of 0.05 in a + b and a - b leave a and b independent and normal.
expect_lines <- function(fit) {
  ess <- c(fit[["ess"]], fit[["effective"]])
  spread <- 0.05 / sqrt(2)
  x <- draws(fit)[c("a", "b")]
  expect_within_errors(colMeans(x), c(0.6, 0.4), spread / sqrt(ess))
  expect_within_errors(sapply(x, stats::sd), spread, spread / sqrt(ess))
}

test_that("every sampler calibrates to the closed form", {
  turned <- prior(b = dist_uniform(), a = dist_uniform())
  for (sampler in c("smc", "nuts", "nested_sampling", "markov_chains")) {
    fit <- calibrate(lines, turned, observed, 0.03, 0.04, sampler, seed = 1)
    expect_lines(fit)
    if (is.null(fit$log_evidence)) next
    expect_within_errors(fit$log_evidence, log(0.5), fit$log_evidence_error)
  }
  found <- predict(fit, level = 0.9)
  expect_identical(found$verdict, c("fits", "fits", "unobserved"))
  expect_close(
    found["twice", c("lower", "upper")],
    quantile(2 * draws(fit)$a, c(0.05, 0.95)), 0.005
  )
  expect_one_page(fit, "predictions")
})

test_that("observations may be numbers or targets, by name or position", {
  run <- function(...) calibrate(lines, unit_square, ..., seed = 1)
  expected <- run(observed, c(sum = 0.05, gap = 0.1))
  expect_identical(run(c(1, 0.2, NA), c(0.05, 0.1, NA)), expected)
  targets <- list(gap = target(0.2, 0.1), sum = target(1, 0.05))
  expect_identical(run(targets), expected)
  log_lik <- emulated_log_lik(lines, targets)
  own <- smc(log_lik, unit_square, vectorised = TRUE, seed = 1)
  expect_identical(draws(own), draws(expected))
})

test_that("the emulator's variance is in the likelihood", {
  em <- toy_emulator(n = 6)
  points <- toy_points(3)
  run <- predict(em, points, noise = TRUE)
  log_lik <- emulated_log_lik(em, c(flow = 0.5), sd = 0.01)
  spread <- sqrt(run$sd^2 + 0.01^2)
  expect_close(log_lik(points), dnorm(0.5, run$mean, spread, log = TRUE))
  both <- function(theta) log_lik(theta, gradient = TRUE)
  expect_true(check_gradient(both, TRUE, points[1, ])$agrees)
})

test_that("a study brings its prior and targets, which can be replaced", {
  targets <- list(sum = target(1, 0.05), gap = target(0.1, 0.2))
  study <- toy_study(targets = targets, waves = 1)
  expect_lines(calibrate(study, observed = c(gap = 0.2), sd = 0.05, seed = 1))
  expect_identical(calibrate(study, seed = 1)$prior, unit_square)
})

test_that("a conflict is warned of, and mistakes are named", {
  run <- function(...) calibrate(lines, unit_square, ..., seed = 1)
  expect_warning(fit <- run(c(observed, twice = 0.5), 0.02), "`twice`: ")
  expect_output(print(fit), "`twice`: ")
  expect_refusal(run(observed), "`sd` is needed")
  expect_refusal(run(c(some = 1), 0.1), "only `sum`, `gap`, `twice`")
  expect_refusal(run(1, 0.1), "`observed` has length 1, but needs 3")
  expect_refusal(run(strip_targets, 0.1), "`sd` has no use")
  expect_refusal(run(c(sum = NA), 0.1), "no output has an observation")
  expect_refusal(run(observed, 0.1, sampler = "gibbs"), "`sampler` must be")
  expect_refusal(calibrate(lines, NULL, observed, 0.1), "`prior` must be")
  expect_refusal(calibrate(list(lines), square), "`em` must be one emulator")
  expect_refusal(predict(smc(bowl, square, seed = 1)), "from calibrate")
})
