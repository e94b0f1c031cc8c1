/* The particle filter, against the Kalman filter and on hard inputs. */
#include "support.h"

enum { PARTICLES = 1000, YEARS = 100, SEEDS = 12 };
static const double noise_variance = 15099, step_variance = 1469.1;

static double log_normal(double gap, double variance) {
    return -0.5 * (gap * gap / variance + log(8 * atan(1) * variance));
}

static void start(int dim, int64_t times, int64_t seed, int32_t resampling) {
    emuq_filter_options options;
    OK(emuq_filter_defaults(&options));
    options.particles = PARTICLES;
    options.times = times;
    options.seed = seed;
    options.resampling = resampling;
    OK(emuq_filter_size(&h, &options, dim, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_filter_init(&h, &options, dim));
}

static emuq_filter_info describe(void) {
    emuq_filter_info info;
    OK(emuq_filter_describe(&h, &info));
    return info;
}

static double moved(int64_t year, double level, double noise) {
    return year == 0 ? 1000 + 200 * noise : level + sqrt(step_variance) * noise;
}

static int32_t local_level(emuq_handle *handle, const emuq_request *request, void *context) {
    double flow = ((const double *)context)[request->time], *out = request->out;
    if (request->task == EMUQ_TASK_WEIGH) {
        for (int i = 0; i < PARTICLES; i++)
            out[i] = log_normal(flow - request->in[i], noise_variance);
        return isnan(flow) ? EMUQ_RUN_MISSING : EMUQ_RUN_OK;
    }
    OK(emuq_runs_normals(handle, &request->runs, 0, PARTICLES, out));
    for (int i = 0; i < PARTICLES; i++)
        out[i] = moved(request->time, request->in_dim ? request->in[i] : 0, out[i]);
    return EMUQ_RUN_OK;
}

/* Each returns the states, or null if the block has them. */
static const double *filter_in_block(double *flow, int seed) {
    start(1, YEARS, seed, 1 + seed % 4);
    OK(emuq_run(&h, local_level, flow));
    return NULL;
}

static const double *filter_with_caller(double *flow, int seed) {
    static double levels[PARTICLES], values[PARTICLES];
    static int32_t from[PARTICLES], to[PARTICLES];
    emuq_rng rng;
    start(0, 0, seed, 1 + seed % 4);
    OK(emuq_rng_init(&h, seed, 0, &rng));
    for (int year = 0; year < YEARS; year++) {
        int64_t copies;
        OK(emuq_filter_plan(&h, PARTICLES, from, to, &copies));
        while (copies-- > 0) levels[to[copies]] = levels[from[copies]];
        OK(emuq_rng_normals(&h, &rng, PARTICLES, values));
        for (int i = 0; i < PARTICLES; i++) {
            levels[i] = moved(year, levels[i], values[i]);
            values[i] = log_normal(flow[year] - levels[i], noise_variance);
        }
        OK(isnan(flow[year]) ? emuq_filter_skip(&h) : emuq_filter_update(&h, PARTICLES, values));
    }
    return levels;
}

/* The sum of squared errors gives the standard error, so this needs no figure for the spread. */
static void expect_zero_mean(const double *errors, double largest_standard_error) {
    double mean = 0, squares = 0;
    for (int i = 0; i < SEEDS; i++) mean += errors[i] / SEEDS;
    for (int i = 0; i < SEEDS; i++) squares += pow(errors[i] - mean, 2);
    double standard_error = sqrt(squares / (SEEDS * (SEEDS - 1)));
    CHECK(standard_error < largest_standard_error);
    WITHIN(mean, 0, 5 * standard_error);
}

static void check_series(const char *series, const double *(*run)(double *, int)) {
    table nile = reference("nile"), kalman = reference("nile_kalman");
    const row *last = kalman.rows;
    while (!is(last, 0, series) || !is(last, 1, "1970")) last++;
    double flow[YEARS], errors[4][SEEDS], sd = sqrt(number(last, 4)), one_sd_up = 0.841344746;
    for (int year = 0; year < YEARS; year++) {
        int gap = is(last, 0, "gaps") && year / 20 % 2 == 1;
        int end = is(last, 0, "ends") && (year < 3 || year >= 97);
        flow[year] = gap || end ? NAN : number(&nile.rows[year], 1);
    }
    for (int seed = 0; seed < SEEDS; seed++) {
        const double *x = run(flow, seed);
        double mean, variance, quantile;
        OK(emuq_filter_moments(&h, 1, PARTICLES, x, &mean, &variance));
        OK(emuq_filter_quantiles(&h, 1, PARTICLES, x, 1, &one_sd_up, &quantile));
        errors[0][seed] = exp(describe().log_likelihood - number(last, 2)) - 1;
        errors[1][seed] = (mean - number(last, 3)) / sd;
        errors[2][seed] = sqrt(variance) / sd - 1;
        errors[3][seed] = (quantile - number(last, 3)) / sd - 1;
    }
    for (int k = 0; k < 4; k++) expect_zero_mean(errors[k], k == 0 ? 0.2 : 0.04);
}

TEST(the_nile_series_agree_with_the_kalman_filter) {
    check_series("full", filter_in_block);
    check_series("ends", filter_in_block);
    check_series("gaps", filter_with_caller);
}

TEST(a_series_that_is_all_missing_has_likelihood_one) {
    double flow[YEARS];
    for (int year = 0; year < YEARS; year++) flow[year] = NAN;
    filter_in_block(flow, 0);
    emuq_filter_info info = describe();
    CHECK(info.log_likelihood == 0 && info.times == YEARS && info.resamplings == 0);
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.effective_size == PARTICLES);
}

TEST(an_extreme_observation_is_finite_and_an_impossible_one_ends_the_filter) {
    double x[PARTICLES], log_density[PARTICLES], inside = 0.682689492;
    int32_t ancestors[PARTICLES];
    emuq_rng rng;
    start(0, 0, 0, EMUQ_RESAMPLING_SYSTEMATIC);
    for (int i = 0; i < PARTICLES; i++) log_density[i] = log_normal(50, 1);
    OK(emuq_filter_update(&h, PARTICLES, log_density));
    WITHIN(describe().log_likelihood, -1250.918939, 1e-6);
    REFUSED(emuq_filter_update(&h, PARTICLES, log_density), EMUQ_ERROR_STATE, "resample");

    start(0, 0, 0, EMUQ_RESAMPLING_SYSTEMATIC);
    OK(emuq_rng_init(&h, 0, 0, &rng));
    OK(emuq_rng_normals(&h, &rng, PARTICLES, x));
    for (int i = 0; i < PARTICLES; i++) log_density[i] = log(fabs(x[i]) < 1 ? 0.5 : 0);
    OK(emuq_filter_update(&h, PARTICLES, log_density));
    WITHIN(describe().log_likelihood, -1.074862, 4 * sqrt((1 / inside - 1) / PARTICLES));
    OK(emuq_filter_resample(&h, PARTICLES, ancestors));
    for (int i = 0; i < PARTICLES; i++) log_density[i] = -INFINITY;
    OK(emuq_filter_update(&h, PARTICLES, log_density));
    emuq_filter_info info = describe();
    CHECK(info.ending == EMUQ_ENDING_DIED && info.times == 1 && info.log_likelihood == -INFINITY);
}

TEST(ancestors_count_from_the_origin_and_leave_survivors_in_place) {
    double log_density[PARTICLES], weights[PARTICLES];
    int32_t ancestors[PARTICLES];
    start(0, 0, 0, EMUQ_RESAMPLING_SYSTEMATIC);
    h.origin = 1;
    for (int i = 0; i < PARTICLES; i++) log_density[i] = i == 4 || i == 9 ? 0 : NAN;
    OK(emuq_filter_update(&h, PARTICLES, log_density));
    OK(emuq_filter_weights(&h, PARTICLES, weights));
    CHECK(weights[4] == 0.5 && weights[5] == 0 && describe().failed == PARTICLES - 2);
    OK(emuq_filter_resample(&h, PARTICLES, ancestors));
    CHECK(ancestors[4] == 5 && ancestors[9] == 10);
    for (int i = 0; i < PARTICLES; i++) CHECK(ancestors[i] == 5 || ancestors[i] == 10);
}

TEST(weights_that_do_not_quite_sum_to_one_never_pick_a_zero) {
    const double weights[] = {0, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0};
    int32_t ancestors[11];
    emuq_rng rng = {{0}};
    OK(emuq_resample_systematic(&h, 1 - 0x1p-53, 11, weights + 1, ancestors));
    for (int i = 0; i < 11; i++) CHECK(ancestors[i] >= 0 && ancestors[i] <= 9);
    OK(emuq_resample_systematic(&h, 0, 11, weights, ancestors));
    for (int i = 0; i < 11; i++) CHECK(ancestors[i] >= 1 && ancestors[i] <= 10);
    for (int32_t scheme = EMUQ_RESAMPLING_SYSTEMATIC; scheme <= EMUQ_RESAMPLING_MULTINOMIAL;
         scheme++) {
        OK(emuq_resample_size(&h, scheme, 11, &h.scratch_size));
        allocate();
        OK(emuq_resample(&h, scheme, &rng, 11, weights, ancestors));
        for (int i = 0; i < 11; i++) CHECK(ancestors[i] >= 1 && ancestors[i] <= 10);
    }
}
