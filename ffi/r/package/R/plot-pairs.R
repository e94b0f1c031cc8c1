# Matrices of panels, with one for each pair of inputs.

is_logarithmic <- function(d) {
  d$family == "log_uniform"
}

# The `log` argument of plot(), for axes that show inputs with these priors.
log_axes <- function(x, y = NULL) {
  paste0(
    if (is_logarithmic(x)) "x", if (!is.null(y) && is_logarithmic(y)) "y", ""
  )
}

# Labels at the ends of an axis would run into those of the next panel.
inner_axis <- function(side, convert) {
  ticks <- graphics::axTicks(side)
  inner <- ticks[abs(convert(ticks, "user", "npc") - 0.5) < 0.45]
  graphics::axis(side, inner, vapply(inner, format, "", digits = 15))
}

pair_cell <- function(row, column, prior, limits, draw) {
  names <- names(limits)[c(column, row)]
  graphics::plot.window(
    limits[[column]], if (row == column) c(0, 1.25) else limits[[row]],
    log_axes(prior[[names[1]]], if (row != column) prior[[names[2]]]),
    xaxs = "i", yaxs = "i"
  )
  draw(names[1], names[2], sign(row - column))
  graphics::box(col = "grey50")
  if (row == column) graphics::mtext(names[1], 3, -1.4, font = 2, cex = 0.8)
  if (row == length(limits)) inner_axis(1, graphics::grconvertX)
  if (column == 1 && row > 1) inner_axis(2, graphics::grconvertY)
}

# `draw(x, y, side)` fills the panel of two inputs, given by name. `side` is 1
# below the diagonal, 0 on it, and -1 above, where only a `full` matrix has any.
# `key()` draws in the space below.
pair_panels <- function(.prior, .limits, .draw, .key = NULL, .full = FALSE,
                        main = NULL, ...) {
  count <- length(.limits)
  settings <- list(
    mfrow = c(count, count), mar = rep(0.3, 4), mgp = c(2, 0.6, 0), cex = 0.8,
    oma = c(if (is.null(.key)) 2 else 6, 2, if (is.null(main)) 0.5 else 2, 0.5)
  )
  settings <- utils::modifyList(settings, list(...))
  old <- graphics::par(names(settings))
  on.exit(graphics::par(old))
  graphics::par(settings)
  cells <- expand.grid(column = seq_len(count), row = seq_len(count))
  Map(function(row, column) {
    graphics::plot.new()
    if (.full || column <= row) pair_cell(row, column, .prior, .limits, .draw)
  }, cells$row, cells$column)
  graphics::title(main, outer = TRUE)
  if (!is.null(.key)) {
    graphics::par(oma = rep(0, 4), mar = rep(0, 4))
    graphics::par(fig = c(0, 1, 0, 1), new = TRUE)
    graphics::plot.new()
    .key()
  }
}

# The range of each of these columns, with room for the marks at its ends.
padded_limits <- function(table, prior) {
  Map(function(x, d) {
    if (is_logarithmic(d)) {
      exp(grDevices::extendrange(log(x)))
    } else if (is_discrete(d)) {
      range(x) + c(-0.5, 0.5)
    } else {
      grDevices::extendrange(x)
    }
  }, table, prior[names(table)])
}

# A histogram on the diagonal, whose tallest bar has height 1.
diagonal_bars <- function(values, prior) {
  logged <- is_logarithmic(prior)
  bars <- histogram(if (logged) log(values) else values, prior)
  edges <- if (logged) exp(bars$breaks) else bars$breaks
  graphics::rect(
    edges[-length(edges)], 0, edges[-1], bars$counts / max(bars$counts),
    col = tint, border = NA
  )
}
