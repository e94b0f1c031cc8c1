# Printing and plotting the states of a time series.

check_states <- function(fit, name) {
  if (all(is.na(fit[["mean"]]))) fail("`%s` has no states", name)
}

states_title <- function(fit) {
  switch(class(fit)[1],
    emuq_kalman = c(
      past = "Kalman forecast", present = "Kalman filter",
      all = "Kalman smoother"
    )[[fit$given]],
    emuq_smoother = c(
      ancestry = "Smoother by ancestry", lag = "Fixed-lag smoother",
      backward = "Smoother by backward sampling"
    )[[fit$method]],
    emuq_pgas = in_chains("Particle Gibbs", fit),
    emuq_gpss = sprintf("Discrepancy in the %s (%s)", fit$site, fit$method)
  )
}

states_lines <- function(fit) {
  c(
    sprintf(
      "%s: %s (%s missing)", states_title(fit),
      how_many(length(fit$time), "time"), counted(sum(fit$missing))
    ),
    sprintf("Log-likelihood %.2f", fit[["log_likelihood"]]),
    if (!is.null(fit[["noise"]])) {
      paste("Noise variance:", assignments(fit$noise))
    },
    strwrap(fit[["message"]]),
    if (fit$ending == "running") "Stopped; resume() carries on from here"
  )
}

print.emuq_states <- function(x, ...) {
  say("%s", states_lines(x))
  invisible(x)
}

summary.emuq_states <- function(object, ...) {
  check_states(object, "object")
  table <- data.frame(object$time, object$mean, object$sd)
  columns <- outer(state_names(object), c("mean", "sd"), paste, sep = "_")
  names(table) <- c("time", columns)
  rows <- unique(round(seq(1, nrow(table), length.out = 5)))
  new_summary(states_lines(object), table[rows, ])
}

states_panels <- function(.fit, .names, ...) {
  check_states(.fit, "x")
  count <- min(NCOL(.fit$mean), 4)
  with_panels(count, places = matrix(seq_len(count)), {
    for (j in seq_len(count)) state_panel(.fit, j, ...)
  })
}

plot.emuq_states <- function(x, ...) {
  states_panels(x, NULL, ...)
  invisible(x)
}

# One output along one input, with the other inputs at their means over time.
discrepancy_panel <- function(.fit, .input, .output, ...) {
  visited <- as.matrix(.fit$mean)[, seq_along(.fit$lower), drop = FALSE]
  ends <- grDevices::extendrange(visited[, .input], f = 0.1)
  x <- matrix(colMeans(visited), 301, ncol(visited), byrow = TRUE)
  x[, .input] <- seq(ends[1], ends[2], length.out = 301)
  found <- lapply(stats::predict(.fit, x), function(y) as.matrix(y)[, .output])
  spread <- 2 * found$sd
  labels <- list(
    xlab = names(.fit$lower)[.input],
    ylab = sprintf("Discrepancy in %s, with 2 sd", names(.fit$noise)[.output])
  )
  centre <- found$mean
  band_panel(x[, .input], centre, centre - spread, centre + spread, labels, ...)
  graphics::abline(h = 0, lty = 2)
  graphics::rug(visited[, .input])
}

discrepancy_panels <- function(.fit, .names, ...) {
  cells <- expand.grid(seq_along(.fit$lower), seq_along(.fit$noise))
  cells <- utils::head(cells, 12)
  with_panels(nrow(cells), for (cell in seq_len(nrow(cells))) {
    discrepancy_panel(.fit, cells[cell, 1], cells[cell, 2], ...)
  })
}

plot.emuq_gpss <- function(x, which = "discrepancy", ...) {
  check_states(x, "x")
  draw <- code_of(which, list(
    discrepancy = discrepancy_panels, states = states_panels
  ))
  draw(x, NULL, ...)
  invisible(x)
}

plot.emuq_forecasts <- function(x, ...) {
  rank_panels(utils::head(as.list(x$ranks), 12), ...)
  invisible(x)
}
