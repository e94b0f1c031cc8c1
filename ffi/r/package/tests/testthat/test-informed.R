x <- c(0, 0.3, 0.7, 1)
informed <- function(..., y = sin(3 * x), trend = "zero") {
  emulate_informed(
    x, y, ...,
    kernel = "se", trend = trend, variance = 1, lengthscale = 0.3, nugget = 0
  )
}

test_that("a known slope gives the Gaussian conditional", {
  em <- informed(known(slope_at(0.5), 2, sd = 0.1))
  k <- function(u, v) exp(-outer(u, v, "-")^2 / 0.18)
  with_slope <- function(u) cbind(k(u, x), k(u, 0.5) * (u - 0.5) / 0.09)
  gram <- rbind(with_slope(x), c(with_slope(x)[, 5], 1 / 0.09 + 0.01))
  at <- c(0.2, 0.6)
  expected <- with_slope(at) %*% solve(gram, c(sin(3 * x), 2))
  expect_close(predict(em, at)$mean, expected, 1e-6)
})

test_that("integrals and combinations are obeyed, and predicted", {
  rise <- value_at(c(0.4, 0.9)) - 2 * value_at(0.1)
  em <- informed(list(known(integral_over(0, 1), 0.7), known(rise, c(1, 0))))
  mean <- function(u) predict(em, u)$mean
  expect_close(integrate(mean, 0, 1)$value, 0.7, 1e-5)
  expect_close(mean(c(0.4, 0.9)) - 2 * mean(0.1), c(1, 0), 1e-5)
  expect_close(predict(em, sum_of(value_at(x)) / 4)$mean, sum(mean(x)) / 4)
  slope <- diff(mean(0.2 + c(-1e-4, 1e-4))) / 2e-4
  expect_close(predict(em, slope_at(0.2))$mean, slope, 1e-5)
  expect_close(predict_joint(em, rise)$mean, c(1, 0), 1e-5)
})

test_that("draws obey bounds on slopes", {
  slopes <- slope_at(seq(0, 1, 0.2))
  y <- c(0, 0.1, 1.9, 2)
  expect_lt(min(draws(informed(y = y), slopes, 50, seed = 1)), 0)
  em <- informed(bounded(slopes, lower = 0), y = y)
  expect_gte(min(draws(em, slopes, 50, seed = 1)), -1e-6)
})

test_that("a mean function and a basis carry on far from the runs", {
  em <- informed(
    y = x^2 + 3 * sin(x), mean = function(x) x[, 1]^2, basis = sin
  )
  expect_close(coef(em), 3, 1e-6)
  expect_close(predict(em, 9)$mean, 81 + 3 * sin(9), 1e-6)
  slope <- slope_at(9, mean = 18, basis = cos)
  expect_close(predict(em, 2 * slope)$mean, 2 * (18 + 3 * cos(9)), 1e-6)
  expect_refusal(predict(em, slope_at(9)), "its `mean`")
  file <- tempfile()
  save_emulator(em, file)
  expect_refusal(predict(load_emulator(file), 9), "its `mean`")
})

test_that("statements that make no sense are refused", {
  expect_refusal(informed(known(slope_at(0, "z"), 1)), "`input`")
  expect_refusal(informed(known(value_at(1:3), 1:2)), "`value`")
  expect_refusal(informed(value_at(1)), "`known`")
  expect_refusal(informed(known(integral_over(1, 1), 0)), "equal")
  expect_refusal(value_at(1) * value_at(2), "multiplied")
  expect_refusal(predict(toy_emulator(), value_at(1:2)), "emulate_informed")
})
