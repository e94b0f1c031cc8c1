# The jobs of overhead.c, with the time in the user's own functions left out.
library(emuq)
now <- source(file.path("benches", "overhead", "clock.R"))$value

excluded <- 0
untimed <- function(code) {
  start <- now()
  on.exit(excluded <<- excluded + now() - start)
  code
}

report <- function(name, job, calls = 1) {
  seconds <- replicate(7, {
    excluded <<- 0
    start <- now()
    job()
    now() - start - excluded
  })
  cat(sprintf("%s\tr\t%.4g\n", name, min(seconds) / calls))
}

batch <- 100000
simulator <- function(output, x) colSums(sin((output + 1:8) * t(x) / 4))
design <- sobol_points(8, 200, seed = 1)
emulators <- lapply(1:4, function(output) {
  y <- simulator(output, design)
  emulate(design, y, variance = 1, lengthscale = 2, nugget = 1e-6)
})
points <- sobol_points(8, batch, seed = 2)
observed <- vapply(1:4, simulator, 0, matrix(0.5, 1, 8))

report("predict", function() predict(emulators[[1]], points))

report("screen", function() not_ruled_out(emulators, points, observed, 0.1))

report("abc", function() {
  abc_rejection(
    function(theta) untimed(theta + run_normals()),
    prior(theta = dist_uniform(-10, 10)),
    observed = 2, budget = 20 * batch, batch = batch, vectorised = TRUE,
    seed = 0
  )
})

report("filter", function() {
  particle_filter(
    sin(1:50),
    init = function(n) untimed(run_normals()),
    step = function(x, t) untimed(x + run_normals()),
    log_obs = function(y, x, t) untimed(-0.5 * (y - x)^2),
    n = batch, seed = 0
  )
})

point <- unlist(points[1, ])
report("one-point", calls = 1000, function() {
  for (call in 1:1000) predict(emulators[[1]], point)
})
