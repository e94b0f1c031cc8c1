/* A mean-only export, and what refused calls say on a device. */
#include "jobs/jobs.h"

#include <math.h>
#include <string.h>

static emuq_handle h;

static void expect_refusal(int32_t status, int32_t expected, const char *message) {
    expect(status == expected, message);
    expect(strcmp(emuq_message(&h), message) == 0, emuq_message(&h));
}

static void check_mean_only(void) {
    static real mean[POINTS], variance[POINTS];
    h = *mean_only_handle();
    expect(h.block_size < emulator_handle()->block_size / 4, "it leaves out the factor");
    must(&h, REAL(emuq_gp_mean)(&h, DIM, POINTS, points, mean));
    expect(*emuq_message(&h) == 0, "there is no message before the first refusal");
    expect_refusal(REAL(emuq_gp_predict)(&h, DIM, POINTS, points, mean, variance), EMUQ_ERROR_STATE,
                   "this emulator was exported for its mean only");
    for (int i = 0; i < POINTS; i++)
        expect_near(mean[i], textbook_mean[i], ROUNDING, "its means outlast the refusal");
}

static void check_arguments(void) {
    real x[DIM] = {1, NAN, 0}, mean;
    expect_refusal(REAL(emuq_gp_mean)(&h, DIM, 1, x, &mean), EMUQ_ERROR_VALUE,
                   "x[1] is NaN, but must be finite");
    expect_refusal(REAL(emuq_gp_mean)(&h, 2, 1, x, &mean), EMUQ_ERROR_SHAPE,
                   "dim is 2, but the emulator has 3 inputs");
    expect_refusal(REAL(emuq_gp_mean)(&h, DIM, 1, points, NULL), EMUQ_ERROR_POINTER,
                   "mean is a null pointer");
    /* A count is 64 bits wide, and must not be cut down to the device's 32. */
    expect_refusal(REAL(emuq_gp_mean)(&h, DIM, (1LL << 32) + 1, points, &mean), EMUQ_ERROR_SHAPE,
                   "n is 4294967297, which is too large");
    const real one = 1, negative = -0.375f;
    expect_refusal(REAL(emuq_implausibility)(&h, 1, &one, &one, NULL, 1, &one, &negative, &mean),
                   EMUQ_ERROR_VALUE, "variance[0] is -0.375, but must be finite and at least 0");
}

static void check_filter(void) {
    static uint64_t block[EMUQ_FILTER_WORDS(real, 1, 16)];
    emuq_filter_options options;
    REAL(emuq_request) request;
    emuq_filter_defaults(&options);
    h.block = block, h.block_size = sizeof block;
    expect(REAL(emuq_ask)(&h, &request) == EMUQ_ERROR_STATE, "asking before starting is refused");
    options.particles = 1 << 30;
    expect(REAL(emuq_filter_init)(&h, &options, 1 << 10) == EMUQ_ERROR_MEMORY,
           "a size that overflows 32 bits fits no block");
    options.particles = 16, options.resample_below = -1.5e-300;
    expect_refusal(REAL(emuq_filter_init)(&h, &options, 1), EMUQ_ERROR_VALUE,
                   "resample_below is -1.5e-300, but must be between 0 and 1");
    options.resample_below = 0.5;
    must(&h, REAL(emuq_filter_init)(&h, &options, 1));
    expect(REAL(emuq_ask)(&h, &request) == EMUQ_EVALUATE, "a sound call works after refusals");
}

int main(void) {
    paint_stack();
    explain = emuq_message;
    check_mean_only();
    check_arguments();
    check_filter();
    report("stack", deepest_stack());
    return 0;
}
