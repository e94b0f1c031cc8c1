# Tables of points, with a row each: a matrix of doubles, or a list of columns.

# Makes a data frame without data.frame()'s checks and copies.
frame <- function(columns) {
  rows <- c(dim(columns[[1L]]), length(columns[[1L]]))[1L]
  attributes(columns) <- list(
    names = names(columns), class = "data.frame",
    row.names = c(NA_integer_, -rows)
  )
  columns
}

columns_of <- function(points) {
  if (is.list(points)) {
    return(unclass(points))
  }
  lapply(seq_len(ncol(points)), function(j) unname(points[, j]))
}

rows_frame <- function(values, names) {
  frame(stats::setNames(columns_of(as_rows(values, length(names))), names))
}

# The points as the core takes them, with a column each.
point_columns <- function(points) {
  if (is.list(points)) do.call(rbind, unname(unclass(points))) else t(points)
}

default_names <- function(count, prefix = "x") {
  paste0(prefix, seq_len(count))
}

column_names <- function(x) {
  if (is.list(x)) names(x) else dimnames(x)[[2L]]
}

column_count <- function(x) {
  if (is.list(x)) length(x) else dim(x)[2L]
}

# A bare vector is one point, unless there is only one input.
as_table <- function(x, inputs, name) {
  if (is.list(x) || is.matrix(x)) {
    return(x)
  }
  if (!is_numbers(x) || length(dim(x)) > 2L) {
    refuse(name, "a data frame, a matrix or a numeric vector", x)
  }
  if (length(inputs) == 1L && sum(names(x) == inputs) != 1L) {
    return(matrix(x))
  }
  attributes(x) <- list(dim = c(1L, length(x)), dimnames = list(NULL, names(x)))
  x
}

as_doubles <- function(x, name) {
  if (!is.list(x)) {
    if (is.double(x)) {
      return(x)
    }
    check_numbers(x, name)
    storage.mode(x) <- "double"
    return(x)
  }
  x <- unclass(x)
  rows <- NROW(x[[1L]])
  for (j in seq_along(x)) {
    if (!is_numbers(x[[j]]) || length(x[[j]]) != rows) {
      column <- paste0(name, "$", c(names(x)[j], j)[1L])
      refuse(column, sprintf("%d numbers", rows), x[[j]])
    }
    x[[j]] <- as.double(x[[j]])
  }
  x
}

# Picks the inputs' columns by name. It goes by position if `x` has no names,
# or if the inputs' own are only defaults and `x` does not use them.
pick_columns <- function(x, inputs, named, name) {
  given <- column_names(x)
  found <- match(inputs, given)
  if (!anyNA(found)) {
    twice <- intersect(inputs, given[-found])
    if (length(twice)) fail("`%s` has two columns %s", name, quoted(twice))
    return(if (is.list(x)) unclass(x)[found] else x[, found, drop = FALSE])
  }
  if (named && !is.null(given)) {
    fail("`%s` has no column %s", name, quoted(inputs[is.na(found)]))
  }
  if (column_count(x) != length(inputs)) {
    fail(
      "`%s` has %d values for each point, but needs %d",
      name, column_count(x), length(inputs)
    )
  }
  x
}

as_points <- function(x, inputs, named = TRUE, name = "newdata") {
  x <- as_table(x, inputs, name)
  if (!identical(column_names(x), inputs)) {
    x <- pick_columns(x, inputs, named, name)
  }
  as_doubles(x, name)
}

# Refuses the first row where `bad`, which has a column for each point, is TRUE.
check_rows <- function(bad, name, fault) {
  if (any(bad)) fail("`%s` is %s in row %d", name, fault, col(bad)[bad][1L])
}

# As point_columns(), for a job that cannot pass over an NA.
finite_columns <- function(points, name) {
  x <- point_columns(points)
  check_rows(!is.finite(x), name, "NA or infinite")
  x
}
