# Space-filling designs.

design_dim <- function(prior) {
  if (is.numeric(prior)) check_count(prior) else length(check_prior(prior))
}

as_design <- function(unit, prior) {
  if (is.numeric(prior)) {
    return(rows_frame(unit, default_names(prior)))
  }
  stats::quantile(prior, rows_frame(unit, names(prior)))
}

latin_hypercube <- function(prior, n, seed = NULL) {
  dim <- design_dim(prior)
  scratch <- core("latin_hypercube_size", dim = dim, n = check_count(n))
  unit <- core(
    "latin_hypercube",
    seed = as_seed(seed), dim = dim, n = n, .scratch = scratch
  )
  as_design(unit, prior)
}

sobol_points <- function(prior, n, skip = 0, seed = NULL) {
  unit <- core(
    "sobol_points",
    dim = design_dim(prior), n = check_count(n),
    skip = check_count(skip, 0, 2^53), seed = as_seed(seed)
  )
  as_design(unit, prior)
}
