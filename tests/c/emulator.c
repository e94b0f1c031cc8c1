/* Emulators, against 50-digit reference values and on hard inputs. */
#include <stdio.h>

#include "support.h"

typedef struct {
    const char *name;
    int dim;
    double variance, lengthscale[3], nugget;
} problem;

static const problem problems[] = {{"d1", 1, 1.5, {0.2}, 1e-4}, {"d3", 3, 2, {0.5, 1.5, 25}, 1e-2}};
static const char *const kernels[] = {"", "se", "matern32", "matern52"};
static const char *const trends[] = {"", "zero", "constant", "linear"};

/* Reads a problem's inputs, and its outputs if `y` is not null. Returns the number of points. */
static int read_points(const problem *p, const char *part, double *x, double *y) {
    char name[32];
    snprintf(name, sizeof name, "gp_%s_%s", p->name, part);
    table points = reference(name);
    for (int i = 0; i < points.count; i++) {
        for (int j = 0; j < p->dim; j++) x[i * p->dim + j] = number(&points.rows[i], j);
        if (y) y[i] = number(&points.rows[i], p->dim);
    }
    return points.count;
}

static table rows_for(const char *name, const problem *p, int kernel, int trend) {
    table all = reference(name), chosen = {0, all.rows};
    for (const row *entry = all.rows; entry < all.rows + all.count; entry++)
        if (is(entry, 0, p->name) && is(entry, 1, kernels[kernel]) && is(entry, 2, trends[trend]))
            chosen.rows[chosen.count++] = *entry;
    CHECK(chosen.count > 0);
    return chosen;
}

static void check_fit(table expected, int dim) {
    double log_marginal, gradient[5], beta[4];
    int compared = 0;
    emuq_gp_info info;
    OK(emuq_gp_describe(&h, &info));
    OK(emuq_gp_log_marginal(&h, &log_marginal));
    OK(emuq_gp_log_marginal_gradient(&h, dim + 2, gradient));
    OK(emuq_gp_coefficients(&h, info.terms, beta));
    for (const row *entry = expected.rows; entry < expected.rows + expected.count; entry++) {
        const char *name = entry->cells[3];
        const double *found = NULL;
        int digit = name[strlen(name) - 1] - '0';
        if (is(entry, 3, "log_marginal")) found = &log_marginal;
        if (strncmp(name, "beta", 4) == 0) found = &beta[digit];
        if (strncmp(name, "d_log_l", 7) == 0) found = &gradient[digit - 1];
        if (is(entry, 3, "d_log_variance")) found = &gradient[dim];
        if (is(entry, 3, "d_log_nugget")) found = &gradient[dim + 1];
        if (found) CLOSE(*found, number(entry, 4), 1e-9);
        compared += found != NULL;
    }
    CHECK(compared == 3 + dim + info.terms && info.jitter == 0);
}

static void check_predictions(table expected, const problem *p) {
    double x[64], mean[16], variance[16], alone[2], covariance[256];
    int n = read_points(p, "test", x, NULL);
    CHECK(n == expected.count);
    OK(emuq_gp_predict(&h, p->dim, n, x, mean, variance));
    for (int i = 0; i < n; i++) {
        OK(emuq_gp_predict(&h, p->dim, 1, x + i * p->dim, &alone[0], &alone[1]));
        for (int k = 0; k < 2; k++) {
            CLOSE((k ? variance : mean)[i], number(&expected.rows[i], 4 + k), 1e-9);
            CLOSE(alone[k], number(&expected.rows[i], 4 + k), 1e-9);
        }
    }
    OK(emuq_gp_joint_size(&h, n, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_gp_covariance(&h, p->dim, n, x, mean, covariance));
    for (int i = 0; i < n; i++) CLOSE(covariance[i], number(&expected.rows[i], 6), 1e-9);
}

static void check_leave_one_out(table expected) {
    double *mean = doubles(expected.count), *variance = doubles(expected.count);
    OK(emuq_gp_leave_one_out(&h, expected.count, mean, variance));
    for (int i = 0; i < expected.count; i++) {
        CLOSE(mean[i], number(&expected.rows[i], 4), 1e-9);
        CLOSE(variance[i], number(&expected.rows[i], 5), 1e-9);
    }
}

TEST(reloaded_emulators_give_the_reference_values_at_every_level) {
    for (int32_t level, simd = EMUQ_SIMD_SCALAR; simd <= EMUQ_SIMD_AVX512; simd++) {
        h.simd = simd;
        if (emuq_simd(&h, &level) < 0) continue;
        for (int model = 0; model < 18; model++) {
            const problem *p = &problems[model / 9];
            int kernel = 1 + model % 3, trend = 1 + model / 3 % 3;
            double x[128], y[32];
            int n = read_points(p, "train", x, y);
            OK(fit(stated(kernel, trend, p->variance, p->nugget), p->dim, n, x, y, p->lengthscale));
            reload();
            check_fit(rows_for("gp_fit", p, kernel, trend), p->dim);
            check_leave_one_out(rows_for("gp_loo", p, kernel, trend));
            check_predictions(rows_for("gp_predict", p, kernel, trend), p);
        }
    }
}

TEST(runs_added_after_resizing_give_the_reference_predictions) {
    const problem *p = &problems[1];
    double x[128], y[32] = {0};
    int n = read_points(p, "train", x, y);
    emuq_gp_options options = stated(EMUQ_KERNEL_SE, EMUQ_TREND_LINEAR, p->variance, p->nugget);
    options.capacity = 6;
    OK(fit(options, 3, 5, x, y, p->lengthscale));
    OK(emuq_gp_add_run(&h, 3, x + 3 * 5, y[5]));
    int64_t size;
    REFUSED(emuq_gp_resize_size(&h, 5, &size), EMUQ_ERROR_SHAPE, "there are 6 runs");
    OK(emuq_gp_resize_size(&h, n, &size));
    void *copy = memory(size);
    OK(emuq_gp_resize(&h, n, size, copy));
    h.block = copy;
    h.block_size = size;
    reload();
    for (int run = 6; run < n; run++) OK(emuq_gp_add_run(&h, 3, x + 3 * run, y[run]));
    REFUSED(emuq_gp_add_run(&h, 3, x, 1), EMUQ_ERROR_MEMORY, "full");
    check_predictions(rows_for("gp_predict", p, EMUQ_KERNEL_SE, EMUQ_TREND_LINEAR), p);
}

static int32_t fit_line(int n, const double *x, const double *y, double variance, double length,
                        double nugget) {
    return fit(stated(EMUQ_KERNEL_SE, EMUQ_TREND_ZERO, variance, nugget), 1, n, x, y, &length);
}

static void expect_at(double x, double mean, double variance, double gap) {
    double found[2];
    OK(emuq_gp_predict(&h, 1, 1, &x, &found[0], &found[1]));
    WITHIN(found[0], mean, gap);
    WITHIN(found[1], variance, gap);
}

TEST(outputs_that_do_not_vary_are_predicted_everywhere) {
    const double x[] = {0, 0.25, 0.5, 0.75, 1}, y[] = {7.3, 7.3, 7.3, 7.3, 7.3};
    OK(fit(stated(EMUQ_KERNEL_SE, EMUQ_TREND_CONSTANT, EMUQ_ESTIMATE, EMUQ_ESTIMATE), 1, 5, x, y,
           NULL));
    expect_at(0.1, 7.3, 0, 1e-9);
    expect_at(30, 7.3, 0, 1e-9);
    OK(fit_line(1, (double[]){0.5}, (double[]){2}, 1, 1, 0));
    expect_at(1.5, 1.2130613, 0.6321206, 1e-7);
}

TEST(repeated_inputs_are_absorbed_or_refused) {
    double x[] = {0, 0.5, 0.5, 1}, same[] = {0, 1, 1, 0}, differing[] = {0, 0.9, 1.1, 0};
    emuq_gp_info info;
    REFUSED(fit_line(4, x, differing, 1, 0.3, 0), EMUQ_ERROR_NUMERICAL, "contradicts");
    OK(fit_line(4, x, differing, 1, 0.3, 0.01));
    expect_at(0.5, 0.9943333, 0.00497167, 1e-7);
    for (int moved = 0; moved < 2; moved++, x[2] += 1e-12) {
        OK(fit_line(4, x, same, 1, 0.3, 0));
        expect_at(0.25, 0.593761, 0.190071, 1e-6);
        OK(emuq_gp_describe(&h, &info));
        CHECK(info.jitter > 0 && info.jitter < 1e-9);
    }
}

TEST(too_little_data_for_the_trend_is_refused) {
    double x[30], y[10];
    const double lengths[] = {1, 1, 1};
    emuq_gp_options linear = stated(EMUQ_KERNEL_SE, EMUQ_TREND_LINEAR, 1, 0);
    OK(emuq_sobol_points(&h, 1, 0, 3, 10, x));
    OK(emuq_sobol_points(&h, 2, 0, 1, 10, y));
    REFUSED(fit(linear, 3, 0, x, y, lengths), EMUQ_ERROR_SHAPE, "runs is 0");
    REFUSED(fit(linear, 3, 3, x, y, lengths), EMUQ_ERROR_SHAPE, "at least 4");
    for (int i = 0; i < 10; i++) x[3 * i + 1] = 5;
    REFUSED(fit(linear, 3, 10, x, y, lengths), EMUQ_ERROR_NUMERICAL, "input 1 is constant");
    h.origin = 1;
    REFUSED(fit(linear, 3, 10, x, y, lengths), EMUQ_ERROR_NUMERICAL, "input 2 is constant");
}

TEST(a_nearly_singular_covariance_keeps_its_variance) {
    double x[11], at[] = {0.55, 1.5}, mean[2], variance[2], covariance[4];
    for (int i = 0; i < 11; i++) x[i] = i / 10.0;
    OK(fit_line(11, x, x, 100, 5, 1e-8));
    OK(emuq_gp_predict(&h, 1, 2, at, mean, variance));
    CLOSE(variance[0] / 2.487e-9, 1, 0.01);
    CLOSE(variance[1] / 5.288e-6, 1, 0.01);
    OK(emuq_gp_joint_size(&h, 2, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_gp_covariance(&h, 1, 2, at, mean, covariance));
    CHECK(covariance[0] == variance[0] && covariance[3] == variance[1]);
}

TEST(prediction_at_a_noisy_run_gives_the_functions_variance) {
    emuq_gp_info info;
    OK(fit_line(1, (double[]){0}, (double[]){1}, 1, 1, 0.25));
    expect_at(0, 0.8, 0.2, 1e-12);
    expect_at(1e-9, 0.8, 0.2, 1e-12);
    OK(emuq_gp_describe(&h, &info));
    CHECK(info.nugget == 0.25);
}

/* With one noisy run at 0, k = exp(-x^2 / 2) gives a mean of 0.8 k and a variance of 1 - 0.8 k^2.
 */
TEST(gradients_and_draws_follow_the_closed_form) {
    enum { DRAWS = 4000 };
    double x = 0.7, k = exp(-x * x / 2), slopes[2], jitter, sum = 0, *values = doubles(DRAWS);
    emuq_rng rng;
    OK(fit_line(1, (double[]){0}, (double[]){1}, 1, 1, 0.25));
    OK(emuq_gp_gradient(&h, 1, 1, &x, &slopes[0], &slopes[1]));
    CLOSE(slopes[0], -0.8 * x * k, 1e-12);
    CLOSE(slopes[1], 1.6 * x * k * k, 1e-12);
    OK(emuq_rng_init(&h, 1, 0, &rng));
    OK(emuq_gp_draw(&h, &rng, 1, 1, &x, DRAWS, values, &jitter));
    for (int i = 0; i < DRAWS; i++) sum += pow(values[i] - 0.8 * k, 2) / (1 - 0.8 * k * k);
    WITHIN(sum / DRAWS, 1, 4 * sqrt(2.0 / DRAWS));
}

TEST(an_export_is_as_close_as_it_reports_and_flags_extrapolation) {
    enum { N = 12 };
    double x[N], y[N], mean;
    float at[] = {0.4F, 1.5F}, single[2], variance[2];
    int32_t outside[2];
    emuq_gp_export_options options;
    emuq_gp_export_info info;
    for (int i = 0; i < N; i++) y[i] = sin(5 * (x[i] = i / (N - 1.0)));
    OK(fit(stated(EMUQ_KERNEL_SE, EMUQ_TREND_CONSTANT, EMUQ_ESTIMATE, EMUQ_ESTIMATE), 1, N, x, y,
           NULL));
    OK(emuq_gp_mean(&h, 1, 1, (double[]){at[0]}, &mean));
    OK(emuq_gp_export_defaults(&options));
    options.contents = EMUQ_CONTENTS_MEAN_ONLY;
    int64_t size;
    OK(emuq_gp_export_size(&h, &options, &size, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    void *copy = memory(size);
    OK(emuq_gp_export(&h, &options, size, copy, &info));
    h.block = copy;
    h.block_size = size;
    reload();
    OK(emuq_gp_mean_f32(&h, 1, 2, at, single));
    CHECK(info.mean_error > 0 && info.relative_error < 0.01);
    WITHIN(single[0], mean, 1.5 * info.mean_error);
    OK(emuq_gp_outside_f32(&h, 1, 2, at, outside));
    CHECK(outside[0] == 0 && outside[1] == 1);
    REFUSED(emuq_gp_predict_f32(&h, 1, 2, at, single, variance), EMUQ_ERROR_STATE, "mean only");
    REFUSED(emuq_gp_mean(&h, 1, 1, x, &mean), EMUQ_ERROR_STATE, "other precision");
}
