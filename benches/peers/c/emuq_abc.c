/* The model of abc.c, run by emuq. */
#include <math.h>
#include <stdlib.h>

#include "emuq_run.h"

static int32_t simulate(emuq_handle *h, const emuq_request *request, void *context) {
    const double *restrict theta = request->in;
    double *restrict x = request->out;
    (void)context;
    if (emuq_runs_normals(h, &request->runs, 0, request->n, x) < 0) abort();
    for (int64_t i = 0, n = request->n; i < n; i++) {
        double square = theta[i] * theta[i];
        x[i] = 2 * theta[i] * (square - 4) + sqrt(0.1 + square) * x[i];
    }
    return EMUQ_RUN_OK;
}

/* Stores the accepted parameters and returns their number. */
int reject(int simulations, double *accepted) {
    const emuq_dist prior = {EMUQ_DIST_UNIFORM, {-10, 10}};
    const double observed = 2;
    emuq_handle h = {0};
    emuq_rejection_options options;
    emuq_rejection_info info;

    emuq_rejection_defaults(&options);
    options.tolerance = 1;
    options.budget = simulations;
    options.draws =
        simulations / 32; /* More than will be accepted, so the whole budget is spent. */
    options.seed = 1;
    if (emuq_rejection_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size) < 0) abort();
    h.block = aligned_alloc(64, h.block_size);
    if (emuq_rejection_init(&h, &options, 1, &prior, 1, &observed, NULL, NULL) < 0 ||
        emuq_run(&h, simulate, NULL) < 0 || emuq_rejection_describe(&h, &info) < 0 ||
        info.simulations != simulations || emuq_draws(&h, 1, info.kept, accepted) < 0)
        abort();
    free(h.block);
    return (int)info.kept;
}

typedef void (*vector_model)(int64_t n, const double *in, double *out);

static int32_t relay(emuq_handle *h, const emuq_request *request, void *model) {
    (void)h;
    (*(vector_model *)model)(request->n, request->in, request->out);
    return EMUQ_RUN_OK;
}

/* ABC-SMC under uniform priors, whose limits come in pairs. A null `model` is the cubic one. Stores
 * the equally weighted draws and returns the number of simulations. */
int sequential(vector_model model, int dim, const double *limits, int summaries,
               const double *observed, double tolerance, int n, int seed, double *draws) {
    emuq_dist *priors = calloc(dim, sizeof *priors);
    emuq_handle h = {0};
    emuq_abc_smc_options options;
    emuq_abc_smc_info info;

    for (int64_t i = 0; i < dim; i++)
        priors[i] = (emuq_dist){EMUQ_DIST_UNIFORM, {limits[2 * i], limits[2 * i + 1]}};
    emuq_abc_smc_defaults(&options);
    options.tolerance = tolerance;
    options.draws = n;
    options.seed = seed;
    if (emuq_abc_smc_size(&h, &options, dim, summaries, &h.block_size, &h.scratch_size) < 0)
        abort();
    h.block = aligned_alloc(64, h.block_size);
    h.scratch = aligned_alloc(64, h.scratch_size);
    if (emuq_abc_smc_init(&h, &options, dim, priors, summaries, observed, NULL) < 0 ||
        emuq_run(&h, model ? relay : simulate, &model) < 0 ||
        emuq_abc_smc_describe(&h, &info) < 0 || info.ending != EMUQ_ENDING_COMPLETE ||
        emuq_draws(&h, dim, n, draws) < 0)
        abort();
    free(h.block);
    free(h.scratch);
    free(priors);
    return (int)info.simulations;
}
