# Prints what every language must agree on, given an emulator's file.
library(emuq)

em <- load_emulator(commandArgs(trailingOnly = TRUE)[1])
predicted <- predict(em, rbind(c(0.1, 0.2, 0.3), 0.5, c(0.9, 0.1, 0.7)))

abc <- abc_rejection(
  function(theta) theta + run_normals(), prior(theta = dist_uniform(-10, 10)),
  observed = 2, tolerance = 1, n = 5, seed = 42
)

filter_by <- function(method) {
  particle_filter(
    c(0.5, -0.25, NA, 1.5),
    init = function(n) run_normals(),
    step = function(x, t) x + run_normals(),
    log_obs = function(y, x, t) -0.5 * ((y - x) * (y - x)),
    n = 100, seed = 42, method = method
  )
}
filtered <- filter_by("particle")

p <- prior(a = dist_uniform(-5, 5), b = dist_uniform(-5, 5))
log_lik <- function(x) {
  a <- x[["a"]]
  b <- x[["b"]]
  -0.5 * ((a - 1) * (a - 1) + 4 * (b * b))
}
gradient <- function(x) c(-(x[["a"]] - 1), -4 * x[["b"]])

study <- history_match(
  function(x) x[["a"]] + x[["b"]] * x[["b"]], p, list(y = target(1, sd = 0.1)),
  waves = 2, runs_per_wave = 20, seed = 42
)

sequential <- abc_smc(
  function(x) c(x[["a"]] + x[["b"]] * x[["b"]], x[["a"]] - x[["b"]]), p,
  observed = c(1, 0), tolerance = 0.5, seed = 42
)

writeLines(sprintf("%.17g", c(
  predicted$mean, predicted$sd, draws(abc)$theta, abc$simulations,
  filtered$log_likelihood, filtered$mean[4],
  smc(log_lik, p, seed = 42)$log_evidence,
  nested_sampling(log_lik, p, seed = 42)$log_evidence,
  unlist(draws(nuts(log_lik, p, gradient, seed = 42))[1, ]),
  nrow(study$matches), study$volume,
  sequential$simulations, draws(sequential)$a[1],
  filter_by("quasi")$log_likelihood
)))
