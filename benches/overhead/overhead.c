/* The jobs that every language is timed on, with the time in the user's own functions left out. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "emuq.h"

enum { DIM = 8, RUNS = 200, OUTPUTS = 4, BATCH = 100000, BATCHES = 20, DRAWS = 1000, TIMES = 50 };
enum { SINGLE_CALLS = 1000, REPEATS = 7 };

static uint64_t blocks[OUTPUTS][EMUQ_GP_WORDS(double, DIM, RUNS, 1)];
static uint64_t scratch[EMUQ_FILTER_SCRATCH_WORDS(double, BATCH)];
static uint64_t sampler[EMUQ_FILTER_WORDS(double, 1, BATCH)];
static double points[BATCH * DIM], mean[BATCH], variance[BATCH];
static emuq_handle h = {.scratch = scratch, .scratch_size = sizeof scratch};
/* Seconds spent in the user's functions. */
static double excluded;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int32_t check(int32_t status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", emuq_message(&h));
        exit(1);
    }
    return status;
}

static void use(void *block, size_t size) {
    h.block = block;
    h.block_size = (int64_t)size;
}

/* Output k is the sum over inputs j of sin((k + j) x[j] / 4), with both counted from 1. */
static double simulator(int output, const double *x) {
    double sum = 0;
    for (int j = 0; j < DIM; j++) sum += sin((output + j + 2) * x[j] / 4);
    return sum;
}

static void fit_emulators(void) {
    double y[RUNS], lengthscale[DIM];
    emuq_gp_options options;
    emuq_gp_defaults(&options);
    options.variance = 1;
    options.nugget = 1e-6;
    for (int j = 0; j < DIM; j++) lengthscale[j] = 2;
    check(emuq_sobol_points(&h, 1, 0, DIM, RUNS, points));
    for (int k = 0; k < OUTPUTS; k++) {
        for (int i = 0; i < RUNS; i++) y[i] = simulator(k, points + i * DIM);
        use(blocks[k], sizeof blocks[k]);
        check(emuq_gp_fit(&h, &options, DIM, RUNS, points, y, lengthscale));
    }
    check(emuq_sobol_points(&h, 2, 0, DIM, BATCH, points));
}

static void predict(void) {
    use(blocks[0], sizeof blocks[0]);
    check(emuq_gp_predict(&h, DIM, BATCH, points, mean, variance));
}

/* The observations are the outputs at the cube's centre, with sd 0.1. */
static void screen(void) {
    static int32_t keep[BATCH];
    const double centre[DIM] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5};
    emuq_target targets[OUTPUTS];
    emuq_screen_options options;
    int64_t kept;
    for (int k = 0; k < OUTPUTS; k++)
        targets[k] = (emuq_target){blocks[k], sizeof blocks[k], simulator(k, centre), 0.01, 0};
    emuq_screen_defaults(&options);
    check(emuq_screen(&h, &options, OUTPUTS, targets, DIM, BATCH, points, keep, &kept));
}

/* Keeps the closest of a fixed budget; the output is the parameter plus a standard normal. */
static void abc(void) {
    const emuq_dist prior = {EMUQ_DIST_UNIFORM, {-10, 10}};
    const double observed = 2;
    emuq_rejection_options options;
    emuq_request request;
    emuq_rejection_defaults(&options);
    options.draws = DRAWS;
    options.batch = BATCH;
    options.budget = BATCHES * BATCH;
    use(sampler, sizeof sampler);
    check(emuq_rejection_init(&h, &options, 1, &prior, 1, &observed, NULL, NULL));
    while (check(emuq_ask(&h, &request)) == EMUQ_EVALUATE) {
        double start = now();
        check(emuq_runs_normals(&h, &request.runs, 0, request.n, request.out));
        for (int64_t i = 0; i < request.n; i++) request.out[i] += request.in[i];
        excluded += now() - start;
        check(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
    }
    check(emuq_draws(&h, 1, DRAWS, mean));
}

/* A random walk with unit steps and noise, observed as sin(t) for t from 1, with default options.
 * The filtered mean and variance are read at every time. */
static void filter(void) {
    emuq_filter_options options;
    emuq_request request;
    emuq_filter_defaults(&options);
    options.particles = BATCH;
    options.times = TIMES;
    use(sampler, sizeof sampler);
    check(emuq_filter_init(&h, &options, 1));
    while (check(emuq_ask(&h, &request)) == EMUQ_EVALUATE) {
        double start = now(), y = sin((double)request.time + 1), *out = request.out;
        if (request.task == EMUQ_TASK_WEIGH)
            for (int i = 0; i < BATCH; i++) out[i] = -0.5 * pow(y - request.in[i], 2);
        else
            check(emuq_runs_normals(&h, &request.runs, 0, BATCH, out));
        if (request.task == EMUQ_TASK_STEP)
            for (int i = 0; i < BATCH; i++) out[i] += request.in[i];
        excluded += now() - start;
        check(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
        if (request.task == EMUQ_TASK_WEIGH)
            check(emuq_filter_moments(&h, 1, BATCH, NULL, mean, variance));
    }
}

/* The fixed cost of a call is a language's time for this less C's. */
static void one_point(void) {
    use(blocks[0], sizeof blocks[0]);
    for (int i = 0; i < SINGLE_CALLS; i++)
        check(emuq_gp_predict(&h, DIM, 1, points, mean, variance));
}

static void report(const char *name, void (*job)(void), int calls) {
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double start = now();
        excluded = 0;
        job();
        best = fmin(best, now() - start - excluded);
    }
    printf("%s\tc\t%.4g\n", name, best / calls);
}

int main(void) {
    fit_emulators();
    report("predict", predict, 1);
    report("screen", screen, 1);
    report("abc", abc, 1);
    report("filter", filter, 1);
    report("one-point", one_point, SINGLE_CALLS);
    return 0;
}
