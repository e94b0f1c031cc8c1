square <- prior(a = dist_uniform(), b = dist_uniform())
truth <- function(x) sin(4 * x$a) + x$b^2

test_that("the default transforms a skewed output, unless a part is named", {
  x <- stats::setNames(sobol_points(2, 30, seed = 1), c("a", "b"))
  skewed <- function(x) exp(4 * truth(x))
  new <- toy_points(200)
  error <- function(...) {
    sqrt(mean((predict(emulate(x, skewed(x), ...), new)$mean - skewed(new))^2))
  }
  plain <- error(kernel = "se")
  expect_lt(error(), plain / 2)
  expect_lt(error(kernel = "se", transforms = TRUE), plain / 2)
  expect_identical(error(kernel = "se", transforms = FALSE), plain)
  em <- emulate(x, skewed(x))
  far <- c(a = 1.3, b = 1.3)
  limits <- unlist(predict(em, far, probs = c(0.1, 0.9))[c("10%", "90%")])
  drawn <- draws(em, far, 4000, seed = 1)
  expect_share(c(mean(drawn < limits[1]), mean(drawn > limits[2])), 0.1, 4000)
})

test_that("a plain model's quantiles are normal ones", {
  fit <- predict(toy_emulator(), toy_points(5), noise = TRUE, probs = 0.025)
  expect_close(fit[["2.5%"]], qnorm(0.025, fit$mean, fit$sd))
  expect_refusal(predict(toy_emulator(), c(0, 0), probs = 1), "`probs`")
})

test_that("a sparse fit predicts, draws and validates", {
  x <- stats::setNames(sobol_points(2, 300, seed = 1), c("a", "b"))
  em <- emulate(x, truth(x), kernel = "se", method = "sparse", inducing = 50)
  expect_identical(em$kind, "sparse")
  new <- toy_points(20)
  expect_close(predict(em, new)$mean, truth(new), 0.01)
  expect_close(draws(em, new, seed = 1), truth(new), 0.02)
  held <- validate(em)$runs
  expect_close(held$observed, truth(x)[held$run])
  expect_equal(which(!is.na(leave_one_out(em)$mean)), held$run)
  outside <- predict(em, rbind(0.5, 2, c(NA, 0)), outside = TRUE)$outside
  expect_identical(outside, c(FALSE, TRUE, NA))
  expect_refusal(add_runs(em, new, truth(new)), "exact.*\"sparse\"")
})

test_that("hold-out figures are those of the joint prediction", {
  em <- toy_emulator()
  x <- toy_points(12)
  check <- validate(em, x, truth(x))
  joint <- predict_joint(em, x)
  covariance <- joint$covariance + diag(1e-5, 12)
  distance <- mahalanobis(truth(x), joint$mean, covariance)
  expect_close(check$report$mahalanobis, distance, 1e-6)
  expect_close(sum(check$pivoted$error^2), distance, 1e-6)
  expect_identical(check$pivoted$run[1], which.max(diag(covariance)))
  errors <- truth(x) - joint$mean
  expect_close(check$runs$score, errors / sqrt(diag(covariance)), 1e-6)
  expect_close(check$report$rmse, sqrt(mean(errors^2)))
  expect_equal(validate(em, x, c(NA, truth(x)[-1]))$runs$run, 2:12)
  expect_refusal(validate(em, x), "both")
  expect_refusal(validate(em, x, 1:3), "`y` has 3")
})

test_that("the verdict catches a variance that is far too small", {
  x <- toy_points(30)
  em <- emulate(x, truth(x), "matern32", "zero", 1e-6, 1, 0)
  expect_identical(validate(em)$verdict, "overconfident")
  expect_close(validate(em)$runs$mean, leave_one_out(em)$mean)
  expect_output(print(validate(em)), "verconfident")
})

test_that("a sum of uniforms has a triangular distribution", {
  x <- toy_points(20)
  em <- emulate(x, x$a + x$b)
  found <- uncertainty(
    em, square, 0.125, c(0.5, 1.2),
    points = 128, realisations = 80, seed = 1
  )
  parts <- found[c("mean", "variance", "quantiles", "cdf")]
  column <- function(name) unlist(lapply(parts, `[[`, name))
  errors <- sqrt(column("sampling_sd")^2 + column("emulator_sd")^2)
  expect_within_errors(column("value"), c(1, 1 / 6, 0.5, 0.125, 0.68), errors)
  expect_lt(max(errors), 0.02)
  expect_equal(summary(found)$table$statistic, c("mean", "variance", "12.5%"))
  expect_refusal(uncertainty(em, prior(a = dist_uniform())), "`prior`")
})

test_that("an extended design fills the part that was empty", {
  p <- prior(a = dist_normal())
  old <- data.frame(other = 0, a = qnorm((1:10 - 0.5) / 20))
  new <- extend_design(old, p, 10, seed = 1)
  expect_lte(ks.test(c(old$a, new$a), pnorm)$statistic, 2 / 20)
  expect_gt(min(extend_design(c(0.1, 0.3), 1, 2, seed = 1)$x1), 0.5)
  expect_refusal(extend_design(old["other"], p, 1), "`existing`")
})

test_that("the next run is the candidate that lowers the variance most", {
  em <- emulate(c(0, 0.1, 0.2, 1), c(0, 1, 0, 1), "se", "zero", 1, 0.2, 1e-8)
  grid <- (1:500 - 0.5) / 500
  variance <- function(em) mean(predict(em, grid)$sd^2)
  candidates <- c(0.05, 0.3, 0.6, 0.9)
  left <- sapply(candidates, function(x) variance(add_runs(em, x, 0)))
  best <- next_runs(em, prior(u = dist_uniform()), 1, candidates, seed = 1)
  expect_identical(best$u, candidates[which.min(left)])
  expect_close(attr(best, "variance_left"), min(left) / variance(em), 0.01)
  expect_equal(dim(next_runs(toy_emulator(), square, 3, seed = 1)), c(3, 2))
})
