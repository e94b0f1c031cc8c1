# Plots of a study. Each takes what the user chose as `.view`, and returns the
# data that it drew.

hit <- "#e08214"

wave_axis <- function(waves) {
  graphics::axis(1, unique(waves))
}

top_key <- function(colours) {
  graphics::legend(
    "top", names(colours),
    fill = colours, border = NA, bty = "n", horiz = TRUE, cex = 0.8
  )
}

volume_panels <- function(.study, .view, ...) {
  waves <- .study$waves
  span <- list(
    xlab = "Wave", xaxt = "n", xlim = range(waves$wave) + c(-0.5, 0.5)
  )
  left <- waves[waves$volume > 0, ]
  bars <- left$volume * exp(outer(left$volume_error / left$volume, c(-2, 2)))
  status <- run_status(.study)
  matched <- tabulate(match(status$wave[status$match], waves$wave), nrow(waves))
  with_panels(2, {
    panel(left$wave, left$volume, c(span, list(
      type = "b", log = "y", pch = 19, col = ink, ylim = range(0.5, 1, bars),
      ylab = "Share of the prior left, with 2 errors"
    )), ...)
    wave_axis(waves$wave)
    graphics::segments(left$wave, bars[, 1], y1 = bars[, 2], col = ink)
    for (wave in waves$wave[waves$volume == 0]) {
      graphics::mtext("none", 1, -1.5, at = wave, col = alarm)
    }
    panel(waves$wave, waves$runs, c(span, list(
      type = "n", ylab = "Runs", ylim = c(0, 1.2 * max(waves$runs))
    )), ...)
    wave_axis(waves$wave)
    graphics::rect(
      waves$wave - 0.35, 0, waves$wave + 0.35,
      c(waves$runs, matched + waves$failed, matched),
      col = rep(c(wash, alarm, hit), each = nrow(waves)), border = NA
    )
    top_key(c(Match = hit, Failed = alarm, Other = wash))
  })
  waves
}

match_panels <- function(.study, .view, ...) {
  runs <- .study$runs[.view$inputs]
  matches <- .study$matches[.view$inputs]
  left <- draws(.study)[.view$inputs]
  seen <- rbind(if (!.view$zoom || !nrow(left)) runs, matches, left)
  draw <- function(across, up, side) {
    pair <- c(across, up)
    if (side != 0) {
      graphics::points(left[pair], pch = 16, cex = 0.7, col = wash)
      graphics::points(runs[pair], pch = 16, cex = 0.4, col = "grey35")
      graphics::points(matches[pair], pch = 21, cex = 0.9, bg = hit, lwd = 0.5)
    } else if (nrow(left)) {
      diagonal_bars(left[[across]], .study$prior[[across]])
      graphics::rug(matches[[across]], 0.08, col = hit, lwd = 1, quiet = TRUE)
    }
  }
  key <- function() {
    graphics::legend(
      "bottom", c("Not ruled out", "Runs", "Matches"),
      pch = 16, col = c(wash, "grey35", hit), pt.cex = c(1.5, 0.6, 1.2),
      bty = "n", horiz = TRUE
    )
  }
  pair_panels(.study$prior, padded_limits(seen, .study$prior), draw, key, ...)
  .study$matches
}

output_panels <- function(.study, .view, ...) {
  status <- run_status(.study)
  # Each wave's runs are spread out in order, so that none hides another.
  at <- status$wave + stats::ave(status$wave, status$wave, FUN = function(x) {
    0.7 * (stats::ppoints(length(x)) - 0.5)
  })
  with_panels(length(.view$outputs), for (output in .view$outputs) {
    y <- .study$runs[[output]]
    band <- unlist(.study$targets[output, c("lowest", "highest")])
    shown <- c(band, if (.view$zoom) y[status$wave == max(status$wave)] else y)
    panel(at, y, list(
      type = "n", xaxt = "n", xlab = "Wave", ylab = output,
      ylim = range(if (any(is.finite(shown))) shown else 0, finite = TRUE)
    ), ...)
    wave_axis(status$wave)
    if (any(is.finite(band))) {
      edge <- graphics::grconvertY(0:1, "npc")
      band <- pmin(pmax(band, edge[1]), edge[2])
      graphics::rect(-1, band[1], max(at) + 1, band[2], col = wash, lty = 0)
    }
    graphics::points(at, y, pch = 20, col = ifelse(status$match, hit, ink))
    graphics::box()
  })
  cbind(status["wave"], .study$runs[.view$outputs], status["match"])
}

cut_panels <- function(.study, .view, ...) {
  checks <- .study$checks[.study$checks$wave %in% .view$waves, ]
  checks <- checks[checks$output %in% .view$outputs, ]
  with_panels(length(.view$waves), for (wave in .view$waves) {
    one <- checks[checks$wave == wave, ]
    at <- seq_len(nrow(one))
    panel(at, one$cuts, list(
      type = "n", xaxt = "n", xlab = "", xlim = range(at) + c(-0.5, 0.5),
      ylim = c(0, 1.15), ylab = paste("Share ruled out in wave", wave)
    ), ...)
    graphics::axis(1, at, one$output, las = 2)
    graphics::rect(
      at - 0.35, 0, at + 0.35, c(one$cuts, one$cuts_alone),
      col = rep(c(wash, ink), each = nrow(one)), border = ink
    )
    top_key(c(`By this target` = wash, `By it alone` = ink))
  })
  checks[c("wave", "output", "cuts", "cuts_alone")]
}

left_out_panels <- function(.study, .view, ...) {
  wave <- max(.view$waves)
  left <- leave_one_out(.study, wave)
  left <- left[left$output %in% .view$outputs, ]
  if (!nrow(left)) fail("wave %d has no emulators of these outputs", wave)
  checks <- .study$checks[.study$checks$wave == wave, ]
  with_panels(length(unique(left$output)), for (output in unique(left$output)) {
    one <- rows_of_output(left, output)
    missed <- one$observed < one$lower | one$observed > one$upper
    colours <- ifelse(missed, alarm, ink)
    panel(one$observed, one$predicted, list(
      pch = 19, cex = 0.6, col = colours, xlab = paste("Simulator's", output),
      ylab = "Prediction, with 95%",
      ylim = range(one$lower, one$upper, finite = TRUE),
      main = paste0("Wave ", wave, ": ", rows_of_output(checks, output)$verdict)
    ), ...)
    graphics::segments(one$observed, one$lower, y1 = one$upper, col = colours)
    graphics::abline(0, 1, lty = 2)
  })
  left
}

failure_panels <- function(.study, .view, ...) {
  status <- run_status(.study)
  with_panels(length(.view$inputs), for (input in .view$inputs) {
    x <- .study$runs[[input]]
    logged <- is_logarithmic(.study$prior[[input]])
    edges <- histogram(if (logged) log(x) else x, .study$prior[[input]])$breaks
    bins <- findInterval(if (logged) log(x) else x, edges, all.inside = TRUE)
    bars <- length(edges) - 1
    counts <- c(tabulate(bins, bars), tabulate(bins[status$failed], bars))
    if (logged) edges <- exp(edges)
    panel(range(edges), c(0, max(counts)), list(
      type = "n", xlab = input, ylab = "Runs (failures in red)",
      log = log_axes(.study$prior[[input]])
    ), ...)
    graphics::rect(
      edges[-length(edges)], 0, edges[-1], counts,
      col = rep(c(wash, alarm), each = bars), border = "white"
    )
  })
  cbind(.study$runs[.view$inputs], status["failed"])
}

# Classes of value, and their colours. What is ruled out is grey in both.
grid_scales <- function(cutoff) {
  steps <- signif(cutoff * c(1, 2, 3, 5, 10) / 3, 3)
  list(
    least = list(
      breaks = replace(steps, 3, cutoff),
      title = "Least implausibility (below)",
      colours = c("#8c4a00", hit, "#fdd49e", "grey88", "grey75", "grey60"),
      labels = c(paste("to", steps), "more")
    ),
    depth = list(
      breaks = c(0, 0.001, 0.01, 0.1, 0.5), title = "Optical depth (above)",
      colours = c("grey88", "#e3eefa", "#b0cdea", tint, ink, "#0b2c4f"),
      labels = c("0", paste("to", c(0.001, 0.01, 0.1, 0.5, 1)))
    )
  )
}

grid_key <- function(scales) {
  for (row in 1:2) {
    scale <- scales[[row]]
    height <- graphics::grconvertY(1.3 * (3 - row), "lines", "user")
    graphics::text(0.27, height, scale$title, adj = 1)
    graphics::legend(
      0.27, height, scale$labels,
      fill = scale$colours, bty = "n", horiz = TRUE, yjust = 0.5, cex = 0.9,
      text.width = 0.075, x.intersp = 0.4
    )
  }
}

grid_panels <- function(.study, .view, ...) {
  inputs <- .view$inputs
  if (length(inputs) < 2) fail("a plot of pairs needs at least two inputs")
  pairs <- utils::combn(inputs, 2)
  grids <- in_parts("screening", ncol(pairs), function(k) {
    pair_grid(.study, pairs[1, k], pairs[2, k], .view$cells, .view$zoom)
  })
  names(grids) <- paste(pairs[1, ], pairs[2, ], sep = ":")
  edges <- c(grids[[1]]["x"], lapply(grids[seq_along(inputs[-1])], `[[`, "y"))
  limits <- stats::setNames(lapply(edges, range, finite = TRUE), inputs)
  scales <- grid_scales(.study$settings$cutoff)
  draw <- function(across, up, side) {
    if (side == 0) {
      return()
    }
    grid <- grids[[which(colSums(pairs == across | pairs == up) == 2)]]
    if (side < 0) grid <- list(x = grid$y, y = grid$x, depth = t(grid$depth))
    scale <- if (side > 0) "least" else "depth"
    values <- grid[[scale]]
    class <- findInterval(values, scales[[scale]]$breaks, left.open = TRUE)
    colours <- scales[[scale]]$colours[class + 1]
    graphics::rect(
      grid$x[row(values)], grid$y[col(values)],
      grid$x[row(values) + 1], grid$y[col(values) + 1],
      col = colours, border = colours, lwd = 0.5
    )
  }
  key <- function() grid_key(scales)
  pair_panels(.study$prior, limits, draw, key, .full = TRUE, ...)
  grids
}

plot.emuq_waves <- function(x, which = "volume", inputs = NULL, outputs = NULL,
                            wave = NULL, zoom = FALSE, cells = 20, ...) {
  draw <- code_of(which, list(
    volume = volume_panels, matches = match_panels, outputs = output_panels,
    cuts = cut_panels, validation = left_out_panels, failures = failure_panels,
    pairs = grid_panels
  ))
  last <- chosen_wave(wave, x)
  most <- if (which == "failures") Inf else 10
  view <- list(
    inputs = chosen_several(inputs, names(x$prior), "inputs", most),
    outputs = chosen_several(outputs, rownames(x$targets), "outputs"),
    waves = if (is.null(wave)) x$waves$wave else last,
    zoom = check_flag(zoom), cells = cells
  )
  invisible(draw(x, view, ...))
}
