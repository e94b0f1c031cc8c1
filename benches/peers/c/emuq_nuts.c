/* The models of jobs/nuts.py, sampled by emuq. */
#include <math.h>
#include <stdlib.h>

#include "emuq_run.h"

enum { DIM = 50, PADDED = 56, SCHOOLS = 8 };

typedef struct {
    _Alignas(64) double rows[DIM][PADDED];
} matrix;

static double gaussian(const double *restrict x, double *restrict gradient, void *context) {
    const matrix *precision = context;
    double sums[PADDED] = {0}, value = 0;
    for (int j = 0; j < DIM; j++)
        for (int i = 0; i < PADDED; i++) sums[i] -= precision->rows[j][i] * x[j];
    for (int i = 0; i < DIM; i++) {
        gradient[i] = sums[i];
        value += 0.5 * x[i] * sums[i];
    }
    return value;
}

static double schools(const double *restrict x, double *restrict gradient, void *context) {
    static const double effect[] = {28, 8, -3, 7, -1, 1, 18, 12};
    static const double error[] = {15, 10, 16, 11, 9, 11, 10, 18};
    const double mu = x[0], tau = exp(x[1]);
    double value = -mu * mu / 50 - log1p(tau * tau / 25) + x[1];
    double by_mu = -mu / 25, by_tau = 1 - 2 * tau * tau / (25 + tau * tau);
    (void)context;
    for (int j = 0; j < SCHOOLS; j++) {
        const double z = x[j + 2], residual = (effect[j] - mu - tau * z) / error[j];
        const double pull = residual / error[j];
        value -= 0.5 * (z * z + residual * residual);
        by_mu += pull;
        by_tau += pull * tau * z;
        gradient[j + 2] = pull * tau - z;
    }
    gradient[0] = by_mu;
    gradient[1] = by_tau;
    return value;
}

/* Stores each chain's draws in turn, and returns the gradients used. With no `precision` the model
 * is eight schools. `plain` asks for the job's metric and acceptance in place of the defaults. */
int64_t sample(const double *precision, int plain, int seed, int chains, int warmup, int draws,
               double *x) {
    const int dim = precision ? DIM : SCHOOLS + 2;
    static matrix padded;
    emuq_dist priors[DIM];
    emuq_handle h = {0};
    emuq_mcmc_options options;
    emuq_mcmc_info info;

    for (int i = 0; i < dim; i++) priors[i] = (emuq_dist){EMUQ_DIST_FLAT, {-INFINITY, INFINITY}};
    for (int i = 0; precision && i < DIM * DIM; i++) padded.rows[i / DIM][i % DIM] = precision[i];
    emuq_mcmc_defaults(&options);
    options.gradient = 1;
    options.chains = chains;
    options.warmup = warmup;
    options.draws = draws;
    options.seed = seed;
    if (plain) {
        options.metric = EMUQ_METRIC_DIAGONAL;
        options.acceptance = 0.8;
    }
    if (emuq_mcmc_size(&h, &options, dim, &h.block_size, &h.scratch_size) < 0) abort();
    h.block = aligned_alloc(64, h.block_size);
    h.scratch = malloc(h.scratch_size);
    if (emuq_mcmc_init(&h, &options, dim, priors, 0, NULL) < 0 ||
        emuq_sample(&h, precision ? gaussian : schools, &padded) < 0 ||
        emuq_mcmc_describe(&h, &info) < 0 || emuq_draws(&h, dim, info.kept, x) < 0)
        abort();
    free(h.block);
    free(h.scratch);
    return info.evaluations;
}
