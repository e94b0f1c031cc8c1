/* emuq's four jobs, in static memory. Each result is printed beside its known answer. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "emuq.h"
#include "nile.h"
#include "seirs.h"

enum { DIM = SEIRS_INPUTS, OUTPUTS = SEIRS_OUTPUTS, RUNS = 180 };
enum { CANDIDATES = 1 << 16, DRAWS = 10000, BATCH = 1024, PARTICLES = 10000 };

static uint64_t emulators[OUTPUTS][EMUQ_GP_DEFAULT_WORDS(double, DIM, RUNS)];
static uint64_t scratch[EMUQ_GP_DEFAULT_FIT_WORDS(DIM, RUNS)];
static emuq_handle h = {.scratch = scratch, .scratch_size = sizeof scratch};
static int misses;

static int32_t check(int32_t status) {
    if (status < 0) {
        fprintf(stderr, "emuq: %s\n", emuq_message(&h));
        exit(EXIT_FAILURE);
    }
    return status;
}

static void use_block(void *block, size_t size) {
    h.block = block;
    h.block_size = (int64_t)size;
}

static void heading(const char *job) { printf("\n%-52s %10s %10s\n", job, "emuq", "known"); }

static void compare(const char *what, double found, double known, double allowed) {
    int close = fabs(found - known) <= allowed;
    printf("  %-50s %10.5g %10.5g%s\n", what, found, known, close ? "" : "  MISSED");
    misses += !close;
}

static void scale_to_ranges(double *x, int n) {
    for (int i = 0; i < n * DIM; i++)
        x[i] = seirs_lower[i % DIM] + x[i] * (seirs_upper[i % DIM] - seirs_lower[i % DIM]);
}

/* One emulator for the logarithm of each output. */
static void emulate_epidemic(void) {
    static double x[RUNS * DIM], y[OUTPUTS][RUNS];
    double outputs[OUTPUTS];
    check(emuq_latin_hypercube(&h, 1, DIM, RUNS, x));
    scale_to_ranges(x, RUNS);
    for (int run = 0; run < RUNS; run++) {
        seirs(x + run * DIM, outputs);
        for (int k = 0; k < OUTPUTS; k++) y[k][run] = log(outputs[k]);
    }

    heading("1. Emulating an SEIRS epidemic from 180 runs");
    emuq_gp_options options;
    emuq_gp_defaults(&options);
    seirs(seirs_truth, outputs);
    for (int k = 0; k < OUTPUTS; k++) {
        double mean, variance;
        char what[64];
        use_block(emulators[k], sizeof emulators[k]);
        check(emuq_gp_fit(&h, &options, DIM, RUNS, x, y[k], NULL));
        check(emuq_gp_predict(&h, DIM, 1, seirs_truth, &mean, &variance));
        snprintf(what, sizeof what, "%s on day %d, at the true inputs (sd %.1f%%)",
                 k < SEIRS_DAYS ? "I" : "R", seirs_days[k % SEIRS_DAYS], 100 * sqrt(variance));
        compare(what, exp(mean), outputs[k], 4 * sqrt(variance) * outputs[k]);
    }
}

static int is_match(const double *x) {
    double outputs[OUTPUTS];
    seirs(x, outputs);
    for (int k = 0; k < OUTPUTS; k++)
        if (fabs(outputs[k] / seirs_observed[k] - 1) > 3 * seirs_relative_sd) return 0;
    return 1;
}

static void screen_epidemic(void) {
    static double x[CANDIDATES * DIM];
    static int32_t keep[CANDIDATES];
    /* A match is within 3 sd, and on the log scale that band is lopsided. */
    double low = log(1 - 3 * seirs_relative_sd), high = log(1 + 3 * seirs_relative_sd);
    emuq_target targets[OUTPUTS];
    for (int k = 0; k < OUTPUTS; k++)
        targets[k] = (emuq_target){.block = emulators[k],
                                   .block_size = sizeof emulators[k],
                                   .observed = log(seirs_observed[k]) + (low + high) / 2,
                                   .observation_variance = pow((high - low) / 6, 2)};
    emuq_screen_options rule;
    int64_t kept;
    emuq_screen_defaults(&rule);
    check(emuq_sobol_points(&h, 1, 0, DIM, CANDIDATES, x));
    scale_to_ranges(x, CANDIDATES);
    check(emuq_screen(&h, &rule, OUTPUTS, targets, DIM, CANDIDATES, x, keep, &kept));

    heading("2. Screening 65,536 inputs against 12 observations");
    int matches = 0, matches_kept = 0;
    for (int i = 0; i < CANDIDATES; i++)
        if (is_match(x + i * DIM)) {
            matches++;
            matches_kept += keep[i];
        }
    compare("inputs ruled out; known by running them all", (double)(CANDIDATES - kept),
            CANDIDATES - matches, 0.01 * CANDIDATES);
    compare("true matches kept", matches_kept, matches, 0.2 * matches);
    check(emuq_screen(&h, &rule, OUTPUTS, targets, DIM, 1, seirs_truth, keep, &kept));
    compare("the true inputs are kept", keep[0], 1, 0);
}

/* theta ~ U(-10, 10), and X ~ N(2 theta (theta^2 - 4), 0.1 + theta^2) is observed to be 2. */
static void calibrate_cubic(void) {
    static uint64_t block[EMUQ_REJECTION_WORDS(double, 1, 1, DRAWS, BATCH)];
    static double draws[DRAWS];
    const emuq_dist prior = {EMUQ_DIST_UNIFORM, {-10, 10}};
    const double observed = 2;
    emuq_rejection_options options;
    emuq_rejection_defaults(&options);
    options.draws = DRAWS;
    options.batch = BATCH;
    options.tolerance = 1;
    use_block(block, sizeof block);
    check(emuq_rejection_init(&h, &options, 1, &prior, 1, &observed, NULL, NULL));

    emuq_request request;
    while (check(emuq_ask(&h, &request)) == EMUQ_EVALUATE) {
        check(emuq_runs_normals(&h, &request.runs, 0, request.n, request.out));
        for (int64_t i = 0; i < request.n; i++) {
            double theta = request.in[i], square = theta * theta;
            request.out[i] = 2 * theta * (square - 4) + sqrt(0.1 + square) * request.out[i];
        }
        check(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
    }

    emuq_rejection_info info;
    double mean = 0, square = 0;
    check(emuq_rejection_describe(&h, &info));
    check(emuq_draws(&h, 1, DRAWS, draws));
    for (int i = 0; i < DRAWS; i++) {
        mean += draws[i] / DRAWS;
        square += draws[i] * draws[i] / DRAWS;
    }
    /* The known answers come from quadrature. Each allowance is about four standard errors. */
    heading("3. Rejection ABC on a cubic, within a distance of 1");
    compare("share of simulations accepted", info.acceptance, 0.027329, 0.0011);
    compare("posterior mean", mean, -0.27294, 0.055);
    compare("posterior sd", sqrt(square - mean * mean), 1.35673, 0.025);
}

static double log_normal(double gap, double variance) {
    return -0.5 * (gap * gap / variance + log(6.283185307179586 * variance));
}

static void filter_nile(void) {
    static uint64_t block[EMUQ_FILTER_WORDS(double, 1, PARTICLES)];
    emuq_filter_options options;
    emuq_filter_defaults(&options);
    options.particles = PARTICLES;
    options.times = NILE_YEARS;
    use_block(block, sizeof block);
    check(emuq_filter_init(&h, &options, 1));

    emuq_request request;
    while (check(emuq_ask(&h, &request)) == EMUQ_EVALUATE) {
        double *out = request.out;
        if (request.task != EMUQ_TASK_WEIGH)
            check(emuq_runs_normals(&h, &request.runs, 0, request.n, out));
        for (int64_t i = 0; i < request.n; i++)
            if (request.task == EMUQ_TASK_INITIALISE)
                out[i] = nile_start + sqrt(nile_start_variance) * out[i];
            else if (request.task == EMUQ_TASK_STEP)
                out[i] = request.in[i] + sqrt(nile_step_variance) * out[i];
            else
                out[i] = log_normal(nile_flow[request.time] - request.in[i], nile_noise_variance);
        check(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
    }
    emuq_filter_info info;
    double mean, variance;
    check(emuq_filter_describe(&h, &info));
    check(emuq_filter_moments(&h, 1, PARTICLES, NULL, &mean, &variance));

    /* The Kalman filter is exact for this model. */
    double level = nile_start, spread = nile_start_variance, log_likelihood = 0;
    for (int year = 0; year < NILE_YEARS; year++) {
        if (year > 0) spread += nile_step_variance;
        double total = spread + nile_noise_variance, gap = nile_flow[year] - level;
        log_likelihood += log_normal(gap, total);
        level += gap * spread / total;
        spread *= nile_noise_variance / total;
    }
    heading("4. Filtering the Nile's flow, 1871 to 1970");
    compare("log-likelihood", info.log_likelihood, log_likelihood, 0.4);
    compare("level in 1970", mean, level, 4);
    compare("its sd", sqrt(variance), sqrt(spread), 3);
}

int main(void) {
    /* Even the C library then has no reason to call malloc. */
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line);

    const char *levels[] = {"", "scalar", "NEON", "AVX2", "AVX-512"};
    int32_t level;
    check(emuq_simd(&h, &level));
    printf("emuq %s, using %s instructions\n", emuq_version(), levels[level]);
    emulate_epidemic();
    screen_epidemic();
    calibrate_cubic();
    filter_nile();
    return misses > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
