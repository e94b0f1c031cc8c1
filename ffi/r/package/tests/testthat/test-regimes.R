x <- (1:40 - 0.5) / 40
switched <- function(x) ifelse(x < 0.4, 0, 2 + sin(3 * x))

test_that("a switch is found, and each side is predicted", {
  em <- emulate_regimes(x, switched(x))
  expect_equal(em$regimes$runs, c(16, 24))
  expect_equal(em$regimes$constant, c(0, NA))
  at <- c(0.1, 0.8)
  expect_close(predict(em, at, probs = 0.5)[["50%"]], switched(at), 1e-3)
  file <- tempfile()
  save_emulator(em, file)
  expect_identical(load_emulator(file), em)
})

test_that("labels keep their names, and follow the runs that are kept", {
  labels <- ifelse(x < 0.4, "off", "flowing")
  y <- replace(switched(x), 1, NA)
  expect_warning(em <- emulate_regimes(x, y, labels), "dropped 1")
  expect_identical(em$labels, labels[-1])
  expect_gt(regime_probabilities(em, 0.1)[, "off"], 0.9)
  expect_refusal(emulate_regimes(x, switched(x), 1:3), "`labels`")
})

test_that("a classifier of mirrored classes is even at the mirror", {
  chances <- regime_probabilities(classify(x, x > 0.5), c(0.1, 0.5, 0.9))
  expect_close(chances[, "1"], rev(chances[, "0"]), 1e-3)
  expect_gt(chances[3, "1"], 0.9)
  expect_refusal(regime_probabilities(toy_emulator(), 1:2), "regimes")
})

test_that("a stochastic emulator finds the mean and the changing noise", {
  runs <- rep(x, 10)
  noise <- function(x) 0.05 * exp(2 * x)
  y <- sin(3 * runs) + noise(runs) * stream_normals(400, seed = 1)
  em <- emulate_stochastic(data.frame(u = runs), y)
  expect_equal(em$distinct, 40)
  at <- c(0.15, 0.85)
  # About 100 runs are near each point.
  expect_within_errors(log(noise_sd(em, at)), log(noise(at)), sqrt(1 / 200))
  fit <- predict(em, at)
  expect_within_errors(fit$mean, sin(3 * at), fit$sd)
  file <- tempfile()
  save_emulator(em, file)
  expect_identical(load_emulator(file), em)
})
