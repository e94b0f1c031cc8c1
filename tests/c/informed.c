/* Emulators with physical knowledge. */
#include "support.h"

enum { RUNS = 5, N = RUNS + 3, TERMS = N + 1 };

/* Runs of x^2; its slope at 0; its area less its last value; and a slope that is at least 5. */
static const int32_t COUNTS[N] = {1, 1, 1, 1, 1, 1, 2, 1};
static const int32_t ORDER[TERMS] = {0, 0, 0, 0, 0, 1, EMUQ_INTEGRAL, 0, 1};
static const double WEIGHT[TERMS] = {1, 1, 1, 1, 1, 1, 1, -1, 1};
static const double X[TERMS] = {0, 0.25, 0.5, 0.75, 1, 0, 0, 1, 2};
static const double X_UPPER[TERMS] = {0, 0, 0, 0, 0, 0, 1, 0, 0};
static const double Y[N] = {0, 0.0625, 0.25, 0.5625, 1, 0, -2.0 / 3, 5};
static const double Y_UPPER[N] = {0, 0.0625, 0.25, 0.5625, 1, 0, -2.0 / 3, EMUQ_UNBOUNDED};

static emuq_informed_options interpolating(void) {
    emuq_informed_options options;
    OK(emuq_informed_defaults(&options));
    options.kernel = EMUQ_KERNEL_MATERN52;
    options.nugget = 0;
    return options;
}

static int32_t fit_square(int64_t bounds, const double *x) {
    const emuq_informed_options options = interpolating();
    return emuq_informed_fit(&h, &options, 1, N, TERMS, 0, COUNTS, WEIGHT, ORDER, x, X_UPPER, NULL,
                             NULL, RUNS, bounds, Y, Y_UPPER, NULL, NULL);
}

static void start_square(void) {
    const emuq_informed_options options = interpolating();
    OK(emuq_informed_size(&h, &options, 1, N, TERMS, 0, RUNS, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(fit_square(1, X));
}

TEST(an_informed_emulator_meets_its_rows_after_saving_and_loading) {
    double mean[N], variance[N], covariance[N * N], draws[N * 20];
    start_square();
    reload();
    OK(emuq_informed_predict(&h, 1, N, TERMS, 0, COUNTS, WEIGHT, ORDER, X, X_UPPER, NULL, NULL,
                             mean, variance));
    /* Jitter is the only noise, so its standard deviation is how closely a row can hold. */
    emuq_informed_info info;
    OK(emuq_informed_describe(&h, &info));
    const double blur = sqrt(info.jitter * info.variance);
    CHECK(info.jitter == 1e-12 && blur < 1e-3);
    for (int i = 0; i < N - 1; i++) WITHIN(mean[i], Y[i], 3 * blur);
    CHECK(mean[N - 1] > 5 && variance[N - 1] > 0);
    OK(emuq_emulator_mean(&h, 1, 1, 1, (double[]){0.6}, mean));
    WITHIN(mean[0], 0.36, 1e-3);

    emuq_rng rng;
    OK(emuq_rng_init(&h, 1, 0, &rng));
    OK(emuq_emulator_joint_size(&h, N, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_informed_covariance(&h, 1, N, TERMS, 0, COUNTS, WEIGHT, ORDER, X, X_UPPER, NULL, NULL,
                                mean, covariance));
    CLOSE(covariance[N * N - 1], variance[N - 1], 1e-8);
    OK(emuq_informed_draw(&h, &rng, 1, N, TERMS, 0, COUNTS, WEIGHT, ORDER, X, X_UPPER, NULL, NULL,
                          20, draws));
    for (int i = 0; i < 20; i++) CHECK(draws[N * i + N - 1] > 5);
}

TEST(contradictory_rows_are_named_from_the_handles_origin) {
    double x[TERMS];
    start_square();
    memcpy(x, X, sizeof x);
    x[3] = x[1];
    REFUSED(fit_square(1, x), EMUQ_ERROR_NUMERICAL, "rows 1 and 3 contradict");
    h.origin = 1;
    REFUSED(fit_square(1, x), EMUQ_ERROR_NUMERICAL, "rows 2 and 4 contradict");
    REFUSED(fit_square(0, X), EMUQ_ERROR_SHAPE, "bounds is 0, but 1 rows");
}

/* The runs are exp(x) + 3 x^2, so with that mean and basis nothing is left for the process. */
TEST(a_users_mean_and_basis_are_passed_as_values_with_every_array_in_use) {
    const double zeros[RUNS] = {0};
    double offset[RUNS], y[RUNS], mean, lengthscale, beta[2];
    int32_t redundant[RUNS];
    for (int i = 0; i < RUNS; i++) {
        offset[i] = exp(X[i]);
        y[i] = offset[i] + 3 * Y[i];
    }
    const emuq_informed_options options = interpolating();
    OK(emuq_informed_size(&h, &options, 1, RUNS, RUNS, 1, RUNS, 0, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_informed_fit(&h, &options, 1, RUNS, RUNS, 1, COUNTS, WEIGHT, ORDER, X, X_UPPER, offset,
                         Y, RUNS, 0, y, y, zeros, (double[]){0.5}));
    OK(emuq_informed_predict(&h, 1, 1, 1, 1, NULL, NULL, NULL, (double[]){4}, NULL,
                             (double[]){exp(4)}, (double[]){16}, &mean, NULL));
    CLOSE(mean, exp(4) + 48, 1e-10);

    emuq_informed_info info;
    OK(emuq_informed_describe(&h, &info));
    CHECK(info.has_mean && info.functions == 1 && info.coefficients == 2 && info.rows == RUNS);
    OK(emuq_informed_estimates(&h, 1, 2, RUNS, &lengthscale, beta, redundant));
    CHECK(lengthscale == 0.5 && !redundant[0]);
    CLOSE(beta[1], 3, 1e-10);
    REFUSED(emuq_emulator_mean(&h, 1, 1, 1, X, &mean), EMUQ_ERROR_STATE, "your own basis");
    REFUSED(
        emuq_informed_predict(&h, 1, 1, 2, 1, NULL, NULL, NULL, X, NULL, offset, Y, &mean, NULL),
        EMUQ_ERROR_SHAPE, "there are no counts");
}
