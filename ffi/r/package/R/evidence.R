# Comparing models, and priors, by their evidence.

check_evidence <- function(fit, name) {
  if (!is.list(fit) || is.null(fit[["log_evidence"]])) {
    refuse(name, "a fit from smc() or nested_sampling()", fit)
  }
  if (!is.null(fit[["ending"]]) && fit$ending != "complete") {
    fail("`%s` did not finish, so its evidence is not known", name)
  }
  if (isFALSE(fit[["converged"]])) warn("`%s`: %s", name, fit$message)
  fields <- c("log_evidence", "log_evidence_error")
  vapply(fields, function(field) {
    check_number(fit[[field]], paste0(name, "$", field))
  }, 0)
}

compare_models <- function(..., weights = NULL, reference = 1) {
  fits <- list(...)
  if (length(fits) < 2) fail("compare_models() needs at least two fits")
  written <- as.list(substitute(list(...)))[-1]
  labels <- default_names(length(fits), "model")
  symbols <- vapply(written, is.name, NA)
  labels[symbols] <- as.character(written[symbols])
  labels[nzchar(names(fits))] <- names(fits)[nzchar(names(fits))]
  if (anyDuplicated(labels)) fail("each model needs a name of its own")
  found <- as.data.frame(t(mapply(check_evidence, fits, labels)))
  if (!is.null(weights)) {
    check_numbers(weights)
    weights <- one_each(weights, labels, length(fits), "weights", FALSE)
  }
  standings <- core(
    "evidence_compare",
    models = length(fits), log_evidence = found$log_evidence,
    errors = found$log_evidence_error, weights = weights,
    reference = match(chosen(reference, labels, "reference"), labels)
  )
  `row.names<-`(cbind(found, struct_table(standings)), labels)
}

prior_sensitivity <- function(fit, other) {
  if (!inherits(fit, "emuq_posterior") || !is.null(fit[["cut"]])) {
    refuse("fit", "a posterior from one of the samplers", fit)
  }
  other <- check_like_prior(other, fit$prior)
  x <- point_columns(check_draws(fit, "fit"))
  ess <- c(fit[["effective"]], fit[["ess"]], ncol(x))[1]
  if (is.na(ess)) fail("`fit` has too few distinct draws to reweigh")
  found <- core(
    "evidence_reweigh",
    dim = nrow(x), priors = prior_structs(fit$prior),
    others = lapply(other, dist_struct), n = ncol(x), x = x,
    ess = min(ess, ncol(x)),
    .scratch = core("evidence_reweigh_size", n = ncol(x))
  )
  own <- c(fit[["log_evidence"]], fit[["log_evidence_error"]], NA, NA)
  figures <- undefined_as_na(c(
    list(
      log_evidence = own[1] + found$change,
      log_evidence_error = sqrt(own[2]^2 + found$error^2),
      change = found$change, change_error = found$error
    ),
    found[c("effective", "pareto_k", "unseen")]
  ))
  message <- sentence_of("evidence", NULL, result = found)
  reliable <- found$trust == constants$REWEIGH_RELIABLE
  if (!reliable) warn("%s", message)
  do.call(new_summary, c(
    list(strwrap(message), frame(figures)), figures,
    list(reliable = reliable, message = message)
  ))
}
