/* What the loops that call a user's functions share. `frame` is where they make those calls. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for the clock. */
#include "emuq_worker.h"
#include "glue.h"

/* Seconds between offers to show progress. */
static const double PAUSE = 0.1;

SEXP variable(SEXP frame, const char *name) { return Rf_eval(Rf_install(name), frame); }

/* The vector that run_normals() reads: the seed, the runs before these, and their number. */
SEXP new_keys(SEXP current) {
    SEXP keys = PROTECT(Rf_allocVector(REALSXP, 3));
    Rf_defineVar(Rf_install("runs"), keys, current);
    UNPROTECT(1);
    return keys;
}

void set_keys(double *keys, emuq_runs runs, int64_t first, int64_t n) {
    keys[0] = (double)runs.seed;
    keys[1] = (double)(runs.before + first);
    keys[2] = (double)n;
}

/* Whether a value is bare doubles, with `width` for each of `n` runs. */
int is_plain(SEXP value, int64_t n, int64_t width) {
    return TYPEOF(value) == REALSXP && !Rf_isObject(value) && XLENGTH(value) == n * width &&
           (n == 1 || Rf_nrows(value) == n);
}

/* R's function `tidy` converts a value to such doubles, or refuses it. */
SEXP tidied(SEXP value, int64_t n, const char *tidy, SEXP frame) {
    Rf_defineVar(Rf_install("value"), value, frame);
    SEXP count = PROTECT(Rf_ScalarReal((double)n));
    value = Rf_eval(PROTECT(Rf_lang3(Rf_install(tidy), Rf_install("value"), count)), frame);
    UNPROTECT(2);
    return value;
}

/* Writes each of `n` rows at the start of a column of `stride` outputs. */
void write_rows(SEXP rows, int64_t n, int64_t width, double *out, int64_t stride) {
    const double *values = REAL_RO(PROTECT(rows));
    for (int64_t j = 0; j < width; j++)
        for (int64_t i = 0; i < n; i++) out[i * stride + j] = values[j * n + i];
    UNPROTECT(1);
}

/* Calls `show`, unless it is NULL or was called a moment ago. */
void offer_progress(SEXP show, SEXP frame, double *due) {
    if (show == R_NilValue || worker_seconds() < *due) return;
    *due = worker_seconds() + PAUSE;
    Rf_eval(PROTECT(Rf_lang1(show)), frame);
    UNPROTECT(1);
}
