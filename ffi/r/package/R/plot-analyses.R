# Plots of the analyses. Each shows one output.

rows_of_output <- function(table, output) {
  table[table$output == output, ]
}

validation_panels <- function(.check, .output, ...) {
  runs <- rows_of_output(.check$runs, .output)
  if (nrow(runs) == 0) fail("output `%s` has no runs to plot", .output)
  runs <- runs[visible_rows(nrow(runs)), ]
  limit <- stats::qnorm((1 + .check$level) / 2)
  dots <- function(scores) {
    list(pch = 19, cex = 0.7, col = ifelse(abs(scores) > limit, alarm, ink))
  }
  score_panel <- function(x, scores, xlab, ylab) {
    panel(x, scores, c(dots(scores), list(
      xlab = xlab, ylab = ylab, ylim = range(-3, 3, scores, finite = TRUE)
    )), ...)
    graphics::abline(h = c(-limit, 0, limit), lty = c(3, 2, 3))
  }
  mean <- if (.check$held_out) "Emulator's mean" else "Leave-one-out mean"
  verdict <- .check$report[.output, "verdict"]
  panel(runs$observed, runs$mean, c(dots(runs$score), list(
    xlab = paste("Simulator's", .output), main = paste("Verdict:", verdict),
    ylab = sprintf("%s, with %s", mean, percent(.check$level)),
    ylim = range(runs$lower, runs$upper, finite = TRUE)
  )), ...)
  colours <- dots(runs$score)$col
  graphics::segments(runs$observed, runs$lower, y1 = runs$upper, col = colours)
  graphics::abline(0, 1, lty = 2)
  score_panel(runs$mean, runs$score, mean, "Normal score")
  invisible(list(scores = runs$score, dots = dots, score_panel = score_panel))
}

plot.emuq_validation <- function(x, output = 1, ...) {
  output <- chosen(output, x$outputs, "output")
  errors <- rows_of_output(x$pivoted, output)$error
  with_panels(3 + (length(errors) > 0), {
    drawn <- validation_panels(x, output, ...)
    scores <- sort(drawn$scores)
    panel(stats::qnorm(stats::ppoints(scores)), scores, c(
      drawn$dots(scores),
      list(xlab = "Standard normal quantile", ylab = "Normal score")
    ), ...)
    graphics::abline(0, 1, lty = 2)
    if (length(errors)) {
      drawn$score_panel(
        seq_along(errors), errors, "Pivot", "Pivoted-Cholesky error"
      )
    }
  })
  invisible(x)
}

index_panel <- function(.table, ...) {
  first <- .table$statistic == "first"
  factors <- .table$factor[first]
  at <- match(.table$factor, factors) + ifelse(first, -0.19, 0.19)
  panel(at, .table$value, list(
    type = "n", xaxt = "n", xlab = "", xlim = c(0.5, length(factors) + 0.5),
    ylab = paste("Share of the variance of", .table$output[1]),
    ylim = range(0, 1.15 * .table$upper, .table$lower)
  ), ...)
  crowded <- sum(nchar(factors) + 2) > 60
  graphics::axis(1, seq_along(factors), factors, las = if (crowded) 2 else 1)
  graphics::rect(
    at - 0.17, 0, at + 0.17, .table$value,
    col = ifelse(first, wash, tint), border = ink
  )
  graphics::segments(at, .table$lower, y1 = .table$upper, lwd = 2)
  graphics::legend(
    "top", c("First order", "Total"),
    fill = c(wash, tint), border = ink, bty = "n", horiz = TRUE
  )
}

morris_panel <- function(.table, ...) {
  size <- .table[.table$statistic == "mu_star", ]
  spread <- .table[.table$statistic == "sigma", ]
  panel(size$value, spread$value, list(
    pch = 19, col = ink, xlim = range(0, 1.1 * size$upper),
    ylim = range(0, 1.1 * spread$upper, 0.1 * size$upper),
    xlab = paste("Mean size of the effect on", .table$output[1], "(mu*)"),
    ylab = "Curvature or interaction (sigma)"
  ), ...)
  graphics::segments(size$lower, spread$value, size$upper, col = tint)
  graphics::segments(size$value, spread$lower, y1 = spread$upper, col = tint)
  graphics::text(size$value, spread$value, size$factor, adj = c(-0.4, -0.6))
}

effect_panels <- function(.table, ...) {
  inputs <- unique(.table$factor)
  with_panels(length(inputs), for (input in inputs) {
    curve <- .table[.table$factor == input, ]
    band_panel(curve$x, curve$value, curve$lower, curve$upper, list(
      xlab = input, ylab = paste("Main effect on", curve$output[1]),
      ylim = range(.table$lower, .table$upper)
    ), ...)
    graphics::abline(h = 0, lty = 3)
  })
}

plot.emuq_sensitivity <- function(x, output = 1, ...) {
  if (is.null(x$table)) fail("`x` was stopped before it had any results")
  draw <- switch(x$method,
    sobol = index_panel,
    morris = morris_panel,
    main_effects = effect_panels
  )
  draw(rows_of_output(x$table, chosen(output, x$outputs, "output")), ...)
  invisible(x)
}

plot.emuq_uncertainty <- function(x, output = 1, ...) {
  if (is.null(x$cdf)) fail("`x` has no thresholds to plot")
  output <- chosen(output, x$outputs, "output")
  cdf <- rows_of_output(x$cdf, output)
  cdf <- cdf[order(cdf$threshold), ]
  band_panel(cdf$threshold, cdf$value, cdf$lower, cdf$upper, list(
    xlab = output, ylim = c(0, 1),
    ylab = sprintf("Cumulative probability, with %s band", percent(x$level))
  ), ...)
  invisible(x)
}

plot.emuq_expansion <- function(x, ...) {
  if (x$modes == 0) fail("`x` has no modes to plot")
  shown <- x$basis[, seq_len(min(x$modes, 4)), drop = FALSE]
  with_panels(2, {
    panel(seq_len(x$modes), x$variances / x$total_variance, list(
      type = "b", log = "y", pch = 19, col = ink, xlab = "Mode",
      ylab = "Share of the variance"
    ), ...)
    panel(c(1, nrow(shown)), range(shown), list(
      type = "n", xlab = "Position in the field", ylab = "First modes"
    ), ...)
    graphics::matlines(shown, col = ink, lwd = 2)
  })
  invisible(x)
}
