em <- list(
  wave = toy_emulator(), sum = toy_emulator(`+`, 50),
  product = toy_emulator(`*`)
)
observed <- c(wave = 1.1, sum = 1, product = 0.2)
x <- toy_points(2500)
predictions <- lapply(em, predict, x)
gaps <- sweep(sapply(predictions, `[[`, "mean"), 2, observed)
variances <- sapply(predictions, `[[`, "sd")^2

test_that("implausibility counts all three variances, with outputs by name", {
  sd <- c(wave = 0.1, sum = 0.05, product = 0.02)
  expected <- abs(gaps) / sqrt(sweep(variances, 2, sd^2 + 0.03^2, `+`))
  score <- function(...) {
    implausibility(em, x, rev(observed), rev(sd), 0.03, ...)
  }
  expect_equal(score(each = TRUE), expected)
  for (nth in 1:3) {
    expect_close(score(nth = nth), apply(expected, 1, sort)[4 - nth, ])
  }
  expect_close(implausibility(em$sum, x, 1, 0.05, 0.03), expected[, "sum"])
})

test_that("screening makes the decisions of the full scores, NA included", {
  x$a[c(5, 2000)] <- NA
  for (nth in 1:2) {
    keep <- not_ruled_out(em, x, observed, 0.05, nth = nth, cutoff = 2)
    expect_identical(keep, implausibility(em, x, observed, 0.05, 0, nth) <= 2)
    expect_setequal(keep, c(TRUE, FALSE, NA))
  }
})

test_that("the multivariate score is the squared Mahalanobis distance", {
  errors <- diag(1:3) / 100 + 0.004
  dimnames(errors) <- list(names(em), names(em))
  noise <- vapply(em, function(one) one$nugget + one$jitter, 0)
  expected <- vapply(1:20, function(i) {
    mahalanobis(gaps[i, ], FALSE, errors + diag(variances[i, ] + noise))
  }, 0)
  scores <- multivariate_implausibility(
    em, rbind(NA, x[1:20, ]), observed, errors[3:1, 3:1]
  )
  expect_equal(scores, c(NA, expected))
})

test_that("the multivariate score counts a fitted nugget, as the others do", {
  at <- seq(0, 1, length.out = 40)
  noisy <- emulate(at, at + 0.1 * stream_normals(40, 1), kernel = "se")
  expect_equal(
    multivariate_implausibility(noisy, 0.5, 1, matrix(0.01^2)),
    implausibility(noisy, 0.5, 1, 0.01)^2,
    tolerance = 1e-6
  )
})

test_that("bad targets are refused by name", {
  expect_refusal(implausibility(1, x, 1, 1), "`em`")
  expect_refusal(implausibility(list(), x, 1, 1), "`em`")
  expect_refusal(implausibility(em, x, 1, 1), "`observed` has length 1")
  expect_refusal(implausibility(em, x, observed[-2], 1), "`observed`.*`sum`")
  expect_refusal(implausibility(em$sum, x, NA, 1), "`observed`")
  expect_refusal(implausibility(em$sum, x, mean, 1), "`observed`")
  expect_refusal(implausibility(em, x, observed, -1), "`sd`")
  expect_refusal(implausibility(em, x, observed, 1, "a"), "`discrepancy`")
  expect_refusal(implausibility(em, x, observed, 1, nth = 4), "`nth`")
  expect_refusal(not_ruled_out(em, x, observed, 1, cutoff = -1), "cutoff")
  other <- list(em$sum, emulate(1:5, sin(1:5)))
  expect_refusal(not_ruled_out(other, x, 1:2, 1), "same inputs")
  for (covariance in list(diag(2), matrix(1:9, 3), "a")) {
    expect_refusal(
      multivariate_implausibility(em, x, observed, covariance), "`covariance`"
    )
  }
})
