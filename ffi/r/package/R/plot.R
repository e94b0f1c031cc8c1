# Plots, in base graphics. Each leaves par() as it found it.

ink <- "#1f5a96"
tint <- "#6f9fcf"
wash <- "#c6d9ec"
alarm <- "#c0392b"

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

# More marks than this hide one another, and make a huge file.
visible_rows <- function(count) {
  round(seq(1, count, length.out = min(count, 2000)))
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
  curve <- density_curve(.d, shown_quantiles(.d, c(0.005, 0.995)))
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

curve_panel <- function(.em, .output, ...) {
  margin <- 0.05 * (.em$upper - .em$lower)
  x <- seq(.em$lower - margin, .em$upper + margin, length.out = 301)
  noise <- .em$kind == "stochastic"
  fit <- stats::predict(.em, x, FALSE, noise, probs = interval_levels)
  fit <- lapply(fit, function(y) as.matrix(y)[, match(.output, .em$outputs)])
  runs <- if (.em$kind == "gp") training_runs(.em)
  band_panel(x, fit[["50%"]], fit[["2.5%"]], fit[["97.5%"]], list(
    xlab = .em$inputs, ylab = paste0("Median of ", .output, ", with 95%"),
    ylim = range(fit[-1], runs$y, finite = TRUE)
  ), ...)
  graphics::points(runs$x[[1]], runs$y, pch = 19, cex = 0.7)
}

emulator_panels <- function(.em, .output, ...) {
  if (length(.em$inputs) > 1) {
    check <- validate(.em)
    return(with_panels(2, validation_panels(check, .output, ...)))
  }
  # A curve is worth seeing even with too few runs to leave one out.
  check <- tryCatch(validate(.em), emuq_error = function(e) NULL)
  with_panels(if (is.null(check)) 1 else 3, places = rbind(1, 2:3), {
    curve_panel(.em, .output, ...)
    if (!is.null(check)) validation_panels(check, .output, ...)
  })
}

plot.emuq_emulator <- function(x, output = 1, ...) {
  output <- chosen(output, x$outputs, "output")
  switch(x$kind,
    independent = plot(emulator_parts(x)[[output]], ...),
    field = plot.emuq_expansion(x$expansion, ...),
    emulator_panels(x, output, ...)
  )
  invisible(x)
}

histogram <- function(values, prior) {
  breaks <- min(60, ceiling(sqrt(length(values))))
  if (is_discrete(prior) && diff(range(values)) < 60) {
    breaks <- seq(min(values) - 0.5, max(values) + 0.5)
  }
  graphics::hist(values, breaks, plot = FALSE)
}

bar_panel <- function(.bars, .labels, ...) {
  edges <- .bars$breaks
  defaults <- utils::modifyList(list(type = "n", ylab = "Density"), .labels)
  panel(range(edges), c(0, max(.bars$density)), defaults, ...)
  graphics::rect(
    edges[-length(edges)], 0, edges[-1], .bars$density,
    col = wash, border = ink
  )
}

posterior_panel <- function(.draws, .prior, .name, ...) {
  bars <- histogram(.draws, .prior)
  label <- if (is_flat(.prior)) "Density" else "Density (prior dashed)"
  bar_panel(bars, list(xlab = .name, ylab = label), ...)
  if (!is_flat(.prior)) {
    graphics::lines(density_curve(.prior, range(bars$breaks)), lty = 2)
  }
}

marginal_panels <- function(.fit, .names, ...) {
  with_panels(length(.names), for (name in .names) {
    posterior_panel(.fit$draws[[name]], .fit$prior[[name]], name, ...)
  })
}

plot.emuq_abc <- function(x, ...) {
  if (nrow(x$draws) == 0) fail("`x` has no draws to plot")
  marginal_panels(x, names(x$draws), ...)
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
  if (x$method == "ensemble") {
    return(plot.emuq_states(x, ...))
  }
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
