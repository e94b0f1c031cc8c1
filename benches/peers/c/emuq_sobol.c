/* The sobol job through emuq's C interface, with the model in C. */
#include <emuq_run.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIM = 3 };

static int32_t ishigami(emuq_handle *h, const emuq_request *request, void *context) {
    (void)h, (void)context;
    const double *restrict x = request->in;
    double *restrict y = request->out;
    for (int64_t i = 0, n = request->n; i < n; i++) {
        double second = sin(x[DIM * i + 1]), square = x[DIM * i + 2] * x[DIM * i + 2];
        y[i] = sin(x[DIM * i]) * (1 + 0.1 * square * square) + 7 * second * second;
    }
    return EMUQ_RUN_OK;
}

/* Writes the three first-order indices, and then the three totals. */
void sobol(int rows, int resamples, emuq_interval *indices) {
    const double pi = acos(-1);
    const emuq_dist angle = {EMUQ_DIST_UNIFORM, {-pi, pi}}, priors[DIM] = {angle, angle, angle};
    emuq_handle h = {0};
    emuq_sensitivity_options options;
    emuq_sensitivity_defaults(&options);
    options.rows = rows;
    options.resamples = resamples;
    options.seed = 1;
    if (emuq_sensitivity_size(&h, &options, DIM, 1, 0, &h.block_size, &h.scratch_size) < 0) abort();
    h.block = malloc((size_t)h.block_size);
    h.scratch = malloc((size_t)h.scratch_size);
    if (emuq_sensitivity_init(&h, &options, DIM, priors, 1, 0, NULL) < 0 ||
        emuq_run(&h, ishigami, NULL) < 0 ||
        emuq_sensitivity_results(&h, EMUQ_STATISTIC_FIRST_ORDER, DIM, 1, indices) < 0 ||
        emuq_sensitivity_results(&h, EMUQ_STATISTIC_TOTAL, DIM, 1, indices + DIM) < 0) {
        (void)fprintf(stderr, "emuq: %s\n", emuq_message(&h));
        abort();
    }
    free(h.block);
    free(h.scratch);
}
