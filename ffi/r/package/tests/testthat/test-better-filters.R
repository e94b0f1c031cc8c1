kalman_nile <- function(series = "full", noise = 1469.1, ...) {
  kalman_filter(nile_flow(series), 1000, 40000, noise, 15099, ...)
}

expect_unbiased <- function(filter, exact) {
  found <- vapply(1:20, function(seed) filter(seed)$log_likelihood, 0)
  expect_mean(exp(found - exact), 1)
  stats::sd(found)
}

test_that("the Kalman filter and smoother give the reference values", {
  for (series in names(missing_years)) {
    exact <- nile_exact(series)
    fit <- kalman_nile(series)
    expect_close(fit$cumulative, exact$log_likelihood)
    expect_close(fit[c("mean", "covariance")], exact[4:5])
    fit <- kalman_nile(series, given = "all")
    expect_close(c(fit$mean, fit$sd^2), exact[6:7])
  }
  expect_equal(attr(logLik(fit), "nobs"), 94)
  expect_output(print(summary(fit)), "Kalman smoother")
  expect_one_page(fit)
})

test_that("the Kalman filter takes matrices, irregular times and forecasts", {
  trend <- rbind(c(1, 1), c(0, 1))
  fit <- kalman_filter(
    3, c(level = 1, slope = 2), c(1, 0), 0, 1, trend, c(1, 0),
    offset = c(10, 0), ahead = 1
  )
  expect_close(fit$mean[2, ], c(14, 2))
  expect_close(fit$forecast_sd, sqrt(c(2, 1.5)))
  expect_equal(colnames(fit$sd), c("level", "slope"))
  kept <- which(!is.na(nile_flow("gaps")))
  exact <- nile_exact("gaps")$log_likelihood[100]
  walk <- function(...) kalman_filter(nile_flow()[kept], 1000, 40000, ...)
  expect_close(walk(1469.1, 15099, times = kept)$log_likelihood, exact)
  expect_close(walk(1469.1 * diff(c(0, kept)), 15099)$log_likelihood, exact)
  expect_warning(kalman_filter(1:2, 0, 1, 0, 0), "Observation 2")
  expect_refusal(kalman_filter(1:3, 0:1, 1, 1, 1), "`observation`")
  expect_refusal(kalman_nile(noise = -1), "noise")
  expect_refusal(kalman_nile(times = 100:1), "`times`")
})

test_that("quasi-random, guided and auxiliary filters are unbiased", {
  exact <- nile_exact("ends")$log_likelihood[100]
  noise <- function(...) {
    expect_unbiased(function(seed) filter_nile(seed, "ends", ...), exact)
  }
  expect_lt(noise(n = 256, method = "quasi"), noise(n = 256) / 1.5)
  noise(n = 256, look_ahead = function(y, x, t) dnorm(y, x, 130, log = TRUE))

  y <- sin(1:12)
  bridged <- function(x, t) {
    sde_step(x, function(x, time) 0 * x, 1, 0, 1, 0.5, y[t], 0.01)
  }
  precise <- function(y, x, t) dnorm(y, x, 0.01, log = TRUE)
  run <- function(seed, guided = TRUE) {
    set.seed(seed)
    init <- function(n) numeric(n)
    particle_filter(replace(y, 1, NA), init, bridged, precise, guided = guided)
  }
  exact <- kalman_filter(replace(y, 1, NA), 0, 0, 1, 1e-4)$log_likelihood
  expect_lt(expect_unbiased(run, exact), 0.01)
  expect_refusal(run(1, FALSE), "`guided = TRUE`")
})

test_that("the ensemble filter nears the Kalman filter, partly missing too", {
  y <- cbind(a = sin(1:20), b = replace(cos(1:20), 3:9, NA))
  run <- function(observe = function(x, t) x, ...) {
    ensemble_filter(
      y, function(n) cbind(a = run_normals(), b = run_normals(1)),
      function(x, t) 0.9 * x + cbind(run_normals(), run_normals(1)),
      observe, c(b = 2, a = 1), 4000, ...,
      seed = 1
    )
  }
  exact <- kalman_filter(y, c(0, 0), 1, 1, c(1, 4), 0.9)
  for (fit in list(
    run(), run(radius = 1, state_places = c(0, 5), observed_places = c(0, 5))
  )) {
    expect_within_errors(fit$mean, exact$mean, 1.5 * exact$sd / sqrt(4000))
  }
  expect_gt(min(run(inflation = 1.2)$sd[20, ] / fit$sd[20, ]), 1)
  expect_output(print(fit), "Ensemble")
  expect_one_page(fit)
  expect_refusal(run(function(x, t) x[, 1]), "`observe`")
  expect_refusal(run(radius = 1), "`state_places`")
})

test_that("forecasts and their scores agree with the Kalman filter's", {
  exact <- kalman_nile("gaps", ahead = 3)
  simulate_obs <- function(x, t) x + sqrt(15099) * run_normals()
  fit <- filter_nile(1, "gaps", 4000, ahead = 3, simulate_obs = simulate_obs)
  expect_within_errors(fit$sd[103], exact$sd[103], exact$sd[103] / sqrt(2000))
  expect_identical(is.na(fit$ranks), is.na(exact$ranks))
  expect_lt(max(abs(fit$ranks - exact$ranks), na.rm = TRUE), 4.5 / sqrt(4000))
  check <- check_forecasts(fit)
  expect_true(check$passed)
  expect_close(check$table$mean_crps, mean(exact$crps, na.rm = TRUE), 0.02)
  expect_one_page(check)
  sure <- kalman_filter(nile_flow(), 1000, 40000, 100, 1000)
  expect_warning(check <- check_forecasts(sure), class = "emuq_warning")
  expect_equal(check$table$verdict, "narrow")
  expect_refusal(check_forecasts(walk_filter()), "`simulate_obs`")
})

test_that("each smoother agrees with the Kalman smoother", {
  exact <- nile_exact("ends")
  log_step <- function(to, x, t) dnorm(to, x, sqrt(1469.1), log = TRUE)
  for (options in list(list(), list(lag = 25), list(log_step = log_step))) {
    fit <- do.call(filter_nile, c(options, list(
      seed = 1, series = "ends", n = 4000, probs = 0.5, by = particle_smoother
    )))
    error <- sqrt(exact$smoothed_var / min(fit$effective_size, 100))
    expect_within_errors(fit$mean, exact$smoothed_mean, error)
    expect_within_errors(c(fit$quantiles), exact$smoothed_mean, 1.25 * error)
    expect_within_errors(fit$sd, sqrt(exact$smoothed_var), error)
    expect_one_page(fit)
  }
  expect_close(colMeans(draws(fit)), fit$mean)
  expect_output(print(fit), "backward")
})

test_that("a smoother keeps a state's columns, and resumes or dies cleanly", {
  run <- function(y = sin(1:12), ..., log_obs = function(y, x, t) {
                    ifelse(y < 9, 0, -Inf) - (y - x[, "a"])^2
                  }) {
    particle_smoother(
      y, function(n) cbind(a = run_normals(), b = 5),
      function(x, t) cbind(b = x[, "b"] + 1, a = x[, "a"] + run_normals()),
      log_obs, ...,
      simulate_obs = function(x, t) x[, "a"] + run_normals(), seed = 1
    )
  }
  log_step <- function(to, x, t) -(to[, "a"] - x[, "a"])^2 / 2
  whole <- run(log_step = log_step)
  expect_equal(whole$paths[7, , "b"], 5:16)
  expect_equal(draws(whole)$b_3[1], 7)
  expect_error(run(log_step = failing_at(5, log_step)), class = "model_error")
  expect_output(print(unfinished()), "resume")
  expect_identical(resume(log_step = log_step)$paths, whole$paths)

  log_obs <- function(y, x, t) -(y - x[, "a"])^2
  expect_error(run(lag = 2, log_obs = failing_at(7, log_obs)), "diverged")
  expect_identical(resume(log_obs = log_obs), run(lag = 2))
  expect_warning(run(c(0, 10, 0)), "observation 2")
  expect_refusal(run(lag = 1, log_step = log_step), "`lag`")
})

test_that("an SDE has Euler's moments, and fresh noise at each call", {
  set.seed(1)
  decay <- function(x, time) -x
  x <- sde_step(rep(1, 5000), decay, 0.5, 0, 1, 0.1)
  expect_mean(x, 0.9^10)
  expect_mean((x - 0.9^10)^2, 0.025 * sum(0.81^(0:9)))
  expect_false(any(x == sde_step(rep(1, 5000), decay, 0.5, 0, 1, 0.1)))
  forced <- function(x, time) cbind(a = time, b = 1)[c(1, 2), ]
  start <- cbind(a = c(0, 0), b = 0)
  moved <- sde_step(start, forced, 0, c(1, 1), c(2, 1.75), 0.5)
  expect_close(moved, c(1.25, 0.875, 1, 0.75))
  still <- sde_step(1:3 + 0, decay, 1, 0, 1, 1, scale = function(x, time) 0 * x)
  expect_equal(still, numeric(3))
  keyed <- function(x, t) sde_step(x, decay, 1, 0, 1, 0.5, from_runs = TRUE)
  expect_identical(walk_filter(step = keyed), walk_filter(step = keyed))
  expect_refusal(keyed(1), "`from_runs`")
  expect_refusal(sde_step(1, decay, 1, 1, 0, 0.1), "`from` and `to`")
  expect_refusal(sde_step(1:2, function(x, time) 0, 1, 0, 1, 0.1), "`drift`")
})
