# The jobs of analyses.c.
library(emuq)
now <- source(file.path("benches", "overhead", "clock.R"))$value

simulator <- function(x, count = 1) {
  sin(3 * x[, 1]) + outer(x[, 2] * x[, 3], seq_len(count)) / count
}

time_jobs <- function(size, runs, outputs, values, held, rows, more) {
  report <- function(name, job) {
    seconds <- replicate(5, {
      start <- now()
      job()
      now() - start
    })
    cat(sprintf("%s-%s\tr\t%.4g\n", name, size, min(seconds)))
  }
  x <- sobol_points(4, runs, seed = 1)
  new_x <- sobol_points(4, held, seed = 2)
  y <- simulator(x)
  new_y <- simulator(new_x)
  several <- simulator(x, outputs)
  fields <- simulator(x, values)
  em <- emulate(x, y)
  unit <- dist_uniform(0, 1)
  p <- do.call(prior, stats::setNames(rep(list(unit), 4), em$inputs))
  report("fit", function() emulate(x, y))
  report("outputs", function() emulate(x, several, "matern52"))
  report("field", function() {
    emulate_field(x, fields, modes = 2, kernel = "matern52")
  })
  report("validate", function() validate(em, new_x, new_y, pivots = 20))
  report("sensitivity", function() sobol_indices(em, p, n = rows, seed = 0))
  report("uncertainty", function() uncertainty(em, p, seed = 0))
  report("next-runs", function() next_runs(em, p, more, seed = 0))
}

time_jobs("small", 30, 2, 20, 20, 256, 1)
time_jobs("large", 200, 40, 5000, 20000, 16384, 20)
