/* Sequential Monte Carlo: an evidence, a volume, and what it refuses. */
#include "support.h"

enum { PARTICLES = 1000 };
static const emuq_dist SQUARE[] = {{EMUQ_DIST_UNIFORM, {0, 1}}, {EMUQ_DIST_UNIFORM, {0, 1}}};

static emuq_smc_options start(int32_t schedule, double level) {
    emuq_smc_options options;
    OK(emuq_smc_defaults(&options));
    options.particles = PARTICLES;
    options.schedule = schedule;
    options.level = level;
    OK(emuq_smc_size(&h, &options, 2, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_smc_init(&h, &options, 2, SQUARE));
    return options;
}

/* A likelihood of 10 on a strip and 1 elsewhere, or as a loss the distance from the centre. */
static int32_t model(emuq_handle *handle, const emuq_request *request, void *context) {
    (void)handle;
    (void)context;
    for (int64_t i = 0; i < request->n; i++) {
        const double *x = request->in + 2 * i;
        if (request->task == EMUQ_TASK_LOSS)
            request->out[i] = hypot(x[0] - 0.5, x[1] - 0.5);
        else
            request->out[i] = x[0] < 0.2 ? log(10) : 0;
    }
    return EMUQ_RUN_OK;
}

static emuq_smc_info finish(void) {
    emuq_smc_info info;
    OK(emuq_run(&h, model, NULL));
    reload();
    OK(emuq_smc_describe(&h, &info));
    return info;
}

TEST(smc_gives_the_evidence_and_draws_of_a_likelihood_with_flat_parts) {
    double *draws = doubles(2 * (int64_t)PARTICLES), in_strip = 0;
    start(EMUQ_SCHEDULE_TEMPERED, 1);
    REFUSED(emuq_draws(&h, 2, 1, draws), EMUQ_ERROR_SHAPE, "only 0 draws");
    emuq_smc_info info = finish();
    CHECK(info.converged && info.draws == PARTICLES && info.error < 0.04);
    WITHIN(info.log_evidence, log(2.8), 4.5 * info.error);
    OK(emuq_draws(&h, 2, PARTICLES, draws));
    for (int64_t i = 0; i < PARTICLES; i++) in_strip += draws[2 * i] < 0.2;
    WITHIN(in_strip / PARTICLES, 5.0 / 7, 4.5 * sqrt(10.0 / 49 / info.effective));
}

TEST(smc_measures_a_small_set_and_says_when_there_is_none) {
    char sentence[EMUQ_SENTENCE_SIZE];
    double best[2];
    start(EMUQ_SCHEDULE_CUT, 0.01);
    emuq_smc_info info = finish();
    CHECK(info.converged && info.error < 0.05);
    WITHIN(info.log_evidence, log(acos(-1) * 1e-4), 4.5 * info.error);

    emuq_smc_options options = start(EMUQ_SCHEDULE_CUT, -1);
    options.least_volume = 1e-3;
    OK(emuq_smc_init(&h, &options, 2, SQUARE));
    info = finish();
    CHECK(info.ending == EMUQ_ENDING_EMPTY && info.draws == 0 && info.smallest_loss < 0.01);
    OK(emuq_smc_best(&h, 2, best));
    CLOSE(hypot(best[0] - 0.5, best[1] - 0.5), info.smallest_loss, 1e-15);
    OK(emuq_smc_sentence(&h, sizeof sentence, sentence));
    CHECK(strstr(sentence, "No point reaches the cut") != NULL);
}

TEST(a_flat_prior_and_an_infinite_likelihood_are_refused) {
    const emuq_dist flat[] = {{EMUQ_DIST_NORMAL, {0, 1}}, {EMUQ_DIST_FLAT, {0, INFINITY}}};
    const double infinite = INFINITY;
    emuq_smc_options options = start(EMUQ_SCHEDULE_TEMPERED, 1);
    REFUSED(emuq_smc_init(&h, &options, 2, flat), EMUQ_ERROR_VALUE, "improper");
    emuq_work work;
    CHECK(emuq_next(&h, &work) == EMUQ_EVALUATE && work.task == EMUQ_TASK_LOG_LIKELIHOOD);
    REFUSED(emuq_answer(&h, 1, 1, &infinite), EMUQ_ERROR_VALUE, "below infinity");

    emuq_rejection_options abc;
    const double observed = 0;
    OK(emuq_rejection_defaults(&abc));
    REFUSED(emuq_rejection_init(&h, &abc, 2, flat, 1, &observed, NULL, NULL), EMUQ_ERROR_VALUE,
            "improper");
}
