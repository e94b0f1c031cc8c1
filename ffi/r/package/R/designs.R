# Space-filling designs.

design_dim <- function(prior) {
  if (is.numeric(prior)) check_count(prior) else length(check_prior(prior))
}

as_design <- function(unit, prior) {
  if (is.numeric(prior)) {
    return(rows_frame(unit, default_names(prior)))
  }
  dim <- length(prior)
  rows_frame(names = names(prior), core(
    "design_map",
    dim = dim, priors = prior_structs(prior), n = length(unit) / dim,
    unit = unit
  ))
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

extend_design <- function(existing, prior, n, seed = NULL) {
  dim <- design_dim(prior)
  named <- !is.numeric(prior)
  inputs <- if (named) names(prior) else default_names(dim)
  if (!named) prior <- rep(list(dist_uniform()), dim)
  x <- as_points(existing, inputs, named, "existing")
  x <- finite_columns(x, "existing")
  rows_frame(names = inputs, core(
    "design_extend",
    seed = as_seed(seed), dim = dim, priors = prior_structs(prior),
    runs = ncol(x), existing = x, n = check_count(n),
    .scratch = core("design_extend_size", dim = dim, n = n)
  ))
}

next_runs <- function(em, prior, n = 1, candidates = NULL, seed = NULL) {
  handle <- emulator_handle(em)
  prior <- emulator_prior(em, prior)
  options <- core_options("design_next", seed = as_seed(seed))
  given <- 0
  if (!is.null(candidates)) {
    candidates <- emulator_points(em, candidates, "candidates")
    candidates <- finite_columns(candidates, "candidates")
    given <- ncol(candidates)
    if (given == 0) fail("`candidates` has no rows")
  }
  found <- core(
    "design_next", handle,
    options = options, dim = length(prior), priors = prior_structs(prior),
    given = given, candidates = candidates, n = check_count(n), .scratch = core(
      "design_next_size", handle,
      options = options, given = given, n = n
    )
  )
  structure(rows_frame(found$x, names(prior)), variance_left = found$left)
}
