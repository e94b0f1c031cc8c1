# A Gaussian process for what a state-space model gets wrong.

discrepancy_functions <- function(log_obs, observe, log_step) {
  if (is.null(log_obs) == is.null(observe)) {
    fail("give one of `log_obs`, to correct the step, or `observe`")
  }
  if (is.null(observe) && !is.null(log_step)) {
    fail("`log_step` has no use beside `log_obs`, where `step` has no noise")
  }
  if (is.null(observe)) {
    return(list(log_obs = log_obs))
  }
  list(observe = observe, log_step = log_step)
}

domain_limits <- function(domain) {
  if (is.null(domain)) {
    return(numeric())
  }
  limits <- if (is.matrix(domain)) t(domain) else domain
  if (!is.numeric(limits) || NROW(limits) != 2) {
    refuse("domain", "a lower and an upper limit, in a row an input", domain)
  }
  limits
}

gp_state_space <- function(y, init, step, log_obs = NULL, observe = NULL,
                           log_step = NULL, method = "gibbs", particles = NULL,
                           sweeps = NULL, warmup = NULL, inputs = NULL,
                           basis = NULL, domain = NULL, scale = NULL,
                           lengthscale = NULL, noise = NULL, times = NULL,
                           seed = NULL, progress = interactive()) {
  functions <- c(
    list(init = init, step = step),
    discrepancy_functions(log_obs, observe, log_step)
  )
  model <- series_model(
    "gpss", as_series(y, times), functions, NULL, FALSE, seed, progress
  )
  site <- if (is.null(observe)) "dynamics" else "observation"
  options <- core_options(
    "gpss",
    states = model$states, site = codes$SITE[[site]], seed = model$seed,
    method = code_of(method, codes$GPSS), inputs = optional_count(inputs),
    basis = optional_count(basis), particles = optional_count(particles),
    sweeps = optional_count(sweeps), warmup = optional_count(warmup),
    scale = optional_number(scale), lengthscale = optional_number(lengthscale),
    noise = optional_number(noise)
  )
  data <- if (is.null(observe)) numeric() else t(model$y)
  limits <- domain_limits(domain)
  run_series(model = model, sized_call(
    "gpss_size", "gpss_init",
    options = options, observed = length(data) / nrow(model$y),
    times = nrow(model$y), y = data, limits = length(limits), domain = limits
  ))
}

gpss_progress <- function(info) {
  sprintf("%s of %s sweeps", counted(info$sweeps), counted(info$planned))
}

learned_discrepancy <- function(handle, info, model) {
  states <- core(
    "gpss_states", handle,
    states = info$states, times = info$times
  )
  states <- lapply(states, state_rows, model)
  inputs <- state_names(states)[seq_len(info$inputs)]
  outputs <- state_names(states)
  if (info$site == constants$SITE_OBSERVATION) {
    outputs <- summary_names(usable_names(colnames(model$y)), info$outputs)
  }
  found <- core(
    "gpss_scales", handle,
    inputs = info$inputs, outputs = info$outputs
  )
  c(
    states, lapply(found[c("noise", "scale")], stats::setNames, outputs),
    lapply(found[c("lower", "upper")], stats::setNames, inputs),
    list(
      lengthscale = `rownames<-`(
        as_rows(found$lengthscale, info$inputs, inputs), outputs
      ),
      named = !is.null(model$dimnames[[2]]), bytes = saved_bytes(handle)
    )
  )
}

gpss_result <- function(handle, info, model) {
  complete <- info$ending == constants$ENDING_COMPLETE
  new_states(handle, info, model, c(
    if (complete) learned_discrepancy(handle, info, model),
    undefined_as_na(info[c("rhat", "ess", "sweeps")]),
    list(
      site = name_of(info$site, codes$SITE),
      method = name_of(info$method, codes$GPSS), failed = info$failures,
      converged = info$converged == 1, warning = info$converged == 0
    ),
    series_fields(model)
  ))
}

predict.emuq_gpss <- function(object, newdata, ...) {
  check_no_more(...)
  check_states(object, "object")
  found <- pointwise(
    "gpss_predict", .Call(C_shared_handle, object$bytes),
    as_points(newdata, names(object$lower), object$named),
    outputs = length(object$noise)
  )
  frame(lapply(found, by_output, names(object$noise)))
}
