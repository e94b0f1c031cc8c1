hyperparameters <- list(
  d1 = list(variance = 1.5, lengthscale = 0.2, nugget = 1e-4),
  d3 = list(variance = 2, lengthscale = c(0.5, 1.5, 25), nugget = 1e-2)
)

plain <- function(x, y, lengthscale = 1, nugget = 0, variance = 1) {
  emulate(x, y, "se", "zero", variance, lengthscale, nugget)
}

test_that("every kernel and trend gives the reference values", {
  tables <- lapply(c("gp_fit", "gp_predict", "gp_loo"), reference)
  cases <- unique(tables[[1]][c("problem", "kernel", "trend")])
  expect_equal(nrow(cases), 18)
  for (case in split(cases, seq_len(nrow(cases)))) {
    key <- do.call(paste, case)
    rows <- lapply(tables, function(all) all[do.call(paste, all[1:3]) == key, ])
    train <- reference(paste0("gp_", case$problem, "_train"))
    test <- reference(paste0("gp_", case$problem, "_test"))
    em <- do.call(emulate, c(
      list(train[names(test)], train$y, case$kernel, case$trend),
      hyperparameters[[case$problem]]
    ))

    fit <- setNames(rows[[1]]$value, rows[[1]]$quantity)
    slopes <- c(paste0("lengthscale", seq_along(test)), "variance", "nugget")
    expect_close(log_marginal_gradient(em), fit[paste0("d_log_", slopes)])
    expect_close(
      c(logLik(em), coef(em)),
      c(fit["log_marginal"], fit[startsWith(names(fit), "beta")])
    )

    predicted <- predict(em, test)
    expect_close(predicted$mean, rows[[2]]$mean)
    expect_close(predicted$sd^2, rows[[2]]$variance)
    joint <- predict_joint(em, test)
    expect_close(joint$covariance[, 1], rows[[2]]$cov_with_point0)

    left <- leave_one_out(em)
    expect_close(list(left$mean, left$sd^2), rows[[3]][c("mean", "variance")])
  }
})

test_that("the default fit predicts a smooth simulator", {
  simulator <- function(x) sin(5 * x$a) + x$b^2
  x <- toy_points(40)
  em <- emulate(x, simulator(x))
  new <- setNames(sobol_points(2, 200, seed = 9), names(x))
  expect_lt(sd(predict(em, new)$mean - simulator(new)), 0.01)
  expect_identical(training_runs(em), list(x = x, y = simulator(x)))
  expect_equal(nobs(em), 40)
})

test_that("length scales can be fixed by name, and NA estimates one", {
  x <- toy_points(20)
  y <- sin(9 * x$a) + x$b
  fit <- function(a) emulate(x, y, lengthscale = c(b = 3, a = a))
  expect_equal(fit(NA)$lengthscale[["b"]], 3)
  best <- optimize(function(a) logLik(fit(a)), c(0.05, 2), maximum = TRUE)
  expect_gt(logLik(fit(NA)), best$objective - 0.01)
})

test_that("outputs that do not vary, and a lone run, are predicted", {
  flat <- predict(emulate(0:4 / 4, rep(7.3, 5)), c(-3, 0.1, 0.5))
  expect_close(flat$mean, rep(7.3, 3))
  expect_true(all(is.finite(flat$sd)))
  lone <- predict(plain(0.5, 2), 1.5)
  expect_close(c(lone$mean, lone$sd^2), c(1.2130613, 0.6321206), 1e-7)
})

test_that("repeated inputs act as one run, or as noisy ones", {
  for (shift in c(0, 1e-12)) {
    em <- plain(c(0, 0.5, 0.5 + shift, 1), c(0, 1, 1, 0), 0.3)
    expect_close(predict(em, 0.25), c(0.593761, sqrt(0.190071)), 2e-6)
  }
  x <- c(0, 0.5, 0.5, 1)
  y <- c(0, 0.9, 1.1, 0)
  noisy <- predict(plain(x, y, 0.3, 0.01), 0.5)
  expect_close(noisy, c(0.9943333, sqrt(0.00497167)), 1e-7)
  expect_refusal(plain(x, y, 0.3), "nugget")
})

test_that("too little data for the trend is refused", {
  expect_refusal(emulate(matrix(0, 0, 2), numeric()), "no complete run")
  expect_refusal(emulate(diag(3), 1:3, trend = "linear"), "trend")
  expect_refusal(emulate(cbind(1:10, 5), sin(1:10), trend = "linear"), "trend")
})

test_that("a nearly singular covariance keeps its small variances", {
  em <- plain(0:10 / 10, 0:10 / 10, 5, 1e-8, 100)
  variance <- predict(em, c(0.55, 1.5))$sd^2
  expect_close(variance / c(2.487e-9, 5.288e-6), c(1, 1), 0.01)
  joint <- predict_joint(em, c(0.55, 1.5))$covariance
  expect_close(diag(joint) / variance, c(1, 1), 0.01)
})

test_that("sd is of the function, unless noise is asked for", {
  em <- plain(0, 1, nugget = 0.25)
  for (x in c(0, 1e-9)) {
    expect_close(predict(em, x), c(0.8, sqrt(0.2)))
    expect_close(predict(em, x, noise = TRUE), c(0.8, sqrt(0.45)))
  }
})

test_that("runs with NA are dropped and reported", {
  x <- toy_points(12)
  y <- replace(x$a + x$b, 3, NaN)
  x$b[7] <- NA
  expect_warning(em <- emulate(x, y), "dropped 2 of 12", class = "emuq_warning")
  expect_identical(em$dropped, c(3L, 7L))
  expect_identical(em$bytes, emulate(x[-c(3, 7), ], y[-c(3, 7)])$bytes)
})

test_that("adding runs is fitting them all, and leaves the original alone", {
  small <- toy_emulator(n = 13)
  whole <- toy_emulator(n = 30)
  runs <- training_runs(whole)
  grown <- add_runs(small, runs$x[14:30, 2:1], runs$y[14:30])
  expect_close(predict(grown, toy_points(9)), predict(whole, toy_points(9)))
  expect_identical(training_runs(grown), runs)
  expect_identical(predict(small), predict(toy_emulator(n = 13)))
  expect_warning(lost <- add_runs(small, runs$x[14:15, ], c(1, NA)), "dropped")
  expect_equal(c(lost$runs, lost$dropped), c(14, 15))
  expect_refusal(add_runs(small, c(a = 1), 1), "`x` has no column `b`")
})

test_that("bad training data and options are refused by name", {
  x <- toy_points(6)
  expect_refusal(emulate(x, 1:5), "`y` has 5 values, but `x` has 6 rows")
  expect_refusal(emulate(x, letters[1:6]), "`y`")
  expect_refusal(emulate(x, cbind(x, z = "a")), "`y\\$z`")
  expect_refusal(emulate(x, c(1:5, Inf)), "`y` is infinite in row 6")
  expect_refusal(emulate(x / (1:6 != 4), 1:6), "`x` is infinite in row 4")
  expect_refusal(emulate(cbind(x, f = gl(2, 3)), 1:6), "`x\\$f`")
  expect_refusal(emulate(setNames(x, c("a", "a")), 1:6), "name of its own")
  expect_refusal(emulate(y ~ a, 1:6), "`x`")
  expect_refusal(emulate(x[0], 1:6), "`x` has no columns")
  expect_refusal(emulate(x, 1:6, kernel = "rbf"), "`kernel`.*\"matern52\"")
  expect_refusal(emulate(x, 1:6, trend = 1), "`trend`")
  expect_refusal(emulate(x, 1:6, variance = -1), "variance")
  expect_refusal(emulate(x, 1:6, nugget = NA), "`nugget`")
  expect_refusal(emulate(x, 1:6, lengthscale = 1:3), "`lengthscale`")
  expect_refusal(emulate(x, 1:6, lengthscale = c(a = 1, z = 1)), "for `b`")
  expect_refusal(emulate(x, 1:6, lengthscale = c(1, 0)), "lengthscale\\[2\\]")
  expect_refusal(leave_one_out(x), "`em`")
})
