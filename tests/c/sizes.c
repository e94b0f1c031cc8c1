/* The size macros, against the size queries. */
#include "support.h"

static const int counts[] = {1, 2, 7, 8, 9, 24, 63, 65, 513};

#define SAME(bytes, words) CHECK((uint64_t)(bytes) == 8 * (words))

TEST(emulator_and_design_macros_equal_the_queries) {
    int64_t block, scratch;
    for (int pair = 0; pair < COUNT(counts) * COUNT(counts); pair++) {
        uint64_t dim = (uint64_t)counts[pair % COUNT(counts)],
                 n = (uint64_t)counts[pair / COUNT(counts)];
        for (int32_t trend = EMUQ_TREND_ZERO; trend <= EMUQ_TREND_LINEAR; trend++) {
            emuq_gp_options options = stated(EMUQ_KERNEL_SE, trend, 1, 0);
            uint64_t terms = trend == EMUQ_TREND_LINEAR ? dim + 1 : trend == EMUQ_TREND_CONSTANT;
            OK(emuq_gp_size(&h, &options, (int64_t)dim, (int64_t)n, &block, &scratch));
            SAME(block, EMUQ_GP_WORDS(double, dim, n, terms));
            SAME(scratch, EMUQ_GP_FIT_WORDS(dim, n, terms));
        }
        emuq_gp_options usual;
        OK(emuq_gp_defaults(&usual));
        OK(emuq_gp_size(&h, &usual, (int64_t)dim, (int64_t)n, &block, &scratch));
        uint64_t words[2][2] = {
            {EMUQ_GP_DEFAULT_WORDS(double, dim, n), EMUQ_GP_DEFAULT_FIT_WORDS(dim, n)},
            {EMUQ_GP_WORDS(double, dim, n, 1), EMUQ_GP_FIT_WORDS(dim, n, 1)}};
        SAME(block, words[dim > 100][0]);
        SAME(scratch, words[dim > 100][1]);
        OK(emuq_latin_hypercube_size(&h, (int64_t)dim, (int64_t)n, &scratch));
        SAME(scratch, EMUQ_LATIN_HYPERCUBE_WORDS(dim, n));
    }
}

/* Prediction must work with this much scratch, and not with a word less. */
static void expect_needs(uint64_t words, int precision, int dim, int n) {
    double *x = memset(doubles(dim * n), 0, sizeof(double) * (size_t)(dim * n)), mean[2],
           variance[2];
    for (int spare = 0; spare < 2; spare++) {
        h.scratch = memory(h.scratch_size = 8 * ((int64_t)words - 1 + spare));
        int32_t status = precision == 64 ? emuq_gp_predict(&h, dim, n, x, mean, variance)
                                         : emuq_gp_predict_f32(&h, dim, n, (void *)x, (void *)mean,
                                                               (void *)variance);
        CHECK(status == (spare ? EMUQ_OK : EMUQ_ERROR_MEMORY));
    }
}

TEST(prediction_macros_are_what_prediction_needs) {
    for (int index = 1; index < 8; index++) {
        int dim = counts[7 - index], n = counts[index];
        uint64_t d = (uint64_t)dim, runs = (uint64_t)n;
        double *x = doubles(dim * n), *lengths = doubles(dim);
        emuq_gp_export_options options;
        emuq_gp_export_info info;
        int64_t size;
        for (int j = 0; j < dim; j++) lengths[j] = 0.5;
        OK(emuq_sobol_points(&h, 1, 0, dim, n, x));
        OK(fit(stated(EMUQ_KERNEL_MATERN32, EMUQ_TREND_CONSTANT, 1, 0.1), dim, n, x, x, lengths));
        expect_needs(EMUQ_GP_SCRATCH_WORDS(double, d, runs), 64, dim, 2);
        expect_needs(EMUQ_GP_POINT_WORDS(double, d, runs), 64, dim, 1);

        OK(emuq_gp_export_defaults(&options));
        OK(emuq_gp_export_size(&h, &options, &size, &h.scratch_size));
        SAME(size, EMUQ_GP_WORDS(float, d, runs, 1));
        void *copy = memory(size);
        h.scratch = memory(h.scratch_size);
        OK(emuq_gp_export(&h, &options, size, copy, &info));
        h = (emuq_handle){.block = copy, .block_size = size};
        expect_needs(EMUQ_GP_SCRATCH_WORDS(float, d, runs), 32, dim, 2);
        expect_needs(EMUQ_GP_POINT_WORDS(float, d, runs), 32, dim, 1);
    }
}

TEST(sampler_macros_equal_the_queries) {
    emuq_filter_options filter;
    emuq_rejection_options abc;
    int64_t block[2], scratch[2];
    OK(emuq_filter_defaults(&filter));
    OK(emuq_rejection_defaults(&abc));
    for (int pair = 0; pair < COUNT(counts) * COUNT(counts); pair++) {
        int a = counts[pair % COUNT(counts)], b = counts[pair / COUNT(counts)];
        uint64_t first = (uint64_t)a, second = (uint64_t)b;
        filter.particles = b;
        filter.resampling = 1 + pair % 4;
        OK(emuq_filter_size(&h, &filter, a - 1, &block[0], &scratch[0]));
        OK(emuq_filter_size_f32(&h, &filter, a - 1, &block[1], &scratch[1]));
        SAME(block[0], EMUQ_FILTER_WORDS(double, first - 1, second));
        SAME(block[1], EMUQ_FILTER_WORDS(float, first - 1, second));
        CHECK((uint64_t)scratch[0] <= 8 * EMUQ_FILTER_SCRATCH_WORDS(double, second));
        CHECK((uint64_t)scratch[1] <= 8 * EMUQ_FILTER_SCRATCH_WORDS(float, second));

        abc.draws = 3 * a;
        abc.batch = 5 * b;
        OK(emuq_rejection_size(&h, &abc, a, b, &block[0], &scratch[0]));
        OK(emuq_rejection_size_f32(&h, &abc, a, b, &block[1], &scratch[1]));
        SAME(block[0], EMUQ_REJECTION_WORDS(double, first, second, 3 * first, 5 * second));
        SAME(block[1], EMUQ_REJECTION_WORDS(float, first, second, 3 * first, 5 * second));
        CHECK(scratch[0] == 0 && scratch[1] == 0);
    }
}
