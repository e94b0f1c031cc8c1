ishigami <- function(x) {
  sin(x[, "a"]) * (1 + 0.1 * x[, "c"]^4) + 7 * sin(x[, "b"])^2
}
turn <- dist_uniform(-pi, pi)
turns <- prior(a = turn, b = turn, c = turn)
shares <- c(a = (1 + pi^4 / 50)^2 / 2, b = 49 / 8, ac = 8 * pi^8 / 22500)
shares <- shares / sum(shares)
square <- prior(a = dist_uniform(), b = dist_uniform())
line <- function(x) x[["a"]] + 2 * x[["b"]]

test_that("Sobol' indices are Ishigami's, with intervals that hold them", {
  fit <- sobol_indices(ishigami, turns, vectorised = TRUE, seed = 1)
  exact <- c(shares[1:2], 0, shares[1] + shares[3], shares[2:3])
  expect_named(fit$first, c("a", "b", "c"))
  expect_within_errors(c(fit$first, fit$total), exact, fit$table$sampling_sd)
  expect_true(all(fit$table$lower <= exact & exact <= fit$table$upper))
  expect_identical(fit$best, "b")
  expect_equal(fit$simulations, 4096 * 5)
  expect_output(print(fit), "Most worth learning: b")
})

test_that("a group's index holds the interactions inside it", {
  groups <- list(ac = c("c", "a"), b = "b")
  fit <- sobol_indices(
    ishigami, turns,
    groups = groups, vectorised = TRUE, seed = 1
  )
  exact <- c(1 - shares[2], shares[2])
  expect_named(fit$total, c("ac", "b"))
  expect_within_errors(c(fit$first, fit$total), exact, fit$table$sampling_sd)
  expect_refusal(sobol_indices(line, square, groups = list(g = "z")), "`z`")
  expect_refusal(sobol_indices(line, square, groups = list("a")), "`groups`")
})

test_that("one run at a time gives the vectorised result, under set.seed", {
  set.seed(1)
  each <- sobol_indices(function(x) ishigami(t(x)), turns, 64)
  set.seed(1)
  expect_identical(sobol_indices(ishigami, turns, 64, vectorised = TRUE), each)
})

test_that("outputs are matched by name, and a constant has no best input", {
  f <- function(x) c(flat = 3, line = line(x))
  fit <- sobol_indices(f, square, 256, outputs = c("line", "flat"), seed = 1)
  errors <- fit$table$sampling_sd[5:6]
  expect_within_errors(fit$total[, "line"], c(0.2, 0.8), errors)
  expect_identical(fit$best, c(line = "b", flat = NA))
  expect_refusal(sobol_indices(f, square), "give `outputs`")
})

test_that("an emulator's inputs find their priors by name", {
  x <- toy_points(20)
  em <- emulate(x, x$a + 2 * x$b)
  p <- prior(b = dist_uniform(0.25, 0.75), a = dist_uniform())
  fit <- sobol_indices(em, p, 1024, realisations = 10, seed = 1)
  errors <- fit$table$sampling_sd
  expect_within_errors(c(fit$first, fit$total), 0.5, errors)
  expect_refusal(sobol_indices(em, prior(a = turn, z = turn)), "`prior`.*`b`")
  expect_refusal(sobol_indices(1, p), "`f`")
})

test_that("a line's Morris effects and main effects are its slopes", {
  fit <- morris(function(x) x[["a"]] - 2 * x[["b"]], square, seed = 1)
  expect_close(fit[c("mu", "mu_star", "sigma")], c(1, -2, 1, 2, 0, 0), 1e-6)
  fit <- main_effects(line, square, 64, points = 5, seed = 1)
  expect_close(fit$grid, rep(seq(0.1, 0.9, 0.2), 2))
  expect_close(diff(fit$effect), rep(c(0.2, 0.4), each = 4))
})

test_that("a failed run stops a study, which resumes to the same result", {
  fragile <- function(x) if (x[["a"]] > 0.99) NA else line(x)
  expect_refusal(sobol_indices(fragile, square, 256, seed = 1), "NA at a = ")
  expect_output(print(unfinished()), "Stopped short of 1,024")
  expect_identical(resume(f = line), sobol_indices(line, square, 256, seed = 1))
})
