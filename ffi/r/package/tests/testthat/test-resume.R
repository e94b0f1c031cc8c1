test_that("ABC resumes after an error at any run, and repeats no other", {
  expected <- toy_abc()
  for (at in c(1, 2, 30, 31, 77, expected$simulations)) {
    simulate <- failing_at(at, noisy_identity)
    expect_error(toy_abc(simulate), "diverged", class = "model_error")
    expect_identical(unfinished()$ending, "running")
    expect_equal(unfinished()$simulations + unfinished()$pending, at - 1)
    expect_identical(resume(), expected)
    expect_equal(environment(simulate)$calls, expected$simulations + 1)
    expect_null(unfinished())
  }
})

test_that("a stopped run shows its draws, and resumes from a file, mended", {
  expected <- toy_abc()
  expect_error(toy_abc(failing_at(3, noisy_identity), vectorised = TRUE))
  file <- tempfile()
  saveRDS(unfinished(), file)
  stopped <- readRDS(file)
  so_far <- draws(stopped)$a
  expect_gt(length(so_far), 0)
  expect_identical(so_far, draws(expected)$a[seq_along(so_far)])
  expect_error(resume(stopped, simulate = function(x) stop("again")), "again")
  expect_identical(resume(stopped, simulate = noisy_identity), expected)
  expect_identical(resume(stopped), expected)
})

test_that("a filter resumes after an error in either function, at any time", {
  expected <- walk_filter(probs = 0.5)
  for (at in c(1, 2, 7, 11)) {
    step <- failing_at(at, function(x, t) x + run_normals())
    expect_error(walk_filter(step = step, probs = 0.5), "diverged")
    expect_identical(unfinished()$mean, replace(expected$mean, -(1:at), NA))
    expect_identical(resume(), expected)
    log_obs <- failing_at(at, function(y, x, t) -0.5 * (y - x)^2)
    expect_error(walk_filter(log_obs = log_obs, probs = 0.5), "diverged")
    expect_identical(resume(), expected)
  }
})

test_that("only a stopped run resumes, and only its functions can change", {
  expect_refusal(resume(NULL), "no unfinished run")
  expect_refusal(resume(1), "`fit`")
  expect_refusal(resume(toy_abc()), "has ended")
  expect_error(toy_abc(failing_at(1, identity)))
  expect_refusal(resume(n = 5), "only `simulate`")
  expect_refusal(resume(simulate = 5), "`simulate` must be a function")
})

# Runs `code` in another R, and sends it SIGINT once it has said "ready".
# Returns what it prints afterwards.
interrupt_child <- function(code) {
  script <- tempfile()
  writeLines(c("library(emuq)", deparse(substitute(code))), script)
  child <- processx::process$new(
    file.path(R.home("bin"), "Rscript"), script,
    stdout = "|", stderr = "2>&1", env = c("current", R_TESTS = "")
  )
  on.exit(child$kill())
  child$poll_io(60000)
  testthat::expect_identical(child$read_output_lines(), "ready")
  Sys.sleep(0.2)
  child$interrupt()
  child$wait(60000)
  child$kill(close_connections = FALSE)
  child$read_all_output_lines()
}

test_that("Ctrl-C in a simulator keeps every run that had finished", {
  output <- interrupt_child({
    calls <- 0
    simulate <- function(theta) {
      calls <<- calls + 1
      if (calls == 45) {
        cat("ready\n")
        repeat Sys.sleep(1)
      }
      theta + run_normals()
    }
    run <- function() {
      abc_rejection(simulate, prior(a = dist_normal()), 1, 0.5, 30, seed = 1)
    }
    writeLines(tryCatch(run(), interrupt = function(condition) "stopped"))
    fit <- resume()
    writeLines(paste(calls - fit$simulations, identical(fit, run())))
  })
  expect_identical(output, c("stopped", "1 TRUE"))
})

test_that("Ctrl-C at any point in a filter leaves it able to resume", {
  output <- interrupt_child({
    say_ready <- TRUE
    step <- function(x, t) {
      if (say_ready && t == 2) cat("ready\n")
      if (say_ready && t == 8000) repeat Sys.sleep(1)
      x + run_normals()
    }
    run <- function() {
      particle_filter(sin(1:8000), numeric, step, function(y, x, t) -(y - x)^2,
        n = 500, seed = 1
      )
    }
    writeLines(tryCatch(run(), interrupt = function(condition) "stopped"))
    say_ready <- FALSE
    writeLines(paste(identical(resume(), run())))
  })
  expect_identical(output, c("stopped", "TRUE"))
})

test_that("Ctrl-C stops a sampler, which then resumes to the same draws", {
  output <- interrupt_child({
    calls <- 0
    log_lik <- function(x) {
      calls <<- calls + 1
      if (calls == 4500) {
        cat("ready\n")
        Sys.sleep(60)
      }
      -50 * x^2
    }
    run <- function() smc(log_lik, prior(x = dist_normal()), seed = 1)
    tryCatch(run(), interrupt = function(...) NULL)
    fit <- resume()
    writeLines(format(c(calls - fit$evaluations == 1, identical(fit, run()))))
  })
  expect_identical(output, c("TRUE", "TRUE"))
})

test_that("Ctrl-C stops a prediction that would take many minutes", {
  output <- interrupt_child({
    em <- emulate(1:2000, sin(1:2000), "se", "zero", 1, 1, 0.01)
    points <- matrix(0.5, 2e7)
    cat("ready\n")
    ended <- tryCatch(predict(em, points), interrupt = function(...) "stopped")
    writeLines(c(ended, nrow(predict(em, 1:3))))
  })
  expect_identical(output, c("stopped", "3"))
})

test_that("progress is shown only when it is wanted and due", {
  old <- options(emuq.progress_after = Inf)
  on.exit(options(old))
  expect_silent(toy_abc(progress = TRUE))
  options(emuq.progress_after = 0)
  expect_silent(toy_abc(progress = FALSE))
  shown <- function(code) paste(capture_messages(code), collapse = "")
  expect_match(shown(toy_abc(progress = TRUE)), "1 simulations; 0 of 30 draws")
  expect_match(shown(walk_filter(progress = TRUE)), "time 1 of 12")
  sampled <- function(f) shown(f(bowl, square, progress = TRUE, seed = 1))
  expect_match(sampled(nuts), "0 of 8,000 iterations")
  expect_match(sampled(smc), "at power 0")
  expect_match(sampled(nested_sampling), "0 evaluations; log volume")
  expect_match(shown(toy_study(waves = 1, progress = TRUE)), "Wave 1: 1 runs")
  broken <- failing_at(2, identity)
  expect_match(
    shown(try(toy_abc(broken, progress = TRUE), silent = TRUE)), "resume\\(\\)"
  )
})

test_that("Ctrl-C stops a fit that would take many minutes", {
  output <- interrupt_child({
    x <- sobol_points(4, 1500, seed = 1)
    options(emuq.progress = TRUE, emuq.progress_after = 0)
    ready <- FALSE
    ended <- tryCatch(interrupt = function(...) "stopped", withCallingHandlers(
      emulate(x, sin(1:1500), "matern52", restarts = 1000),
      message = function(m) {
        if (!ready) cat("ready\n")
        ready <<- TRUE
        invokeRestart("muffleMessage")
      }
    ))
    options(emuq.progress = FALSE)
    writeLines(c(ended, emulate(x[1:150, ], x[1:150, 1]^2)$runs))
  })
  expect_identical(output, c("stopped", "150"))
})

test_that("long calls into the core report their progress", {
  old <- options(emuq.progress = TRUE, emuq.progress_after = 0)
  on.exit(options(old))
  first <- function(code) {
    note <- function(m) {
      if (m$message == "\n") invokeRestart("muffleMessage")
      invokeRestart("seen", m$message)
    }
    withRestarts(withCallingHandlers(code, message = note), seen = identity)
  }
  x <- sobol_points(2, 900, seed = 1)
  y <- sin(1:900)
  expect_match(first(emulate(x, y, restarts = 1000)), "fitting: about \\d+%")
  expect_match(first(emulate(x, cbind(y, -y, deparse.level = 0))), "about 0%")
  options(emuq.progress = FALSE)
  em <- emulate(x, y, "se", "zero", 1, 1, 0.01)
  options(emuq.progress = TRUE)
  expect_match(first(predict(em, matrix(0.5, 1e6, 2))), "predicting: about")
})

test_that("inputs that a function keeps, changes or returns stay right", {
  run <- function(step, log_obs = function(y, x, t) -(y - x)^2) {
    particle_filter(1:4, function(n) run_normals(), step, log_obs,
      n = 5000, seed = 1
    )
  }
  kept <- copies <- later <- list()
  keeping <- run(function(x, t) {
    kept[[t]] <<- x
    copies[[t]] <<- x + 0
    x + 1
  }, function(y, x, t) {
    later[[t]] <<- function() x
    -(y - x)^2
  })
  expect_identical(run(function(x, t) x + 1), keeping)
  expect_identical(kept, copies)
  expect_identical(later[[3]](), copies[[3]] + 1)
  expect_identical(keeping, run(function(x, t) x + 1, function(y, x, t) {
    x[] <- y - x
    -x^2
  }))
  expect_identical(run(function(x, t) x), run(function(x, t) x + 0))
  wrapped <- run(function(x, t) structure(x, unit = "m"))
  expect_identical(wrapped, run(function(x, t) x + 0))
})
