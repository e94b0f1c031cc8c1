/* The firmware keeps its own mathematics, memcpy and floating-point state. */
#include "jobs/jobs.h"

#include <math.h>
#include <string.h>

/* Wrong on purpose: were emuq to use these, its answers would fail, and were it to define its
 * own, the link would. */
float expf(float x) { return x; }
float logf(float x) { return x; }
float sqrtf(float x) { return x; }
double exp(double x) { return x; }
double log(double x) { return x; }
double sqrt(double x) { return x; }

static int copies;

void *memcpy(void *to, const void *from, size_t size) {
    copies++;
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

static uint32_t float_state(void) {
    uint32_t state;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(state));
    return state;
}

static void set_float_state(uint32_t state) { __asm__ volatile("vmsr fpscr, %0" : : "r"(state)); }

static void check_float_state(void) {
    enum { ROUND_TO_ZERO = 3 << 22, FLUSH_TO_ZERO = 1 << 24, CONDITION_SHIFT = 4 };
    static real found[2][2][POINTS];
    emuq_handle *h = emulator_handle();
    for (int odd = 0; odd < 2; odd++) {
        uint32_t before = odd ? ROUND_TO_ZERO | FLUSH_TO_ZERO : 0;
        set_float_state(before);
        must(h, REAL(emuq_gp_predict)(h, DIM, POINTS, points, found[odd][0], found[odd][1]));
        uint32_t after = float_state();
        set_float_state(0);
        expect((after ^ before) << CONDITION_SHIFT == 0, "modes and flags are left as they were");
    }
    for (int i = 0; i < POINTS; i++)
        expect(found[0][0][i] == found[1][0][i] && found[0][1][i] == found[1][1][i],
               "the firmware's rounding mode changes no answer");
}

int main(void) {
    check_prediction();
    check_every_prior();
    expect(copies > 0, "emuq copies with the firmware's memcpy");
    check_float_state();
    return 0;
}
