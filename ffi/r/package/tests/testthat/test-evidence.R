samplers <- list(smc = smc, nested = nested_sampling)

expect_evidence <- function(fit, expected) {
  expect_within_errors(fit$log_evidence, expected, fit$log_evidence_error)
  testthat::expect_lt(fit$log_evidence_error, 0.2)
}

test_that("both samplers give the reference evidences, and weigh the modes", {
  normal <- function(x, ...) exp(rowSums(dnorm(x, ..., log = TRUE)))
  problems <- list(
    gaussian_box = list(c(-5, 5), function(x) log(normal(x))),
    eggbox = list(c(0, 10 * pi), function(x) {
      (2 + cos(x[, 1] / 2) * cos(x[, 2] / 2))^5
    }),
    two_modes = list(c(-10, 10), function(x) {
      log(0.8 * normal(x, -5) + 0.2 * normal(x, 5, 0.5))
    })
  )
  table <- reference("evidence")
  for (row in split(table, seq_len(nrow(table)))) {
    problem <- problems[[row$problem]]
    p <- alike(dist_uniform(problem[[1]][1], problem[[1]][2]), row$d)
    for (sampler in samplers) {
      fit <- sampler(problem[[2]], p, vectorised = TRUE, seed = 1)
      expect_evidence(fit, row$log_evidence)
      # Nested sampling weighs modes no better than it knows their evidence.
      share <- max(1 / sqrt(fit$effective), fit$log_evidence_error)
      expect_within_errors(mean(draws(fit)$x1), row$x1_mean, row$x1_sd * share)
    }
  }
})

test_that("flat parts of a likelihood are weighed rightly", {
  for (sampler in samplers) {
    run <- function(inside, outside) {
      log_lik <- function(x) log(if (x[["a"]] < 0.2) inside else outside)
      sampler(log_lik, unit_square, seed = 1)
    }
    expect_evidence(run(10, 1), 1.029619)
    expect_evidence(run(10, 0), 0.693147)
    expect_close(run(1, 1)$log_evidence, 0)
    expect_refusal(run(0, 0), "likelihood .* zero")
  }
})

test_that("failures are counted, and a spent budget gives no evidence", {
  for (sampler in samplers) {
    holed <- function(x) if (x[["a"]] < 0.5) NaN else 0L
    expect_warning(fit <- sampler(holed, unit_square, seed = 1), "fail")
    expect_gt(fit$failed, 0)
    expect_evidence(fit, log(0.5))
    expect_refusal(sampler(sum, prior(a = dist_flat())), "improper")
  }
  expect_warning(fit <- smc(bowl, square, budget = 5000, seed = 1), "budget")
  expect_identical(fit$log_evidence, NA_real_)
  expect_refusal(compare_models(fit, other = fit), "`fit` did not finish")
})

test_that("every sampler resumes from a file, and repeats no evaluation", {
  noisy <- function(x) bowl(x) + 1e-3 * run_uniforms()
  for (sampler in c(samplers, markov_chains)) {
    expected <- sampler(noisy, square, seed = 1)
    for (at in c(1, 3001)) {
      log_lik <- failing_at(at, noisy)
      expect_error(sampler(log_lik, square, seed = 1), class = "model_error")
      expect_output(print(summary(unfinished())), "resume")
      saveRDS(unfinished(), file <- tempfile())
      expect_identical(resume(readRDS(file), log_lik = noisy), expected)
    }
    log_lik <- failing_at(3001, noisy)
    try(sampler(log_lik, square, seed = 1), silent = TRUE)
    expect_refusal(resume(resume()), "has ended")
    expect_equal(environment(log_lik)$calls, expected$evaluations + 1)
  }
})

test_that("set.seed repeats a run", {
  for (sampler in c(samplers, nuts)) {
    set.seed(1)
    first <- sampler(bowl, square)
    expect_false(identical(draws(sampler(bowl, square)), draws(first)))
    set.seed(1)
    expect_identical(sampler(bowl, square), first)
  }
})

test_that("Bayes factors and other priors agree with closed forms", {
  log_lik <- function(x) dnorm(1, x, log = TRUE)
  exact <- function(sd) dnorm(1, 0, sqrt(1 + sd^2), log = TRUE)
  wide <- smc(log_lik, prior(m = dist_normal(0, 3)), seed = 1)
  narrow <- nested_sampling(log_lik, prior(m = dist_normal()), seed = 2)
  table <- compare_models(wide, b = narrow, weights = c(b = 3, wide = 1))
  expect_identical(rownames(table), c("wide", "b"))
  factor <- exact(1) - exact(3)
  found <- table["b", ]
  expect_within_errors(found$log_bayes_factor, factor, found$log_bayes_error)
  expect_within_errors(
    found$probability, plogis(factor + log(3)), found$probability_error
  )
  turned <- compare_models(wide, narrow, reference = "narrow")
  expect_equal(turned$log_bayes_factor, c(-found$log_bayes_factor, 0))

  other <- prior_sensitivity(wide, prior(m = dist_normal()))
  expect_true(other$reliable)
  expect_evidence(other, exact(1))
  far <- prior(m = dist_normal(9, 0.1))
  expect_warning(prior_sensitivity(wide, far), "unreliable")
  chains <- markov_chains(log_lik, wide$prior, seed = 1)
  other <- prior_sensitivity(chains, prior(m = dist_normal()))
  expect_within_errors(other$change, factor, other$change_error)
  expect_refusal(compare_models(wide, chains), "`chains` must be a fit from")
  expect_refusal(prior_sensitivity(wide, square), "a prior of `m`")
})

test_that("a tiny set is found with its volume, and an empty one is named", {
  loss <- function(x) rowSums(x^2)
  fit <- sample_below(loss, square, 1e-10, 1000, vectorised = TRUE, seed = 1)
  expect_within_errors(
    fit$log_volume, log(pi * 1e-12), fit$volume_error / fit$volume
  )
  expect_lte(max(loss(draws(fit))), 1e-10)
  expect_one_page(fit)
  expect_one_page(fit, parameters = "b")
  expect_refusal(plot(fit, "trace"), "only Markov chains")
  expect_warning(
    fit <- sample_below(loss, square, -1, 200, vectorised = TRUE, seed = 1),
    "No point"
  )
  expect_identical(c(fit$volume, nrow(draws(fit))), c(0, 0))
})
