# Priors that are fitted to draws. Each parameter's entry holds the whole joint
# density and its place in it, so entries can be renamed, moved or left out.

is_fitted <- function(d) {
  d$family == "fitted"
}

# The one density that a prior's fitted parameters share, or NULL.
fitted_density <- function(prior) {
  fitted <- Filter(is_fitted, unclass(prior))
  if (length(fitted) == 0) {
    return(NULL)
  }
  if (length(unique(lapply(fitted, `[[`, "density"))) > 1) {
    fail("a prior can take its fitted parameters from only one fit_prior()")
  }
  if (anyDuplicated(vapply(fitted, `[[`, 0, "position"))) {
    fail("a prior can take each fitted parameter only once")
  }
  fitted[[1]]$density
}

# The `priors` of a call into the core.
prior_structs <- function(prior) {
  density <- fitted_density(prior)
  if (is.null(density)) {
    return(lapply(prior, dist_struct))
  }
  core(
    "density_priors", .Call(C_shared_handle, density$bytes),
    dim = length(prior), records = length(prior) + constants$MAX_TAIL,
    sources = vapply(prior, function(d) c(d[["position"]], -1)[1], 0),
    others = lapply(prior, function(d) {
      dist_struct(if (is_fitted(d)) dist_uniform() else d)
    })
  )
}

call_on_prior <- function(.name, prior, ...) {
  core(
    .name,
    dim = length(prior), priors = prior_structs(prior), ...,
    .scratch = core("prior_size", dim = length(prior))
  )
}

# `x` has a column for each point.
fitted_log_density <- function(prior, x) {
  known <- colSums(is.na(x)) == 0
  replace(rep(NA_real_, ncol(x)), known, call_on_prior(
    "prior_log_density", prior,
    n = sum(known), x = x[, known]
  ))
}

sample_jointly <- function(prior, n, rng) {
  call_on_prior("prior_sample", prior, rng = rng, n = check_count(n, 0))$x
}

# Quantiles for a summary or the limits of a plot.
shown_quantiles <- function(d, probs) {
  if (!is_fitted(d)) {
    return(stats::quantile(d, probs))
  }
  found <- stats::quantile(draws(d, 20000, seed = 0), probs, names = FALSE)
  stats::setNames(found, names(probs))
}

# The limits that were given, by position or by name, over those in `usual`.
parameter_limits <- function(given, usual, name) {
  if (is.null(given)) {
    return(usual)
  }
  if (is.null(names(check_numbers(given, name)))) {
    return(one_each(given, NULL, length(usual), name))
  }
  replace(usual, chosen_several(names(given), names(usual), name), given)
}

fit_prior <- function(x, weights = NULL, lower = NULL, upper = NULL) {
  old <- NULL
  if (inherits(x, c("emuq_abc", "emuq_posterior"))) {
    old <- x$prior
    x <- check_draws(x, "x")
  }
  x <- named_columns(x, "x", "x")
  check_rows(!is.finite(x), "x", "NA or infinite")
  if (is.null(old)) old <- unbounded_prior(rownames(x))
  whole <- names(Filter(is_discrete, unclass(old)))
  if (length(whole)) fail("no density fits the integer %s", quoted(whole))
  ends <- function(side) vapply(old, function(d) d$support[[side]], 0)
  lower <- parameter_limits(lower, ends(1), "lower")
  upper <- parameter_limits(upper, ends(2), "upper")
  handle <- sized_call(
    "density_size", "density_fit",
    dim = nrow(x), n = ncol(x), x = x, weights = weights, lower = lower,
    upper = upper
  )
  info <- core("density_describe", handle)
  density <- c(info[c("components", "effective", "misfit")], list(
    verdict = name_of(info$verdict, codes$DENSITY),
    message = sentence_of("density", handle), bytes = saved_bytes(handle)
  ))
  if (density$verdict != "sound") warn("%s", density$message)
  parts <- lapply(seq_len(nrow(x)), function(at) {
    structure(class = "emuq_dist", list(
      family = "fitted", position = at, density = density,
      support = c(lower = lower[[at]], upper = upper[[at]])
    ))
  })
  structure(parts, names = rownames(x), class = "emuq_prior")
}
