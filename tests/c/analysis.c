/* Sensitivity, validation, uncertainty analysis and design. */
#include "support.h"

enum { DIM = 3, RUNS = 30 };
static const emuq_dist priors[DIM] = {
    {EMUQ_DIST_UNIFORM, {0, 1}}, {EMUQ_DIST_UNIFORM, {0, 2}}, {EMUQ_DIST_NORMAL, {1, 0.5}}};

/* Under the priors its mean is 0.5, and its terms' variances are 1/12, 4/12 and 3/12. */
static double plane(const double *x) { return x[0] + x[1] - x[2]; }

static int32_t simulate(emuq_handle *handle, const emuq_request *request, const double *in,
                        double *out, emuq_rng *rng, void *context) {
    (void)handle, (void)rng, (void)context;
    for (int k = 0; k < request->out_dim; k++) out[k] = k == 0 ? plane(in) : 47.11;
    return EMUQ_RUN_OK;
}

static void rescratch(int64_t size) {
    h.scratch_size = size;
    h.scratch = memory(size);
}

/* Sobol' points through the priors, and their outputs. */
static void sample(int seed, int n, double *x, double *y) {
    double *unit = doubles(DIM * n);
    OK(emuq_sobol_points(&h, seed, 0, DIM, n, unit));
    OK(emuq_design_map(&h, DIM, priors, n, unit, x));
    for (int i = 0; i < n; i++) y[i] = plane(x + DIM * i);
}

static void fit_plane(int32_t trend, double variance) {
    double x[DIM * RUNS], y[RUNS];
    sample(1, RUNS, x, y);
    OK(fit(stated(EMUQ_KERNEL_MATERN52, trend, variance, 0), DIM, RUNS, x, y, (double[]){2, 2, 2}));
}

static void start_study(int32_t method, int outputs, int groups, const int32_t *members) {
    emuq_sensitivity_options options;
    OK(emuq_sensitivity_defaults(&options));
    options.method = method;
    options.rows = 512;
    options.joint_points = 96;
    OK(emuq_sensitivity_size(&h, &options, DIM, outputs, groups, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_sensitivity_init(&h, &options, DIM, priors, outputs, groups, members));
}

TEST(a_study_refuses_nan_resumes_from_a_file_and_finds_the_indices) {
    emuq_request request;
    emuq_interval indices[2 * DIM];
    emuq_sensitivity_output summaries[2];
    emuq_sensitivity_info info;
    start_study(EMUQ_METHOD_SOBOL, 2, 0, NULL);
    CHECK(emuq_ask(&h, &request) == EMUQ_EVALUATE);
    REFUSED(emuq_tell(&h, request.ticket, 0, 1, EMUQ_RUN_OK), EMUQ_ERROR_VALUE, "out[0] is NaN");
    OK(emuq_answer(&h, 2, 1, (double[]){plane(request.in), 47.11}));
    REFUSED(emuq_sensitivity_summary(&h, 2, summaries), EMUQ_ERROR_STATE, "no results yet");
    reload();
    h.origin = 1;
    OK(emuq_run_each(&h, simulate, NULL));
    OK(emuq_sensitivity_describe(&h, &info));
    CHECK(info.simulations == 2560 && info.planned == 2560 && info.results == DIM);
    OK(emuq_sensitivity_results(&h, EMUQ_STATISTIC_TOTAL, DIM, 2, indices));
    for (int i = 0; i < DIM; i++) {
        double truth = (double[]){0.125, 0.5, 0.375}[i];
        CHECK(indices[i].lower < truth && truth < indices[i].upper);
        CHECK(indices[i].sampling_sd < 0.04 && indices[i].emulator_sd == 0);
        CHECK(indices[DIM + i].upper == 0);
    }
    OK(emuq_sensitivity_summary(&h, 2, summaries));
    CHECK(summaries[0].best == 2 && summaries[1].best == -1 && summaries[1].variance == 0);
    REFUSED(emuq_sensitivity_results(&h, EMUQ_STATISTIC_TOTAL, 2, DIM, indices), EMUQ_ERROR_SHAPE,
            "results");
}

TEST(an_emulator_answers_grouped_indices_and_main_effects) {
    emuq_interval found[DIM * 21];
    double grid[DIM * 21];
    int64_t size;
    fit_plane(EMUQ_TREND_LINEAR, 1e-6);
    const emuq_handle emulator = h;
    for (int grouped = 0; grouped < 2; grouped++) {
        int32_t method = grouped ? EMUQ_METHOD_SOBOL : EMUQ_METHOD_MAIN_EFFECTS;
        start_study(method, 1, grouped, (int32_t[]){1, 1, 0});
        OK(emuq_sensitivity_emulate_size(&h, emulator.block_size, emulator.block, &size));
        REFUSED(emuq_sensitivity_emulate(&h, h.block_size, h.block), EMUQ_ERROR_POINTER, "overlap");
        rescratch(size);
        OK(emuq_sensitivity_emulate(&h, emulator.block_size, emulator.block));
        if (grouped) continue;
        OK(emuq_sensitivity_grid(&h, 21, DIM, grid));
        OK(emuq_sensitivity_results(&h, EMUQ_STATISTIC_MAIN_EFFECT, COUNT(found), 1, found));
        for (int i = 42; i < 63; i++)
            WITHIN(found[i].value, 1 - grid[i], 4.5 * found[i].sampling_sd);
    }
    OK(emuq_sensitivity_results(&h, EMUQ_STATISTIC_FIRST_ORDER, 1, 1, found));
    CHECK(found->lower < 0.625 && 0.625 < found->upper && found->emulator_sd > 0);
}

TEST(validation_names_a_bias_and_counts_runs_from_the_origin) {
    enum { N = 20 };
    double x[DIM * N], y[RUNS], mean[RUNS], lower[RUNS], upper[RUNS], scores[RUNS], errors[N];
    int64_t order[N], size, positions = 0;
    char text[EMUQ_SENTENCE_SIZE];
    emuq_validation_options options;
    emuq_validation_report report;
    fit_plane(EMUQ_TREND_LINEAR, 1);
    OK(emuq_validation_defaults(&options));
    OK(emuq_validation_leave_one_out(&h, &options, 1, RUNS, y, mean, lower, upper, scores,
                                     &report));
    CHECK(report.runs == RUNS && report.pivots == 0 && report.coverage == 1);
    sample(2, N, x, y);
    for (int i = 0; i < N; i++) y[i] -= 1;
    OK(emuq_validation_hold_out_size(&h, N, N, &size));
    rescratch(size);
    h.origin = 1;
    OK(emuq_validation_hold_out(&h, &options, DIM, 1, N, x, y, mean, lower, upper, scores, N,
                                errors, order, &report));
    double squares = 0;
    for (int i = 0; i < N; positions += order[i++]) squares += errors[i] * errors[i];
    CHECK(report.pivots == N && positions == N * (N + 1) / 2);
    CLOSE(report.mahalanobis, squares, 1e-12);
    CLOSE(report.rmse, 1, 1e-9);
    OK(emuq_validation_sentence(&h, &report, sizeof text, text));
    CHECK(report.verdict == EMUQ_VERDICT_BIASED && strstr(text, "predictions are too high"));
    OK(emuq_validation_hold_out(&h, &options, DIM, 1, N, x, y, mean, NULL, NULL, scores, 0, NULL,
                                NULL, &report));
    CHECK(report.verdict == EMUQ_VERDICT_BIASED && report.pivots == 0);
    REFUSED(emuq_validation_hold_out(&h, &options, DIM, 1, N, x, y, mean, lower, lower, scores, 0,
                                     NULL, NULL, &report),
            EMUQ_ERROR_POINTER, "upper overlaps lower");
}

TEST(uncertainty_analysis_gives_the_moments_of_a_sum) {
    emuq_uncertainty_options options;
    emuq_interval mean, variance, median, cdf[3];
    double thresholds[3];
    int64_t size;
    fit_plane(EMUQ_TREND_LINEAR, 1e-6);
    OK(emuq_uncertainty_thresholds_size(&h, &size));
    rescratch(size);
    OK(emuq_uncertainty_thresholds(&h, DIM, priors, 1, 3, thresholds));
    thresholds[1] = 0.5;
    OK(emuq_uncertainty_defaults(&options));
    options.points = 128;
    OK(emuq_uncertainty_size(&h, &options, 1, 3, &size));
    rescratch(size);
    OK(emuq_uncertainty(&h, &options, DIM, priors, 1, 1, (double[]){0.5}, 3, thresholds, &mean,
                        &variance, &median, cdf));
    WITHIN(mean.value, 0.5, 4.5 * mean.sampling_sd);
    WITHIN(variance.value, 8.0 / 12, 4.5 * variance.sampling_sd);
    WITHIN(median.value, 0.5, 4.5 * median.sampling_sd);
    WITHIN(cdf[1].value, 0.5, 4.5 * cdf[1].sampling_sd);
    CHECK(cdf[0].upper < 0.01 && cdf[2].lower > 0.99 && variance.sampling_sd < 0.02);
}

TEST(new_runs_go_where_the_design_has_none) {
    double x[DIM * RUNS], y[RUNS], next[2 * DIM], left[2];
    emuq_design_next_options options;
    int64_t size;
    OK(emuq_design_extend_size(&h, 1, 1, &h.scratch_size));
    allocate();
    OK(emuq_design_extend(&h, 1, 1, priors + 1, 3, (double[]){0.25, 0.75, 1.75}, 1, next));
    WITHIN(next[0], 1.25, 0.01);

    fit_plane(EMUQ_TREND_CONSTANT, 1);
    /* Two candidates repeat a run, and so have nothing to offer. */
    sample(1, 3, x, y);
    x[2 * DIM] = 1 - x[2 * DIM];
    OK(emuq_design_next_defaults(&options));
    options.reference = 64;
    OK(emuq_design_next_size(&h, &options, 3, 2, &size));
    rescratch(size);
    OK(emuq_design_next(&h, &options, DIM, priors, 3, x, 2, next, left));
    CHECK(next[0] == x[2 * DIM] && left[0] < 1);
    CLOSE(left[1], left[0], 1e-6);
    REFUSED(emuq_design_next(&h, &options, DIM, priors, 1, x, 2, next, left), EMUQ_ERROR_SHAPE,
            "candidates is 1");
}
