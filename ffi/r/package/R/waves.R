# History matching in waves: starting a study, and carrying it on.

target <- function(value = NULL, sd = 0, discrepancy = 0, lower = -Inf,
                   upper = Inf) {
  if (!is.null(value)) {
    if (!missing(lower) || !missing(upper)) {
      fail("a target has a `value`, or `lower` and `upper`, but not both")
    }
    if (!is.finite(check_number(value))) refuse("value", "finite", value)
    lower <- upper <- value
  }
  if (check_number(lower) > check_number(upper)) {
    fail("`lower` must not be above `upper`")
  }
  errors <- list(sd = sd, discrepancy = discrepancy)
  for (name in names(errors)) {
    error <- check_number(errors[[name]], name)
    if (!is.finite(error) || error < 0) refuse(name, "at least 0", error)
  }
  goal <- lapply(c(list(lower = lower, upper = upper), errors), as.double)
  structure(goal, class = "emuq_target")
}

# A table has a row for each output, and NA for what does not apply to it.
table_targets <- function(table) {
  outputs <- as.character(table[["output"]])
  if (!length(outputs) && .row_names_info(table) > 0) outputs <- rownames(table)
  table <- table[setdiff(names(table), c("output", "lowest", "highest"))]
  unknown <- setdiff(names(table), names(formals(target)))
  if (length(unknown)) fail("`targets` has no use for %s", quoted(unknown))
  rows <- lapply(seq_along(outputs), function(row) {
    do.call(target, Filter(Negate(is.na), lapply(table, `[[`, row)))
  })
  stats::setNames(rows, outputs)
}

as_targets <- function(targets, name = "targets") {
  if (is.data.frame(targets)) targets <- table_targets(targets)
  if (!is.list(targets) || !all(vapply(targets, inherits, NA, "emuq_target"))) {
    refuse(name, "a named list of target(), or a data frame", targets)
  }
  if (!length(targets) || !are_distinct_names(names(targets))) {
    fail("each target in `%s` needs the name of its output", name)
  }
  targets
}

waves_model <- function(simulate, prior, outputs, settings, vectorised, seed,
                        progress) {
  shared <- intersect(names(check_prior(prior)), outputs)
  if (length(shared)) fail("%s is both an input and an output", quoted(shared))
  list(
    simulate = if (!is.null(simulate)) check_function(simulate), prior = prior,
    labels = outputs, settings = settings, vectorised = check_flag(vectorised),
    seed = as_seed(seed), progress = check_flag(progress)
  )
}

# A study with room for `imported` old runs.
new_study <- function(model, targets, imported) {
  given <- model$settings
  count <- function(name, ...) optional_count(given[[name]], ..., name = name)
  options <- core_options(
    "waves",
    waves = count("waves", 0), runs_per_wave = count("runs_per_wave"),
    replicates = count("replicates"), matches = count("matches"),
    nth = count("nth", most = length(targets)), training = count("training"),
    particles = count("particles"), imported = imported, seed = model$seed,
    cutoff = check_number(given$cutoff, "cutoff"),
    design = code_of(given$design, codes$DESIGN, "design"),
    scoring = code_of(given$scoring, codes$SCORING, "scoring"),
    stop_early = check_flag(given$stop_early, "stop_early"),
    revise = check_flag(given$revise, "revise")
  )
  sized_call(
    "waves_size", "waves_init",
    options = options, dim = length(model$prior), outputs = length(targets),
    priors = prior_structs(model$prior), goals = lapply(targets, unclass)
  )
}

# A column for each run: its inputs, and then its outputs.
old_runs <- function(runs, model) {
  names <- c(names(model$prior), model$labels)
  if (is.null(runs)) {
    return(matrix(0, length(names), 0))
  }
  runs <- point_columns(as_points(runs, names, name = "runs"))
  inputs <- runs[seq_along(model$prior), , drop = FALSE]
  check_rows(!is.finite(inputs), "runs", "NA or infinite in an input")
  runs
}

study_from_runs <- function(model, targets, runs) {
  handle <- new_study(model, targets, ncol(runs))
  inputs <- seq_along(model$prior)
  if (ncol(runs) > 0) {
    core(
      "waves_import", handle,
      as_wave = 0, dim = length(inputs), outputs = length(targets),
      n = ncol(runs), x = runs[inputs, ], y = runs[-inputs, ]
    )
  }
  handle
}

history_match <- function(simulate, prior, targets, waves = 4,
                          runs_per_wave = NULL, replicates = 1, runs = NULL,
                          matches = NULL, design = "mixed", scoring = "band",
                          cutoff = 3, nth = 1, training = NULL,
                          particles = NULL, stop_early = TRUE, revise = TRUE,
                          vectorised = FALSE, seed = NULL,
                          progress = interactive()) {
  targets <- as_targets(targets)
  settings <- list(
    waves = waves, runs_per_wave = runs_per_wave, replicates = replicates,
    matches = matches, design = design, scoring = scoring, cutoff = cutoff,
    nth = nth, training = training, particles = particles,
    stop_early = stop_early, revise = revise
  )
  model <- waves_model(
    simulate, prior, names(targets), settings, vectorised, seed, progress
  )
  run_waves(study_from_runs(model, targets, old_runs(runs, model)), model)
}

# The next request, or NULL. Whatever work comes before it can be interrupted.
next_wave <- function(handle) {
  core("next", handle)
  .Call(C_ask, handle)
}

waves_progress <- function(handle, done) {
  info <- core("waves_describe", handle)
  sprintf(
    "Wave %d: %s runs in all; %s matches before it",
    info$last_wave + 1, counted(done), counted(info$matches)
  )
}

run_waves <- function(handle, model) {
  advance <- function(meter) {
    show <- function(fraction) show_fraction(meter, "emulating", fraction)
    ask <- function() with_progress(show, next_wave(handle))
    if (is.null(model$simulate)) {
      return(ask())
    }
    run <- checked_simulator(model, length(model$labels), "targets")
    report <- function(done) waves_progress(handle, done)
    answer_all(handle, model, run, report, meter, ask)
  }
  result <- function() waves_result(handle, model)
  study <- supervise(handle, model$progress, advance, result)
  if (study$ending %in% c("empty", "failed")) {
    warn("%s", paste(c(study$message, conflict_lines(study)), collapse = " "))
  }
  study
}

check_study <- function(study, name = deparse(substitute(study))) {
  if (!inherits(study, "emuq_waves")) {
    refuse(name, "a study from history_match()", study)
  }
  study
}

# A copy of the study that may be changed, with its pending request.
reopened <- function(study) {
  handle <- .Call(C_load_handle, check_study(study)$bytes)
  list(handle = handle, request = next_wave(handle))
}

pending_inputs <- function(open, study) {
  n <- c(open$request$n, 0)[1]
  dim <- length(study$prior)
  x <- if (n > 0) core("inputs", open$handle, dim = dim, n = n)
  x <- rows_frame(as.double(x), names(study$prior))
  `row.names<-`(x, as.integer(open$request$runs$before + seq_len(n)))
}

pending_runs <- function(study) {
  pending_inputs(reopened(study), study)
}

# The row of `given` for each of the `pending` runs. Their inputs may have been
# rounded on the way.
rows_by_inputs <- function(given, pending) {
  given <- finite_columns(as_points(given, names(pending)), "outputs")
  wanted <- point_columns(pending)
  sizes <- pmax(apply(abs(wanted), 1, max), .Machine$double.xmin)
  free <- seq_len(ncol(given))
  vapply(seq_len(ncol(wanted)), function(run) {
    gaps <- colSums(abs(given[, free, drop = FALSE] - wanted[, run]) / sizes)
    if (min(gaps) > 1e-4 * length(sizes)) {
      number <- rownames(pending)[run]
      fail("`outputs` has no row with the inputs of run %s", number)
    }
    row <- free[which.min(gaps)]
    free <<- setdiff(free, row)
    row
  }, 0L)
}

finish_runs <- function(study, outputs, progress = interactive()) {
  open <- reopened(study)
  if (is.null(open$request)) fail("`study` has ended, so no runs are pending")
  pending <- pending_inputs(open, study)
  model <- waves_model(
    NULL, study$prior, rownames(study$targets), study$settings, FALSE,
    study$seed, progress
  )
  y <- t(point_columns(as_points(outputs, model$labels, name = "outputs")))
  if (nrow(y) != nrow(pending)) {
    fail(
      "`outputs` has %d rows for %d pending runs; a run that failed needs NA",
      nrow(y), nrow(pending)
    )
  }
  if (all(names(pending) %in% column_names(outputs))) {
    y <- y[rows_by_inputs(outputs, pending), , drop = FALSE]
  }
  .Call(C_answer, open$handle, y)
  run_waves(open$handle, model)
}

changed <- function(old, changes, name) {
  if (sum(names(changes) %in% names(old)) != length(changes)) {
    known <- quoted(utils::head(names(old), 20))
    fail("`%s` can hold only %s, by name", name, known)
  }
  replace(old, names(changes), changes)
}

# Old waves keep their numbers, unless the new ones are too small to hold them.
waves_still_fit <- function(study, settings) {
  sizes <- c("runs_per_wave", "replicates")
  largest <- max(0, tabulate(run_status(study)$wave))
  identical(settings[sizes], study$settings[sizes]) ||
    isTRUE(settings$runs_per_wave >= largest)
}

update.emuq_waves <- function(object, simulate = NULL, targets = NULL,
                              prior = object$prior, waves = NULL, runs = NULL,
                              ..., vectorised = FALSE, seed = object$seed,
                              progress = interactive()) {
  status <- run_status(object)
  if (isTRUE(reopened(object)$request$runs$before > nrow(status))) {
    fail("part of a wave would be lost; first resume() or finish_runs()")
  }
  last <- max(0, status$wave)
  left <- if (object$ending == "running") object$settings$waves - last else 0
  waves <- c(optional_count(waves, 0), left)[1]
  settings <- changed(object$settings, list(...), "...")
  adopting <- is.null(runs) && waves_still_fit(object, settings)
  # More waves alone cannot bring back what has all been ruled out.
  same <- identical(
    list(targets, prior, runs, settings),
    list(NULL, object$prior, NULL, object$settings)
  )
  waves <- waves * !all(same, object$ending == "empty")
  settings$waves <- waves + last * adopting
  if (!is.null(targets)) targets <- as_targets(targets)
  targets <- changed(table_targets(object$targets), targets, "targets")
  model <- waves_model(
    simulate, check_like_prior(prior, object$prior), names(targets), settings,
    vectorised, seed, progress
  )
  if (adopting) {
    handle <- new_study(model, targets, sum(status$wave == 0))
    old <- block_of(study_handle(object))
    core("waves_adopt", handle, size = length(old), old = old)
  } else {
    runs <- cbind(old_runs(object$runs, model), old_runs(runs, model))
    handle <- study_from_runs(model, targets, runs)
  }
  run_waves(handle, model)
}
