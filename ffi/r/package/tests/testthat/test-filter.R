expect_kalman <- function(series, ...) {
  exact <- nile_exact(series)
  fits <- lapply(1:30, filter_nile, series, n = 2000, probs = 0.9, ...)
  at <- function(part, t) vapply(fits, function(fit) fit[[part]][t], 0)
  expect_mean(exp(at("log_likelihood", 1) - exact$log_likelihood[100]), 1)
  for (t in c(5, 35, 100)) {
    sd <- sqrt(exact$filtered_var[t])
    expect_mean(exp(at("cumulative", t) - exact$log_likelihood[t]), 1)
    expect_mean(at("mean", t), exact$filtered_mean[t])
    expect_mean(at("sd", t), sd)
    expect_mean(at("quantiles", t), qnorm(0.9, exact$filtered_mean[t], sd))
  }
}

test_that("the Nile agrees with the Kalman filter, missing years or not", {
  for (series in names(missing_years)) expect_kalman(series)
})

test_that("every resampling scheme agrees with the Kalman filter", {
  for (scheme in c("stratified", "residual", "multinomial")) {
    expect_kalman("full", resampling = scheme, resample_below = 1)
  }
})

test_that("a missing time moves the particles but is not weighed", {
  calls <- NULL
  note <- function(what, t, result) {
    calls <<- c(calls, paste(what, t))
    result
  }
  walk_filter(
    c(NA, 1, NA, 2),
    step = function(x, t) note("step", t, x),
    log_obs = function(y, x, t) note(y, t, -x^2)
  )
  expect_identical(calls, c("step 2", "1 2", "step 3", "step 4", "2 4"))
  expect_identical(walk_filter(c(NA, NA))$log_likelihood, 0)
})

test_that("an extreme observation is exact, and an impossible one reported", {
  normal <- function(y, x, t) dnorm(y, x, log = TRUE)
  extreme <- walk_filter(50, init = numeric, log_obs = normal)
  expect_close(logLik(extreme), -1250.918939)

  box <- function(y, x, t) dunif(y, x - 1, x + 1, log = TRUE)
  inside <- walk_filter(0, log_obs = box, n = 20000)
  expect_share(2 * exp(inside$log_likelihood), 2 * exp(-1.074862), 20000)
  expect_warning(dead <- walk_filter(c(0, 50, 0), log_obs = box), "tion 2")
  expect_equal(c(dead$log_likelihood, dead$died_at), c(-Inf, 2))
  expect_identical(is.na(dead$mean), c(FALSE, TRUE, TRUE))
})

test_that("failed particles are counted, and their NA is never handed back", {
  step <- function(x, t) {
    stopifnot(!anyNA(x))
    replace(x + run_normals(), c(1, 101), NA)
  }
  log_obs <- function(y, x, t) {
    stopifnot(!anyNA(x))
    -x^2
  }
  fit <- walk_filter(1:4, step, log_obs, n = 101, resample_below = 0)
  expect_equal(c(fit$failed, fit$weights[c(1, 101)]), c(2, 0, 0))
  expect_warning(lost <- walk_filter(step = function(x, t) x * NA), "failed")
  expect_identical(lost$ending, "failed")
})

test_that("a matrix state keeps its names, and follows the scalar filter", {
  scalar <- walk_filter(n = 700, probs = c(0.1, 0.5))
  pair <- function(level) cbind(level, twice = 2 * level)
  steps <- list(
    function(x, t) pair(x[, "level"] + run_normals()),
    function(x, t) as.data.frame(pair(x[, "twice"] / 2 + run_normals()))[2:1]
  )
  for (step in steps) {
    fit <- walk_filter(
      data.frame(gauge = sin(1:12), broken = NA), step,
      function(y, x, t) -0.5 * (y[["gauge"]] - x[, "twice"] / 2)^2,
      function(n) pair(run_normals()),
      n = 700, probs = c(0.1, 0.5)
    )
    expect_identical(fit$log_likelihood, scalar$log_likelihood)
    expect_identical(fit$particles, pair(scalar$particles))
    expect_equal(fit$mean, pair(scalar$mean))
    expect_equal(fit$sd, pair(scalar$sd))
    expect_equal(fit$quantiles[, "twice", ], 2 * scalar$quantiles)
  }
  expect_equal(sum(scalar$weights * scalar$particles), scalar$mean[12])
  expect_equal(1 / sum(scalar$weights^2), scalar$effective_size[12])
})

test_that("each call of the model gets random numbers of its own", {
  drawn <- NULL
  draw <- function(...) tail(drawn <<- c(drawn, run_normals()), 100)
  walk_filter(1:3, step = draw, init = draw)
  expect_length(unique(drawn), 300)
})

test_that("bad arguments and results are refused by name", {
  expect_refusal(walk_filter("a"), "`y`")
  expect_refusal(walk_filter(numeric()), "`y`")
  expect_refusal(walk_filter(step = 1), "`step` must be a function")
  expect_refusal(walk_filter(n = -1), "`n`")
  expect_refusal(walk_filter(resample_below = 2), "resample_below")
  expect_refusal(walk_filter(resampling = "best"), "`resampling`")
  expect_refusal(walk_filter(probs = 50), "`probs`")
  expect_refusal(walk_filter(init = function(n) 0), "`init` must return 100")
  expect_refusal(walk_filter(step = cbind), "`step` must return 100")
  expect_refusal(walk_filter(log_obs = sum), "`log_obs` must return 100")
  expect_refusal(walk_filter(log_obs = function(y, x, t) x > y), "densities")
})
