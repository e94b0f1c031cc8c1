# The emulator object, which is the same for every kind, and reading it.

# By the letters in a file's header.
emulator_kinds <- c(
  `gp ` = "gp", spa = "sparse", ind = "independent", shr = "shared",
  pca = "field", rgm = "regimes", sto = "stochastic", inf = "informed"
)

kind_of <- function(bytes) {
  kind <- unname(emulator_kinds[rawToChar(bytes[61:63])])
  if (is.na(kind)) "other" else kind
}

default_outputs <- function(count) {
  if (count == 1) "y" else default_names(count, "y")
}

model_details <- function(info) {
  c(info[c("variance", "nugget", "jitter")], list(
    kernel = name_of(info$kernel, codes$KERNEL),
    trend = name_of(info$trend, codes$TREND), converged = info$converged == 1
  ))
}

exact_details <- function(handle, inputs) {
  info <- core("gp_describe", handle)
  coefficients <- core("gp_coefficients", handle, terms = info$terms)
  names(coefficients) <- c("(Intercept)", inputs)[seq_len(info$terms)]
  each_input <- c(
    core("gp_inputs", handle, dim = info$dim)["lengthscale"],
    core("gp_activity", handle, dim = info$dim)["activity"]
  )
  c(
    model_details(info), lapply(each_input, stats::setNames, inputs),
    list(coefficients = coefficients, evaluations = info$evaluations)
  )
}

# `inputs` and `outputs` are NULL if they have no names.
new_emulator <- function(handle, inputs, outputs = NULL, dropped = integer()) {
  info <- core("emulator_describe", handle)
  named <- !is.null(inputs)
  if (!named) inputs <- default_names(info$dim)
  if (is.null(outputs)) outputs <- default_outputs(info$outputs)
  bytes <- saved_bytes(handle)
  kind <- kind_of(bytes)
  range <- core("emulator_range", handle, dim = info$dim)
  structure(class = "emuq_emulator", c(
    list(
      kind = kind, inputs = inputs, named = named, outputs = outputs,
      runs = info$runs,
      summary = core("emulator_summary", handle, size = info$summary_size)
    ),
    lapply(range, stats::setNames, inputs),
    switch(kind,
      gp = exact_details(handle, inputs),
      shared = shared_details(handle, outputs),
      field = list(expansion = expansion_details(handle, outputs)),
      regimes = regime_details(handle, info$runs),
      stochastic = list(distinct = core("stochastic_distinct", handle)),
      informed = informed_details(handle, inputs)
    ),
    list(dropped = dropped, bytes = bytes)
  ))
}

input_names <- function(em) {
  if (em$named) em$inputs
}

output_names <- function(em) {
  if (!identical(em$outputs, default_outputs(length(em$outputs)))) em$outputs
}

emulator_handle <- function(em, name = "em") {
  if (!inherits(em, "emuq_emulator")) refuse(name, "made by emulate()", em)
  .Call(C_shared_handle, .subset2(em, "bytes"))
}

# As emulator_handle(), for a job that only some kinds can do.
handle_of_kind <- function(em, kinds, wanted) {
  handle <- emulator_handle(em)
  if (!.subset2(em, "kind") %in% kinds) {
    fail("this needs %s, but the emulator's kind is \"%s\"", wanted, em$kind)
  }
  handle
}

exact_handle <- function(em) {
  handle_of_kind(em, "gp", "an exact Gaussian process of one output")
}

emulator_points <- function(em, x, name = "newdata") {
  as_points(x, .subset2(em, "inputs"), .subset2(em, "named"), name)
}

# The priors of the emulator's inputs, in its order, matched as columns are.
emulator_prior <- function(em, prior) {
  check_prior(prior)
  by_name <- em$named || all(em$inputs %in% names(prior))
  order <- stats::setNames(seq_along(prior), names(prior))
  labels <- if (by_name) em$inputs
  order <- one_each(order, labels, length(em$inputs), "prior", recycle = FALSE)
  structure(unclass(prior)[order], class = class(prior))
}

# A matrix with a column for each output, or a vector if there is only one.
by_output <- function(values, outputs) {
  if (length(outputs) == 1L) {
    dim(values) <- NULL
  } else {
    dimnames(values) <- list(NULL, outputs)
  }
  values
}

part_handle <- function(part, handle) {
  place <- core("emulator_part", handle, part = part)
  handle_around(.Call(C_copy_block, handle, place$offset, place$block_size))
}

emulator_parts <- function(em) {
  handle <- emulator_handle(em)
  positions <- seq_len(core("emulator_describe", handle)$parts)
  if (em$kind == "independent") names(positions) <- em$outputs
  lapply(positions, function(at) {
    new_emulator(part_handle(at, handle), input_names(em), names(positions)[at])
  })
}

training_runs <- function(em) {
  handle <- exact_handle(em)
  runs <- core("gp_training", handle, dim = length(em$inputs), n = em$runs)
  list(x = rows_frame(runs$x, em$inputs), y = runs$y)
}

leave_one_out <- function(em, wave = NULL) {
  if (inherits(em, "emuq_waves")) {
    return(study_left_out(em, wave))
  }
  if (!is.null(wave)) fail("`wave` is only for a study from history_match()")
  handle <- emulator_handle(em)
  count <- length(em$outputs)
  left <- core("emulator_leave_one_out", handle, outputs = count, n = em$runs)
  left$variance <- sqrt(left$variance)
  names(left) <- c("observed", "mean", "sd", "residual")
  frame(lapply(left, function(x) by_output(as_rows(x, count), em$outputs)))
}

log_marginal_gradient <- function(em) {
  handle <- exact_handle(em)
  slopes <- core("gp_log_marginal_gradient", handle, n = length(em$inputs) + 2)
  names(slopes) <- c(paste0("lengthscale.", em$inputs), "variance", "nugget")
  slopes
}

# A marginal likelihood has no count of free parameters to penalise.
log_lik_object <- function(value, nobs) {
  structure(value, df = NA_integer_, nobs = nobs, class = "logLik")
}

logLik.emuq_emulator <- function(object, ...) {
  value <- object[["log_marginal"]]
  if (is.null(value)) value <- core("gp_log_marginal", exact_handle(object))
  log_lik_object(value, object$runs)
}

nobs.emuq_emulator <- function(object, ...) {
  object$runs
}
