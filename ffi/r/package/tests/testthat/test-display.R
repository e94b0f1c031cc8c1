p <- prior(a = dist_uniform(0, 2), count = dist_discrete_uniform(1, 6))

test_that("printing gives each object's main facts", {
  expect_output(print(p), "a     ~ uniform(lower = 0, upper = 2)", fixed = TRUE)
  expect_output(print(toy_emulator()), "^Emulator of 20 runs: [^\n]*$")
  fit <- toy_abc()
  expect_output(print(fit), paste("30 draws from", fit$simulations))
  fit <- walk_filter(c(1, NA, 2))
  expect_output(print(fit), sprintf("1 missing.*%.2f", fit$log_likelihood))
  try(walk_filter(log_obs = function(...) stop()), silent = TRUE)
  expect_output(print(summary(unfinished())), "stopped after 0 times")
})

test_that("summaries hold the right numbers", {
  expect_equal(summary(p)$table["a", "97.5%"], 1.95)
  em <- toy_emulator()
  left <- leave_one_out(em)
  expect_equal(summary(em)$rmse, sqrt(mean((left$observed - left$mean)^2)))
  expect_output(print(summary(em)), "Leave-one-out: RMSE")
  fit <- toy_abc()
  expect_equal(summary(fit)$table["a", "sd"], sd(draws(fit)$a))
  fit <- walk_filter()
  expect_equal(summary(fit)$table$mean, fit$mean[12])
})

test_that("each plot fills one page, takes a title, and restores par()", {
  set.seed(1)
  x <- toy_points(12)
  y <- cbind(u = x$a, v = x$a * x$b, w = x$b)
  em <- toy_emulator()
  unit <- prior(a = dist_uniform(), b = dist_uniform())
  objects <- list(
    emulate(x, y), emulate_shared(x, y), emulate_field(x, y), validate(em),
    validate(em, x, x$a), uncertainty(em, unit, points = 32, realisations = 40),
    sobol_indices(sum, p, 32), morris(sum, p), main_effects(sum, p, 16, 3),
    principal_components(y),
    p, p$a, toy_emulator(), emulate(1:6, sin(1:6)), walk_filter(c(1, NA, 2)),
    abc_rejection(sum, p, 4, n = 20, seed = 1), toy_abc(n = 1)
  )
  for (object in objects) expect_one_page(object)
})
