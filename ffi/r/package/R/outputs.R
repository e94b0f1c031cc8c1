# Emulators of many outputs.

# Names as the core takes them.
name_list <- function(names) {
  if (any(grepl("\n", names, fixed = TRUE))) {
    fail("the name of an input or output cannot hold a line break")
  }
  paste(names, collapse = "\n")
}

# One emulator of independent outputs, from a handle for each.
join_outputs <- function(handles, inputs, outputs) {
  parts <- unlist(lapply(handles, block_of))
  join <- function(name, handle) {
    core(
      name, handle,
      size = length(parts), parts = parts,
      input_names = name_list(inputs), output_names = name_list(outputs)
    )
  }
  size <- join("independent_join_size", NULL)
  handle <- new_handle(list(block_size = size, scratch_size = 0))
  join("independent_join", handle)
  handle
}

# `fit(x, y)` returns the handle of one output's emulator.
fit_independent <- function(runs, fit) {
  labels <- runs$outputs
  if (is.null(labels)) labels <- default_outputs(nrow(runs$y))
  handles <- in_parts("fitting", length(labels), function(j) {
    kept <- !is.na(runs$y[j, ])
    if (!any(kept)) fail("output `%s` has no complete run", labels[j])
    tryCatch(
      fit(runs$x[, kept, drop = FALSE], runs$y[j, kept]),
      emuq_error = function(e) fail("output `%s`: %s", labels[j], e$message)
    )
  })
  join_outputs(handles, runs$inputs, runs$outputs)
}

# Sizes and fits a kind whose two functions take the runs and `...` alike.
fit_runs <- function(.kind, .runs, ...) {
  handle <- sized_call(
    paste0(.kind, "_size"), paste0(.kind, "_fit"), ...,
    dim = nrow(.runs$x), outputs = nrow(.runs$y), n = ncol(.runs$x),
    x = .runs$x, y = .runs$y
  )
  new_emulator(handle, .runs$inputs, .runs$outputs, .runs$dropped)
}

emulate_shared <- function(x, y, kernel = NULL, trend = NULL,
                           lengthscale = NULL, nugget = NULL) {
  options <- model_options("shared", kernel, trend, nugget = nugget)
  runs <- training_set(x, y)
  fit_runs(
    "shared", runs,
    options = options, lengthscale = fixed_lengthscales(lengthscale, runs)
  )
}

shared_details <- function(handle, outputs) {
  variances <- core("shared_variances", handle, outputs = length(outputs))
  list(variances = stats::setNames(variances, outputs))
}

emulate_field <- function(x, y, share = NULL, modes = NULL, weights = NULL,
                          lengthscale = NULL, ...) {
  options <- gp_options(...)
  runs <- training_set(x, y)
  fit_runs(
    "components", runs,
    options = options, truncation = truncation(share, modes),
    lengthscale = fixed_lengthscales(lengthscale, runs),
    weights = each_value(weights, nrow(runs$y), "weights")
  )
}
