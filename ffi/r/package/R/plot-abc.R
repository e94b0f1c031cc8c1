# Plots of the ABC family: its progress, its checks and its choice of model.

generation_panels <- function(.fit, .names, ...) {
  if (!inherits(.fit, "emuq_abc_smc")) fail("only abc_smc() has generations")
  history <- .fit$history[is.finite(.fit$history$tolerance), ]
  labels <- c(tolerance = "Tolerance", acceptance = "Share accepted")
  with_panels(2, places = matrix(1:2), for (name in names(labels)) {
    panel(history$simulations, history[[name]], list(
      type = "b", pch = 19, col = ink, xlab = "Simulations so far",
      ylab = labels[[name]], log = if (all(history[[name]] > 0)) "y" else ""
    ), ...)
  })
}

wave_point_panels <- function(.fit, .names, ...) {
  if (!inherits(.fit, "emuq_gpabc")) fail("only gp_abc() has waves")
  points <- .fit$points[is.finite(.fit$points$log_likelihood), ]
  colours <- grDevices::hcl.colors(max(points$wave) + 1, rev = TRUE)[-1]
  drop <- max(points$log_likelihood) - points$log_likelihood
  with_panels(length(.names), for (name in .names) {
    panel(points[[name]], 1 + drop, list(
      pch = 19, cex = 0.6, col = colours[points$wave], log = "y", xlab = name,
      ylim = c(1 + max(drop), (2 + max(drop))^-0.12),
      ylab = "1 + log-likelihood below the best"
    ), ...)
    top_key(stats::setNames(colours, paste("Wave", seq_along(colours))))
  })
}

tolerance_panels <- function(.check, ...) {
  at <- .check$tolerances
  with_panels(ncol(.check$means), for (name in colnames(.check$means)) {
    centre <- .check$means[, name]
    spread <- .check$sds[, name]
    band_panel(at, centre, centre - spread, centre + spread, list(
      xlab = "Tolerance", ylab = paste0("Mean of ", name, ", with 1 sd")
    ), ...)
    graphics::points(at, centre, pch = 19, col = ink)
  })
}

# A histogram of `.values`, which reaches as far as a line at `.mark`.
marked_histogram <- function(.values, .mark, .label, ..., .breaks = 30) {
  bars <- graphics::hist(.values[is.finite(.values)], .breaks, plot = FALSE)
  bar_panel(bars, list(
    xlab = .label, xlim = range(bars$breaks, .mark, finite = TRUE)
  ), ...)
  graphics::abline(v = .mark, col = alarm, lwd = 2)
}

# Calibrated ranks are flat, at the dashed line.
rank_panels <- function(.ranks, ...) {
  with_panels(length(.ranks), for (name in names(.ranks)) {
    label <- paste("Rank of", name)
    marked_histogram(.ranks[[name]], NULL, label, ..., .breaks = 0:10 / 10)
    graphics::abline(h = 1, lty = 2)
  })
}

predictive_panels <- function(.check, ...) {
  names <- row.names(.check$bands)
  with_panels(length(names), for (name in names) {
    marked_histogram(
      .check$simulated[, name], .check$bands[name, "observed"],
      paste(name, "(observed in red)"), ...
    )
  })
}

# The distances are very skewed, but have no logarithm if the data are counts.
fit_panel <- function(.check, ...) {
  values <- c(.check$statistic, .check$statistics)
  label <- "Distance to the nearest runs (data in red)"
  if (all(values > 0)) {
    values <- log10(values)
    label <- sub("D", "Log10 d", label)
  }
  marked_histogram(values[-1], values[1], label, ...)
}

plot.emuq_check <- function(x, ...) {
  if (x$finding == "too_few") fail("`x` had too few runs to plot")
  switch(x$test,
    tolerance = tolerance_panels(x, ...),
    coverage = rank_panels(x$ranks, ...),
    fit = fit_panel(x, ...),
    predictive = predictive_panels(x, ...),
    fail("a check of %s has no plot", x$test)
  )
  invisible(x)
}

plot.emuq_choice <- function(x, ...) {
  labels <- row.names(x$table)
  at <- seq_along(labels)
  limits <- range(at) + c(-0.5, 0.5)
  start <- function(.defaults) {
    shared <- list(type = "n", xaxt = "n", xlim = limits)
    panel(at, at, c(.defaults, shared), ...)
    graphics::axis(1, at, labels)
  }
  with_panels(2, {
    start(list(ylim = 0:1, xlab = "Model", ylab = "Probability, with 95%"))
    graphics::rect(at - 0.35, 0, at + 0.35, x$table$probability, col = wash)
    graphics::segments(at, x$table$lower, at, x$table$upper, lwd = 3, col = ink)
    start(list(
      ylim = rev(limits), yaxt = "n", xlab = "Chosen model", ylab = "True model"
    ))
    graphics::axis(2, at, labels)
    across <- col(x$confusion)
    down <- row(x$confusion)
    shades <- grDevices::colorRampPalette(c("white", tint))(101)
    graphics::rect(
      across - 0.5, down - 0.5, across + 0.5, down + 0.5,
      col = shades[1 + round(100 * x$confusion)], border = "white"
    )
    graphics::text(across, down, sprintf("%.2f", x$confusion))
  })
  invisible(x)
}
