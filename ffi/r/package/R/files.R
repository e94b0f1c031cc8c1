# Emulators in files that other languages read.

write_file <- function(bytes, file) {
  if (!dir.exists(dirname(check_string(file))) || dir.exists(file)) {
    refuse("file", "a path in a folder that exists", file)
  }
  writeBin(bytes, file)
}

save_emulator <- function(em, file) {
  write_file(saved_bytes(emulator_handle(em)), file)
  invisible(em)
}

load_emulator <- function(file, inputs = NULL) {
  if (!utils::file_test("-f", check_string(file))) {
    refuse("file", "a file that exists", file)
  }
  handle <- .Call(C_load_handle, readBin(file, "raw", file.size(file)))
  info <- core("describe", handle)
  if (info$kind != constants$KIND_GP || info$precision != 64) {
    fail("`file` does not hold an emulator in double precision")
  }
  dim <- core("gp_describe", handle)$dim
  sound <- are_distinct_names(inputs) && length(inputs) == dim
  if (!is.null(inputs) && !sound) {
    refuse("inputs", sprintf("%d different names", dim), inputs)
  }
  new_emulator(handle, unname(inputs))
}

export_emulator <- function(em, file, name = "emulator", language = "c",
                            precision = 32, mean_only = FALSE,
                            tolerance = NULL) {
  handle <- emulator_handle(em)
  language <- code_of(language, codes$LANGUAGE)
  options <- core_options(
    "gp_export",
    precision = check_number(precision),
    contents = if (check_flag(mean_only)) constants$CONTENTS_MEAN_ONLY,
    tolerance = if (!is.null(tolerance)) check_number(tolerance)
  )
  sizes <- core("gp_export_size", handle, options = options)
  export <- core(
    "gp_export", handle,
    options = options, size = sizes$block_size, .scratch = sizes$scratch_size
  )
  copy <- new_handle(sizes, export$copy)
  size <- core("embed_size", copy, language = language, name = name)
  text <- core("embed", copy, language = language, name = name, size = size)
  write_file(charToRaw(text), file)
  invisible(c(export$info, size = sizes$block_size))
}
