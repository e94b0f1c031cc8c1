em <- toy_emulator()

test_that("every form of the same points gives the same prediction", {
  x <- toy_points(5)
  expected <- predict(em, x)
  expect_named(expected, c("mean", "sd"))
  forms <- list(
    x[2:1], cbind(label = "run", x), as.list(x), as.matrix(x[2:1]),
    unname(as.matrix(x))
  )
  for (form in forms) expect_identical(predict(em, form), expected)
  expect_close(predict(em, c(b = x$b[1], a = x$a[1])), expected[1, ])
  expect_identical(predict(em, cbind(0:1, 1L)), predict(em, cbind(0:1, 1)))
  expect_identical(row.names(predict(em, x[c(4, 2), ])), c("4", "2"))
  expect_identical(predict(em, x[0, ]), expected[0, ])
})

test_that("an emulator without names takes columns in order", {
  runs <- training_runs(em)
  unnamed <- emulate(unname(as.matrix(runs$x)), runs$y)
  expect_close(predict(unnamed, runs$x)$mean, runs$y, 1e-3)
})

test_that("with one input, a vector is many points unless it names the input", {
  line <- emulate(data.frame(a = 1:6), sqrt(1:6))
  expect_equal(nrow(predict(line, c(2.5, 3.5))), 2)
  expect_identical(predict(line, c(b = 9, a = 2.5)), predict(line, 2.5))
})

test_that("many points, some with NA, are each predicted as if alone", {
  x <- toy_points(5000)
  gaps <- c(1, 1920, 1921, 2500:2600, 5000)
  x$b[gaps] <- NA
  all <- predict(em, x, outside = TRUE)
  expect_equal(which(is.na(all), arr.ind = TRUE)[, "row"], rep(gaps, 3))
  for (row in c(2, 1919, 1922, 2601, 3841, 4999)) {
    expect_close(all[row, ], predict(em, x[row, ], outside = TRUE))
  }
  expect_equal(predict(em, x, sd = FALSE), all["mean"])
  expect_true(all(is.na(predict(em, c(NA, NA)))))
})

test_that("points outside the training range are flagged", {
  flags <- predict(em, cbind(c(0.5, 1.5, 0.5), c(0.5, 0.5, -1)), outside = TRUE)
  expect_identical(flags$outside, c(FALSE, TRUE, TRUE))
})

test_that("gradients are those of the predictions", {
  x <- toy_points(2000)
  slopes <- predict_gradient(em, x)
  for (input in names(x)) {
    nudged <- function(by) predict(em, replace(x, input, x[input] + by))
    up <- nudged(1e-5)
    down <- nudged(-1e-5)
    expect_close(slopes$mean[, input], (up$mean - down$mean) / 2e-5, 1e-6)
    expect_close(slopes$variance[, input], (up$sd^2 - down$sd^2) / 2e-5, 1e-6)
  }
})

test_that("draws have the joint mean and covariance", {
  x <- data.frame(a = c(1.3, 1.5, -0.4), b = 0.5)
  joint <- predict_joint(em, x)
  centred <- sweep(draws(em, x, n = 4000, seed = 1), 2, joint$mean)
  for (j in 1:3) {
    expect_mean(centred[, j], 0)
    expect_mean(centred[, 1] * centred[, j], joint$covariance[1, j])
  }
})

test_that("bad points are refused by name", {
  x <- toy_points(3000)
  expect_refusal(predict(em, x["a"]), "`newdata` has no column `b`")
  expect_refusal(predict(em, cbind(x, a = 1)), "two columns `a`")
  expect_refusal(predict(em, 1:3), "`newdata` has 3 values")
  expect_refusal(predict(em, "a"), "`newdata`")
  expect_refusal(predict(em, NULL), "`newdata`")
  expect_refusal(predict(em, matrix("a", 1, 2)), "`newdata`")
  expect_refusal(predict(em, list(a = 1:2, b = 1)), "`newdata\\$b`")
  expect_refusal(predict(em, data.frame(a = 1, b = "1")), "`newdata\\$b`")
  expect_refusal(predict(em, x, se.fit = TRUE), "`se.fit`")
  expect_refusal(predict(em, new_data = x), "`new_data`")
  expect_refusal(predict(em, sd = NA), "`sd`")
  expect_refusal(predict_joint(em, c(1, NA)), "`newdata` is NA")
  x$a[c(2400, 2500)] <- c(NA, Inf)
  expect_refusal(predict(em, x), "`newdata` is infinite in row 2500")
})
