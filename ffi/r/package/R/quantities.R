# Linear quantities of a simulator: values, slopes, integrals and their sums.
# They are kept as written, since points need the inputs to be read.

new_quantity <- function(form, ...) {
  structure(list(form = form, ...), class = "emuq_quantity")
}

is_quantity <- function(x) {
  inherits(x, "emuq_quantity")
}

value_at <- function(x, mean = NULL, basis = NULL) {
  new_quantity("value", x = x, mean = mean, basis = basis)
}

slope_at <- function(x, input = NULL, order = 1, mean = NULL, basis = NULL) {
  new_quantity(
    "slope",
    x = x, input = input, order = check_count(order), mean = mean, basis = basis
  )
}

integral_over <- function(lower, upper, mean = NULL, basis = NULL) {
  new_quantity("integral", x = lower, upper = upper, mean = mean, basis = basis)
}

scaled <- function(quantity, by) {
  if (!is.numeric(by) || !length(by) || !all(is.finite(by))) {
    fail("a quantity can be multiplied or divided only by finite numbers")
  }
  new_quantity("scaled", of = quantity, by = by)
}

added <- function(a, b) {
  if (!is_quantity(a) || !is_quantity(b)) {
    fail("a quantity can be added only to another")
  }
  new_quantity("added", a = a, b = b)
}

`+.emuq_quantity` <- function(e1, e2) {
  if (missing(e2)) e1 else added(e1, e2)
}

`-.emuq_quantity` <- function(e1, e2) {
  if (missing(e2)) scaled(e1, -1) else added(e1, -e2)
}

`*.emuq_quantity` <- function(e1, e2) {
  if (is_quantity(e1)) scaled(e1, e2) else scaled(e2, e1)
}

`/.emuq_quantity` <- function(e1, e2) {
  scaled(e1, if (is.numeric(e2)) 1 / e2)
}

sum_of <- function(quantity) {
  if (!is_quantity(quantity)) refuse("quantity", "a quantity", quantity)
  new_quantity("summed", of = quantity)
}

# What a mean function or basis gives for `n` rows, with a row each.
own_values <- function(values, n, name) {
  if (is.data.frame(values)) values <- as.matrix(values)
  if (n == 1 && !is.matrix(values)) values <- t(values)
  fits <- is.numeric(values) && NROW(values) == n && all(is.finite(values))
  if (!fits || (name == "mean" && length(values) != n)) {
    wanted <- sprintf("finite numbers for each of %d points", n)
    fail("`%s` must give %s, not %s", name, wanted, described(values))
  }
  as.matrix(values)
}

# The quantity applied to the user's "mean" or "basis", with a column a point.
own_part <- function(quantity, x, model, name) {
  own <- model$own[[name]]
  values <- quantity[[name]]
  if (is.null(own)) {
    if (!is.null(values)) fail("the emulator has no `%s` function", name)
    return(matrix(0, 0, ncol(x)))
  }
  if (is.null(values)) {
    if (quantity$form != "value" || !is.function(own)) {
      fail(
        "give this quantity its `%s`: the same %s of the emulator's `%s`",
        name, quantity$form, name
      )
    }
    values <- own
  }
  if (is.function(values)) values <- values(as_rows(x, nrow(x), model$inputs))
  t(own_values(values, ncol(x), name))
}

slope_orders <- function(quantity, inputs) {
  input <- quantity$input
  if (is.null(input) && length(inputs) == 1) input <- 1
  at <- match(input, if (is.numeric(input)) seq_along(inputs) else inputs)
  if (!length(at) || anyNA(at)) {
    refuse("input", paste("among", quoted(inputs, "\"")), input)
  }
  quantity$order * tabulate(at, length(inputs))
}

# Terms have a column each, in every matrix, and `row` says whose they are.
plain_terms <- function(quantity, model) {
  columns <- function(x, name) {
    finite_columns(as_points(x, model$inputs, model$named, name), name)
  }
  integral <- quantity$form == "integral"
  x <- upper <- columns(quantity$x, if (integral) "lower" else "x")
  if (integral) upper <- columns(quantity$upper, "upper")
  if (ncol(upper) != ncol(x)) fail("`lower` and `upper` differ in their rows")
  if (ncol(x) == 0) fail("a quantity needs at least one point")
  order <- switch(quantity$form,
    value = 0,
    slope = slope_orders(quantity, model$inputs),
    integral = (x != upper) * constants$INTEGRAL
  )
  if (integral && any(colSums(order) == 0)) {
    fail("`lower` and `upper` are equal, so there is nothing to integrate over")
  }
  list(
    row = t(seq_len(ncol(x))), weight = matrix(1, 1, ncol(x)), x = x,
    x_upper = upper, order = array(order, dim(x)),
    mean = own_part(quantity, x, model, "mean"),
    basis = own_part(quantity, x, model, "basis")
  )
}

pick_terms <- function(terms, which) {
  lapply(terms, function(part) part[, which, drop = FALSE])
}

bind_terms <- function(a, b) {
  if (nrow(a$basis) != nrow(b$basis)) {
    fail("`basis` must give the same number of functions each time")
  }
  Map(cbind, a, b)
}

# The terms of a quantity of one row, repeated for `n`.
recycled <- function(terms, n) {
  if (max(terms$row) == n) {
    return(terms)
  }
  if (max(terms$row) != 1) {
    fail("cannot combine a quantity of %d rows with %d", max(terms$row), n)
  }
  count <- length(terms$row)
  terms <- pick_terms(terms, rep(seq_len(count), n))
  terms$row[] <- rep(seq_len(n), each = count)
  terms
}

terms_of <- function(quantity, model) {
  switch(quantity$form,
    summed = {
      terms <- terms_of(quantity$of, model)
      terms$row[] <- 1
      terms
    },
    scaled = {
      terms <- terms_of(quantity$of, model)
      n <- max(terms$row, length(quantity$by))
      by <- one_each(quantity$by, NULL, n, "the multiplier")
      terms <- recycled(terms, n)
      terms$weight <- terms$weight * by[c(terms$row)]
      terms
    },
    added = {
      both <- lapply(quantity[c("a", "b")], terms_of, model)
      both <- lapply(both, recycled, max(both$a$row, both$b$row))
      bind_terms(both$a, both$b)
    },
    plain_terms(quantity, model)
  )
}

# The arguments by which the core's informed_ functions take rows.
row_arguments <- function(terms) {
  terms <- pick_terms(terms, order(terms$row))
  summed <- function(part) {
    if (nrow(part) > 0) t(rowsum(t(part) * c(terms$weight), c(terms$row)))
  }
  c(terms[c("weight", "order", "x", "x_upper")], list(
    dim = nrow(terms$x), n = max(terms$row), terms = length(terms$row),
    counts = tabulate(terms$row), functions = nrow(terms$basis),
    offset = summed(terms$mean), basis = summed(terms$basis)
  ))
}
