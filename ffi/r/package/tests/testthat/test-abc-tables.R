# s = a + noise and a ~ N(0, 1), so that at s = 1 the posterior is N(1/2, 1/2).
linear_runs <- function(n = 20000) {
  a <- stream_normals(n, 1)
  noise <- 100 * stream_normals(n, 3)
  data.frame(a, s = a + stream_normals(n, 2), noise)
}

linear_table <- function(..., observed = c(s = 1)) {
  runs <- linear_runs()
  abc_table(runs["a"], runs, observed, ..., seed = 1)
}

expect_exact_posterior <- function(fit, effective = nrow(draws(fit))) {
  a <- draws(fit)$a
  expect_within_errors(mean(a), 0.5, 1.5 * sqrt(0.5 / effective))
  expect_within_errors(var(a), 0.5, 0.5 * sqrt(2 / effective))
}

test_that("a table keeps the closest runs, and counts those that failed", {
  runs <- linear_runs()
  runs$s[1:50] <- NA
  fit <- abc_table(runs["a"], runs$s, 1, n = 300, seed = 1)
  expect_setequal(fit$rows, order(abs(runs$s - 1))[1:300])
  expect_equal(draws(fit)$a, runs$a[fit$rows])
  expect_equal(c(fit$failed, fit$simulations), c(50, 20000))
  expect_output(print(fit), "300 draws from 20,000 simulations")
  expect_warning(linear_table(observed = c(s = 50)), "outside")
})

test_that("adjustment is exact for a linear model at a wide tolerance", {
  expect_exact_posterior(linear_table(tolerance = 2, adjustment = "linear"))
  wide <- linear_table(tolerance = 2)
  expect_exact_posterior(abc_adjust(wide))
  expect_identical(abc_adjust(abc_adjust(wide)), abc_adjust(wide))
  expect_exact_posterior(abc_adjust(toy_abc(tolerance = 2, n = 1000)))
  fit <- abc_smc(noisy_identity, prior(a = dist_normal()), 1, 2, seed = 1)
  expect_exact_posterior(abc_adjust(fit, "linear"), 600)
})

test_that("adjustment keeps to the prior's bounds", {
  p <- prior(a = dist_uniform())
  x <- draws(p, 5000, seed = 1)
  s <- x$a + 0.2 * stream_normals(5000, 2)
  run <- function(...) abc_table(x, s, 0, ..., adjustment = "ridge", seed = 1)
  expect_gt(min(draws(run(p, 0.3))$a), 0)
  expect_lt(min(draws(run(NULL, 0.3))$a), 0)
})

test_that("a learned map is the regression, and others scale or whiten", {
  runs <- linear_runs(5000)
  map <- summary_map(runs[-1], runs["a"])
  line <- lm(a ~ s + noise, runs)
  expect_close(cor(predict(map, runs), fitted(line)), 1, 1e-6)
  expect_close(map$explained, summary(line)$r.squared, 1e-2)
  expect_named(predict(map, c(noise = 0, s = 1)), "a")
  expect_output(print(map), "explained")
  expect_close(summary_map(runs)$scale, vapply(runs, mad, 0), 1e-3)
  white <- predict(summary_map(runs, scaling = "mahalanobis"), runs)
  expect_close(cov(white), diag(3), 1e-3)
})

test_that("distances between samples match their definitions", {
  x <- stream_normals(30, 1)
  y <- stream_normals(30, 2)
  expect_close(sample_distance(x, y), mean(abs(sort(x) - sort(y))))
  expect_equal(sample_distance(rbind(y, y + 2, NA), y), c(0, 2, NA))
  pair <- cbind(x, y)
  moved <- list(pair, pair + rep(3:4, each = 30))
  expect_close(sample_distance(moved, pair, order = 2), c(0, 5))
  kernel <- function(a, b) mean(exp(-outer(a, b, "-")^2 / 2))
  expect_close(
    sample_distance(x, y, "mmd", bandwidth = 1),
    sqrt(kernel(x, x) + kernel(y, y) - 2 * kernel(x, y))
  )
  expect_refusal(sample_distance(x, pair), "1 columns, but needs 2")
})

test_that("model choice gives the exact odds, and counts each one's failures", {
  model <- rep(c("near", "near", "far"), 20000)
  s <- stream_normals(60000, 1) + 3 * (model == "far")
  s[seq(1, 900, 3)] <- NA
  choose <- function(...) abc_model_choice(model, s, 2, ..., seed = 1)
  choice <- choose()
  expect_equal(choice$best, "far")
  expect_share(choice$table["far", "probability"], plogis(1.5), 600)
  expect_equal(choice$table$failed, c(0, 300))
  expect_close(rowSums(choice$confusion), c(1, 1))
  expect_share(diag(choice$confusion), pnorm(1.5), 200)
  weighted <- suppressWarnings(choose(weights = c(near = 20, far = 1)))
  expect_equal(weighted$best, "near")
  expect_true(check_fit(choice, "far")$passed)
  expect_output(print(choice), "1st model .`far`. is the likeliest")
  expect_one_page(choice)
})

test_that("the checks pass a sound analysis, and fault a poor one", {
  sound <- linear_table()
  for (check in list(
    check_tolerance(sound), check_coverage(sound), check_fit(sound),
    check_predictive(sound, noisy_identity, seed = 1),
    check_tolerance(toy_abc(tolerance = 0.1, n = 400))
  )) {
    expect_true(check$passed)
    expect_output(print(check), ".")
    expect_one_page(check)
  }
  expect_warning(check <- check_tolerance(linear_table(tolerance = 3)), "`a`")
  expect_false(check$passed)
  outlying <- suppressWarnings(linear_table(observed = c(s = 7)))
  expect_warning(check <- check_fit(outlying), class = "emuq_warning")
  expect_equal(check$finding, "misfit")
  both <- function(theta) cbind(s = noisy_identity(theta)[, 1], t = theta[, 1])
  expect_warning(
    check <- check_predictive(sound, both, c(t = 9, s = 1), 500, TRUE, 1), "`t`"
  )
  expect_equal(check$bands["t", "below"], 1)
})

test_that("tables name what is wrong with their arguments", {
  runs <- linear_runs(200)
  expect_refusal(abc_table(runs$a[-1], runs$s, 1), "199 runs")
  expect_refusal(abc_table(runs$a, runs, c(z = 1)), "no column `z`")
  expect_refusal(abc_table(runs$a, runs, 1:2), "`observed` has length 2")
  expect_refusal(abc_table(letters, runs$s, 1), "`parameters`")
  expect_refusal(abc_model_choice(rep(1, 200), runs$s, 1), "`model`")
  expect_refusal(abc_adjust(runs), "`fit`")
  expect_refusal(check_coverage(toy_abc()), "`fit`")
  expect_refusal(summary_map(runs, scaling = "learned"), "`parameters`")
})
