/* What R keeps of each time of a filter, in one call because it is in the filter's loop. */
#include "glue.h"

/* The log-likelihood, the effective size, the means, the variances and the quantiles. It is NULL
 * once no particle is left. */
SEXP filter_summary(SEXP handle, SEXP probabilities) {
    emuq_handle *h = handle_of(handle);
    emuq_filter_info info;
    checked(h, emuq_filter_describe(h, &info));
    if (info.ending == EMUQ_ENDING_DIED || info.ending == EMUQ_ENDING_FAILED) return R_NilValue;
    int64_t dim = info.dim, n = info.particles, levels = Rf_xlength(probabilities);
    SEXP summary = PROTECT(Rf_allocVector(REALSXP, 2 + dim * (2 + levels)));
    double *row = REAL(summary), *mean = row + 2;
    row[0] = info.log_likelihood;
    row[1] = info.effective_size;
    checked(h, emuq_filter_moments(h, dim, n, NULL, mean, mean + dim));
    if (levels > 0) {
        const double *wanted = REAL_RO(PROTECT(Rf_coerceVector(probabilities, REALSXP)));
        checked(h, emuq_filter_quantiles(h, dim, n, NULL, levels, wanted, mean + 2 * dim));
        UNPROTECT(1);
    }
    UNPROTECT(1);
    return summary;
}
