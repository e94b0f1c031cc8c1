families <- list(
  dist_uniform, dist_log_uniform, dist_normal, dist_truncated_normal,
  dist_log_normal, dist_exponential, dist_gamma, dist_inverse_gamma, dist_beta,
  dist_student_t, dist_discrete_uniform
)

continuous <- prior(
  uniform = dist_uniform(-3, 7), log_uniform = dist_log_uniform(0.1, 20),
  normal = dist_normal(1, sd = 2), truncated = dist_truncated_normal(1, 2, 0),
  log_normal = dist_log_normal(0.5, 0.7), exponential = dist_exponential(3),
  gamma = dist_gamma(2, rate = 3), inverse = dist_inverse_gamma(3, scale = 2),
  beta = dist_beta(2, 5), t = dist_student_t(4, location = 1, scale = 2)
)

test_that("every family has the reference density and distribution function", {
  table <- reference("distributions")
  expect_setequal(table$family, seq_along(families))
  for (case in split(table, paste(table$family, table$parameters))) {
    parameters <- as.numeric(strsplit(case$parameters[1], " ")[[1]])
    d <- do.call(families[[case$family[1]]], as.list(parameters))
    # Rounding grows with a very large or very small shape.
    shapes <- d$parameters[grep("shape|df", names(d$parameters))]
    tolerance <- max(1e-9, 2e-14 * shapes, 1e-15 / shapes)
    expect_close(log_density(d, case$x), case$log_density, tolerance)
    expect_close(cdf(d, case$x), case$cdf, tolerance)
  }
})

test_that("parameters mean what they do in stats", {
  p <- c(0.01, 0.4, 0.95)
  expected <- list(
    qunif(p, -3, 7), exp(qunif(p, log(0.1), log(20))), qnorm(p, 1, 2),
    qnorm(pnorm(-0.5) + p * pnorm(0.5), 1, 2), qlnorm(p, 0.5, 0.7), qexp(p, 3),
    qgamma(p, 2, 3), 1 / qgamma(1 - p, 3, 2), qbeta(p, 2, 5), 1 + 2 * qt(p, 4)
  )
  expect_close(quantile(continuous, p), expected)
  expect_equal(quantile(dist_discrete_uniform(1, 6), p), c(1, 3, 6))
})

test_that("a prior's draws follow its parts, and are independent", {
  levels <- cdf(continuous, draws(continuous, 4000, seed = 1))
  expect_named(levels, names(continuous))
  expect_share(colMeans(levels < 0.3), 0.3, 4000)
  correlation <- cor(levels)
  expect_within_errors(correlation[upper.tri(correlation)], 0, 1 / sqrt(4000))
})

test_that("the map to the real line inverts, with the stated slope", {
  x <- draws(continuous, 20, seed = 2)
  z <- to_real(continuous, x)
  back <- from_real(continuous, z)
  expect_close(back$x, x)
  nudged <- function(by) from_real(continuous, z + by)$x
  slopes <- (nudged(1e-5) - nudged(-1e-5)) / 2e-5
  expect_close(back$log_slope, rowSums(log(slopes)), 1e-6)
})

test_that("a prior matches columns by name, and NA gives NA", {
  p <- prior(a = dist_exponential(2), b = dist_normal(1, 3))
  x <- data.frame(b = c(0, 1, NA), label = "run", a = c(2, -1, 1))
  expected <- dexp(x$a, 2, log = TRUE) + dnorm(x$b, 1, 3, log = TRUE)
  expect_equal(log_density(p, x), expected)
  expect_equal(log_density(p, c(b = 0, a = 2)), expected[1])
  expect_identical(cdf(p$b, c(u = NA, v = 1)), c(u = NA, v = 0.5))
})

test_that("a Latin hypercube has one point in each stratum of the prior", {
  levels <- cdf(continuous, latin_hypercube(continuous, 17, seed = 1))
  for (level in levels) expect_equal(sort(ceiling(17 * level)), 1:17)
})

test_that("Sobol' points are balanced, and can be extended", {
  whole <- sobol_points(3, 64, seed = 5)
  expect_true(all(table(ceiling(8 * whole$x1), ceiling(8 * whole$x2)) == 1))
  expect_close(sobol_points(3, 24, skip = 40, seed = 5), whole[41:64, ], 0)
})

test_that("bad distributions and designs are refused by name", {
  expect_refusal(dist_normal(0, -1), "sd")
  expect_refusal(dist_normal("0"), "`mean` must be one number, not \"0\"")
  expect_refusal(dist_uniform(NA, 1), "`lower`")
  expect_refusal(dist_uniform(2, 1), "upper")
  expect_refusal(dist_beta(1:2, 1), "`shape1`")
  expect_refusal(prior(), "name")
  expect_refusal(prior(dist_normal()), "name")
  expect_refusal(prior(a = dist_normal(), a = dist_normal()), "name")
  expect_refusal(prior(a = 1), "`a` must be a distribution")
  expect_refusal(cdf(1, 1), "`d`")
  expect_refusal(cdf(dist_normal(), "a"), "`x`")
  expect_refusal(quantile(dist_normal(), 2), "`probs`")
  expect_refusal(draws(dist_normal(), size = 2), "`size`")
  expect_refusal(draws(1), "`object`")
  expect_refusal(latin_hypercube(2, 2.5), "`n`")
  expect_refusal(sobol_points("a", 2), "`prior`")
  expect_refusal(sobol_points(2, 2, seed = Inf), "`seed`")
})
