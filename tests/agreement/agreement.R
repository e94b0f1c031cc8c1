# Prints what every language must agree on, given an emulator's file.
library(emuq)

em <- load_emulator(commandArgs(trailingOnly = TRUE)[1])
predicted <- predict(em, rbind(c(0.1, 0.2, 0.3), 0.5, c(0.9, 0.1, 0.7)))

abc <- abc_rejection(
  function(theta) theta + run_normals(), prior(theta = dist_uniform(-10, 10)),
  observed = 2, tolerance = 1, n = 5, seed = 42
)

filtered <- particle_filter(
  c(0.5, -0.25, NA, 1.5),
  init = function(n) run_normals(),
  step = function(x, t) x + run_normals(),
  log_obs = function(y, x, t) -0.5 * ((y - x) * (y - x)),
  n = 100, seed = 42
)

writeLines(sprintf("%.17g", c(
  predicted$mean, predicted$sd, draws(abc)$theta, abc$simulations,
  filtered$log_likelihood, filtered$mean[4]
)))
