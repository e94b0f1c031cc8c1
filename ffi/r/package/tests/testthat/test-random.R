test_that("set.seed repeats every random function, and another seed does not", {
  p <- prior(a = dist_normal())
  em <- toy_emulator()
  jobs <- expression(
    draws(p, 3), draws(p$a, 3), latin_hypercube(p, 5), sobol_points(p, 5),
    draws(em, c(2, 2)), resample(1:50, "multinomial"),
    abc_rejection(function(theta) theta + rnorm(1), p, 0, 1, n = 5),
    particle_filter(1:3, rnorm, function(x, t) jitter(x), dnorm, n = 20)
  )
  for (job in jobs) {
    results <- lapply(c(1, 1, 2), function(seed) {
      set.seed(seed)
      eval(job)
    })
    expect_identical(results[[1]], results[[2]])
    expect_false(identical(results[[1]], results[[3]]))
  }
})

test_that("a stated seed leaves R's generator alone", {
  set.seed(1)
  before <- .Random.seed
  toy_abc()
  walk_filter()
  expect_identical(.Random.seed, before)
})

test_that("seeds 0, 1 and all ones give different, sound streams", {
  streams <- sapply(c(0, 1, -1), stream_uniforms, n = 10000)
  expect_equal(anyDuplicated(c(streams)), 0)
  expect_lt(max(abs(colMeans(streams) - 0.5)), 0.012)
  expect_mean(stream_normals(10000, 0)^2, 1)
})

test_that("seeds and streams do not collide", {
  streams <- mapply(stream_uniforms, 10000, c(0, 1, 2, 1, 2), c(2, 1, 0, 2, 1))
  expect_equal(anyDuplicated(c(streams)), 0)
  expect_lt(max(abs(cor(streams) - diag(5))), 0.04)
})

test_that("a run's numbers do not depend on how the work is split", {
  simulate <- function(theta) {
    cbind(run_normals(), run_normals(1), run_uniforms(), run_seeds())
  }
  outputs <- function(...) toy_abc(simulate, numeric(4), Inf, ...)$outputs
  each <- outputs()
  expect_identical(outputs(vectorised = TRUE), each)
  expect_identical(outputs(vectorised = TRUE, batch = 7), each)
  expect_equal(anyDuplicated(c(each)), 0)
})

test_that("a filter inside a simulator leaves the simulator's numbers alone", {
  nested <- function(theta) {
    walk_filter(1:2, n = 5)
    noisy_identity(theta)
  }
  expect_identical(toy_abc(nested, n = 5), toy_abc(n = 5))
  expect_refusal(run_normals(), "only inside")
})

test_that("resampling never draws a weight of zero", {
  expect_true(all(resample(c(rep(0.1, 10), 0), uniform = 1 - 2^-53) %in% 1:10))
  expect_true(all(resample(c(0, rep(0.1, 10)), uniform = 0) %in% 2:11))
})

test_that("every resampling scheme is unbiased", {
  for (scheme in c("systematic", "stratified", "residual", "multinomial")) {
    copies <- vapply(1:400, function(seed) {
      sum(resample(c(3, 0, 6, 1), scheme, seed = seed) == 3)
    }, 0)
    expect_mean(copies, 2.4)
  }
  expect_refusal(resample(c(1, -1)), "weights\\[2\\]")
  expect_refusal(resample(1, "best"), "`resampling`")
  expect_refusal(resample(1, "residual", uniform = 0.5), "`uniform`")
})
