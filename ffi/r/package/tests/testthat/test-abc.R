expect_cubic_posterior <- function(case, ...) {
  fit <- abc_rejection(
    cubic, prior(theta = dist_uniform(-10, 10)), 2, ...,
    n = 4000, vectorised = TRUE, seed = 1
  )
  summary <- reference("abc_summary")
  summary <- summary[summary$case == case, ]
  curve <- reference("abc_cdf")
  curve <- curve[curve[[case]] > 0.02 & curve[[case]] < 0.98, ]
  expect_share(fit$acceptance, summary$acceptance, fit$simulations)
  expect_mean(draws(fit)$theta, summary$mean)
  expect_share(stats::ecdf(draws(fit)$theta)(curve$theta), curve[[case]], 4000)
}

test_that("the cubic toy has the reference posterior at each tolerance", {
  for (tolerance in c(10, 7.5, 5, 2.5, 1)) {
    expect_cubic_posterior(paste0("eps", tolerance), tolerance = tolerance)
  }
})

test_that("probabilistic acceptance is exact for the stated error", {
  expect_cubic_posterior("gaussian1", errors = dist_normal())
  expect_cubic_posterior(
    "gaussian1",
    distance = function(x, observed) (x - observed)^2 / 2, probabilistic = TRUE
  )
})

test_that("a tolerance of zero keeps exact matches, or stops at the budget", {
  set.seed(1)
  p <- prior(chance = dist_uniform())
  simulate <- function(theta) rbinom(1, 10, theta["chance"])
  fit <- abc_rejection(simulate, p, 3, tolerance = 0)
  expect_share(fit$acceptance, 1 / 11, fit$simulations)
  expect_mean(draws(fit)$chance, 1 / 3)
  expect_mean((draws(fit)$chance - 1 / 3)^2, 0.130744^2)
  expect_warning(
    none <- abc_rejection(simulate, p, 3.5, tolerance = 0, budget = 500),
    "`budget` of 500", class = "emuq_warning"
  )
  expect_equal(c(none$simulations, dim(draws(none))), c(500, 0, 1))
  expect_identical(none$ending, "budget")
})

test_that("failed runs are counted and never kept", {
  simulate <- function(theta) if (theta < 0) NA else c(sqrt(theta), 0)
  p <- prior(a = dist_uniform(-1, 1))
  fit <- abc_rejection(simulate, p, c(0.5, 0), 0.1, seed = 1)
  expect_share(fit$failed / fit$simulations, 0.5, fit$simulations)
  expect_share(fit$acceptance, 0.1, fit$simulations)
  expect_true(all(abs(draws(fit)$a - 0.26) <= 0.1 + 1e-12))
  expect_mean(draws(fit)$a, 0.26)
})

test_that("with no tolerance, the closest of the whole budget are kept", {
  seen <- NULL
  simulate <- function(theta) (seen <<- c(seen, theta))[length(seen)]
  fit <- toy_abc(simulate, tolerance = NULL, n = 10, budget = 300)
  expect_length(seen, 300)
  expect_setequal(draws(fit)$a, unname(seen[order(abs(seen - 1))[1:10]]))
  expect_equal(fit$tolerance, max(abs(draws(fit)$a - 1)))
})

test_that("each distance is as stated, with summaries matched by name", {
  p <- prior(a = dist_normal(), b = dist_uniform(), c = dist_normal(5))
  observed <- c(c = 5, a = 0)
  scaled <- function(fit) cbind(draws(fit)$c - 5, draws(fit)$a / 2)
  for (vectorised in c(FALSE, TRUE)) {
    run <- function(...) {
      abc_rejection(identity, p, observed, 1, 300, ...,
        scale = c(a = 2, c = 1), vectorised = vectorised, seed = 1
      )
    }
    fit <- run()
    expect_identical(fit$outputs, as.matrix(draws(fit)[c("c", "a")]))
    expect_close(fit$distances, sqrt(rowSums(scaled(fit)^2)))
    fit <- run(distance = "max")
    expect_close(fit$distances, apply(abs(scaled(fit)), 1, max))
  }
})

test_that("a distance of the user's own can compare any objects", {
  fit <- toy_abc(
    function(theta) list(value = noisy_identity(theta)), list(value = 1),
    distance = function(x, observed) abs(x$value - observed$value)
  )
  expect_identical(draws(fit), draws(toy_abc()))
})

test_that("inputs that a simulator keeps are not overwritten", {
  kept <- list()
  simulate <- function(theta) kept[[length(kept) + 1]] <<- theta
  fit <- toy_abc(simulate, tolerance = Inf, vectorised = TRUE, batch = 10)
  expect_identical(unlist(kept), draws(fit)$a)
})

test_that("bad arguments and results are refused by name", {
  expect_refusal(toy_abc("f"), "`simulate` must be a function")
  expect_refusal(abc_rejection(identity, dist_normal(), 1), "`prior`")
  expect_refusal(toy_abc(observed = "a"), "`observed`")
  expect_refusal(toy_abc(observed = NA), "observed\\[1\\]")
  expect_refusal(toy_abc(tolerance = -1), "tolerance")
  expect_refusal(toy_abc(n = 0), "`n`")
  expect_refusal(toy_abc(budget = 0.5), "`budget`")
  expect_refusal(toy_abc(distance = "city"), "`distance`")
  expect_refusal(toy_abc(scale = 1:2), "`scale`")
  expect_refusal(toy_abc(tolerance = NULL, errors = 1), "`errors`")
  expect_refusal(toy_abc(errors = dist_normal()), "tolerance")
  expect_refusal(toy_abc(tolerance = NULL, probabilistic = TRUE), "errors")
  expect_refusal(toy_abc(vectorised = "yes"), "`vectorised`")
  for (result in list(1:2, "a", NULL)) {
    expect_refusal(toy_abc(function(theta) result), "`simulate` must return")
  }
  expect_refusal(toy_abc(sum, vectorised = TRUE), "must return 30 numbers")
  expect_refusal(
    toy_abc(function(x) rbind(c(x), c(x)), 1:2, vectorised = TRUE), "30 rows"
  )
  expect_refusal(
    toy_abc(function(x) c(v = 1, w = 2), c(u = 1, v = 2)), "called `u`"
  )
  expect_refusal(toy_abc(distance = function(...) -1), "`distance` must return")
})
