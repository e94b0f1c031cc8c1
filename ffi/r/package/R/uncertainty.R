# The distribution of an output when the inputs follow their priors.

# A column of thresholds for each output.
cdf_thresholds <- function(thresholds, em, priors) {
  count <- length(em$outputs)
  if (is.null(thresholds)) {
    handle <- emulator_handle(em)
    return(core(
      "uncertainty_thresholds", handle,
      dim = length(priors), priors = priors, outputs = count, cuts = 101,
      .scratch = core("uncertainty_thresholds_size", handle)
    ))
  }
  if (is.atomic(thresholds) && is.null(dim(thresholds))) {
    return(rep(as.double(check_numbers(thresholds)), count))
  }
  named <- !is.null(output_names(em))
  c(t(point_columns(as_points(thresholds, em$outputs, named, "thresholds"))))
}

uncertainty <- function(em, prior, probs = c(0.05, 0.5, 0.95),
                        thresholds = NULL, noise = FALSE, level = 0.95,
                        points = NULL, realisations = NULL, seed = NULL) {
  handle <- emulator_handle(em)
  priors <- prior_structs(emulator_prior(em, prior))
  options <- core_options(
    "uncertainty",
    of = distribution_code(check_flag(noise)), level = check_number(level),
    points = if (!is.null(points)) check_count(points),
    realisations = if (!is.null(realisations)) check_count(realisations),
    seed = as_seed(seed)
  )
  probs <- if (is.null(probs)) numeric() else check_inner_probabilities(probs)
  thresholds <- cdf_thresholds(thresholds, em, priors)
  count <- length(em$outputs)
  cuts <- length(thresholds) / count
  found <- core(
    "uncertainty", handle,
    options = options, dim = length(priors), priors = priors, outputs = count,
    levels = length(probs), probabilities = probs, cuts = cuts,
    thresholds = thresholds, .scratch = core(
      "uncertainty_size", handle,
      options = options, levels = length(probs), cuts = cuts
    )
  )
  table <- function(results, each, ...) {
    if (each > 0) {
      output <- rep(em$outputs, each = each)
      data.frame(output, ..., struct_table(results))
    }
  }
  structure(class = "emuq_uncertainty", list(
    mean = table(found$mean, 1), variance = table(found$variance, 1),
    quantiles = table(found$quantiles, length(probs), prob = unname(probs)),
    cdf = table(found$cdf, cuts, threshold = thresholds),
    outputs = em$outputs, level = level, seed = options$seed
  ))
}
