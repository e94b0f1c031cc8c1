# Errors, and checks of single arguments. The core checks what values mean.

raise <- function(message) {
  stop(errorCondition(message, class = "emuq_error"))
}

fail <- function(format, ...) {
  raise(sprintf(format, ...))
}

warn <- function(format, ...) {
  warning(warningCondition(sprintf(format, ...), class = "emuq_warning"))
}

refuse <- function(name, wanted, value) {
  fail("`%s` must be %s, not %s", name, wanted, described(value))
}

described <- function(value) {
  kind <- class(value)[1]
  if (is.null(value)) {
    "NULL"
  } else if (!is.null(dim(value))) {
    sprintf("a %s %s", paste(dim(value), collapse = " by "), kind)
  } else if (!is.atomic(value) || is.object(value)) {
    sprintf("an object of class \"%s\"", kind)
  } else if (length(value) == 1) {
    deparse(unname(value), control = NULL)
  } else {
    sprintf("%d %s values", length(value), kind)
  }
}

quoted <- function(names, mark = "`") {
  paste0(mark, names, mark, collapse = ", ")
}

# A bare NA is logical, so logical values count as numbers.
is_numbers <- function(value) {
  is.numeric(value) || is.logical(value)
}

is_number <- function(value) {
  is.numeric(value) && length(value) == 1 && !is.na(value)
}

is_lone_na <- function(value) {
  is.atomic(value) && length(value) == 1 && is.na(value)
}

check_number <- function(value, name = deparse(substitute(value))) {
  if (!is_number(value)) refuse(name, "one number", value)
  value
}

check_numbers <- function(value, name = deparse(substitute(value))) {
  if (!is_numbers(value)) refuse(name, "numeric", value)
  value
}

check_count <- function(value, least = 1, most = .Machine$integer.max,
                        name = deparse(substitute(value))) {
  whole <- is_number(value) && value == round(value)
  if (!whole || value < least || value > most) {
    wanted <- sprintf("a whole number from %.0f to %.0f", least, most)
    refuse(name, wanted, value)
  }
  value
}

# These two pass NULL, which leaves an option at the core's default.
optional_number <- function(value, name = deparse(substitute(value))) {
  if (!is.null(value)) check_number(value, name)
}

optional_count <- function(value, least = 1, most = .Machine$integer.max,
                           name = deparse(substitute(value))) {
  if (!is.null(value)) check_count(value, least, most, name)
}

check_flag <- function(value, name = deparse(substitute(value))) {
  if (!is.logical(value) || length(value) != 1 || is.na(value)) {
    refuse(name, "TRUE or FALSE", value)
  }
  value
}

check_string <- function(value, name = deparse(substitute(value))) {
  if (!is.character(value) || length(value) != 1 || is.na(value)) {
    refuse(name, "one string", value)
  }
  value
}

check_function <- function(value, name = deparse(substitute(value))) {
  if (!is.function(value)) refuse(name, "a function", value)
  value
}

optional_function <- function(value, name = deparse(substitute(value))) {
  if (!is.null(value)) check_function(value, name)
}

check_probabilities <- function(value, name = deparse(substitute(value))) {
  if (!is_numbers(value) || any(value < 0 | value > 1, na.rm = TRUE)) {
    refuse(name, "probabilities, from 0 to 1", value)
  }
  value
}

check_inner_probabilities <- function(value,
                                      name = deparse(substitute(value))) {
  if (!is.numeric(value) || !isTRUE(all(value > 0 & value < 1))) {
    refuse(name, "probabilities above 0 and below 1", value)
  }
  value
}

# A method must take `...`, where a misspelt argument would go unnoticed.
check_no_more <- function(...) {
  if (...length() > 0) {
    given <- setdiff(names(list(...)), "")
    fail("unused argument %s", if (length(given)) quoted(given) else "in `...`")
  }
}

are_distinct_names <- function(names) {
  is.character(names) && !anyNA(names) && all(nzchar(names)) &&
    !anyDuplicated(names)
}

usable_names <- function(names) {
  if (are_distinct_names(names)) names
}

# The one of `names` that a user chose, by name or position.
chosen <- function(choice, names, name) {
  if (is.numeric(choice)) {
    return(names[check_count(choice, most = length(names), name = name)])
  }
  if (!check_string(choice, name) %in% names) {
    first <- quoted(utils::head(names, 20), "\"")
    refuse(name, paste("a position, or a name such as", first), choice)
  }
  choice
}

# Several of them, or for NULL the first `most`.
chosen_several <- function(choices, names, name, most = Inf) {
  if (is.null(choices)) {
    return(utils::head(names, most))
  }
  if (!length(choices)) refuse(name, "names or positions", choices)
  unique(vapply(choices, chosen, "", names, name, USE.NAMES = FALSE))
}

# One value for each of `count` things, matched by name if both have names.
one_each <- function(value, labels, count, name, recycle = TRUE) {
  if (!is.null(labels) && !is.null(names(value))) {
    absent <- setdiff(labels, names(value))
    if (length(absent)) fail("`%s` has no value for %s", name, quoted(absent))
    return(unname(value[labels]))
  }
  if (length(value) != count && !(recycle && length(value) == 1)) {
    fail("`%s` has length %d, but needs %d", name, length(value), count)
  }
  rep_len(unname(value), count)
}
