/* Emulators of many outputs, and the calls that take any emulator. */
#include "support.h"

enum { DIM = 2, OUTPUTS = 3, RUNS = 24, POINTS = 2, RESULTS = OUTPUTS * POINTS };

static const double points[DIM * POINTS] = {0.3, 0.6, 0.7, 0.2};
static double x[DIM * RUNS], y[OUTPUTS * RUNS];

static double truth(const double *point, int output) {
    return 10 * output + sin(3 * point[0] + output) + point[1] * point[1];
}

static void make_runs(void) {
    for (int run = 0; run < RUNS; run++) {
        x[DIM * run] = (run + 0.5) / RUNS;
        x[DIM * run + 1] = fmod(0.618034 * run, 1);
        for (int k = 0; k < OUTPUTS; k++) y[OUTPUTS * run + k] = truth(x + DIM * run, k);
    }
}

static emuq_info described(void) {
    emuq_info info;
    OK(emuq_describe(&h, &info));
    return info;
}

/* Fits each row of `values` alone, and returns the blocks end to end. */
static char *fit_rows(int rows, const double *values, int64_t *size) {
    char *parts = NULL;
    double own[RUNS];
    emuq_gp_options options;
    OK(emuq_gp_defaults(&options));
    *size = 0;
    for (int k = 0; k < rows; k++) {
        for (int run = 0; run < RUNS; run++) own[run] = values[rows * run + k];
        OK(fit(options, DIM, RUNS, x, own, NULL));
        if (!parts) parts = memory(rows * h.block_size);
        memcpy(parts + *size, h.block, (size_t)described().block_size);
        *size += described().block_size;
    }
    return parts;
}

/* After a trip through a file, every prediction is near the truth and agrees with the others. */
static void check_predictions(int64_t parts, const char *summary) {
    enum { DRAWS = 2000 };
    double mean[RESULTS], again[RESULTS], variance[RESULTS], quantile[RESULTS], scores[RESULTS];
    double lower[DIM], upper[DIM], *draws = doubles((int64_t)RESULTS * DRAWS);
    emuq_emulator_info info;
    emuq_rng rng;
    reload();
    CHECK(described().kind == EMUQ_KIND_EMULATOR && described().block_size == h.block_size);
    OK(emuq_emulator_describe(&h, &info));
    CHECK(info.dim == DIM && info.outputs == OUTPUTS && info.runs == RUNS && info.parts == parts);
    char *text = memory(info.summary_size);
    REFUSED(emuq_emulator_summary(&h, info.summary_size - 1, text), EMUQ_ERROR_MEMORY, "needs");
    OK(emuq_emulator_summary(&h, info.summary_size, text));
    CHECK(strstr(text, summary) == text);
    OK(emuq_emulator_range(&h, DIM, lower, upper));
    CHECK(lower[0] == x[0] && upper[0] == x[DIM * RUNS - DIM] && lower[1] == 0);

    OK(emuq_emulator_mean(&h, DIM, OUTPUTS, POINTS, points, again));
    OK(emuq_emulator_predict(&h, EMUQ_OF_FUNCTION, DIM, OUTPUTS, POINTS, points, mean, variance));
    OK(emuq_emulator_quantile(&h, EMUQ_OF_RUN, 0.975, DIM, OUTPUTS, POINTS, points, quantile));
    OK(emuq_emulator_normal_scores(&h, DIM, OUTPUTS, POINTS, points, quantile, scores));
    REFUSED(emuq_emulator_mean(&h, DIM, 2, POINTS, points, again), EMUQ_ERROR_SHAPE,
            "outputs is 2");
    REFUSED(emuq_emulator_quantile(&h, 0, 0.5, DIM, OUTPUTS, POINTS, points, again),
            EMUQ_ERROR_VALUE, "of is 0");
    OK(emuq_emulator_joint_size(&h, POINTS, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_rng_init(&h, 1, 0, &rng));
    OK(emuq_emulator_draw(&h, &rng, DIM, OUTPUTS, POINTS, points, DRAWS, draws));
    for (int at = 0; at < RESULTS; at++) {
        double sum = 0;
        WITHIN(mean[at], truth(points + DIM * (at / OUTPUTS), at % OUTPUTS), 0.02);
        CLOSE(again[at], mean[at], 1e-12);
        WITHIN(scores[at], 1.959964, 1e-4);
        for (int draw = 0; draw < DRAWS; draw++) sum += draws[RESULTS * draw + at] - mean[at];
        WITHIN(sum, 0, 4.5 * sqrt(DRAWS * variance[at]));
    }
    reload();
}

static int32_t leave_one_out(double *observed, double *mean) {
    enum { ALL = OUTPUTS * RUNS };
    return emuq_emulator_leave_one_out(&h, OUTPUTS, RUNS, observed, mean, doubles(ALL),
                                       doubles(ALL));
}

static int is_named(int32_t (*read)(emuq_handle *, int64_t, char *), int64_t size,
                    const char *names) {
    char *text = memory(size);
    OK(read(&h, size, text));
    return strcmp(text, names) == 0 && size == (int64_t)strlen(names) + 1;
}

TEST(joined_outputs_keep_their_parts_and_names) {
    const char *inputs = "rain\n\xce\xb8", *outputs = "a\nb c\nd";
    int64_t size, offset, length;
    emuq_emulator_info info;
    make_runs();
    char *parts = fit_rows(OUTPUTS, y, &size);
    OK(emuq_independent_join_size(&h, size, parts, inputs, outputs, &h.block_size));
    allocate();
    REFUSED(emuq_independent_join(&h, size, parts, "a", NULL), EMUQ_ERROR_SHAPE, "1 input names");
    REFUSED(emuq_independent_join(&h, size, parts, "a\n\xff", ""), EMUQ_ERROR_VALUE, "UTF-8");
    REFUSED(emuq_independent_join(&h, size - 8, parts, "", ""), EMUQ_ERROR_MEMORY, "block holds");
    REFUSED(emuq_independent_join(&h, size - 1, parts, "", ""), EMUQ_ERROR_SHAPE, "multiple of 8");
    OK(emuq_independent_join(&h, size, parts, inputs, outputs));
    check_predictions(OUTPUTS, "3 independent outputs");
    OK(emuq_emulator_describe(&h, &info));
    CHECK(is_named(emuq_emulator_input_names, info.input_names_size, inputs));
    CHECK(is_named(emuq_emulator_output_names, info.output_names_size, outputs));
    REFUSED(emuq_embed_size(&h, EMUQ_LANGUAGE_C, "name", &length), EMUQ_ERROR_STATE, "embedded");
    h.origin = 1;
    OK(emuq_emulator_part(&h, OUTPUTS, &offset, &length));
    CHECK(memcmp((char *)h.block + offset, parts + size - length, (size_t)length) == 0);
    REFUSED(emuq_emulator_part(&h, 4, &offset, &length), EMUQ_ERROR_SHAPE, "there are 3");
}

TEST(an_emulator_of_any_kind_takes_names) {
    int64_t size;
    emuq_shared_options options;
    make_runs();
    OK(emuq_shared_defaults(&options));
    OK(emuq_shared_size(&h, &options, DIM, OUTPUTS, RUNS, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_shared_fit(&h, &options, DIM, OUTPUTS, RUNS, x, y, NULL));
    REFUSED(emuq_emulator_name_size(&h, "p\np", NULL, &size), EMUQ_ERROR_VALUE, "share a name");
    OK(emuq_emulator_name_size(&h, NULL, "a\nb\nc", &size));
    void *copy = memory(size);
    REFUSED(emuq_emulator_name(&h, NULL, "a\nb\nc", size - 8, copy), EMUQ_ERROR_MEMORY, "block");
    OK(emuq_emulator_name(&h, NULL, "a\nb\nc", size, copy));
    h.block = copy;
    h.block_size = size;
    CHECK(is_named(emuq_emulator_input_names, 1, ""));
    CHECK(is_named(emuq_emulator_output_names, 6, "a\nb\nc"));
}

TEST(a_composite_of_one_output_has_its_parts_covariance) {
    double own[RUNS], mean[2][POINTS], covariance[2][POINTS * POINTS];
    int64_t size;
    make_runs();
    for (int run = 0; run < RUNS; run++) own[run] = y[OUTPUTS * run];
    char *part = fit_rows(1, own, &size);
    for (int joined = 0; joined < 2; joined++) {
        if (joined) {
            OK(emuq_independent_join_size(&h, size, part, NULL, NULL, &h.block_size));
            allocate();
            OK(emuq_independent_join(&h, size, part, NULL, NULL));
        }
        CHECK(is_named(emuq_emulator_input_names, 1, ""));
        OK(emuq_emulator_joint_size(&h, POINTS, &h.scratch_size));
        h.scratch = memory(h.scratch_size);
        OK(emuq_emulator_covariance(&h, DIM, POINTS, points, mean[joined], covariance[joined]));
    }
    CHECK(mean[0][1] == mean[1][1] && covariance[0][1] == covariance[1][1] && covariance[1][0] > 0);
}

TEST(one_call_fits_independent_outputs_and_skips_nan) {
    double observed[OUTPUTS * RUNS], mean[OUTPUTS * RUNS];
    emuq_gp_options options;
    make_runs();
    y[1] = NAN;
    OK(emuq_gp_defaults(&options));
    OK(emuq_independent_size(&h, &options, DIM, OUTPUTS, RUNS, "p\nq", NULL, &h.block_size,
                             &h.scratch_size));
    allocate();
    OK(emuq_independent_fit(&h, &options, DIM, OUTPUTS, RUNS, x, y, NULL, "p\nq", NULL));
    OK(leave_one_out(observed, mean));
    CHECK(observed[0] == y[0] && observed[1] == y[OUTPUTS + 1] && isnan(mean[OUTPUTS * RUNS - 2]));
    check_predictions(OUTPUTS, "3 independent outputs");
    options.capacity = RUNS + 1;
    REFUSED(emuq_independent_fit(&h, &options, DIM, OUTPUTS, RUNS, x, y, NULL, NULL, NULL),
            EMUQ_ERROR_VALUE, "capacity");
}

TEST(outputs_share_a_factor_that_is_a_gaussian_process) {
    double observed[OUTPUTS * RUNS], mean[OUTPUTS * RUNS], variances[OUTPUTS], own[POINTS];
    double variance[RESULTS];
    int64_t offset, length;
    emuq_shared_options options;
    make_runs();
    OK(emuq_shared_defaults(&options));
    OK(emuq_shared_size(&h, &options, DIM, OUTPUTS, RUNS, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_shared_fit(&h, &options, DIM, OUTPUTS, RUNS, x, y, NULL));
    OK(leave_one_out(observed, mean));
    CHECK(observed[40] == y[40] && mean[40] != y[40] && fabs(mean[40] - y[40]) < 0.02);
    check_predictions(1, "3 outputs with one shared factor");
    REFUSED(emuq_shared_variances(&h, 2, variances), EMUQ_ERROR_SHAPE, "needs 3");
    OK(emuq_shared_variances(&h, OUTPUTS, variances));
    OK(emuq_emulator_predict(&h, EMUQ_OF_FUNCTION, DIM, OUTPUTS, POINTS, points, mean, variance));
    OK(emuq_emulator_part(&h, 0, &offset, &length));
    h.block = (char *)h.block + offset;
    h.block_size = length;
    OK(emuq_gp_predict(&h, DIM, POINTS, points, mean, own));
    CLOSE(variance[OUTPUTS + 2] / own[1], variances[2], 1e-12);
    REFUSED(emuq_shared_variances(&h, OUTPUTS, variances), EMUQ_ERROR_STATE, "shared factor");
}

TEST(principal_components_are_the_same_fitted_whole_or_joined) {
    double coefficients[OUTPUTS * RUNS];
    int64_t size;
    emuq_gp_options options;
    emuq_expansion_options keep;
    emuq_expansion_info info;
    make_runs();
    OK(emuq_gp_defaults(&options));
    OK(emuq_expansion_defaults(&keep));
    OK(emuq_components_size(&h, &options, &keep, DIM, OUTPUTS, RUNS, &h.block_size,
                            &h.scratch_size));
    allocate();
    OK(emuq_components_fit(&h, &options, &keep, DIM, OUTPUTS, RUNS, x, y, NULL, NULL));
    check_predictions(OUTPUTS, "3 principal components of 3 outputs");
    OK(leave_one_out(coefficients, doubles(COUNT(y))));
    CHECK(coefficients[0] == y[0] && coefficients[COUNT(y) - 1] == y[COUNT(y) - 1]);
    OK(emuq_expansion_describe(&h, &info));
    CHECK(info.values == OUTPUTS && info.modes == OUTPUTS);
    const emuq_handle whole = h;

    OK(emuq_expansion_samples_size(&h, &keep, OUTPUTS, RUNS, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_expansion_of_samples(&h, &keep, OUTPUTS, RUNS, y, NULL));
    OK(emuq_expansion_coefficients(&h, OUTPUTS, OUTPUTS, RUNS, y, coefficients));
    const emuq_handle basis = h;
    char *parts = fit_rows(OUTPUTS, coefficients, &size);
    OK(emuq_components_join_size(&h, basis.block_size, basis.block, size, parts, &h.block_size));
    allocate();
    OK(emuq_components_join(&h, basis.block_size, basis.block, size, parts));
    CHECK(h.block_size == whole.block_size && !memcmp(h.block, whole.block, (size_t)h.block_size));
}

/* The eigenvalues of ((2, 1), (1, 2)) are 3 and 1, and the first vector is along (1, 1). */
TEST(an_expansion_of_a_matrix_or_a_kernel_has_the_known_mode) {
    const double covariance[] = {2, 1, 1, 2}, centre[] = {5, 7}, places[] = {0, 3 * log(2)};
    double mean[2], mode[2], variance, remainder[2], field[2], coefficient = 2;
    const emuq_expansion_options keep = {.share = 0.7};
    emuq_expansion_info info;
    for (int kernel = 0; kernel < 2; kernel++) {
        OK(emuq_expansion_size(&h, &keep, 2, &h.block_size, &h.scratch_size));
        allocate();
        REFUSED(emuq_expansion_of_matrix(&h, &keep, 2, (double[]){1, 2, 2, 1}, NULL, NULL),
                EMUQ_ERROR_VALUE, "eigenvalue");
        OK(kernel ? emuq_expansion_of_kernel(&h, &keep, EMUQ_CORRELATION_EXPONENTIAL, 2, 1, 2,
                                             places, (double[]){3}, centre, NULL)
                  : emuq_expansion_of_matrix(&h, &keep, 2, covariance, centre, NULL));
        reload();
        OK(emuq_expansion_describe(&h, &info));
        CHECK(described().kind == EMUQ_KIND_EXPANSION && info.values == 2 && info.modes == 1);
        CLOSE(info.share * info.total_variance, 3, 1e-14);
        OK(emuq_expansion_read(&h, 2, 1, mean, mode, NULL, remainder));
        OK(emuq_expansion_read(&h, 2, 1, NULL, NULL, &variance, NULL));
        CLOSE(variance, 3, 1e-14);
        CLOSE(mode[1], sqrt(1.5), 1e-14);
        CLOSE(remainder[0], 0.5, 1e-14);
        OK(emuq_expansion_fields(&h, 2, 1, 1, &coefficient, field));
        CLOSE(field[1], mean[1] + 2 * sqrt(1.5), 1e-14);
        OK(emuq_expansion_coefficients(&h, 2, 1, 1, field, &variance));
        CLOSE(variance, coefficient, 1e-14);
        REFUSED(emuq_expansion_fields(&h, 2, 2, 1, mode, field), EMUQ_ERROR_SHAPE, "modes is 2");
    }
}
