# R's own processor clock counts whole milliseconds, so borrow C's.
clock_source <- file.path(tempdir(), "clock.c")
writeLines(con = clock_source, c(
  "#include <Rinternals.h>",
  "#include <time.h>",
  "SEXP now(void) {",
  "    struct timespec time;",
  "    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);",
  "    return Rf_ScalarReal(time.tv_sec + 1e-9 * time.tv_nsec);",
  "}"
))
tools::Rcmd(c("SHLIB", clock_source), stdout = FALSE)
clock <- dyn.load(sub("[.]c$", .Platform$dynlib.ext, clock_source))$now
function() .Call(clock)
