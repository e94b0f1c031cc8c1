test_that("the diagnostics are those of posterior", {
  set.seed(1)
  chain <- function(shift) as.vector(arima.sim(list(ar = 0.8), 501)) + shift
  x <- array(
    c(sapply(c(rep(0, 4), 0:3), chain), rt(2004, 1), rpois(2004, 2)),
    c(501, 4, 4), list(NULL, NULL, c("slow", "apart", "heavy", "tied"))
  )
  ours <- diagnose(x, probs = c(0.1, 0.7))
  theirs <- as.data.frame(posterior::summarise_draws(
    x, "mean", "sd", "quantile2", "median", "mcse_mean", "mcse_median", "rhat",
    "ess_bulk", "ess_tail"
  ))
  expect_close(ours$table[names(theirs)[-1]], theirs[-1], 1e-6)
  expect_close(
    ours$quantile_errors["slow", ],
    posterior::mcse_quantile(x[, , "slow"], c(0.1, 0.7))
  )
  expect_identical(ours$worst, "apart")
  expect_false(ours$converged)
  expect_output(print(ours), "Not converged")
})

test_that("posterior and coda take a fit, and give it back", {
  fit <- nuts(bowl, square, bowl_slope, seed = 1)
  third <- draws(fit)$b[fit$trace$chain == 3]
  theirs <- posterior::as_draws_df(fit)
  expect_identical(theirs$b[theirs$.chain == 3], third)
  expect_identical(diagnose(theirs), diagnose(fit))
  chains <- coda::as.mcmc.list(fit)
  expect_identical(as.vector(chains[[3]][, "b"]), third)
  expect_identical(diagnose(chains), diagnose(fit))
  expect_identical(diagnose(draws(fit), chains = 4), diagnose(fit))
  expect_identical(summary(fit)$table$mean, diagnose(fit)$table$mean)
  for (other in list(fit, smc(bowl, square, seed = 1), toy_abc())) {
    x <- draws(other)
    expect_identical(as.vector(coda::as.mcmc(other)[, "a"]), x$a)
    expect_identical(as.vector(posterior::as_draws_matrix(other)[, "a"]), x$a)
    expect_identical(posterior::as_draws_df(x)$a, x$a)
  }
})

test_that("stuck chains are never called converged", {
  set.seed(1)
  for (x in list(rep(2, 400), c(NaN, rnorm(399)))) {
    found <- diagnose(x, chains = 4)
    expect_identical(c(found$rhat, found$ess), c(NA_real_, NA_real_))
    expect_identical(found$table$verdict, "undefined")
  }
  stuck <- diagnose(c(rep(0, 100), rnorm(300)), chains = 4)
  expect_identical(stuck$table$verdict, "stuck")
  expect_false(stuck$converged)
  expect_lt(diagnose(rnorm(100))$rhat, 1.1)
})

test_that("draws of the wrong shape are refused", {
  expect_refusal(diagnose(1:10, chains = 3), "chains")
  expect_refusal(diagnose(array(0, c(9, 2, 1)), chains = 3), "`x` has 2")
  expect_refusal(diagnose(letters), "`x` must be")
  expect_refusal(diagnose(data.frame(a = letters)), "`x\\$a` must be")
  expect_refusal(diagnose(1:10, probs = 2), "`probs` must be")
})
