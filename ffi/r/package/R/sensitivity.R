# Sensitivity analysis, of a function or an emulator.

# Each method's statistics, by the names that its results give them.
study_statistics <- list(
  sobol = c(first = "first_order", total = "total"),
  morris = c(
    mu = "morris_mean", mu_star = "morris_size", sigma = "morris_sd"
  ),
  main_effects = c(effect = "main_effect")
)

# A column for each group, with 1 for each input in it.
group_members <- function(groups, inputs) {
  if (is.null(groups)) {
    return(integer())
  }
  if (!is.list(groups) || !are_distinct_names(names(groups)) ||
    !all(vapply(groups, is.character, NA))) {
    refuse("groups", "a named list of inputs' names", groups)
  }
  unknown <- setdiff(unlist(groups), inputs)
  if (length(unknown)) fail("`groups` has unknown inputs %s", quoted(unknown))
  unlist(lapply(groups, function(group) as.integer(inputs %in% group)))
}

function_outputs <- function(outputs) {
  if (is.null(outputs)) outputs <- 1
  if (is.numeric(outputs)) {
    return(default_outputs(check_count(outputs)))
  }
  if (!length(outputs) || !are_distinct_names(outputs)) {
    refuse("outputs", "a number, or different names", outputs)
  }
  outputs
}

study_subject <- function(f, prior, outputs) {
  if (is.function(f)) {
    return(list(
      f = f, prior = check_prior(prior), outputs = function_outputs(outputs),
      labels = if (is.character(outputs)) outputs
    ))
  }
  if (!inherits(f, "emuq_emulator")) refuse("f", "a function or an emulator", f)
  if (!is.null(outputs)) fail("`outputs` is only for a function")
  list(prior = emulator_prior(f, prior), outputs = f$outputs)
}

study <- function(method, f, prior, n, level, sampling, outputs, realisations,
                  vectorised, seed, progress, groups = NULL, points = NULL) {
  model <- c(study_subject(f, prior, outputs), list(
    method = method, level = check_number(level), seed = as_seed(seed),
    vectorised = check_flag(vectorised), progress = check_flag(progress)
  ))
  members <- group_members(groups, names(model$prior))
  model$factors <- names(if (is.null(groups)) model$prior else groups)
  options <- core_options(
    "sensitivity",
    method = codes$METHOD[[method]], rows = check_count(n, 2), points = points,
    level = level, sampling = code_of(sampling, codes$SAMPLING),
    realisations = if (!is.null(realisations)) check_count(realisations, 0),
    seed = model$seed
  )
  handle <- sized_call(
    "sensitivity_size", "sensitivity_init",
    options = options, dim = length(model$prior),
    priors = prior_structs(model$prior), members = members,
    outputs = length(model$outputs), groups = length(groups)
  )
  if (is.function(f)) {
    return(run_study(handle, model))
  }
  emulate_study(handle, model, f)
}

emulate_study <- function(handle, model, em) {
  block <- block_of(emulator_handle(em))
  size <- length(block)
  core(
    "sensitivity_emulate", handle,
    size = size, emulator = block, .scratch = core(
      "sensitivity_emulate_size", handle,
      size = size, emulator = block
    )
  )
  study_result(handle, model)
}

# A study cannot leave a run out, since that would change the priors.
study_outputs <- function(value, x, model) {
  n <- if (is.matrix(x)) nrow(x) else 1
  if (is.list(value) && !is.data.frame(value)) value <- do.call(cbind, value)
  count <- length(model$outputs)
  if (count == 1 && is.numeric(value) && length(value) > n) {
    fail(
      "`f` returned %d numbers for %d runs; if it has several, give `outputs`",
      length(value), n
    )
  }
  if (identical(value, NA)) value <- matrix(NA_real_, n, count)
  value <- as_outputs(value, n, count, model$labels, "f")
  if (!all(is.finite(value))) {
    first <- which(!is.finite(value))[1]
    at <- if (is.matrix(x)) x[(first - 1) %% n + 1, ] else x
    fail(
      "`f` returned %s at %s, and a study cannot leave a run out",
      value[first], assignments(stats::setNames(at, names(model$prior)))
    )
  }
  value
}

run_study <- function(handle, model) {
  planned <- counted(core("sensitivity_describe", handle)$planned)
  f <- model$f
  alone <- length(model$outputs) == 1
  run <- function(x) {
    value <- f(x)
    plain <- alone && is.double(value) && length(value) == 1 && !is.matrix(x)
    if (plain && is.finite(value)) value else study_outputs(value, x, model)
  }
  report <- function(done) sprintf("%s of %s runs", counted(done), planned)
  supervise(
    handle, model$progress,
    function(meter) answer_all(handle, model, run, report, meter),
    function() `$<-`(study_result(handle, model), "model", model)
  )
}

# One value for each factor, or for main effects each point of each input.
study_values <- function(values, model, info) {
  extents <- list(model$factors, model$outputs)
  shape <- lengths(extents)
  if (model$method == "main_effects") {
    extents <- c(list(NULL), extents)
    shape <- c(info$points, shape)
  }
  if (info$outputs > 1) {
    return(array(values, shape, extents))
  }
  if (length(shape) == 2) {
    return(stats::setNames(values, model$factors))
  }
  array(values, shape[1:2], extents[1:2])
}

study_findings <- function(handle, model, info) {
  statistics <- study_statistics[[model$method]]
  rows <- list(
    output = rep(model$outputs, each = info$results),
    factor = rep(model$factors, each = info$results / info$factors)
  )
  if (model$method == "main_effects") {
    rows$x <- core(
      "sensitivity_grid", handle,
      points = info$points, dim = info$dim
    )
  }
  tables <- Map(function(name, statistic) {
    data.frame(rows, statistic = name, struct_table(core(
      "sensitivity_results", handle,
      statistic = codes$STATISTIC[[statistic]], n = info$results,
      outputs = info$outputs
    )))
  }, names(statistics), statistics)
  each <- core("sensitivity_summary", handle, outputs = info$outputs)
  each <- as.list(struct_table(each))
  each$best <- model$factors[replace(each$best, each$best < 1, NA)]
  each$clear <- each$clear == 1
  if (info$outputs > 1) each <- lapply(each, stats::setNames, model$outputs)
  c(
    lapply(tables, function(table) study_values(table$value, model, info)),
    if (!is.null(rows$x)) {
      list(grid = `colnames<-`(matrix(rows$x, info$points), model$factors))
    },
    list(table = do.call(rbind, unname(tables))), each
  )
}

study_result <- function(handle, model) {
  info <- core("sensitivity_describe", handle)
  request <- .Call(C_ask, handle)
  findings <- if (is.null(request)) {
    study_findings(handle, model, info)
  } else {
    # A study that was stopped early may have too few rows for any result.
    tryCatch(study_findings(handle, model, info), emuq_error = function(e) NULL)
  }
  structure(class = "emuq_sensitivity", c(
    findings, model[c("method", "outputs", "level", "seed")],
    list(
      simulations = if (is.null(request)) info$planned else request$runs$before,
      planned = info$planned,
      ending = if (is.null(request)) "complete" else "running"
    )
  ))
}

sobol_indices <- function(f, prior, n = 4096, groups = NULL, level = 0.95,
                          sampling = "sobol", outputs = NULL,
                          realisations = NULL, vectorised = FALSE, seed = NULL,
                          progress = interactive()) {
  study(
    "sobol", f, prior, n, level, sampling, outputs, realisations, vectorised,
    seed, progress,
    groups = groups
  )
}

morris <- function(f, prior, n = 32, level = 0.95, sampling = "sobol",
                   outputs = NULL, realisations = NULL, vectorised = FALSE,
                   seed = NULL, progress = interactive()) {
  study(
    "morris", f, prior, n, level, sampling, outputs, realisations, vectorised,
    seed, progress
  )
}

main_effects <- function(f, prior, n = 256, points = 21, level = 0.95,
                         sampling = "sobol", outputs = NULL,
                         realisations = NULL, vectorised = FALSE, seed = NULL,
                         progress = interactive()) {
  study(
    "main_effects", f, prior, n, level, sampling, outputs, realisations,
    vectorised, seed, progress,
    points = check_count(points)
  )
}
