# Emulators in files that other languages read.

write_file <- function(bytes, file) {
  if (!dir.exists(dirname(check_string(file))) || dir.exists(file)) {
    refuse("file", "a path in a folder that exists", file)
  }
  writeBin(bytes, file)
}

save_emulator <- function(em, file, names = TRUE) {
  handle <- emulator_handle(em)
  inputs <- name_list(if (check_flag(names)) input_names(em))
  outputs <- name_list(if (names) output_names(em))
  name <- function(job, ...) {
    core(job, handle, input_names = inputs, output_names = outputs, ...)
  }
  named <- name("emulator_name", size = name("emulator_name_size"))
  write_file(saved_bytes(handle_around(named)), file)
  invisible(em)
}

# The names that were given for the "inputs" or "outputs", or else the file's.
loaded_names <- function(given, role, handle) {
  info <- core("emulator_describe", handle)
  count <- if (role == "inputs") info$dim else info$outputs
  if (!is.null(given)) {
    if (!are_distinct_names(given) || length(given) != count) {
      refuse(role, sprintf("%d different names", count), given)
    }
    return(unname(given))
  }
  job <- sub("s$", "_names", role)
  size <- info[[paste0(job, "_size")]]
  text <- core(paste0("emulator_", job), handle, size = size)
  Encoding(text) <- "UTF-8"
  if (nzchar(text)) strsplit(text, "\n", fixed = TRUE)[[1]]
}

load_emulator <- function(file, inputs = NULL, outputs = NULL) {
  if (!utils::file_test("-f", check_string(file))) {
    refuse("file", "a file that exists", file)
  }
  bytes <- readBin(file, "raw", file.size(file))
  handle <- .Call(C_load_handle, bytes)
  info <- core("describe", handle)
  if (!info$kind %in% codes$KIND[c("gp", "emulator")] || info$precision != 64) {
    fail("`file` does not hold an emulator in double precision")
  }
  inputs <- loaded_names(inputs, "inputs", handle)
  outputs <- loaded_names(outputs, "outputs", handle)
  alone <- core("emulator_describe", handle)$outputs == 1
  if (alone && kind_of(bytes) == "independent") handle <- part_handle(1, handle)
  new_emulator(handle, inputs, outputs)
}

export_emulator <- function(em, file, name = "emulator", language = "c",
                            precision = 32, mean_only = FALSE,
                            tolerance = NULL) {
  handle <- exact_handle(em)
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
