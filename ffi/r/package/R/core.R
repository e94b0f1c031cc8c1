# Calls into the C interface. Names leave out "emuq_" and "EMUQ_".

constants <- new.env(parent = emptyenv())

# Each group of constants, such as `codes$KERNEL`, by lower-case name.
codes <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  values <- sort(.Call(C_list_constants))
  list2env(as.list(values), constants)
  groups <- sub("_.*", "", names(values))
  names(values) <- tolower(sub("^[^_]*_", "", names(values)))
  list2env(split(values, groups), codes)
}

# The arguments are named as in emuq.h. Returns what the function writes.
core <- function(.name, .handle = NULL, ..., .scratch = NULL) {
  .Call(C_call_core, .name, .handle, list(...), .scratch)
}

# As core(), for a function of `n` points, which are the rows of `.points`.
pointwise <- function(.name, .handle, .points, ...) {
  .Call(C_call_pointwise, .name, .handle, .points, list(...))
}

new_handle <- function(sizes, contents = NULL) {
  .Call(C_new_handle, sizes$block_size, sizes$scratch_size, contents)
}

# Makes a handle of the size that `.size` gives, and fills it by `.fill`. Each
# takes the arguments that it needs.
sized_call <- function(.size, .fill, ...) {
  handle <- new_handle(core(.size, NULL, ...))
  core(.fill, handle, ...)
  handle
}

# A handle for a copy of a block, with the scratch that it needs.
handle_around <- function(block) {
  bare <- new_handle(list(block_size = length(block), scratch_size = 0), block)
  new_handle(core("describe", bare), block)
}

block_of <- function(handle) {
  .Call(C_copy_block, handle, 0, core("describe", handle)$block_size)
}

saved_bytes <- function(handle) {
  core("save", handle, size = core("save_size", handle))
}

# An algorithm's defaults, but for the options given that are not NULL.
core_options <- function(.algorithm, ...) {
  given <- list(...)
  given <- given[lengths(given) > 0]
  replace(core(paste0(.algorithm, "_defaults")), names(given), given)
}

code_of <- function(value, choices, name = deparse(substitute(value))) {
  if (!is.character(value) || !isTRUE(value %in% names(choices))) {
    refuse(name, paste("one of", quoted(names(choices), "\"")), value)
  }
  choices[[value]]
}

name_of <- function(code, choices) {
  names(choices)[match(code, choices)]
}

# The core holds a point in a column, and R users expect a row.
as_rows <- function(values, dim, names = NULL) {
  matrix(values, ncol = dim, byrow = TRUE, dimnames = list(NULL, names))
}

# An array of one struct comes back as that struct.
struct_list <- function(structs) {
  if (is.null(names(structs))) structs else list(structs)
}

# The sentences of Markov chains are the longest.
sentence_of <- function(.algorithm, .handle, ...) {
  size <- constants$MCMC_SENTENCE_SIZE
  core(paste0(.algorithm, "_sentence"), .handle, ..., size = size)
}

# An array of structs of numbers, with a row each.
struct_table <- function(structs) {
  structs <- struct_list(structs)
  rows_frame(unlist(structs, use.names = FALSE), names(structs[[1]]))
}

labelled_table <- function(structs, labels) {
  `row.names<-`(undefined_as_na(struct_table(structs)), labels)
}

# The core says NaN where R says NA.
undefined_as_na <- function(columns) {
  columns[] <- lapply(columns, function(x) replace(x, is.na(x), NA))
  columns
}
