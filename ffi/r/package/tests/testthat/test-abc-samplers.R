cubic_prior <- prior(theta = dist_uniform(-10, 10))

# x ~ N(a, 1) and a ~ N(0, 1), so that at x = 1 the posterior is N(1/2, 1/2).
one_normal <- prior(a = dist_normal())

expect_cubic_cdf <- function(fit, case, effective) {
  curve <- reference("abc_cdf")
  curve <- curve[curve[[case]] > 0.02 & curve[[case]] < 0.98, ]
  found <- stats::ecdf(draws(fit)$theta)(curve$theta)
  expect_share(found, curve[[case]], effective)
}

expect_half_normal <- function(x, effective, variance = 0.5) {
  expect_within_errors(mean(x), 1 - variance, sqrt(variance / effective))
  expect_within_errors(var(x), variance, variance * sqrt(2 / effective))
}

test_that("ABC-SMC and ABC-MCMC find the cubic toy's three modes", {
  fit <- abc_smc(cubic, cubic_prior, 2, 1, 4000, vectorised = TRUE, seed = 1)
  expect_cubic_cdf(fit, "eps1", 2400)
  summary <- reference("abc_summary")
  expect_within_errors(
    fit$log_evidence, log(summary$acceptance[summary$case == "eps1"]),
    fit$log_evidence_error
  )
  expect_close(sum(fit$population$weights), 1)
  expect_equal(tail(fit$history$tolerance, 1), 1)
  fit <- abc_mcmc(cubic, cubic_prior, 2, 1, vectorised = TRUE, seed = 1)
  expect_cubic_cdf(fit, "eps1", fit$ess)
  expect_equal(dim(draws_array(fit)), c(1000, 4, 1))
})

test_that("ABC-SMC counts failures, and keeps to the edge of the prior", {
  root <- function(theta) if (theta < 0) NaN else sqrt(theta)
  p <- prior(a = dist_uniform(-1, 1))
  fit <- abc_smc(root, p, 0.5, tolerance = 0.1, seed = 1)
  expect_gt(fit$failed, 0)
  expect_within_errors(mean(draws(fit)$a), 0.26, 0.2 / sqrt(12 * 600))
  expect_lt(abc_smc(root, p, 0.5, n = 200, seed = 1)$tolerance, 0.1)

  set.seed(1)
  binomial <- function(theta) {
    stopifnot(theta >= 0, theta <= 1)
    rbinom(1, 20, theta)
  }
  fit <- abc_smc(binomial, prior(a = dist_uniform()), 0, tolerance = 0)
  expect_within_errors(mean(draws(fit)$a), 1 / 22, 0.0434333 / sqrt(600))
})

test_that("a budget gives the last population, which update() takes further", {
  expect_warning(
    fit <- abc_smc(
      noisy_identity, one_normal, 1, 0.02,
      budget = 6000, vectorised = TRUE, seed = 1
    ),
    "budget"
  )
  expect_lte(fit$simulations, 6000)
  expect_gt(fit$tolerance, 0.02)
  expect_equal(nrow(draws(fit)), 1000)
  further <- update(fit, noisy_identity, tolerance = 0.05)
  expect_equal(further$tolerance, 0.05)
  expect_half_normal(draws(further)$a, 600)
  expect_refusal(update(fit, noisy_identity, distance = dist), "only for")
})

test_that("giving up on hopeless runs changes no draw", {
  early <- function(theta) {
    x <- noisy_identity(theta)
    if (abs(x - 1) > abc_threshold()$distance) give_up() else c(x, 0)
  }
  plain <- function(theta) c(noisy_identity(theta), 0)
  fits <- lapply(
    list(early, plain), abc_smc, one_normal, c(1, 0), 0.3, 200,
    seed = 1
  )
  expect_identical(draws(fits[[1]]), draws(fits[[2]]))
  expect_gt(fits[[1]]$gave_up, 0)
  expect_equal(fits[[1]]$failed, 0)
  expect_equal(abc_threshold()$distance, Inf)
})

test_that("a distance may be a function", {
  gap <- function(x, observed) abs(x - observed$at)
  for (method in list(abc_smc, abc_mcmc)) {
    run <- function(...) {
      method(
        noisy_identity, one_normal, ...,
        tolerance = 0.5, vectorised = TRUE, seed = 1
      )
    }
    expect_equal(draws(run(list(at = 1), distance = gap)), draws(run(1)))
  }
})

test_that("ABC-within-Gibbs mixes simulated blocks with exact ones", {
  # b ~ N(0, 1), a ~ N(b, 1) and x ~ N(a, 1): at x = 3, a is N(2, 2/3).
  set.seed(1)
  blocks <- list(
    group = abc_block("a", function(theta) {
      stopifnot(abc_threshold()$scale == 2)
      cbind(theta[, "a"] + run_normals(), twice = 2 * theta[, "a"])
    }, 3, 0.1, scale = 2, draw = function(x) rnorm(nrow(x), x[, "b"])),
    mean = abc_block("b", draw = function(x) {
      rnorm(nrow(x), x[, "twice"] / 4, sqrt(0.5))
    })
  )
  p <- prior(b = dist_normal(), a = dist_normal(0, 2))
  fit <- abc_gibbs(blocks, p, "twice", n = 2000, vectorised = TRUE)
  expect_within_errors(colMeans(draws(fit)), 1:2, sqrt(2 / 3 / fit$ess))
  expect_equal(fit$latents$twice, 2 * draws(fit)$a)
  expect_equal(row.names(fit$blocks), c("group", "mean"))
})

test_that("a block may give its own distance, where Inf is no failure", {
  own <- function(theta) if (theta[["b"]] < 0.5) Inf else theta[["b"]] - 0.5
  blocks <- list(
    abc_block("a", function(theta) theta[["a"]], 0.25, 0.25),
    abc_block("b", own, tolerance = 0.25, update = "prior")
  )
  fit <- abc_gibbs(blocks, unit_square, n = 1200, seed = 1)
  expect_equal(fit$failed, 0)
  errors <- c(0.5, 0.25) / sqrt(12 * fit$ess)
  expect_within_errors(colMeans(draws(fit)), c(0.25, 0.625), errors)
})

test_that("simulated likelihoods give the normal model's posterior", {
  fit <- synthetic_likelihood(
    noisy_identity, one_normal, 1,
    vectorised = TRUE, seed = 1
  )
  expect_half_normal(draws(fit)$a, fit$ess)
  # A Gaussian kernel of width 1 doubles the noise's variance.
  fit <- gp_abc(
    noisy_identity, one_normal, 1,
    estimator = "gaussian", tolerance = 1, vectorised = TRUE, seed = 1
  )
  expect_half_normal(draws(fit)$a, 1000, 2 / 3)
  found <- predict(fit, c(0, 1, NA))
  expect_lt(abs(found[2] - found[1] - 0.25), 0.1)
  expect_true(is.na(found[3]))
  expect_equal(nrow(fit$points), sum(fit$waves$points))
  expect_one_page(fit, "waves")
})

test_that("each method resumes after an error with the same draws", {
  gibbs <- function(simulate, ...) {
    abc_gibbs(list(abc_block("a", simulate, 1, 0.5)), one_normal, ...)
  }
  with_data <- function(method, ...) {
    settings <- list(prior = one_normal, observed = 1, ...)
    function(...) do.call(method, c(list(...), settings))
  }
  methods <- list(
    simulate = with_data(abc_smc, tolerance = 0.5), simulate1 = gibbs,
    simulate = with_data(abc_mcmc, tolerance = 0.5),
    simulate = with_data(synthetic_likelihood, replicates = 10, warmup = 20),
    simulate = with_data(gp_abc, replicates = 20, waves = 1)
  )
  for (at in seq_along(methods)) {
    run <- function(f) suppressWarnings(methods[[at]](f, n = 40, seed = 1))
    whole <- run(noisy_identity)
    expect_error(run(failing_at(150, noisy_identity)), class = "model_error")
    expect_output(print(unfinished()), "resume")
    mended <- stats::setNames(list(noisy_identity), names(methods)[at])
    resumed <- suppressWarnings(do.call(resume, mended))
    expect_identical(draws(resumed), draws(whole))
    expect_output(print(summary(whole)), "simulations")
    expect_one_page(whole)
  }
})

test_that("the samplers name what is wrong with their arguments", {
  run <- function(method, ...) method(noisy_identity, one_normal, ...)
  expect_refusal(run(abc_smc, "a"), "`observed`")
  expect_refusal(run(abc_smc, c(1, 2)), "`simulate` must return")
  expect_refusal(run(abc_smc, 1, scaling = "mad"), "`scaling`")
  expect_refusal(run(abc_smc, 1, tolerance = -1), "tolerance")
  expect_refusal(run(abc_mcmc, 1, tolerance = -1), "`tolerance`")
  expect_refusal(run(gp_abc, 1, estimator = "uniform"), "tolerance")
  expect_refusal(abc_smc(function(x) NA, one_normal, 1), "fail")
  expect_refusal(abc_block("a"), "`simulate`, `draw` or both")
  expect_refusal(abc_block("a", draw = c, update = "walk"), "`update`")
  expect_refusal(abc_gibbs(list(abc_block("a", c)), square), "`a`, `b` once")
  expect_refusal(abc_gibbs(abc_block("a", c), one_normal), "`blocks`")
})
