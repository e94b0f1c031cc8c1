missing_years <- list(
  full = NULL, gaps = c(1891:1910, 1931:1950), ends = c(1871:1873, 1968:1970)
)

nile_flow <- function(series = "full") {
  nile <- reference("nile")
  replace(nile$flow, nile$year %in% missing_years[[series]], NA)
}

nile_exact <- function(series = "full") {
  exact <- reference("nile_kalman")
  exact[exact$series == series, ]
}

filter_nile <- function(seed, series = "full", ..., by = particle_filter) {
  by(
    nile_flow(series),
    init = function(n) 1000 + 200 * run_normals(),
    step = function(x, t) x + sqrt(1469.1) * run_normals(),
    log_obs = function(y, x, t) stats::dnorm(y, x, sqrt(15099), log = TRUE),
    seed = seed, ...
  )
}
