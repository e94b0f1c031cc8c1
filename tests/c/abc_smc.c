/* ABC-SMC: a posterior at the edge of its prior, giving up, resuming, and what it refuses. */
#include "support.h"

enum { DRAWS = 400, TRIALS = 20 };
static const emuq_dist CHANCE = {EMUQ_DIST_UNIFORM, {0, 1}};
static const double NONE = 0;

static emuq_abc_smc_options start(double tolerance, int64_t budget) {
    emuq_abc_smc_options options;
    OK(emuq_abc_smc_defaults(&options));
    options.draws = DRAWS;
    options.tolerance = tolerance;
    options.budget = budget;
    OK(emuq_abc_smc_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_abc_smc_init(&h, &options, 1, &CHANCE, 1, &NONE, NULL));
    return options;
}

/* Counts successes, and gives up on a run once it has too many. */
static int32_t binomial(emuq_handle *handle, const emuq_request *request, void *context) {
    double threshold, scale, *uniforms = context;
    OK(emuq_abc_threshold(handle, &threshold, 1, &scale));
    for (int64_t i = 0; i < request->n; i++) request->out[i] = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        OK(emuq_runs_uniforms(handle, &request->runs, trial, request->n, uniforms));
        for (int64_t i = 0; i < request->n; i++) {
            request->out[i] += uniforms[i] < request->in[i];
            if (request->out[i] / scale > threshold) request->out[i] = EMUQ_GAVE_UP;
        }
    }
    return EMUQ_RUN_OK;
}

static emuq_abc_smc_info finish(void) {
    emuq_abc_smc_info info;
    OK(emuq_run(&h, binomial, doubles(1024)));
    reload();
    OK(emuq_abc_smc_describe(&h, &info));
    return info;
}

TEST(abc_smc_reaches_exact_matches_with_a_simulator_that_gives_up) {
    start(0, EMUQ_USUAL_BUDGET);
    emuq_abc_smc_info info = finish();
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.tolerance == 0 && info.draws == DRAWS);
    CHECK(info.gave_up > 0 && info.failed == 0 && info.error < 0.05);
    WITHIN(info.log_evidence, -log(21), 4.5 * info.error);

    int64_t n = info.particles;
    double *x = doubles(n), *y = doubles(n), *distances = doubles(n), *weights = doubles(n);
    double scale, mean = 0, sum = 0;
    OK(emuq_abc_smc_population(&h, 1, 1, n, x, y, distances, weights, &scale));
    for (int64_t i = 0; i < n; i++) {
        CHECK(y[i] == 0 && distances[i] == 0 && scale == 1);
        mean += weights[i] * x[i];
    }
    WITHIN(mean, 1.0 / 22, 4.5 * 0.0434 / sqrt(info.effective));
    REFUSED(emuq_abc_smc_population(&h, 1, 1, 1, x, y, distances, weights, &scale),
            EMUQ_ERROR_SHAPE, "n is 1");
    OK(emuq_draws(&h, 1, DRAWS, x));
    for (int i = 0; i < DRAWS; i++) sum += x[i];
    WITHIN(sum / DRAWS, mean, 0.0434 / sqrt(DRAWS));
}

TEST(abc_smc_says_which_tolerance_a_small_budget_reached_and_goes_on) {
    char sentence[EMUQ_SENTENCE_SIZE];
    double history[5][16];
    start(0, 900);
    REFUSED(emuq_abc_smc_resume(&h, 0, 5000), EMUQ_ERROR_STATE, "not ended");
    emuq_abc_smc_info info = finish();
    CHECK(info.ending == EMUQ_ENDING_BUDGET && info.tolerance >= 1 && info.draws == DRAWS);
    OK(emuq_abc_smc_sentence(&h, sizeof sentence, sentence));
    CHECK(strstr(sentence, "budget ran out") != NULL);

    REFUSED(emuq_abc_smc_resume(&h, EMUQ_CLOSEST, 900), EMUQ_ERROR_VALUE, "budget is 900");
    OK(emuq_abc_smc_resume(&h, EMUQ_CLOSEST, EMUQ_USUAL_BUDGET));
    info = finish();
    int64_t last = info.generations - 1;
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && last > 0 && last < 16);
    OK(emuq_abc_smc_history(&h, last + 1, history[0], history[1], history[2], history[3],
                            history[4]));
    CHECK(history[0][0] == TRIALS && history[0][last] == 0 && history[2][0] == 1);
    CHECK(history[1][last] == (double)info.simulations && history[3][last] == info.effective);
    CHECK(history[4][last] == info.log_evidence);
}

TEST(abc_smc_refuses_a_tolerance_in_scales_that_move) {
    emuq_abc_smc_options options = start(1, EMUQ_USUAL_BUDGET);
    options.scaling = EMUQ_SCALING_ADAPTIVE;
    REFUSED(emuq_abc_smc_init(&h, &options, 1, &CHANCE, 1, &NONE, NULL), EMUQ_ERROR_VALUE,
            "adaptive scaling");
}
