# Runs lintr's default linters on the project's own R. Run it from the root.

files <- list.files(
  c("ffi/r", "examples/r", "tests/agreement", "benches/overhead"),
  pattern = "[.]R(html)?$", recursive = TRUE, full.names = TRUE
)

# lintr looks on the search path for the functions that a script calls.
library(emuq)
library(testthat)
helpers <- attach(NULL, name = "helpers")
for (file in grep("/helper-", files, value = TRUE)) sys.source(file, helpers)

lints <- unlist(lapply(files, lintr::lint), recursive = FALSE)
for (lint in lints) print(lint)
quit(status = as.integer(length(lints) > 0))
