/* Classifiers, regimes and stochastic simulators. */
#include "support.h"

enum { RUNS = 30 };

static double *line(void) {
    double *x = doubles(RUNS);
    for (int i = 0; i < RUNS; i++) x[i] = i / (RUNS - 1.0);
    return x;
}

TEST(a_classifier_gives_a_probability_for_each_label_in_order) {
    const double *x = line(), points[] = {0.1, 0.5, 0.9};
    int32_t labels[RUNS], found[3], runs[3];
    double p[9], constant[3];
    int64_t classes;
    emuq_classifier_options options;
    for (int i = 0; i < RUNS; i++) labels[i] = 7 - 5 * (i / 10);
    OK(emuq_classifier_defaults(&options));
    OK(emuq_classifier_size(&h, 1, RUNS, labels, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_classifier_fit(&h, &options, 1, RUNS, x, labels, NULL));
    REFUSED(emuq_classifier_fit(&h, &options, 1, 10, x, labels, NULL), EMUQ_ERROR_VALUE,
            "two different labels");
    reload();
    OK(emuq_regimes_count(&h, &classes));
    OK(emuq_regimes_describe(&h, classes, found, runs, constant));
    CHECK(found[0] == -3 && found[1] == 2 && found[2] == 7 && runs[1] == 10);
    OK(emuq_regimes_probabilities(&h, 1, 3, 3, points, p));
    CHECK(p[2] > 0.95 && p[4] > 0.95 && p[6] > 0.95);
    CLOSE(p[0] + p[1] + p[2], 1, 1e-14);
    REFUSED(emuq_regimes_probabilities(&h, 1, 2, 3, points, p), EMUQ_ERROR_SHAPE, "regimes is 2");
    REFUSED(emuq_stochastic_noise(&h, 1, 3, points, p), EMUQ_ERROR_STATE, "stochastic");
}

TEST(regimes_are_found_or_labelled_and_keep_their_atom) {
    const double *x = line(), points[] = {0.1, 0.8};
    double y[RUNS], median[2], constant[2];
    int32_t labels[RUNS], found[2], runs[2];
    char text[200];
    emuq_regimes_options options;
    emuq_gp_options part;
    for (int i = 0; i < RUNS; i++) y[i] = i < 10 ? 2 : 3 + sin(x[i]);
    OK(emuq_regimes_defaults(&options));
    OK(emuq_gp_defaults(&part));
    for (int labelled = 0; labelled < 2; labelled++) {
        const int32_t *given = labelled ? labels : NULL;
        OK(emuq_regimes_size(&h, &options, &part, 1, RUNS, given, &h.block_size, &h.scratch_size));
        allocate();
        OK(emuq_regimes_fit(&h, &options, &part, 1, RUNS, x, y, given));
        reload();
        OK(emuq_emulator_summary(&h, sizeof text, text));
        CHECK(strstr(text, labelled ? "as labelled" : "10 runs at the constant 2") != NULL);
        OK(emuq_regimes_labels(&h, RUNS, labels));
        CHECK(labels[9] == 1 && labels[10] == 2);
        OK(emuq_regimes_describe(&h, 2, found, runs, constant));
        CHECK(constant[0] == 2 && isnan(constant[1]) && runs[1] == 20);
        OK(emuq_emulator_quantile(&h, EMUQ_OF_FUNCTION, 0.5, 1, 1, 2, points, median));
        CHECK(median[0] == 2);
        CLOSE(median[1], 3 + sin(0.8), 1e-4);
    }
    options.most = 33;
    REFUSED(emuq_regimes_fit(&h, &options, &part, 1, RUNS, x, y, NULL), EMUQ_ERROR_SHAPE,
            "most is 33");
}

/* Each point's runs lie alternately one standard deviation above and below the mean. */
TEST(replicates_give_the_noise_at_each_point) {
    enum { POINTS = 8, N = 50 * POINTS };
    const double points[] = {1, 6};
    double x[N], y[N], noise[2], mean[2], of_mean[2], of_run[2];
    int64_t distinct;
    emuq_stochastic_options options;
    for (int i = 0; i < N; i++) {
        x[i] = i % POINTS;
        y[i] = x[i] + (i / POINTS % 2 ? 0.01 : -0.01) * exp(0.5 * x[i]);
    }
    OK(emuq_stochastic_defaults(&options));
    OK(emuq_stochastic_size(&h, 1, N, x, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_stochastic_fit(&h, &options, 1, N, x, y));
    REFUSED(emuq_stochastic_fit(&h, &options, 1, 2, x, y), EMUQ_ERROR_SHAPE, "distinct points");
    reload();
    OK(emuq_stochastic_distinct(&h, &distinct));
    CHECK(distinct == POINTS);
    OK(emuq_stochastic_noise(&h, 1, 2, points, noise));
    OK(emuq_emulator_predict(&h, EMUQ_OF_FUNCTION, 1, 1, 2, points, mean, of_mean));
    OK(emuq_emulator_predict(&h, EMUQ_OF_RUN, 1, 1, 2, points, mean, of_run));
    for (int i = 0; i < 2; i++) {
        CLOSE(noise[i] / (1e-4 * exp(points[i])), 1, 0.1);
        CLOSE(mean[i], points[i], 0.01);
        CLOSE(of_run[i], of_mean[i] + noise[i], 1e-14);
    }
}
