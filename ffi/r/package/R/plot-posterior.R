# Plots of a posterior.

posterior_pairs <- function(.fit, .names, ...) {
  if (length(.names) == 1) {
    return(marginal_panels(.fit, .names, ...))
  }
  x <- .fit$draws[.names]
  shown <- x[visible_rows(nrow(x)), ]
  diverged <- x[which(as.logical(.fit[["trace"]]$divergent)), ]
  faint <- grDevices::adjustcolor(ink, 0.3)
  draw <- function(across, up, side) {
    if (side == 0) {
      return(diagonal_bars(x[[across]], .fit$prior[[across]]))
    }
    graphics::points(shown[c(across, up)], pch = 16, cex = 0.5, col = faint)
    graphics::points(diverged[c(across, up)], pch = 4, cex = 0.6, col = alarm)
  }
  key <- if (nrow(diverged)) {
    function() {
      graphics::legend("bottom", "Divergent", pch = 4, col = alarm, bty = "n")
    }
  }
  pair_panels(.fit$prior, padded_limits(x, .fit$prior), draw, key, ...)
}

trace_panels <- function(.fit, .names, ...) {
  if (!is_chains(.fit)) fail("only Markov chains have a trace")
  all <- draws_array(.fit)
  rows <- visible_rows(nrow(all))
  at <- if (is.null(.fit[["trace"]])) rows else .fit$trace$iteration[rows]
  colours <- grDevices::hcl.colors(.fit$chains, "Dark 3", alpha = 0.7)
  count <- length(.names)
  stacked <- if (count <= 4) matrix(seq_len(count))
  with_panels(count, places = stacked, for (name in .names) {
    panel(range(at), range(all[rows, , name]), list(
      type = "n", xlab = "Iteration after warm-up", ylab = name
    ), ...)
    graphics::matlines(at, all[rows, , name], lty = 1, col = colours)
    if (any(.fit[["trace"]]$divergent)) {
      graphics::rug(.fit$trace$iteration[.fit$trace$divergent], col = alarm)
    }
  })
}

prediction_panel <- function(.fit, .names, ...) {
  table <- stats::predict(.fit)
  goals <- struct_table(unname(.fit$source$goals))
  errors <- 2 * sqrt(goals$sd^2 + goals$discrepancy^2)
  # Each output is in units of its own prediction, so that all share one axis.
  scaled <- function(y) pmin(pmax((y - table$median) / table$sd, -1e3), 1e3)
  seen <- is.finite(goals$lower) | is.finite(goals$upper)
  ends <- cbind(scaled(goals$lower - errors), scaled(goals$upper + errors))
  at <- seq_len(nrow(table))
  limits <- range(-3, 3, ends[which(abs(ends) < 1e3)])
  panel(at, at, list(
    type = "n", xaxt = "n", xlab = "", xlim = range(at) + c(-0.5, 0.5),
    ylim = limits + c(0, 0.15 * diff(limits)),
    ylab = "Distance from the predicted median, in its sds"
  ), ...)
  graphics::axis(1, at, rownames(table), las = 2)
  top <- limits[2] + 0.03 * diff(limits)
  graphics::rect(
    at[seen] - 0.3, ends[seen, 1], at[seen] + 0.3, pmin(ends[seen, 2], top),
    col = wash, border = NA
  )
  graphics::segments(
    at, scaled(table$lower),
    y1 = scaled(table$upper), lwd = 3, col = ifelse(table$warning, alarm, ink)
  )
  top_key(c(`Observed, with 2 sd` = wash, `Predicted, 95%` = ink))
}

plot.emuq_posterior <- function(x, which = NULL, parameters = NULL, ...) {
  check_draws(x, "x")
  if (is.null(which)) which <- if (is_chains(x)) "trace" else "pairs"
  draw <- code_of(which, list(
    pairs = posterior_pairs, trace = trace_panels, marginals = marginal_panels,
    predictions = prediction_panel, generations = generation_panels,
    waves = wave_point_panels, states = states_panels
  ))
  most <- if (which == "pairs") 10 else Inf
  draw(x, chosen_several(parameters, names(x$prior), "parameters", most), ...)
  invisible(x)
}
