/* The likelihoods of jobs/nested.py, on the unit cube, run by emuq with its defaults. */
#include <math.h>
#include <stdlib.h>

#include "emuq_run.h"

enum { MAX_DIM = 10 };
static const double PI = 3.14159265358979323846;

static double gaussian(const double *u) {
    double sum = 0;
    for (int j = 0; j < MAX_DIM; j++) sum += (10 * u[j] - 5) * (10 * u[j] - 5);
    return -0.5 * sum - 5 * log(2 * PI);
}

static double eggbox(const double *u) {
    return pow(2 + cos(5 * PI * u[0]) * cos(5 * PI * u[1]), 5);
}

static int32_t evaluate(emuq_handle *h, const emuq_request *request, void *context) {
    (void)h;
    (void)context;
    for (int64_t i = 0; i < request->n; i++) {
        const double *u = request->in + i * request->in_dim;
        request->out[i] = request->in_dim == MAX_DIM ? gaussian(u) : eggbox(u);
    }
    return EMUQ_RUN_OK;
}

/* Stores the log evidence and its stated error, and returns the likelihood calls. */
int nest(int dim, int seed, double *result) {
    emuq_dist priors[MAX_DIM];
    emuq_handle h = {0};
    emuq_nested_options options;
    emuq_nested_info info;

    for (int j = 0; j < MAX_DIM; j++) priors[j] = (emuq_dist){EMUQ_DIST_UNIFORM, {0, 1}};
    emuq_nested_defaults(&options);
    options.seed = seed;
    if (emuq_nested_size(&h, &options, dim, &h.block_size, &h.scratch_size) < 0) abort();
    h.block = malloc(h.block_size);
    h.scratch = malloc(h.scratch_size);
    if (emuq_nested_init(&h, &options, dim, priors) < 0 || emuq_run(&h, evaluate, NULL) < 0 ||
        emuq_nested_describe(&h, &info) < 0)
        abort();
    free(h.block);
    free(h.scratch);
    result[0] = info.log_evidence;
    result[1] = info.error;
    return (int)info.calls;
}
