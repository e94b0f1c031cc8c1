/* The host's half of the work: running the simulator, and turning an emulator into source. */
#ifndef HOST_H
#define HOST_H

#include "tank.h"

#include <emuq.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 64 };

/* The level a minute later, by Torricelli's law. It stands for a model too slow for the device. */
static inline double simulate(const double x[TANK_INPUTS]) {
    enum { STEPS = 1000 };
    double level = x[TANK_LEVEL];
    for (int step = 0; step < STEPS; step++)
        level += 0.4 * (x[TANK_PUMP] - x[TANK_VALVE] * sqrt(level)) / STEPS;
    return level;
}

static inline void check(emuq_handle *h, int32_t status) {
    if (status >= 0) return;
    fprintf(stderr, "%s\n", emuq_message(h));
    exit(1);
}

static inline void *allocate(int64_t size) {
    void *memory = malloc((size_t)size);
    if (!memory) abort();
    return memory;
}

/* Runs the simulator on a design, with levels from 0.5 to 3 and both controls from 0 to 1. */
static inline void run_design(double x[RUNS][TANK_INPUTS], double y[RUNS]) {
    static uint64_t scratch[EMUQ_LATIN_HYPERCUBE_WORDS(TANK_INPUTS, RUNS)];
    emuq_handle h = {.scratch = scratch, .scratch_size = sizeof scratch};
    check(&h, emuq_latin_hypercube(&h, 1, TANK_INPUTS, RUNS, x[0]));
    for (int run = 0; run < RUNS; run++) {
        x[run][TANK_LEVEL] = 0.5 + 2.5 * x[run][TANK_LEVEL];
        y[run] = simulate(x[run]);
    }
}

/* Fits an emulator. It lasts until the next call. */
static inline emuq_handle fit(const emuq_gp_options *options, const double *x, const double *y,
                              const double *lengthscale) {
    static uint64_t block[EMUQ_GP_DEFAULT_WORDS(double, TANK_INPUTS, RUNS)];
    static uint64_t scratch[EMUQ_GP_DEFAULT_FIT_WORDS(TANK_INPUTS, RUNS)];
    emuq_handle h = {.block = block, .block_size = sizeof block};
    h.scratch = scratch, h.scratch_size = sizeof scratch;
    check(&h, emuq_gp_fit(&h, options, TANK_INPUTS, RUNS, x, y, lengthscale));
    return h;
}

/* Prints an export as the source of an array called `name`. */
static inline emuq_gp_export_info print_export(emuq_handle h, const emuq_gp_export_options *options,
                                               int32_t language, const char *name) {
    emuq_handle copy = {0};
    emuq_gp_export_info info;
    check(&h, emuq_gp_export_size(&h, options, &copy.block_size, &h.scratch_size));
    copy.block = allocate(copy.block_size), h.scratch = allocate(h.scratch_size);
    check(&h, emuq_gp_export(&h, options, copy.block_size, copy.block, &info));

    int64_t size;
    check(&copy, emuq_embed_size(&copy, language, name, &size));
    char *text = allocate(size);
    check(&copy, emuq_embed(&copy, language, name, size, text));
    fputs(text, stdout);
    free(text), free(copy.block), free(h.scratch);
    return info;
}

/* Prints C for each precision, of which the device's BITS picks one. */
static inline void print_both_exports(emuq_handle h, emuq_gp_export_options options,
                                      const char *name) {
    for (options.precision = 32; options.precision <= 64; options.precision += 32) {
        printf("#if BITS == %d\n", options.precision);
        emuq_gp_export_info info = print_export(h, &options, EMUQ_LANGUAGE_C, name);
        printf("/* Its worst error is %.2g. */\n#endif\n", info.mean_error);
    }
}

#endif
