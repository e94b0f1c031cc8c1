study <- toy_study()

is_match <- function(x) abs(x$a + x$b - 1) <= 0.15 & x$a >= x$b

test_that("a study finds a known set, its volume and its matches", {
  expect_within_errors(study$volume, 0.5 * (1 - 0.85^2), study$volume_error)
  expect_identical(study$runs$match, is_match(study$runs))
  expect_identical(study$matches$sum, with(study$matches, a + b))
  expect_gte(nrow(study$matches), 18)
  expect_equal(study$waves$runs, c(20, 20))
  expect_close(study$targets["sum", c("lowest", "highest")], c(0.85, 1.15))
  expect_gt(mean(is_match(draws(study))), 0.98)
  expect_gt(mean(is_match(draws(study, 500, seed = 1))), 0.98)
  expect_output(print(study), "40 runs")
})

test_that("screening goes by name, and passes over NA", {
  points <- data.frame(b = c(0.3, 0.2, NA, 2), a = c(0.7, 0.3, 0.5, 0))
  found <- predict(study, points)
  expect_identical(found$nroy, c(TRUE, FALSE, NA, FALSE))
  expect_close(found$implausibility[2], 10, 0.01)
  expect_close(found$p_match[1:2], c(1, 0), 0.01)
  expect_close(predict(study, points[2, ], each = TRUE), c(10, 0), 0.01)
  expect_identical(nrow(predict(study, points[0, ])), 0L)
})

test_that("a model and its targets may come in any form", {
  expect_identical(toy_study(function(x) rev(as.list(strip(x)))), study)
  rows <- function(x) data.frame(gap = x[, 1] - x[, 2], sum = x[, 1] + x[, 2])
  expect_identical(toy_study(rows, vectorised = TRUE), study)
  expect_identical(toy_study(targets = data.frame(
    output = c("sum", "gap"), value = c(1, NA), lower = c(NA, 0),
    sd = c(0.03, NA), discrepancy = c(0.04, 0)
  )), study)
})

test_that("runs made elsewhere give the same study", {
  waiting <- toy_study(NULL)
  expect_refusal(resume(waiting), "finish_runs")
  while (nrow(x <- pending_runs(waiting)) > 0) {
    saveRDS(waiting, file <- tempfile())
    expect_output(print(waiting), "Waiting")
    done <- cbind(signif(x, 6), gap = x$a - x$b, sum = x$a + x$b)
    expect_refusal(finish_runs(waiting, done[-1, ]), "19 rows for 20 pending")
    expect_refusal(finish_runs(waiting, done[c(2, 2:20), ]), "of run 2?1$")
    expect_refusal(finish_runs(waiting, done[-3]), "no column `gap`")
    waiting <- finish_runs(readRDS(file), done[20:1, ])
  }
  expect_identical(waiting, study)
  expect_refusal(finish_runs(waiting, done), "has ended")
})

test_that("an error loses no run, however the study is carried on", {
  simulate <- failing_at(25, strip)
  expect_error(toy_study(simulate), class = "model_error")
  stopped <- unfinished()
  expect_identical(rownames(x <- pending_runs(stopped)), as.character(25:40))
  expect_identical(finish_runs(stopped, t(apply(x, 1, strip))), study)
  expect_refusal(update(stopped), "would be lost")
  expect_identical(resume(), study)
  expect_identical(environment(simulate)$calls, 41)
})

test_that("old runs serve new targets, and more waves follow them", {
  wider <- update(study, targets = list(sum = target(1, 0.1)))
  expect_identical(wider$runs[1:5], study$runs[1:5])
  expect_within_errors(wider$volume, 0.5 * (1 - 0.7^2), wider$volume_error)
  longer <- update(study, strip, waves = 1, stop_early = FALSE)
  expect_equal(longer$waves$runs, c(20, 20, 20))
  smaller <- update(study, strip, waves = 1, runs_per_wave = 5)
  expect_equal(smaller$waves$runs, c(40, 5))
  imported <- toy_study(runs = study$runs[1:20, ], waves = 0)
  expect_identical(imported$waves$wave, 0)
  expect_equal(update(imported, runs = study$runs[21:40, ])$waves$runs, 40)
  expect_refusal(update(study, targets = list(z = target(1))), "only `sum`")
  expect_refusal(update(study, cutof = 2), "`cutoff`")
})

test_that("a crash is counted, and is not implausible", {
  crashing <- function(x) if (x[["a"]] > 0.8) NA else strip(x)
  found <- toy_study(crashing)
  expect_identical(found$runs$failed, found$runs$a > 0.8)
  expect_identical(is.na(found$runs$sum), found$runs$failed)
  there <- predict(found, c(a = 0.95, b = 0.05))
  expect_true(there$nroy)
  expect_gt(there$p_crash, 0.5)
  expect_warning(found <- toy_study(function(x) NA), "every run has failed")
  expect_output(print(summary(found)), "Wave 1, `sum`")
})

test_that("replicates share a point, and have their own random numbers", {
  noisy <- function(x) x[["a"]] + 0.01 * run_normals()
  found <- toy_study(noisy, list(wave = target(0.5, 0.05)), 1, replicates = 3)
  expect_identical(as.vector(table(found$runs$a)), rep(3L, 20))
  expect_false(anyDuplicated(found$runs$wave) > 0)
  expect_within_errors(found$volume, 0.3, found$volume_error + 0.01)
  expect_identical(expect_one_page(found)$runs, 60)
})

test_that("a target out of reach leaves nothing, and says what would do", {
  expect_warning(
    found <- toy_study(
      function(x) x^2, list(y = target(-1, 0.1)),
      prior = prior(x = dist_uniform(-1, 1))
    ),
    "`y` is .* would reconcile"
  )
  expect_identical(found$ending, "empty")
  expect_close(found$conflicts$implausibility, 10, 0.02)
  expect_close(found$conflicts$targets$discrepancy, sqrt(1 / 9 - 0.01), 0.01)
  expect_identical(nrow(draws(found)), 0L)
  expect_warning(more <- update(found, stop, waves = 1), "ruled out")
  expect_identical(nrow(more$runs), nrow(found$runs))
  for (which in c("volume", "matches", "outputs")) expect_one_page(found, which)
})

test_that("each plot fills a page, and returns what it drew", {
  expect_identical(expect_one_page(study), study$waves)
  expect_identical(expect_one_page(study, "matches"), study$matches)
  expect_identical(expect_one_page(study, "outputs")$gap, study$runs$gap)
  expect_identical(expect_one_page(study, "failures")$a, study$runs$a)
  cuts <- expect_one_page(study, "cuts", wave = 1)$cuts
  expect_share(cuts, c(0.85^2, 0.5), 400)
  left <- expect_one_page(study, "validation", outputs = "gap")
  expect_identical(left$observed, study$runs$gap[left$run])
  grid <- expect_one_page(study, "pairs", cells = 2)[["a:b"]]
  expect_identical(grid$x, c(0, 0.5, 1))
  expect_gt(grid$depth[2, 1], 0.3)
  expect_lt(grid$depth[1, 2], 0.02)
})

test_that("mistakes are named", {
  expect_refusal(target(1, lower = 0), "not both")
  expect_refusal(target(1, sd = -1), "`sd` must be at least 0")
  expect_refusal(target(lower = 2, upper = 1), "above `upper`")
  expect_refusal(toy_study(targets = c(sum = 1)), "list of target")
  expect_refusal(toy_study(targets = list(target(1, 1))), "name of its output")
  expect_refusal(toy_study(targets = list(a = target(1, 1))), "`a` is both")
  expect_refusal(toy_study(function(x) 1), "as `targets` has \\(2\\)")
  expect_refusal(toy_study(design = "best"), "`design` must be one of")
  expect_refusal(toy_study(nth = 3), "`nth` must be")
  expect_refusal(toy_study(runs = study$runs[1:3]), "no column `gap`")
  expect_refusal(plot(study, "pears"), "`which` must be one of")
  expect_refusal(plot(study, "pairs", inputs = "z"), "`inputs` must be")
  expect_refusal(leave_one_out(study, 3), "`wave` must be")
})
