/* Implausibility and screening, against the textbook's predictions. */
#include "jobs.h"

enum { OUTPUTS = 2 };

/* Two gauges that disagree a little about the same output. */
static const real OBSERVED[OUTPUTS] = {(real)1.6, 2}, NOISE = (real)0.02, DISCREPANCY = (real)0.01;

static real exact_square(int point, int output) {
    real gap = OBSERVED[output] - textbook_mean[point];
    return gap * gap / (textbook_variance[point] + NOISE + DISCREPANCY);
}

static void expect_score(real score, real square, const char *promise) {
    expect(score >= 0, promise);
    expect_near(score * score, square, 20 * ROUNDING * (1 + square), promise);
}

static real worst_square(int point) {
    real first = exact_square(point, 0), second = exact_square(point, 1);
    return first > second ? first : second;
}

static const REAL(emuq_target) * targets(const emuq_handle *h) {
    static REAL(emuq_target) both[OUTPUTS];
    for (int k = 0; k < OUTPUTS; k++)
        both[k] = (REAL(emuq_target)){h->block, h->block_size, OBSERVED[k], NOISE, DISCREPANCY};
    return both;
}

void check_matching(void) {
    static real scores[POINTS];
    static int32_t keep[POINTS];
    emuq_screen_options options;
    int64_t kept;
    emuq_handle *h = emulator_handle();
    emuq_screen_defaults(&options);
    must(h, REAL(emuq_implausibility)(h, 1, OBSERVED, &NOISE, &DISCREPANCY, POINTS, textbook_mean,
                                      textbook_variance, scores));
    must(h, REAL(emuq_screen)(h, &options, OUTPUTS, targets(h), DIM, POINTS, points, keep, &kept));
    expect(kept > POINTS / 8 && kept < POINTS / 2, "some points are kept");
    for (int i = 0; i < POINTS; i++) {
        expect_score(scores[i], exact_square(i, 0), "implausibility");
        expect(keep[i] == (worst_square(i) <= 9), "screening");
    }
}

void check_every_score(void) {
    static real scores[POINTS][OUTPUTS], largest[POINTS];
    emuq_handle *h = emulator_handle();
    must(h, REAL(emuq_match_scores)(h, OUTPUTS, targets(h), DIM, POINTS, points, scores[0]));
    must(h, REAL(emuq_nth_largest)(h, 1, OUTPUTS, POINTS, scores[0], largest));
    for (int i = 0; i < POINTS; i++) {
        for (int k = 0; k < OUTPUTS; k++)
            expect_score(scores[i][k], exact_square(i, k), "scores through the emulator");
        expect_score(largest[i], worst_square(i), "the largest score");
    }
}
