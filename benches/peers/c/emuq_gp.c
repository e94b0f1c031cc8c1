/* The emulator jobs through emuq's C interface. Any refusal ends the process with its message. */
#include <emuq.h>
#include <stdio.h>
#include <stdlib.h>

static void check(emuq_handle *h, int32_t status) {
    if (status < 0) {
        (void)fprintf(stderr, "emuq: %s\n", emuq_message(h));
        abort();
    }
}

static void *allocate(int64_t size) {
    void *memory = aligned_alloc(64, ((size_t)size + 63) / 64 * 64);
    if (!memory) abort();
    return memory;
}

static emuq_handle *fit(const emuq_gp_options *options, int dim, int n, const double *x,
                        const double *y, const double *lengths) {
    emuq_handle *h = allocate(sizeof *h);
    *h = (emuq_handle){0};
    check(h, emuq_gp_size(h, options, dim, n, &h->block_size, &h->scratch_size));
    h->block = allocate(h->block_size);
    h->scratch = allocate(h->scratch_size);
    check(h, emuq_gp_fit(h, options, dim, n, x, y, lengths));
    return h;
}

/* The default fit, or the plain one: Matern 5/2 with no trend and no nugget. */
emuq_handle *gp_estimate(int dim, int n, const double *x, const double *y, int plain) {
    emuq_gp_options options;
    emuq_gp_defaults(&options);
    if (plain) {
        options.kernel = EMUQ_KERNEL_MATERN52;
        options.trend = EMUQ_TREND_ZERO;
        options.nugget = 0;
    }
    return fit(&options, dim, n, x, y, NULL);
}

/* Zero mean and unit variance. */
emuq_handle *gp_condition(int dim, int n, const double *x, const double *y, const double *lengths,
                          double nugget) {
    emuq_gp_options options;
    emuq_gp_defaults(&options);
    options.kernel = EMUQ_KERNEL_MATERN52;
    options.trend = EMUQ_TREND_ZERO;
    options.variance = 1;
    options.nugget = nugget;
    return fit(&options, dim, n, x, y, lengths);
}

void gp_release(emuq_handle *h) {
    free(h->block);
    free(h->scratch);
    free(h);
}

/* `batch` points a call, of which m is a multiple. A null variance is skipped. */
void gp_predict(emuq_handle *h, int64_t dim, int64_t m, int64_t batch, const double *x,
                double *mean, double *variance) {
    for (int64_t p = 0; p < m; p += batch) {
        check(h, variance ? emuq_gp_predict(h, dim, batch, x + p * dim, mean + p, variance + p)
                          : emuq_gp_mean(h, dim, batch, x + p * dim, mean + p));
    }
}

/* Screens at the default cutoff, or with `in_full` scores every output and then compares. */
void gp_wave(int outputs, emuq_handle **emulators, const double *observed, double sd, int64_t dim,
             int64_t m, const double *x, int32_t *keep, int in_full) {
    enum { CHUNK = 2400 };
    emuq_handle *h = emulators[0];
    emuq_screen_options options;
    emuq_screen_defaults(&options);
    emuq_target *targets = allocate(outputs * (int64_t)sizeof *targets);
    for (int k = 0; k < outputs; k++) {
        targets[k] = (emuq_target){.block = emulators[k]->block,
                                   .block_size = emulators[k]->block_size,
                                   .observed = observed[k],
                                   .observation_variance = sd * sd};
    }
    if (in_full) {
        double *scores = allocate(outputs * (int64_t)sizeof(double[CHUNK]));
        for (int64_t first = 0; first < m; first += CHUNK) {
            int64_t count = m - first < CHUNK ? m - first : CHUNK;
            check(h, emuq_match_scores(h, outputs, targets, dim, count, x + first * dim, scores));
            for (int64_t p = 0; p < count; p++) {
                keep[first + p] = 1;
                for (int k = 0; k < outputs; k++) {
                    keep[first + p] &= scores[p * outputs + k] <= options.cutoff;
                }
            }
        }
        free(scores);
    } else {
        int64_t kept = 0;
        check(h, emuq_screen(h, &options, outputs, targets, dim, m, x, keep, &kept));
    }
    free(targets);
}
