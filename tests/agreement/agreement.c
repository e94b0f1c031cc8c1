/* Prints the numbers that every language must agree on. With `write`, makes the emulator's file. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emuq_run.h"

static uint64_t block[1 << 20], scratch[1 << 20];
static uint8_t bytes[1 << 17];
static emuq_handle h = {
    .block = block, .block_size = sizeof block, .scratch = scratch, .scratch_size = sizeof scratch};

static void check(int32_t status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", emuq_message(&h));
        exit(EXIT_FAILURE);
    }
}

static void print(const double *values, int count) {
    for (int i = 0; i < count; i++) printf("%.17g\n", values[i]);
}

static void write_emulator(FILE *file) {
    enum { RUNS = 30 };
    double x[RUNS][3], y[RUNS];
    emuq_gp_options options;
    int64_t size;
    emuq_gp_defaults(&options);
    check(emuq_latin_hypercube(&h, 1, 3, RUNS, x[0]));
    for (int i = 0; i < RUNS; i++) y[i] = sin(4 * x[i][0]) + x[i][1] * exp(x[i][2]);
    check(emuq_gp_fit(&h, &options, 3, RUNS, x[0], y, NULL));
    check(emuq_save_size(&h, &size));
    check(emuq_save(&h, size, bytes));
    fwrite(bytes, 1, (size_t)size, file);
}

static void predict(FILE *file) {
    const double x[] = {0.1, 0.2, 0.3, 0.5, 0.5, 0.5, 0.9, 0.1, 0.7};
    double results[6];
    check(emuq_load(&h, (int64_t)fread(bytes, 1, sizeof bytes, file), bytes));
    check(emuq_gp_predict(&h, 3, 3, x, results, results + 3));
    for (int i = 3; i < 6; i++) results[i] = sqrt(results[i]);
    print(results, 6);
}

/* The simulator of ABC, and the filter's model. */
static int32_t answer(emuq_handle *handle, const emuq_request *request, void *context) {
    const double y[] = {0.5, -0.25, NAN, 1.5}, *in = request->in;
    (void)context;
    if (request->task == EMUQ_TASK_WEIGH) {
        double seen = y[request->time];
        for (int i = 0; i < request->n; i++)
            request->out[i] = -0.5 * ((seen - in[i]) * (seen - in[i]));
        return isnan(seen) ? EMUQ_RUN_MISSING : EMUQ_RUN_OK;
    }
    check(emuq_runs_normals(handle, &request->runs, 0, request->n, request->out));
    for (int i = 0; i < request->n * request->in_dim; i++) request->out[i] += in[i];
    return EMUQ_RUN_OK;
}

static void abc(void) {
    const emuq_dist prior = {EMUQ_DIST_UNIFORM, {-10, 10}};
    double observed = 2, results[6];
    emuq_rejection_options options;
    emuq_rejection_info info;
    emuq_rejection_defaults(&options);
    options.seed = 42;
    options.tolerance = 1;
    options.draws = 5;
    check(emuq_rejection_init(&h, &options, 1, &prior, 1, &observed, NULL, NULL));
    check(emuq_run(&h, answer, NULL));
    check(emuq_draws(&h, 1, 5, results));
    check(emuq_rejection_describe(&h, &info));
    results[5] = (double)info.simulations;
    print(results, 6);
}

static void filter(int32_t method) {
    double mean, variance;
    emuq_filter_options options;
    emuq_filter_info info;
    emuq_filter_defaults(&options);
    options.seed = 42;
    options.particles = 100;
    options.times = 4;
    options.method = method;
    check(emuq_filter_init(&h, &options, 1));
    check(emuq_run(&h, answer, NULL));
    check(emuq_filter_describe(&h, &info));
    check(emuq_filter_moments(&h, 1, 100, NULL, &mean, &variance));
    print((double[]){info.log_likelihood, mean}, method == EMUQ_FILTER_QUASI ? 1 : 2);
}

static const emuq_dist box[] = {{EMUQ_DIST_UNIFORM, {-5, 5}}, {EMUQ_DIST_UNIFORM, {-5, 5}}};

static double log_likelihood(const double *x, double *gradient, void *context) {
    (void)context;
    if (gradient) {
        gradient[0] = 1 - x[0];
        gradient[1] = -4 * x[1];
    }
    return -0.5 * ((x[0] - 1) * (x[0] - 1) + 4 * (x[1] * x[1]));
}

static void smc(void) {
    emuq_smc_options options;
    emuq_smc_info info;
    emuq_smc_defaults(&options);
    options.seed = 42;
    check(emuq_smc_init(&h, &options, 2, box));
    check(emuq_sample(&h, log_likelihood, NULL));
    check(emuq_smc_describe(&h, &info));
    print(&info.log_evidence, 1);
}

static void nested(void) {
    emuq_nested_options options;
    emuq_nested_info info;
    emuq_nested_defaults(&options);
    options.seed = 42;
    check(emuq_nested_init(&h, &options, 2, box));
    check(emuq_sample(&h, log_likelihood, NULL));
    check(emuq_nested_describe(&h, &info));
    print(&info.log_evidence, 1);
}

static void nuts(void) {
    double first[2];
    emuq_mcmc_options options;
    emuq_mcmc_defaults(&options);
    options.seed = 42;
    options.gradient = 1;
    check(emuq_mcmc_init(&h, &options, 2, box, 0, NULL));
    check(emuq_sample(&h, log_likelihood, NULL));
    check(emuq_draws(&h, 2, 1, first));
    print(first, 2);
}

static int32_t parabola(emuq_handle *handle, const emuq_request *request, void *context) {
    const double *x = request->in;
    (void)handle, (void)context;
    for (int i = 0; i < request->n; i++, x += 2) {
        request->out[i * request->out_dim] = x[0] + x[1] * x[1];
        if (request->out_dim == 2) request->out[2 * i + 1] = x[0] - x[1];
    }
    return EMUQ_RUN_OK;
}

static void waves(void) {
    const emuq_goal goal = {1, 1, 0.1, 0};
    emuq_waves_options options;
    emuq_waves_info info;
    emuq_waves_defaults(&options);
    options.seed = 42;
    options.waves = 2;
    options.runs_per_wave = 20;
    check(emuq_waves_init(&h, &options, 2, box, 1, &goal));
    check(emuq_run(&h, parabola, NULL));
    check(emuq_waves_describe(&h, &info));
    print((double[]){(double)info.matches, info.volume}, 2);
}

static void abc_smc(void) {
    const double observed[] = {1, 0};
    static double draws[1000][2];
    emuq_abc_smc_options options;
    emuq_abc_smc_info info;
    emuq_abc_smc_defaults(&options);
    options.seed = 42;
    options.tolerance = 0.5;
    check(emuq_abc_smc_init(&h, &options, 2, box, 2, observed, NULL));
    check(emuq_run(&h, parabola, NULL));
    check(emuq_abc_smc_describe(&h, &info));
    check(emuq_draws(&h, 2, 1000, draws[0]));
    print((double[]){(double)info.simulations, draws[0][0]}, 2);
}

int main(int argc, char **argv) {
    int writing = argc == 3 && strcmp(argv[2], "write") == 0;
    FILE *file = argc > 1 ? fopen(argv[1], writing ? "wb" : "rb") : NULL;
    if (!file) return EXIT_FAILURE;
    if (writing) {
        write_emulator(file);
    } else {
        predict(file);
        abc();
        filter(EMUQ_FILTER_PARTICLE);
        smc();
        nested();
        nuts();
        waves();
        abc_smc();
        filter(EMUQ_FILTER_QUASI);
    }
    return fclose(file);
}
