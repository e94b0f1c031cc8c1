# Reading a study: its runs, its waves, and what it says of any points.

study_handle <- function(study) {
  .Call(C_shared_handle, check_study(study)$bytes)
}

# As struct_table(), for an array that may be empty.
table_of <- function(structs, columns) {
  if (length(structs) == 0) {
    return(rows_frame(numeric(), columns))
  }
  undefined_as_na(struct_table(structs)[columns])
}

status_names <- c("wave", "failed", "match", "implausibility", "ruled_out_by")

# By position, since an input or output may have taken one of these names.
run_status <- function(study) {
  last <- utils::tail(seq_along(study$runs), length(status_names))
  stats::setNames(study$runs[last], status_names)
}

study_runs <- function(handle, info, model) {
  found <- core(
    "waves_runs", handle,
    dim = info$dim, outputs = info$outputs, n = info$runs
  )
  status <- table_of(found$runs, sub("match", "matches", status_names))
  status[c("failed", "matches")] <- lapply(status[2:3], as.logical)
  status$ruled_out_by[status$ruled_out_by < 0] <- NA
  names(status) <- status_names
  columns <- c(
    rows_frame(found$x, names(model$prior)),
    undefined_as_na(rows_frame(found$y, model$labels)), status
  )
  frame(stats::setNames(columns, make.unique(names(columns))))
}

study_checks <- function(handle, waves, outputs) {
  count <- length(outputs)
  found <- lapply(waves, function(wave) {
    struct_list(core("waves_checks", handle, wave = wave, outputs = count))
  })
  checks <- table_of(unlist(found, recursive = FALSE), c(
    "verdict", "points", "left_out", "widening", "error", "coverage", "cuts",
    "cuts_alone", "relaxed"
  ))
  checks$verdict <- name_of(checks$verdict, codes$CHECK)
  checks$relaxed <- checks$relaxed == 1
  measured <- c("widening", "error", "coverage")
  unfitted <- checks$left_out == 0
  checks[measured] <- lapply(checks[measured], replace, unfitted, NA)
  wave <- rep(waves, each = count)
  output <- rep(seq_len(count), length(waves))
  checks$message <- vapply(seq_along(wave), function(row) {
    sentence_of("waves_check", handle, wave = wave[row], output = output[row])
  }, "")
  frame(c(list(wave = wave, output = outputs[output]), checks))
}

study_targets <- function(handle, outputs) {
  found <- core("waves_goals", handle, outputs = length(outputs))
  data.frame(struct_table(found$goals), found[-1], row.names = outputs)
}

study_conflicts <- function(handle, info, model) {
  found <- core(
    "waves_conflicts", handle,
    dim = info$dim, outputs = info$outputs
  )
  list(
    closest = stats::setNames(found$closest, names(model$prior)),
    implausibility = info$least_implausibility,
    targets = data.frame(undefined_as_na(found[-1]), row.names = model$labels)
  )
}

waves_result <- function(handle, model) {
  info <- core("waves_describe", handle)
  waves <- table_of(core("waves_history", handle, n = info$analysed), c(
    "wave", "runs", "failed", "matches", "emulators", "volume", "volume_error",
    "lost", "match_share", "caution"
  ))
  ending <- name_of(info$ending, codes$STOP)
  study <- structure(class = "emuq_waves", c(
    list(
      runs = study_runs(handle, info, model), waves = waves,
      checks = study_checks(handle, waves$wave, model$labels),
      targets = study_targets(handle, model$labels),
      conflicts = if (ending == "empty") study_conflicts(handle, info, model)
    ),
    info[c("volume", "volume_error", "lost")],
    list(ending = ending, message = sentence_of("waves", handle)),
    model[c("prior", "seed", "settings")],
    list(bytes = saved_bytes(handle), model = model)
  ))
  values <- seq_len(info$dim + info$outputs)
  study$matches <- study$runs[run_status(study)$match, values]
  study
}

predict.emuq_waves <- function(object, newdata, each = FALSE, ...) {
  check_no_more(...)
  handle <- study_handle(object)
  points <- as_points(newdata, names(object$prior))
  if (check_flag(each)) {
    names <- rownames(object$targets)
    scores <- pointwise("waves_scores", handle, points, outputs = length(names))
    return(`colnames<-`(scores, names))
  }
  screened <- pointwise("waves_screen", handle, points)
  chances <- pointwise("waves_chances", handle, points)
  frame(c(screened, stats::setNames(chances, c("p_match", "p_crash"))))
}

chosen_wave <- function(wave, study) {
  waves <- study$waves$wave
  if (!length(waves)) fail("the study has not finished a wave")
  if (is.null(wave)) max(waves) else check_count(wave, min(waves), max(waves))
}

study_left_out <- function(study, wave) {
  wave <- chosen_wave(wave, study)
  checks <- study$checks[study$checks$wave == wave, ]
  found <- lapply(which(checks$left_out > 0), function(output) {
    struct_list(core(
      "waves_left_out", study_handle(study),
      wave = wave, output = output, n = checks$left_out[output]
    ))
  })
  frame(c(
    list(output = rep(checks$output, checks$left_out)),
    table_of(unlist(found, recursive = FALSE), c(
      "run", "observed", "predicted", "lower", "upper", "score"
    ))
  ))
}

pair_grid <- function(study, first, second, cells = 20, zoom = FALSE) {
  handle <- study_handle(study)
  inputs <- names(study$prior)
  found <- core(
    "waves_pair_grid", handle,
    first = match(chosen(first, inputs, "first"), inputs),
    second = match(chosen(second, inputs, "second"), inputs),
    zoom = check_flag(zoom), cells = check_count(cells, most = 1000),
    n = 2 * (cells + 1)
  )
  edges <- matrix(found$edges, ncol = 2)
  c(list(x = edges[, 1], y = edges[, 2]), lapply(found[-1], matrix, cells))
}
