# Printing and summarising the analyses.

percent <- function(share) {
  paste0(formatC(100 * share, format = "fg", digits = 7, width = 1), "%")
}

# A line for each output, as far as that is readable.
output_lines <- function(outputs, lines) {
  if (length(outputs) == 1) {
    return(unname(lines))
  }
  first_lines(paste0(outputs, ": ", lines))
}

first_lines <- function(lines, most = 12) {
  left <- length(lines) - most
  c(
    utils::head(lines, most),
    if (left > 0) sprintf("... and %s more outputs", counted(left))
  )
}

with_interval <- function(table, text = short) {
  cells <- lapply(table[c("value", "lower", "upper")], text)
  sprintf("%s (%s, %s)", cells$value, cells$lower, cells$upper)
}

study_lines <- function(x) {
  title <- c(
    sobol = "Sobol' indices", morris = "Morris screening",
    main_effects = "Main effects"
  )
  c(
    sprintf(
      "%s from %s runs, with %s intervals",
      title[[x$method]], counted(x$simulations), percent(x$level)
    ),
    if (x$ending == "running") {
      sprintf("Stopped short of %s; resume() carries on", counted(x$planned))
    },
    if (!is.null(x$table) && x$method != "main_effects") {
      output_lines(x$outputs, ifelse(
        is.na(x$best), "The output is constant", sprintf(
          "Most worth learning: %s%s", x$best,
          ifelse(x$clear, "", ", though not clearly")
        )
      ))
    }
  )
}

# A row for each factor, and a column for each statistic.
study_cells <- function(table, method) {
  if (method == "main_effects") {
    factors <- factor(table$factor, unique(table$factor))
    return(tabulate_parts(split(table$value, factors), function(effect) {
      c(lowest = min(effect), highest = max(effect))
    }))
  }
  # Adding 0 drops the sign of a negative zero.
  fixed <- function(x) sprintf("%.3f", round(x, 3) + 0)
  labels <- lapply(table[c("factor", "statistic")], unique)
  cells <- with_interval(table, if (method == "sobol") fixed else short)
  as.data.frame(matrix(cells, length(labels$factor), dimnames = labels))
}

print.emuq_sensitivity <- function(x, ...) {
  say("%s", study_lines(x))
  for (output in if (!is.null(x$table)) utils::head(x$outputs, 12)) {
    say("%s", c("", if (length(x$outputs) > 1) output))
    print(study_cells(rows_of_output(x$table, output), x$method), digits = 4)
  }
  invisible(x)
}

summary.emuq_sensitivity <- function(object, ...) {
  new_summary(study_lines(object), object$table)
}

validation_lines <- function(x) {
  c(
    if (x$held_out) "Validation on new runs" else "Leave-one-out validation",
    output_lines(x$outputs, x$sentence)
  )
}

print.emuq_validation <- function(x, ...) {
  say("%s", strwrap(validation_lines(x), exdent = 2))
  invisible(x)
}

summary.emuq_validation <- function(object, ...) {
  table <- object$report
  if (!object$held_out) table <- table[!grepl("^(piv|maha)", names(table))]
  new_summary(validation_lines(object), table)
}

summary.emuq_uncertainty <- function(object, ...) {
  labelled <- function(statistic, table) {
    data.frame(table[1], statistic, table[-seq_len(ncol(table) - 5)])
  }
  table <- rbind(
    labelled("mean", object$mean), labelled("variance", object$variance),
    if (!is.null(object$quantiles)) {
      labelled(percent(object$quantiles$prob), object$quantiles)
    }
  )
  table <- table[order(match(table$output, object$outputs)), ]
  new_summary(
    sprintf("Uncertainty analysis, with %s bands", percent(object$level)),
    `row.names<-`(table, NULL)
  )
}

print.emuq_uncertainty <- function(x, ...) {
  brief <- summary(x)
  brief$table <- brief$table[c(if (length(x$outputs) > 1) 1, 2:5)]
  print(brief, row.names = FALSE)
  invisible(x)
}
