#include "tracker.h"

#include "dynamics.h" /* What export.c prints. */
#include "tank.h"

#include <emuq.h>
#include <stddef.h>

enum { N = TRACKER_PARTICLES };

static uint64_t block[EMUQ_FILTER_WORDS(real, 1, N)];
static uint64_t scratch[EMUQ_GP_POINT_WORDS(real, TANK_INPUTS + 1, DYNAMICS_RUNS)];
static emuq_handle filter, emulator;

const char *tracker_start(void) {
    /* Prediction only reads the block, so it stays in flash. */
    emulator.block = (void *)dynamics, emulator.block_size = sizeof dynamics;
    emulator.scratch = scratch, emulator.scratch_size = sizeof scratch;
    filter.block = block, filter.block_size = sizeof block;

    emuq_filter_options options;
    emuq_filter_defaults(&options);
    options.particles = N;
    return REAL(emuq_filter_init)(&filter, &options, 1) < 0 ? emuq_message(&filter) : NULL;
}

/* Gives each particle a level: from the prior at first, and then by way of the emulator. */
static const char *move(const REAL(emuq_request) * request, real pump, real valve, int *outside) {
    static real inputs[N][TANK_INPUTS], noise[N];
    static int32_t flags[N];
    if (REAL(emuq_runs_normals)(&filter, &request->runs, 0, N, noise) < 0)
        return emuq_message(&filter);
    if (request->task == EMUQ_TASK_INITIALISE) {
        for (int i = 0; i < N; i++)
            request->out[i] = (real)TANK_FIRST_MEAN + (real)TANK_FIRST_SD * noise[i];
        return NULL;
    }
    for (int i = 0; i < N; i++) {
        inputs[i][TANK_LEVEL] = request->in[i];
        inputs[i][TANK_PUMP] = pump, inputs[i][TANK_VALVE] = valve;
    }
    if (REAL(emuq_gp_mean)(&emulator, TANK_INPUTS, N, inputs[0], request->out) < 0 ||
        REAL(emuq_gp_outside)(&emulator, TANK_INPUTS, N, inputs[0], flags) < 0)
        return emuq_message(&emulator);
    for (int i = 0; i < N; i++) {
        request->out[i] += (real)TANK_STEP_SD * noise[i];
        *outside += flags[i];
    }
    return NULL;
}

static void weigh(const REAL(emuq_request) * request, real gauge) {
    for (int i = 0; i < N; i++) {
        real z = (gauge - request->in[i]) * (real)(1 / TANK_GAUGE_SD);
        request->out[i] = -z * z / 2;
    }
}

const char *tracker_update(real pump, real valve, real gauge, tracker_estimate *estimate) {
    REAL(emuq_request) request;
    estimate->extrapolated = 0;
    do {
        int32_t status = REAL(emuq_ask)(&filter, &request);
        if (status < 0) return emuq_message(&filter);
        if (status == EMUQ_OK) return "the filter has lost the level";
        const char *failure = NULL;
        if (request.task == EMUQ_TASK_WEIGH)
            weigh(&request, gauge);
        else
            failure = move(&request, pump, valve, &estimate->extrapolated);
        if (failure) return failure;
        if (REAL(emuq_tell)(&filter, request.ticket, 0, N, EMUQ_RUN_OK) < 0)
            return emuq_message(&filter);
    } while (request.task != EMUQ_TASK_WEIGH);

    if (REAL(emuq_filter_moments)(&filter, 1, N, NULL, &estimate->mean, &estimate->variance) < 0)
        return emuq_message(&filter);
    return NULL;
}
