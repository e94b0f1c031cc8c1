# What every algorithm that calls the user's functions shares: progress, and
# keeping the work when it is stopped.

# A line of progress, which appears only once the work has proved to be long.
# `show()` works out its argument only when a line is due.
new_meter <- function(wanted) {
  if (!wanted) {
    return(list(show = function(text) NULL, close = function() NULL))
  }
  due <- proc.time()[[3]] + getOption("emuq.progress_after", 2)
  width <- 0
  list(
    show = function(text) {
      if (proc.time()[[3]] >= due) {
        width <<- max(width, nchar(text))
        message("\r", formatC(text, width = -width), appendLF = FALSE)
        due <<- proc.time()[[3]] + 0.25
      }
    },
    close = function() if (width > 0) message("")
  )
}

wants_progress <- function() {
  isTRUE(getOption("emuq.progress", interactive()))
}

show_fraction <- function(meter, task, fraction) {
  meter$show(sprintf("%s: about %d%%", task, floor(100 * fraction)))
}

# The glue calls this once a call into the core has taken a moment.
follow_call <- function(task) {
  if (!is.null(current$show_part)) {
    return(list(show = current$show_part, close = function(fraction) NULL))
  }
  meter <- new_meter(wants_progress())
  list(
    show = function(fraction) show_fraction(meter, task, fraction),
    close = function(fraction) meter$close()
  )
}

# Long calls into the core from `code` give their progress to `show(fraction)`.
with_progress <- function(show, code) {
  outer <- current$show_part
  on.exit(current$show_part <- outer)
  current$show_part <- show
  code
}

# As lapply() over `count` equal parts, whose calls share one line of progress.
in_parts <- function(task, count, f) {
  meter <- new_meter(wants_progress())
  on.exit(meter$close())
  lapply(seq_len(count), function(part) {
    show <- function(fraction) {
      show_fraction(meter, task, (part - 1 + fraction) / count)
    }
    show(0)
    with_progress(show, f(part))
  })
}

counted <- function(count) {
  formatC(count, format = "f", digits = 0, big.mark = ",")
}

# Runs may nest, as when a simulator holds a filter.
with_runs <- function(runs, n, code) {
  outer <- list(runs = current$runs, n = current$n)
  on.exit(list2env(outer, current))
  current$runs <- runs
  current$n <- n
  code
}

# Runs `advance(meter)` and returns `result()`. An error or interrupt goes on
# its way untouched, but leaves that result for unfinished(). Only then does it
# keep its `model`, whose functions can drag whole environments into saveRDS().
# The handle does not outlast this.
supervise <- function(handle, progress, advance, result) {
  force(handle)
  meter <- new_meter(progress)
  ended <- FALSE
  on.exit(suspendInterrupts({
    meter$close()
    if (!ended) keep_unfinished(result(), handle, progress)
    .Call(C_release_handle, handle)
  }))
  with_runs(NULL, 0, advance(meter))
  fit <- result()
  fit$model <- NULL
  ended <- TRUE
  fit
}

# Answers every request. `run(x)` gives the checked outputs of a point, or of a
# matrix of them if the model is vectorised. `report(done)` is its progress.
answer_all <- function(handle, model, run, report, meter,
                       ask = function() .Call(C_ask, handle)) {
  task <- list(inputs = names(model$prior), run = run)
  answer_tasks(handle, model, function(request) task, report, meter, ask)
}

# As answer_all(), where `task_for(request)` gives `run` and its `inputs`.
answer_tasks <- function(handle, model, task_for, report, meter,
                         ask = function() .Call(C_ask, handle)) {
  answer <- if (model$vectorised) answer_together else answer_each
  show <- if (model$progress) function(done) meter$show(report(done))
  while (!is.null(request <- ask())) {
    task <- task_for(request)
    answer(handle, request, list(NULL, task$inputs), task$run, show)
  }
}

answer_together <- function(handle, request, dimnames, run, show) {
  current$runs <- request$runs
  current$n <- request$n
  # Inputs that had a name here would have to be copied.
  outputs <- forceAndCall(1, run, .Call(C_lend_inputs, handle, dimnames))
  .Call(C_answer, handle, outputs)
  if (!is.null(show)) show(request$runs$before + request$n)
}

answer_each <- function(handle, request, dimnames, run, show) {
  x <- .Call(C_request_inputs, handle, dimnames)
  outputs <- matrix(NA_real_, request$n, request$out_dim)
  done <- 0
  # However this ends, the runs that finished are not lost.
  on.exit(if (done > 0) {
    .Call(C_answer, handle, outputs[seq_len(done), , drop = FALSE])
  })
  runs <- request$runs
  current$n <- 1
  while (done < request$n) {
    current$runs <- runs
    point <- x[done + 1, ]
    outputs[done + 1, ] <- run(point)
    done <- done + 1
    runs$before <- runs$before + 1
    if (!is.null(show)) show(runs$before)
  }
}

keep_unfinished <- function(fit, handle, progress) {
  fit$bytes <- saved_bytes(handle)
  current$stopped <- fit
  if (progress) {
    message("The work so far is in unfinished(), and resume() carries it on.")
  }
}

unfinished <- function() {
  current$stopped
}

# `f` is spelt out, since R would otherwise take it as short for `fit`.
resume <- function(fit = unfinished(), ..., f = NULL) {
  if (is.null(fit)) fail("there is no unfinished run to resume")
  carry_on <- switch(class(fit)[1],
    emuq_abc = run_abc,
    emuq_filter = ,
    emuq_smoother = run_filter,
    emuq_ssm = ,
    emuq_pgas = ,
    emuq_gpss = run_series,
    emuq_sensitivity = run_study,
    emuq_mcmc = ,
    emuq_smc = ,
    emuq_nested = run_sampler,
    emuq_abc_smc = ,
    emuq_abc_chains = ,
    emuq_synthetic = ,
    emuq_gpabc = run_simulations,
    emuq_waves = run_waves,
    refuse("fit", "a run from unfinished()", fit)
  )
  model <- fit[["model"]]
  if (is.null(model)) {
    if (identical(fit$ending, "running")) {
      fail("`fit` is waiting for its outputs; give them to finish_runs()")
    }
    fail("`fit` has ended, so there is nothing to resume")
  }
  changes <- c(list(...), if (!is.null(f)) list(f = f))
  allowed <- names(Filter(is.function, model))
  if (sum(names(changes) %in% allowed) != length(changes)) {
    fail("`...` can replace only %s, by name", quoted(allowed))
  }
  model[names(changes)] <- Map(check_function, changes, names(changes))
  resumed <- carry_on(.Call(C_load_handle, fit$bytes), model)
  if (identical(current$stopped$bytes, fit$bytes)) current$stopped <- NULL
  resumed
}

refuse_result <- function(name, wanted, value) {
  fail("`%s` must return %s, not %s", name, wanted, described(value))
}

# The positions of `wanted` among the names that a user's function gave, or NULL
# to go by position. Names that arithmetic left behind are no reason to refuse.
positions_by_name <- function(given, wanted, name) {
  if (is.null(given) || is.null(wanted) || identical(given, wanted)) {
    return(NULL)
  }
  found <- match(wanted, given)
  if (!anyNA(found)) {
    return(found)
  }
  if (any(found != seq_along(found), na.rm = TRUE)) {
    fail("`%s` returned no value called %s", name, quoted(wanted[is.na(found)]))
  }
  NULL
}

in_order <- function(rows, labels, name) {
  order <- positions_by_name(dimnames(rows)[[2L]], labels, name)
  if (is.null(order)) rows else rows[, order, drop = FALSE]
}

is_column <- function(value, n) {
  is.double(value) && !is.object(value) && length(value) == n &&
    NROW(value) == n
}

as_output_rows <- function(value, n, labels, name) {
  if (inherits(value, "data.frame")) value <- as.matrix(value)
  if (n == 1 && is.vector(value, "numeric")) value <- t(value)
  if (is.matrix(value)) in_order(value, labels, name) else value
}

# Checks that a user's function returned `dim` numbers for each of `n` runs.
as_outputs <- function(value, n, dim, labels, name) {
  if (dim == 1 && is_column(value, n)) {
    return(value)
  }
  value <- as_output_rows(value, n, labels, name)
  if (!is_numbers(value) || NROW(value) != n || length(value) != n * dim) {
    refuse_result(name, shape_wanted(n, dim), value)
  }
  value
}

shape_wanted <- function(n, dim) {
  if (n == 1 && dim == 1) {
    return("one number")
  }
  if (dim == 1) sprintf("%d numbers", n) else sprintf("%d rows of %d", n, dim)
}
