/* Prediction, against ordinary kriging. */
#include "jobs.h"

#include "emulator.h"

/* A microcontroller takes points one at a time, so this scratch serves batches too. */
static emuq_handle *handle_on(const uint64_t *block, int64_t size) {
    static uint64_t scratch[EMUQ_GP_POINT_WORDS(real, DIM, TRAINING_RUNS)];
    static emuq_handle h;
    h.block = (void *)block, h.block_size = size;
    h.scratch = scratch, h.scratch_size = sizeof scratch;
    return &h;
}

emuq_handle *emulator_handle(void) { return handle_on(emulator, sizeof emulator); }

emuq_handle *mean_only_handle(void) { return handle_on(mean_only, sizeof mean_only); }

static real mean[POINTS], variance[POINTS];

static void expect_textbook(const char *promise) {
    for (int i = 0; i < POINTS; i++) {
        expect_near(mean[i], textbook_mean[i], ROUNDING, promise);
        expect_near(variance[i], textbook_variance[i], ROUNDING / 10, promise);
        mean[i] = variance[i] = -1;
    }
}

void check_prediction(void) {
    emuq_handle *h = emulator_handle();
    expect((uintptr_t)h->block < 0x20000000, "the emulator is in flash");
    start_counting();
    must(h, REAL(emuq_gp_predict)(h, DIM, POINTS, points, mean, variance));
    report("batch_prediction", instructions() / POINTS);
    expect_textbook("a batch matches the textbook");

    uint32_t slowest = 0;
    for (int i = 0; i < POINTS; i++) {
        start_counting();
        must(h, REAL(emuq_gp_predict)(h, DIM, 1, &points[i * DIM], &mean[i], &variance[i]));
        uint32_t count = instructions();
        slowest = count > slowest ? count : slowest;
    }
    report("prediction", slowest);
    expect_textbook("lone points match the textbook");

    static int32_t outside[POINTS];
    must(h, REAL(emuq_gp_outside)(h, DIM, POINTS, points, outside));
    for (int i = 0; i < POINTS; i++)
        expect(outside[i] == IS_OUTSIDE(i), "extrapolation is flagged");
}
