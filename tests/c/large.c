/* The default fit, and sparse emulators. */
#include "support.h"

enum { DIM = 2, RUNS = 3000, INDUCING = 60, POINTS = 200 };

static double crease(const double *x) { return fabs(x[1] - 0.5 - 0.3 * sin(9 * x[0])); }

static void simulate(int n, double **x, double **y) {
    *x = doubles((int64_t)DIM * n);
    *y = doubles(n);
    OK(emuq_sobol_points(&h, 1, 0, DIM, n, *x));
    for (int i = 0; i < n; i++) (*y)[i] = crease(*x + (int64_t)DIM * i);
}

TEST(the_default_fit_to_a_few_runs_is_the_exact_one) {
    double *x, *y;
    emuq_gp_options options;
    OK(emuq_gp_defaults(&options));
    simulate(20, &x, &y);
    OK(fit(options, DIM, 20, x, y, NULL));
    const void *exact = h.block;
    const int64_t size = h.block_size;
    OK(emuq_emulator_size(&h, &options, EMUQ_METHOD_AUTOMATIC, 0, DIM, 20, &h.block_size,
                          &h.scratch_size));
    allocate();
    OK(emuq_emulator_fit(&h, &options, EMUQ_METHOD_AUTOMATIC, 0, DIM, 20, x, y, NULL));
    CHECK(h.block_size == size && memcmp(h.block, exact, (size_t)size) == 0);
}

TEST(the_default_fit_to_many_runs_is_sparse_and_survives_a_file) {
    double *x, *y, mean[POINTS], variance[POINTS], square = 0;
    char summary[400];
    emuq_gp_options options;
    OK(emuq_gp_defaults(&options));
    simulate(RUNS + POINTS, &x, &y);
    OK(emuq_emulator_size(&h, &options, EMUQ_METHOD_AUTOMATIC, INDUCING, DIM, RUNS, &h.block_size,
                          &h.scratch_size));
    allocate();
    OK(emuq_emulator_fit(&h, &options, EMUQ_METHOD_AUTOMATIC, INDUCING, DIM, RUNS, x, y, NULL));
    y[7] = NAN;
    REFUSED(emuq_emulator_fit(&h, &options, EMUQ_METHOD_SPARSE, INDUCING, DIM, RUNS, x, y, NULL),
            EMUQ_ERROR_VALUE, "y[7]");
    reload();
    OK(emuq_emulator_summary(&h, sizeof summary, summary));
    CHECK(strstr(summary, "sparse fit to 3000 runs, by 60 inducing runs") == summary);
    OK(emuq_emulator_predict(&h, EMUQ_OF_RUN, DIM, 1, POINTS, x + (int64_t)DIM * RUNS, mean,
                             variance));
    int covered = 0;
    for (int i = 0; i < POINTS; i++) {
        const double miss = y[RUNS + i] - mean[i];
        square += miss * miss / POINTS;
        covered += fabs(miss) <= 1.96 * sqrt(variance[i]);
    }
    CHECK(sqrt(square) < 0.005 && covered >= 0.88 * POINTS);
}

TEST(plans_that_cannot_be_met_are_refused) {
    int64_t block, scratch;
    emuq_gp_options options;
    OK(emuq_gp_defaults(&options));
    OK(emuq_emulator_size(&h, &options, EMUQ_METHOD_AUTOMATIC, 0, 8, 100000, &block, &scratch));
    CHECK(block + scratch < 150000000);
    REFUSED(emuq_emulator_size(&h, &options, EMUQ_METHOD_EXACT, 0, 8, 100000, &block, &scratch),
            EMUQ_ERROR_SHAPE, "the limit is 50000");
    REFUSED(emuq_emulator_size(&h, &options, 0, 0, 8, 100, &block, &scratch), EMUQ_ERROR_VALUE,
            "method is 0");
    REFUSED(emuq_emulator_size(&h, &options, EMUQ_METHOD_SPARSE, -1, 8, 100, &block, &scratch),
            EMUQ_ERROR_SHAPE, "inducing is -1");
    options.capacity = 6000;
    REFUSED(emuq_emulator_size(&h, &options, EMUQ_METHOD_AUTOMATIC, 0, 8, 5000, &block, &scratch),
            EMUQ_ERROR_SHAPE, "cannot take more runs");
}
