p <- prior(a = dist_uniform(0, 2), count = dist_discrete_uniform(1, 6))

test_that("printing gives each object's main facts", {
  expect_output(print(p), "a     ~ uniform(lower = 0, upper = 2)", fixed = TRUE)
  expect_output(print(toy_emulator()), "20 runs.*a = 0.5, b = 1.2")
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
  objects <- list(
    p, p$a, toy_emulator(), emulate(1:6, sin(1:6)), walk_filter(c(1, NA, 2)),
    abc_rejection(sum, p, 4, n = 20, seed = 1), toy_abc(n = 1)
  )
  for (object in objects) {
    file <- tempfile()
    pdf(file, compress = FALSE, useKerning = FALSE)
    before <- par("mfrow", "mar", "cex")
    expect_invisible(plot(object, main = "A title"))
    expect_identical(par("mfrow", "mar", "cex"), before)
    dev.off()
    page <- readLines(file, warn = FALSE)
    expect_length(grep("/Type /Page ", page, useBytes = TRUE), 1)
    expect_match(page, "A title", all = FALSE, useBytes = TRUE)
  }
})
