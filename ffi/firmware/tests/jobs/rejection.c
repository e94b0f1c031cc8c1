/* Rejection ABC, against posteriors that are known in closed form. */
#include "jobs.h"

enum { DRAWS = 256, BATCH = 64, REPEATS = 8 };

static emuq_rejection_options options;
static REAL(emuq_request) request;

/* Observes 2, where the output is the parameter plus a standard normal. */
static void add_draws(const emuq_dist *prior, const emuq_dist *error, real mean,
                      sample moments[2]) {
    static uint64_t block[EMUQ_REJECTION_WORDS(real, 1, 1, DRAWS, BATCH)];
    static emuq_handle h;
    static real draws[DRAWS];
    const real observed = 2;
    h.block = block, h.block_size = sizeof block;
    must(&h, REAL(emuq_rejection_init)(&h, &options, 1, prior, 1, &observed, NULL, error));
    while (must(&h, REAL(emuq_ask)(&h, &request)) == EMUQ_EVALUATE) {
        must(&h, REAL(emuq_runs_normals)(&h, &request.runs, 0, request.n, request.out));
        for (int i = 0; i < request.n; i++) request.out[i] += request.in[i];
        must(&h, REAL(emuq_tell)(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
    }
    must(&h, REAL(emuq_draws)(&h, 1, DRAWS, draws));
    for (int i = 0; i < DRAWS; i++) {
        observe(&moments[0], draws[i]);
        observe(&moments[1], (draws[i] - mean) * (draws[i] - mean));
    }
}

static void expect_posterior(const emuq_dist *prior, const emuq_dist *error, real mean,
                             real variance, const char *promise) {
    sample moments[2] = {{0}};
    for (int repeat = 0; repeat < REPEATS; repeat++, options.seed++)
        add_draws(prior, error, mean, moments);
    expect_mean(&moments[0], mean, (real)0.2, promise);
    expect_mean(&moments[1], variance, variance / 2, promise);
}

static void use_defaults(void) {
    emuq_rejection_defaults(&options);
    options.draws = DRAWS, options.batch = BATCH;
}

static const struct {
    emuq_dist prior;
    real mean, variance;
} PRIORS[] = {
    {{EMUQ_DIST_UNIFORM, {1, 4}}, (real)2.5, (real)0.75},
    {{EMUQ_DIST_LOG_UNIFORM, {1, 4}}, (real)2.164043, (real)0.727026},
    {{EMUQ_DIST_NORMAL, {1, 0.5}}, 1, (real)0.25},
    {{EMUQ_DIST_TRUNCATED_NORMAL, {0, 1, 0, 40}}, (real)0.797885, (real)0.363380},
    {{EMUQ_DIST_LOG_NORMAL, {0, 0.25}}, (real)1.031743, (real)0.068654},
    {{EMUQ_DIST_EXPONENTIAL, {2}}, (real)0.5, (real)0.25},
    {{EMUQ_DIST_GAMMA, {8, 4}}, 2, (real)0.5},
    {{EMUQ_DIST_INVERSE_GAMMA, {22, 42}}, 2, (real)0.2},
    {{EMUQ_DIST_BETA, {0.5, 1.5}}, (real)0.25, (real)0.0625},
    {{EMUQ_DIST_STUDENT_T, {12, 1, 0.5}}, 1, (real)0.3},
    {{EMUQ_DIST_DISCRETE_UNIFORM, {1, 3}}, 2, (real)(2.0 / 3)},
};

void check_rejection(void) {
    static const emuq_dist flat = {EMUQ_DIST_UNIFORM, {-6, 10}}, wide = {EMUQ_DIST_NORMAL, {0, 2}},
                           error = {EMUQ_DIST_NORMAL, {0, 1}};
    use_defaults();
    /* Conjugate: the prior has variance 4, and the data 1 + 1. */
    expect_posterior(&wide, &error, (real)(4.0 / 3), (real)(4.0 / 3), "acceptance by chance");

    /* Under a flat prior, a tolerance t adds t^2 / 3 to the variance. One run in 16 is within 0.5.
     */
    options.budget = 16 * DRAWS;
    expect_posterior(&flat, NULL, 2, (real)(1 + 0.25 / 3), "keeping the closest");
    options.budget = EMUQ_USUAL_BUDGET, options.tolerance = 1;
    expect_posterior(&flat, NULL, 2, (real)(4.0 / 3), "acceptance within a tolerance");
}

void check_every_prior(void) {
    use_defaults();
    options.tolerance = 1e30;
    for (int i = 0; report("p", (uint32_t)i), i < COUNT(PRIORS); i++)
        expect_posterior(&PRIORS[i].prior, NULL, PRIORS[i].mean, PRIORS[i].variance,
                         "accepting everything gives the prior");
}
