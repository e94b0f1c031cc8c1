x <- stats::setNames(sobol_points(2, 20, seed = 1), c("a", "b"))
simulator <- function(x) {
  cbind(flow = sin(4 * x$a) + x$b^2, head = 50 * x$a * x$b)
}
y <- simulator(x)
new <- toy_points(3)

test_that("independent outputs are each fitted alone, without their NA", {
  y[2, "head"] <- NA
  expect_warning(em <- emulate(x, y), "1 of 20 runs from the outputs")
  alone <- list(emulate(x, y[, "flow"]), emulate(x[-2, ], y[-2, "head"]))
  fit <- predict(em, new, probs = 0.9)
  for (j in 1:2) {
    expected <- predict(alone[[j]], new, probs = 0.9)
    expect_close(lapply(fit, function(column) column[, j]), expected)
  }
  expect_identical(colnames(predict(em, new[1, ])$sd), c("flow", "head"))
  expect_identical(emulator_parts(em)$head$bytes, alone[[2]]$bytes)
  expect_equal(validate(em)$report$runs, c(20, 19))
  expect_close(leave_one_out(em)$mean[, "flow"], leave_one_out(alone[[1]])$mean)
  drawn <- draws(em, new, 500, seed = 1)
  expect_within_errors(colMeans(drawn), fit$mean, fit$sd / sqrt(500))
  swapped <- simulator(new)[, 2:1]
  expect_close(validate(em, new, swapped)$runs$observed, simulator(new))
})

test_that("names survive a file", {
  file <- tempfile()
  names(x) <- c("a b", "\u03b2")
  together <- list(emulate_shared(x, y), emulate_field(x, y, modes = 2))
  alone <- emulate(x, y[, 2, drop = FALSE])
  for (em in c(list(emulate(x, y), alone), together)) {
    save_emulator(em, file)
    back <- load_emulator(file)
    kept <- c("kind", "inputs", "outputs")
    expect_identical(back[kept], em[kept])
    expect_identical(predict(back, x), predict(em, x))
  }
})

test_that("a shared factor gives each output's own kriging mean", {
  em <- emulate_shared(x, y, "se", "zero", 0.5, 1e-6)
  kernel <- exp(-as.matrix(dist(rbind(x, new)))^2 / 0.5)
  weights <- solve(kernel[1:20, 1:20] + diag(1e-6, 20), y)
  expect_close(predict(em, new)$mean, kernel[21:23, 1:20] %*% weights, 1e-6)
  expect_named(em$variances, c("flow", "head"))
})

test_that("history matching takes every kind of many outputs", {
  for (em in list(emulate_shared(x, y), emulate_field(x, y, modes = 2))) {
    fit <- predict(em, new, noise = TRUE)
    expected <- t(abs(t(fit$mean) - c(1, 9)) / sqrt(t(fit$sd)^2 + 0.25))
    observed <- c(head = 9, flow = 1)
    expect_close(implausibility(em, new, observed, 0.5, each = TRUE), expected)
    worst <- apply(expected, 1, max)
    keep <- not_ruled_out(em, new, observed, 0.5, cutoff = mean(worst))
    expect_identical(keep, worst <= mean(worst))
  }
  em <- emulate(x, y)
  expect_identical(
    implausibility(em, new, observed, 1),
    implausibility(emulator_parts(em), new, c(1, 9), 1)
  )
})

test_that("a field of rank two is emulated by two components", {
  field <- function(x) outer(x$a, sin(1:30)) + outer(x$b^2, cos(1:30))
  em <- emulate_field(x, field(x))
  expect_equal(em$expansion$modes, 2)
  expect_close(predict(em, new)$mean, field(new), 0.01)
  expect_close(to_fields(em, to_coefficients(em, field(new))), field(new))
  expect_refusal(emulate_field(x, field(x), 0.9, 2), "not both")
  expect_refusal(emulate_field(x, field(x), kernal = "se"), "kernal")
})

test_that("an expansion has the covariance's eigenvalues", {
  points <- seq(0, 1, length.out = 15)
  covariance <- 2 * exp(-as.matrix(dist(points)) / 0.3)
  e <- karhunen_loeve(points, "exponential", 2, 0.3, mean = 5, modes = 15)
  expect_close(e$variances, eigen(covariance)$values)
  expect_close(tcrossprod(e$basis), covariance)
  expect_close(to_fields(e, c(1, numeric(14))), 5 + e$basis[, 1])
  few <- karhunen_loeve(covariance = covariance, modes = 3)
  expect_close(few$variances, e$variances[1:3])
  drawn <- draws(e, 2000, seed = 1)
  expect_mean((drawn[, 1] - 5) * (drawn[, 3] - 5), covariance[1, 3])
  expect_close(principal_components(y, modes = 2)$variances, prcomp(y)$sdev^2)
  expect_refusal(karhunen_loeve(points), "`lengthscale`")
  expect_refusal(karhunen_loeve(points, covariance = covariance), "`points`")
})
