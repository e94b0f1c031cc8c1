/* A filter's summaries at each time. They are kept with the block, so that whenever a run is
 * stopped they match it. */
#include "gateway.h"

static double *resized(double *values, size_t count) {
    double *moved = realloc(values, (count + 1) * sizeof *values);
    if (!moved) fail("memory", "there is no room for the filter's summaries");
    return moved;
}

/* A row is the log-likelihood, the effective size, the means, the variances and the quantiles. */
void watch_filter(command c) {
    session *s = session_find(c.in[0]);
    emuq_handle h = handle_on(&s->block);
    emuq_filter_info info;
    check(&h, emuq_filter_describe(&h, &info));
    check_numbers("probs", c.in[1]);
    history *kept = &s->history;
    size_t levels = mxGetNumberOfElements(c.in[1]);
    kept->probabilities = resized(kept->probabilities, levels);
    read_values("probs", c.in[1], TABLE_DOUBLE, 1, kept->probabilities);
    kept->levels = levels;
    kept->width = 2 + (2 + levels) * (size_t)info.dim;
    kept->rows = kept->capacity = 0;
}

void record_filter(session *s, emuq_handle *h, const emuq_filter_info *info) {
    history *kept = &s->history;
    bool alive = info->ending == EMUQ_ENDING_RUNNING || info->ending == EMUQ_ENDING_COMPLETE;
    if (!kept->width || !alive) return;
    if (kept->rows == kept->capacity) {
        size_t capacity = 2 * kept->capacity + 64;
        kept->values = resized(kept->values, capacity * kept->width);
        kept->capacity = capacity;
    }
    int64_t dim = info->dim, n = info->particles;
    double *row = kept->values + kept->rows * kept->width, *mean = row + 2;
    row[0] = info->log_likelihood;
    row[1] = info->effective_size;
    check(h, emuq_filter_moments(h, dim, n, NULL, mean, mean + dim));
    if (kept->levels)
        check(h, emuq_filter_quantiles(h, dim, n, NULL, (int64_t)kept->levels, kept->probabilities,
                                       mean + 2 * dim));
    kept->rows++;
}

void read_history(command c) {
    const history *kept = &session_find(c.in[0])->history;
    c.out[0] = write_values(TABLE_DOUBLE, kept->rows, kept->width, kept->values);
}
