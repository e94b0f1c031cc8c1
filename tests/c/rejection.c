/* Rejection ABC, against quadrature and on hard inputs. */
#include "support.h"

enum { DRAWS = 2000 };
static double draws[DRAWS];

static emuq_rejection_options within(double tolerance) {
    emuq_rejection_options options;
    OK(emuq_rejection_defaults(&options));
    options.draws = DRAWS;
    options.tolerance = tolerance;
    return options;
}

static void start(emuq_rejection_options options, double lower, double upper, double observed,
                  const emuq_dist *error) {
    const emuq_dist prior = {EMUQ_DIST_UNIFORM, {lower, upper}};
    OK(emuq_rejection_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_rejection_init(&h, &options, 1, &prior, 1, &observed, NULL, error));
}

static emuq_rejection_info results(void) {
    emuq_rejection_info info;
    OK(emuq_rejection_describe(&h, &info));
    OK(emuq_draws(&h, 1, info.kept, draws));
    return info;
}

static void expect_share(double found, double p, double trials) {
    WITHIN(found, p, 4.5 * sqrt(p * (1 - p) / trials) + 1 / trials);
}

static double share_below(double theta) {
    int below = 0;
    for (int i = 0; i < DRAWS; i++) below += draws[i] <= theta;
    return (double)below / DRAWS;
}

static void expect_mean(double mean, double sd) {
    double sum = 0;
    for (int i = 0; i < DRAWS; i++) sum += draws[i];
    WITHIN(sum / DRAWS, mean, 4.5 * sd / sqrt(DRAWS));
}

static int32_t cubic(emuq_handle *handle, const emuq_request *request, void *context) {
    (void)context;
    OK(emuq_runs_normals(handle, &request->runs, 0, request->n, request->out));
    for (int64_t i = 0; i < request->n; i++) {
        double theta = request->in[i], square = theta * theta;
        request->out[i] = 2 * theta * (square - 4) + sqrt(0.1 + square) * request->out[i];
    }
    return EMUQ_RUN_OK;
}

TEST(the_cubic_toy_has_the_reference_posteriors) {
    const emuq_dist error = {EMUQ_DIST_NORMAL, {0, 1}};
    table cases = reference("abc_summary"), cdf = reference("abc_cdf");
    for (int index = 0; index < cases.count; index++) {
        const row *entry = &cases.rows[index];
        if (is(entry, 0, "exact")) continue;
        if (is(entry, 0, "gaussian1"))
            start(within(EMUQ_CLOSEST), -10, 10, 2, &error);
        else
            start(within(strtod(entry->cells[0] + strlen("eps"), NULL)), -10, 10, 2, NULL);
        OK(emuq_run(&h, cubic, NULL));
        emuq_rejection_info info = results();
        CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.kept == DRAWS);
        expect_share(info.acceptance, number(entry, 1), (double)info.simulations);
        expect_mean(number(entry, 3), number(entry, 4));
        for (const row *point = cdf.rows; point < cdf.rows + cdf.count; point += 10)
            expect_share(share_below(number(point, 0)), number(point, 1 + index), DRAWS);
    }
}

TEST(the_closest_are_those_within_the_tolerance_that_they_report) {
    double closest[DRAWS], outputs[DRAWS], distances[DRAWS];
    start(within(EMUQ_CLOSEST), -10, 10, 2, NULL);
    OK(emuq_run(&h, cubic, NULL));
    emuq_rejection_info info = results();
    CHECK(info.simulations == 100 * DRAWS);
    memcpy(closest, draws, sizeof draws);
    start(within(info.tolerance), -10, 10, 2, NULL);
    OK(emuq_run(&h, cubic, NULL));
    results();
    OK(emuq_rejection_outputs(&h, 1, DRAWS, outputs, distances));
    for (int i = 0; i < DRAWS; i++)
        CHECK(draws[i] == closest[i] && distances[i] == fabs(outputs[i] - 2));
}

static int32_t binomial(emuq_handle *handle, const emuq_request *request, const double *theta,
                        double *successes, emuq_rng *rng, void *context) {
    double trials[10];
    (void)request, (void)context;
    OK(emuq_rng_uniforms(handle, rng, 10, trials));
    *successes = 0;
    for (int i = 0; i < 10; i++) *successes += trials[i] < *theta;
    return EMUQ_RUN_OK;
}

TEST(a_tolerance_of_zero_asks_for_exact_matches) {
    emuq_rejection_options options = within(0);
    start(options, 0, 1, 3, NULL);
    OK(emuq_run_each(&h, binomial, NULL));
    emuq_rejection_info info = results();
    expect_share(info.acceptance, 1.0 / 11, (double)info.simulations);
    expect_mean(1.0 / 3, 0.130744);

    options.budget = 3000;
    start(options, 0, 1, 3.5, NULL);
    OK(emuq_run_each(&h, binomial, NULL));
    info = results();
    CHECK(info.ending == EMUQ_ENDING_BUDGET && info.kept == 0 && info.simulations == 3000);
    REFUSED(emuq_draws(&h, 1, 1, draws), EMUQ_ERROR_SHAPE, "only 0 draws");
}

/* Fails below zero, by NaN or by saying so. */
static int32_t root(emuq_handle *handle, const emuq_request *request, const double *theta,
                    double *out, emuq_rng *rng, void *context) {
    (void)handle, (void)request, (void)rng, (void)context;
    *out = *theta < -0.5 ? 0.5 : sqrt(*theta);
    return *theta < -0.5 ? EMUQ_RUN_FAILED : EMUQ_RUN_OK;
}

TEST(failed_runs_are_rejected_and_counted) {
    start(within(0.1), -1, 1, 0.5, NULL);
    h.origin = 1;
    OK(emuq_run_each(&h, root, NULL));
    emuq_rejection_info info = results();
    expect_share(info.acceptance, 0.1, (double)info.simulations);
    expect_share((double)info.failed / (double)info.simulations, 0.5, (double)info.simulations);
    CHECK(share_below(0.16 - 1e-12) == 0 && share_below(0.36 + 1e-12) == 1);
    expect_mean(0.26, 0.2 / sqrt(12));
}

TEST(copied_answers_in_pieces_and_across_restarts_give_the_same_draws) {
    enum { KEPT = 50, PIECE = 37 };
    double whole[KEPT], x[PIECE], y[PIECE];
    emuq_rejection_options options = within(5);
    emuq_work request;
    options.draws = KEPT;
    start(options, -10, 10, 2, NULL);
    OK(emuq_run(&h, cubic, NULL));
    OK(emuq_draws(&h, 1, KEPT, whole));

    start(options, -10, 10, 2, NULL);
    while (OK(emuq_next(&h, &request)) == EMUQ_EVALUATE) {
        emuq_request piece = {.n = request.n < PIECE ? request.n : PIECE,
                              .in = x,
                              .out = y,
                              .runs = {request.seed, request.before}};
        OK(emuq_inputs(&h, 1, piece.n, x));
        cubic(&h, &piece, NULL);
        OK(emuq_answer(&h, 1, piece.n, y));
        reload();
    }
    CHECK(results().kept == KEPT);
    for (int i = 0; i < KEPT; i++) CHECK(draws[i] == whole[i]);
    REFUSED(emuq_answer(&h, 1, 1, y), EMUQ_ERROR_STATE, "ended");
}

TEST(calls_out_of_order_are_refused) {
    emuq_request request;
    start(within(1), -10, 10, 2, NULL);
    REFUSED(emuq_tell(&h, 1, 0, 1, EMUQ_RUN_OK), EMUQ_ERROR_STATE, "ask first");
    OK(emuq_ask(&h, &request));
    OK(emuq_tell(&h, request.ticket, 3, 2, EMUQ_RUN_FAILED));
    REFUSED(emuq_tell(&h, request.ticket, 4, 1, EMUQ_RUN_OK), EMUQ_ERROR_STATE, "already");
    REFUSED(emuq_tell(&h, 7, 0, 1, EMUQ_RUN_OK), EMUQ_ERROR_STATE, "ticket 7");
    REFUSED(emuq_tell(&h, request.ticket, request.n, 1, EMUQ_RUN_OK), EMUQ_ERROR_SHAPE, "first");
    REFUSED(emuq_tell(&h, request.ticket, 0, 1, 9), EMUQ_ERROR_VALUE, "outcome is 9");
    REFUSED(emuq_tell_f32(&h, request.ticket, 0, 1, EMUQ_RUN_OK), EMUQ_ERROR_STATE, "32-bit");
    REFUSED(emuq_filter_skip(&h), EMUQ_ERROR_STATE, "needs a particle filter");
}

TEST(senseless_options_are_refused) {
    const emuq_dist prior = {EMUQ_DIST_NORMAL, {0, 1}}, flat = {EMUQ_DIST_NORMAL, {0, 0}};
    const double observed = 0, missing = NAN;
    emuq_rejection_options options = within(1), lost = within(NAN), negative = within(-1);
    start(options, -10, 10, 2, NULL);
#define INIT(options, prior, observed, errors)                                                     \
    emuq_rejection_init(&h, options, 1, prior, 1, observed, NULL, errors)
    REFUSED(INIT(&lost, &prior, &observed, NULL), EMUQ_ERROR_VALUE, "tolerance is NaN");
    REFUSED(INIT(&negative, &prior, &observed, NULL), EMUQ_ERROR_VALUE, "tolerance is -1");
    REFUSED(INIT(&options, &flat, &observed, NULL), EMUQ_ERROR_VALUE, "sd is 0");
    REFUSED(INIT(&options, &prior, &missing, NULL), EMUQ_ERROR_VALUE, "observed[0] is NaN");
    REFUSED(INIT(&options, &prior, &observed, &prior), EMUQ_ERROR_VALUE, "tolerance has no use");
}

TEST(a_negative_distance_is_refused_and_not_kept) {
    const emuq_dist prior = {EMUQ_DIST_NORMAL, {0, 1}};
    emuq_rejection_options options = within(1);
    emuq_work work;
    options.distance = EMUQ_DISTANCE_USER;
    OK(emuq_rejection_size(&h, &options, 1, 0, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_rejection_init(&h, &options, 1, &prior, 0, NULL, NULL, NULL));
    OK(emuq_next(&h, &work));
    REFUSED(emuq_answer(&h, 1, 2, (double[]){0.5, -1}), EMUQ_ERROR_VALUE, "negative");
}
