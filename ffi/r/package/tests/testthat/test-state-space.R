# The Nile's local level, with theta as a named vector or a row a particle.
level_model <- function(count, pick = function(theta, name) theta[[name]]) {
  list(
    y = nile_flow()[seq_len(count)],
    init = function(n, theta) stats::rnorm(n, 1000, 200),
    step = function(x, t, theta) {
      stats::rnorm(length(x), x, sqrt(pick(theta, "Q")))
    },
    log_obs = function(y, x, t, theta) {
      stats::dnorm(y, x, sqrt(pick(theta, "R")), log = TRUE)
    },
    prior = prior(
      R = dist_inverse_gamma(3, 30000), Q = dist_inverse_gamma(3, 3000)
    )
  )
}

by_rows <- function(theta, name) theta[, name]

expect_level_posterior <- function(fit, count, effective) {
  exact <- reference("nile_posterior")
  exact <- exact[exact$series == "full" & exact$count == count, ]
  expect_within_errors(
    colMeans(log(draws(fit))),
    c(exact$log_obs_var_mean, exact$log_level_var_mean),
    c(exact$log_obs_var_sd, exact$log_level_var_sd) / sqrt(effective)
  )
  exact
}

# A random walk that is seen with noise, whose draws depend on the seed alone.
walk_model <- list(
  y = c(1, -1, 2), init = function(n, ...) run_normals(),
  step = function(x, t, ...) x + run_normals(),
  log_obs = function(y, x, t, ...) -(y - x)^2 / 2
)
walk_density <- function(to, x, t, ...) -(to - x)^2 / 2

on_walk <- function(.method, ...) {
  do.call(.method, utils::modifyList(walk_model, list(..., seed = 1)))
}

test_that("SMC^2 finds the evidence, even from 8 state particles", {
  set.seed(1)
  fit <- do.call(smc2, c(level_model(25), n = 300, particles = 8))
  exact <- expect_level_posterior(fit, 25, fit$effective)
  expect_within_errors(
    fit$log_evidence, exact$log_evidence, fit$log_evidence_error
  )
  expect_gt(fit$particles, 8)
  expect_output(print(summary(fit)), "SMC\\^2")
  expect_one_page(fit)
  expect_equal(compare_models(a = fit, b = fit)$probability, c(0.5, 0.5))
})

test_that("PMMH and particle Gibbs find the Nile's posterior", {
  set.seed(1)
  model <- c(level_model(10, by_rows), vectorised = TRUE)
  fit <- do.call(pmmh, c(model, n = 1600, particles = 16))
  expect_level_posterior(fit, 10, fit$ess)
  expect_one_page(fit)
  model$log_step <- function(to, x, t, theta) {
    dnorm(to, x, sqrt(theta[, "Q"]), log = TRUE)
  }
  fit <- do.call(particle_gibbs, c(model, n = 8000, particles = 10))
  expect_level_posterior(fit, 10, fit$ess)
  expect_one_page(fit, "states")
  model$conditional <- function(theta, path) {
    squares <- c(Q = sum(diff(path)^2), R = sum((model$y - path)^2))
    (c(3000, 30000) + squares / 2) / rgamma(2, 3 + c(9, 10) / 2)
  }
  fit <- do.call(particle_gibbs, c(model, warmup = 50))
  expect_level_posterior(fit, 10, fit$ess)
})

test_that("SMC^2 passes over missing data, and rejects a filter that dies", {
  # Only a width above 1/2 can explain the observation, which adds log(2) / 2.
  box <- function(y, x, t, theta) {
    dunif(y, x - theta[["width"]], x + theta[["width"]], log = TRUE)
  }
  run <- function(y, ...) {
    on_walk(
      smc2,
      y = y, init = function(n, theta) numeric(n), log_obs = box, ...,
      step = function(x, t, theta) x, prior = prior(width = dist_uniform())
    )
  }
  for (fit in list(
    run(c(NA, 0.5)), run(0.5, guided = TRUE), run(0.5, method = "quasi")
  )) {
    expect_within_errors(
      fit$log_evidence, log(log(2) / 2), fit$log_evidence_error
    )
    expect_gte(min(draws(fit)$width), 0.5)
  }
  expect_equal(run(c(NA, NA))$log_evidence, 0)
  expect_warning(fit <- run(c(0, 50), n = 100), class = "emuq_warning")
  expect_equal(fit$log_evidence, -Inf)
})

test_that("particle Gibbs is exact with two particles, and refuses one", {
  for (ancestors in c(TRUE, FALSE)) {
    # Without ancestor sampling it rightly warns of slow mixing.
    fit <- suppressWarnings(on_walk(
      particle_gibbs,
      log_step = walk_density, particles = 2, n = 32000, chains = 32,
      ancestor_sampling = ancestors
    ))
    expect_within_errors(fit$mean, c(5, 2, 14) / 13, fit$error)
    variances <- c(5, 6, 8) / 13
    expect_within_errors(fit$sd^2, variances, variances * sqrt(2 / fit$ess))
  }
  expect_equal(dim(draws(fit)), c(1600, 3))
  expect_output(print(fit), "Particle Gibbs")
  expect_refusal(
    on_walk(particle_gibbs, log_step = walk_density, particles = 1), "particles"
  )
  expect_refusal(on_walk(particle_gibbs), "transition density")
})

test_that("a first state that depends on theta needs its density", {
  run <- function(...) {
    on_walk(
      particle_gibbs,
      y = c(3, NA), init = function(n, theta) theta[["a"]] + run_normals(),
      log_step = walk_density, prior = prior(a = dist_normal()), ...
    )
  }
  expect_refusal(run(), "`log_init`")
  fit <- run(log_init = function(x, theta) -(x - theta[["a"]])^2 / 2, n = 12000)
  expect_within_errors(mean(draws(fit)$a), 1, sqrt(2 / 3 / fit$ess))
})

test_that("the samplers match a state's columns by name, and resume", {
  init <- function(n, theta) cbind(a = run_normals(), b = 0)
  step <- function(x, t, theta) {
    cbind(b = x[, "b"] + 1, a = x[, "a"] + theta[["sd"]] * run_normals())
  }
  log_obs <- function(y, x, t, theta) {
    stopifnot(x[, "b"] == t - 1)
    -(y - x[, "a"])^2 / 2
  }
  log_step <- function(to, x, t, theta) {
    dnorm(to[, "a"], x[, "a"], theta[["sd"]], log = TRUE)
  }
  for (options in list(
    list(smc2), list(pmmh, warmup = 20),
    list(particle_gibbs, log_step = log_step, warmup = 20)
  )) {
    run <- function(step) {
      suppressWarnings(do.call(on_walk, c(options, list(
        init = init, step = step, log_obs = log_obs, n = 100,
        prior = prior(sd = dist_uniform(1, 2))
      ))))
    }
    expect_error(run(failing_at(150, step)), class = "model_error")
    expect_output(print(unfinished()), "resume")
    resumed <- suppressWarnings(resume(step = step))
    expect_identical(draws(resumed), draws(run(step)))
  }
  expect_refusal(run(function(x, t, theta) x[, 1]), "`step` must return")
  expect_refusal(on_walk(smc2, prior = 1), "`prior`")
  expect_refusal(on_walk(smc2, prior = square, step = 1), "`step`")
  wrong <- function(y, x, t, theta) x > y
  expect_refusal(on_walk(smc2, prior = square, log_obs = wrong), "`log_obs`")
})

test_that("a discrepancy is learned in the step, and in the observations", {
  set.seed(1)
  x <- c(stats::filter(rnorm(200, sd = 0.5), 0.8, "recursive"))
  at <- c(-0.7, 0.7)
  learn <- function(y, ...) {
    gp_state_space(y, function(n) rnorm(n), ..., basis = 16, sweeps = 400)
  }
  fit <- learn(
    x + rnorm(200, sd = 0.2), function(x, t) 0 * x,
    function(y, x, t) dnorm(y, x, 0.2, log = TRUE)
  )
  found <- predict(fit, at)
  expect_within_errors(found$mean, 0.8 * at, found$sd)
  expect_lt(max(found$sd), 0.15)
  expect_within_errors(fit$noise, 0.25, 0.04)
  expect_output(print(fit), "dynamics")
  expect_one_page(fit)
  expect_one_page(fit, "states")

  fit <- learn(
    x + 2 + rnorm(200, sd = 0.5), function(x, t) rnorm(length(x), 0.8 * x, 0.5),
    observe = function(x, t) x, method = "variational",
    log_step = function(to, x, t) dnorm(to, 0.8 * x, 0.5, log = TRUE)
  )
  expect_within_errors(predict(fit, at)$mean, 2, 0.2)
  expect_refusal(learn(x, identity), "`log_obs`")
  expect_refusal(learn(x, identity, observe = identity), "`log_step`")
})
