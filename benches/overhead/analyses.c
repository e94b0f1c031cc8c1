/* Fitting and analysing an emulator, small and then large, as every language is timed on them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "emuq.h"

enum { DIM = 4, MODES = 2, CUTS = 101, PIVOTS = 20, REPEATS = 5 };
enum { MOST_RUNS = 200, MOST_VALUES = 5000, MOST_HELD = 20000, MOST_OUTPUTS = 40 };

typedef struct {
    const char *name;
    int runs, outputs, values, held, rows, next;
} size;

static const size sizes[] = {{"small", 30, 2, 20, 20, 256, 1},
                             {"large", MOST_RUNS, MOST_OUTPUTS, MOST_VALUES, MOST_HELD, 16384, 20}};
static size s;
static double x[MOST_HELD * DIM], held[MOST_HELD * DIM], y[MOST_HELD], held_y[MOST_HELD];
static double outputs[MOST_RUNS * MOST_OUTPUTS], fields[MOST_RUNS * MOST_VALUES];
static double found[5][MOST_HELD];
static uint64_t emulator[1 << 17], block[1 << 22], scratch[1 << 23];
static emuq_handle h = {.scratch = scratch, .scratch_size = sizeof scratch};
static emuq_dist priors[DIM];
static emuq_gp_options usual, named;

static void check(int32_t status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", emuq_message(&h));
        exit(1);
    }
}

static emuq_handle *on(uint64_t *words) {
    h.block = words;
    h.block_size = words == block ? sizeof block : sizeof emulator;
    return &h;
}

/* Value k of `count`, from 1, is sin(3 x1) + x2 x3 k / count. */
static void simulate(int n, const double *at, int count, double *out) {
    for (int i = 0; i < n; i++, at += DIM)
        for (int k = 1; k <= count; k++) *out++ = sin(3 * at[0]) + at[1] * at[2] * k / count;
}

static void fit(void) { check(emuq_gp_fit(on(emulator), &usual, DIM, s.runs, x, y, NULL)); }

static void fit_outputs(void) {
    check(
        emuq_independent_fit(on(block), &named, DIM, s.outputs, s.runs, x, outputs, NULL, "", ""));
}

static void fit_field(void) {
    emuq_expansion_options keep;
    emuq_expansion_defaults(&keep);
    keep.modes = MODES;
    check(emuq_components_fit(on(block), &named, &keep, DIM, s.values, s.runs, x, fields, NULL,
                              NULL));
}

static void validate(void) {
    emuq_validation_options options;
    emuq_validation_report report;
    int64_t order[PIVOTS];
    emuq_validation_defaults(&options);
    check(emuq_validation_hold_out(on(emulator), &options, DIM, 1, s.held, held, held_y, found[0],
                                   found[1], found[2], found[3], PIVOTS, found[4], order, &report));
}

static void sensitivity(void) {
    emuq_sensitivity_options options;
    emuq_interval indices[DIM];
    emuq_sensitivity_defaults(&options);
    options.rows = s.rows;
    check(emuq_sensitivity_init(on(block), &options, DIM, priors, 1, 0, NULL));
    check(emuq_sensitivity_emulate(&h, sizeof emulator, emulator));
    check(emuq_sensitivity_results(&h, EMUQ_STATISTIC_FIRST_ORDER, DIM, 1, indices));
    check(emuq_sensitivity_results(&h, EMUQ_STATISTIC_TOTAL, DIM, 1, indices));
}

static void uncertainty(void) {
    const double probabilities[] = {0.05, 0.5, 0.95};
    emuq_uncertainty_options options;
    emuq_interval mean, variance, quantiles[3], cdf[CUTS];
    emuq_uncertainty_defaults(&options);
    check(emuq_uncertainty_thresholds(on(emulator), DIM, priors, 1, CUTS, found[0]));
    check(emuq_uncertainty(&h, &options, DIM, priors, 1, 3, probabilities, CUTS, found[0], &mean,
                           &variance, quantiles, cdf));
}

static void next_runs(void) {
    emuq_design_next_options options;
    emuq_design_next_defaults(&options);
    check(
        emuq_design_next(on(emulator), &options, DIM, priors, 0, NULL, s.next, found[0], found[1]));
}

static void report(const char *name, void (*job)(void)) {
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        clock_t start = clock();
        job();
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    printf("%s-%s\tc\t%.4g\n", name, s.name, best);
}

int main(void) {
    emuq_gp_defaults(&usual);
    named = usual;
    named.kernel = EMUQ_KERNEL_MATERN52;
    for (int j = 0; j < DIM; j++) priors[j] = (emuq_dist){EMUQ_DIST_UNIFORM, {0, 1}};
    for (int k = 0; k < 2; k++) {
        s = sizes[k];
        check(emuq_sobol_points(&h, 1, 0, DIM, s.runs, x));
        check(emuq_sobol_points(&h, 2, 0, DIM, s.held, held));
        simulate(s.runs, x, 1, y);
        simulate(s.held, held, 1, held_y);
        simulate(s.runs, x, s.outputs, outputs);
        simulate(s.runs, x, s.values, fields);
        report("fit", fit);
        report("outputs", fit_outputs);
        report("field", fit_field);
        report("validate", validate);
        report("sensitivity", sensitivity);
        report("uncertainty", uncertainty);
        report("next-runs", next_runs);
    }
    return 0;
}
