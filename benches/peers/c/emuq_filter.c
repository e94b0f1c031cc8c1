/* The model of filter.c, run by emuq. -DQUASI makes it quasi-Monte Carlo. */
#include <math.h>
#include <stdlib.h>

#include "emuq_run.h"

typedef struct {
    const double *y, *model;
} Problem;

static int32_t answer(emuq_handle *h, const emuq_request *request, void *context) {
    const Problem *problem = context;
    const double mu = problem->model[0], rho = problem->model[1], sigma = problem->model[2];
    const double *restrict x = request->in;
    double *restrict out = request->out;
    const int64_t n = request->n;

    if (request->task == EMUQ_TASK_WEIGH) {
        double y2 = problem->y[request->time] * problem->y[request->time];
        for (int64_t i = 0; i < n; i++) out[i] = -0.5 * (x[i] + y2 * exp(-x[i]) + log(2 * M_PI));
        return EMUQ_RUN_OK;
    }
    if (emuq_runs_normals(h, &request->runs, 0, n, out) < 0) abort();
    if (request->task == EMUQ_TASK_INITIALISE) {
        for (int64_t i = 0; i < n; i++) out[i] = mu + sigma / sqrt(1 - rho * rho) * out[i];
    } else {
        for (int64_t i = 0; i < n; i++) out[i] = mu + rho * (x[i] - mu) + sigma * out[i];
    }
    return EMUQ_RUN_OK;
}

/* Returns the log-likelihood estimate. model is mu, rho, sigma. */
double filter(int n, int steps, const double *y, const double *model) {
    static int64_t runs;
    emuq_handle h = {0};
    emuq_filter_options options;
    emuq_filter_info info;
    Problem problem = {y, model};

    emuq_filter_defaults(&options);
    options.particles = n;
    options.times = steps;
    options.resample_below = 1;
    options.seed = ++runs;
#ifdef QUASI
    options.method = EMUQ_FILTER_QUASI;
#endif
    if (emuq_filter_size(&h, &options, 1, &h.block_size, &h.scratch_size) < 0) abort();
    h.block = aligned_alloc(64, h.block_size);
    h.scratch = malloc(h.scratch_size);
    if (emuq_filter_init(&h, &options, 1) < 0 || emuq_run(&h, answer, &problem) < 0 ||
        emuq_filter_describe(&h, &info) < 0)
        abort();
    free(h.block);
    free(h.scratch);
    return info.log_likelihood;
}
