# Plots, in base graphics. Each leaves par() as it found it.

ink <- "#1f5a96"
wash <- "#c6d9ec"

# Draws `panels` in the `places` of layout(), or else in a grid of up to twelve.
with_panels <- function(count, panels, places = NULL) {
  if (count == 1) {
    return(panels)
  }
  old <- graphics::par(c("mfrow", "mar", "mgp", "cex"))
  on.exit(graphics::par(old))
  if (is.null(places)) {
    graphics::par(mfrow = rev(grDevices::n2mfrow(min(count, 12))))
  } else {
    graphics::layout(places)
  }
  graphics::par(mar = c(3.5, 3.5, 1.5, 1), mgp = c(2.2, 0.7, 0))
  panels
}

# Starts a panel, with the user's arguments in place of the defaults.
panel <- function(.x, .y, .defaults, ...) {
  settings <- utils::modifyList(.defaults, list(...))
  do.call(graphics::plot, c(list(quote(.x), quote(.y)), settings))
}

band_panel <- function(.x, .centre, .lower, .upper, .labels, ...) {
  known <- !is.na(.centre)
  limits <- range(.centre, .lower, .upper, na.rm = TRUE)
  defaults <- utils::modifyList(list(type = "n", ylim = limits), .labels)
  panel(.x, .centre, defaults, ...)
  graphics::polygon(
    c(.x[known], rev(.x[known])), c(.lower[known], rev(.upper[known])),
    col = wash, border = NA
  )
  graphics::lines(.x, .centre, col = ink, lwd = 2)
}

is_discrete <- function(d) {
  d$family == "discrete_uniform"
}

density_curve <- function(d, limits) {
  x <- seq(
    max(limits[1], d$support[1]), min(limits[2], d$support[2]),
    length.out = 401
  )
  if (is_discrete(d)) x <- unique(round(x))
  list(x = x, y = exp(log_density(d, x)))
}

dist_panel <- function(.d, .name, ...) {
  curve <- density_curve(.d, stats::quantile(.d, c(0.005, 0.995)))
  panel(curve$x, curve$y, list(
    type = if (is_discrete(.d)) "h" else "l", col = ink, lwd = 2, xlab = .name,
    ylab = if (is_discrete(.d)) "Probability" else "Density",
    ylim = range(0, curve$y, finite = TRUE)
  ), ...)
}

plot.emuq_dist <- function(x, ...) {
  dist_panel(x, format(x), ...)
  invisible(x)
}

plot.emuq_prior <- function(x, ...) {
  with_panels(length(x), for (name in names(x)) {
    dist_panel(x[[name]], name, ...)
  })
  invisible(x)
}

curve_panel <- function(.em, ...) {
  margin <- 0.05 * (.em$upper - .em$lower)
  x <- seq(.em$lower - margin, .em$upper + margin, length.out = 301)
  fit <- stats::predict(.em, x)
  runs <- training_runs(.em)
  lower <- fit$mean - 2 * fit$sd
  upper <- fit$mean + 2 * fit$sd
  band_panel(x, fit$mean, lower, upper, list(
    xlab = .em$inputs, ylab = "Mean, with 2 sd",
    ylim = range(lower, upper, runs$y)
  ), ...)
  graphics::points(runs$x[[1]], runs$y, pch = 19, cex = 0.7)
}

validation_panels <- function(.left, ...) {
  lower <- .left$mean - 2 * .left$sd
  upper <- .left$mean + 2 * .left$sd
  dots <- list(pch = 19, col = ifelse(abs(.left$residual) > 2, "#c0392b", ink))
  panel(.left$observed, .left$mean, c(dots, list(
    xlab = "Simulator", ylab = "Leave-one-out mean, with 2 sd",
    ylim = range(lower, upper, finite = TRUE)
  )), ...)
  graphics::segments(.left$observed, lower, y1 = upper, col = dots$col)
  graphics::abline(0, 1, lty = 2)
  panel(.left$mean, .left$residual, c(dots, list(
    xlab = "Leave-one-out mean", ylab = "Standardised residual",
    ylim = range(-3, 3, .left$residual, finite = TRUE)
  )), ...)
  graphics::abline(h = c(-2, 0, 2), lty = c(3, 2, 3))
}

plot.emuq_emulator <- function(x, ...) {
  left <- leave_one_out(x)
  curve <- length(x$inputs) == 1
  with_panels(2 + curve, places = if (curve) rbind(1, 2:3), {
    if (curve) curve_panel(x, ...)
    validation_panels(left, ...)
  })
  invisible(x)
}

posterior_panel <- function(.draws, .prior, .name, ...) {
  breaks <- min(60, ceiling(sqrt(length(.draws))))
  if (is_discrete(.prior) && diff(range(.draws)) < 60) {
    breaks <- seq(min(.draws) - 0.5, max(.draws) + 0.5)
  }
  bars <- graphics::hist(.draws, breaks, plot = FALSE)
  edges <- bars$breaks
  panel(range(edges), c(0, max(bars$density)), list(
    type = "n", xlab = .name, ylab = "Density (prior dashed)"
  ), ...)
  graphics::rect(
    edges[-length(edges)], 0, edges[-1], bars$density,
    col = wash, border = ink
  )
  graphics::lines(density_curve(.prior, range(edges)), lty = 2)
}

plot.emuq_abc <- function(x, ...) {
  if (nrow(x$draws) == 0) fail("`x` has no draws to plot")
  with_panels(ncol(x$draws), for (name in names(x$draws)) {
    posterior_panel(x$draws[[name]], x$prior[[name]], name, ...)
  })
  invisible(x)
}

state_panel <- function(.fit, .j, ...) {
  centre <- as.matrix(.fit$mean)[, .j]
  spread <- 2 * as.matrix(.fit$sd)[, .j]
  labels <- list(
    xlab = "Time", ylab = paste0(state_names(.fit)[.j], ", with 2 sd")
  )
  band_panel(.fit$time, centre, centre - spread, centre + spread, labels, ...)
  if (any(.fit$missing)) graphics::rug(.fit$time[.fit$missing])
}

plot.emuq_filter <- function(x, ...) {
  if (all(is.na(x$cumulative))) fail("`x` has no filtered times to plot")
  count <- NCOL(x$mean) + 1
  with_panels(count, places = matrix(seq_len(min(count, 4))), {
    for (j in seq_len(count - 1)) state_panel(x, j, ...)
    panel(x$time, x$effective_size, list(
      type = "l", col = ink, xlab = "Time", ylab = "Effective particles",
      ylim = c(0, x$n)
    ), ...)
  })
  invisible(x)
}
