/* Implausibility and screening. */
#include "support.h"

TEST(implausibility_adds_the_three_variances) {
    const double observed[] = {2, -1}, errors[] = {4, 1}, discrepancies[] = {12, 0};
    const double mean[] = {12, -1, -3, 5}, variance[] = {9, 0, 0, 3};
    double scores[4], largest[2];
    OK(emuq_implausibility(&h, 2, observed, errors, discrepancies, 2, mean, variance, scores));
    CHECK(scores[0] == 2 && scores[1] == 0 && scores[2] == 1.25 && scores[3] == 3);
    OK(emuq_nth_largest(&h, 1, 2, 2, scores, largest));
    CHECK(largest[0] == 2 && largest[1] == 3);
    OK(emuq_nth_largest(&h, 2, 2, 2, scores, largest));
    CHECK(largest[0] == 0 && largest[1] == 1.25);
    REFUSED(emuq_nth_largest(&h, 3, 2, 2, scores, largest), EMUQ_ERROR_SHAPE, "nth is 3");
}

/* V = ((3, 1), (1, 2)) has the inverse ((2, -1), (-1, 3)) / 5, and the gap is (1, 2). */
TEST(the_multivariate_score_is_a_mahalanobis_distance) {
    const double observed[] = {1, 2}, mean[] = {0, 0};
    double score;
    OK(emuq_multivariate_size(&h, 2, &h.scratch_size));
    allocate();
    OK(emuq_multivariate_implausibility(&h, 2, observed, (double[]){2, 1, 1, 1}, 1, mean, 1,
                                        (double[]){1, 1}, &score));
    CLOSE(score, 2, 1e-14);
    OK(emuq_multivariate_implausibility(&h, 2, observed, (double[]){1, 0, 0, 1}, 1, mean, 2,
                                        (double[]){2, 1, 1, 1}, &score));
    CLOSE(score, 2, 1e-14);
}

TEST(screening_makes_the_decisions_of_the_full_scores) {
    enum { DIM = 3, RUNS = 40, OUTPUTS = 3, N = 2000 };
    double *x = doubles(DIM * N), *scores = doubles(OUTPUTS * N), *ranked = doubles(N), y[RUNS];
    int32_t keep[N];
    emuq_target targets[OUTPUTS];
    OK(emuq_sobol_points(&h, 1, 0, DIM, N, x));
    for (int k = 0; k < OUTPUTS; k++) {
        for (int i = 0; i < RUNS; i++) y[i] = sin(7 * x[DIM * i + k]) + x[DIM * i];
        OK(fit(stated(1 + k, 1 + k, 1, 1e-6), DIM, RUNS, x, y, (double[]){0.4, 0.4, 0.4}));
        targets[k] = (emuq_target){h.block, h.block_size, 0.5, 0.002, 0.001};
    }
    h.block = NULL;
    OK(emuq_match_scores(&h, OUTPUTS, targets, DIM, N, x, scores));
    emuq_screen_options rule;
    OK(emuq_screen_defaults(&rule));
    for (int64_t kept, expected; rule.nth <= 2; rule.nth++) {
        OK(emuq_nth_largest(&h, rule.nth, OUTPUTS, N, scores, ranked));
        OK(emuq_screen(&h, &rule, OUTPUTS, targets, DIM, N, x, keep, &kept));
        expected = 0;
        for (int i = 0; i < N; expected += keep[i++]) CHECK(keep[i] == (ranked[i] <= 3));
        CHECK(kept == expected && kept > 0 && kept < N);
    }
    REFUSED(emuq_match_scores(&h, OUTPUTS, targets, 2, N, x, scores), EMUQ_ERROR_SHAPE, "dim is 2");
    targets[1].block = NULL;
    REFUSED(emuq_match_scores(&h, OUTPUTS, targets, DIM, N, x, scores), EMUQ_ERROR_POINTER,
            "target");
}
