/* Nested sampling, and comparing models. */
#include "support.h"

/* One observation of 1, with unit variance. */
static int32_t observe(emuq_handle *handle, const emuq_request *request, void *context) {
    (void)handle;
    (void)context;
    CHECK(request->task == EMUQ_TASK_LOG_LIKELIHOOD);
    for (int64_t i = 0; i < request->n; i++) request->out[i] = -0.5 * pow(request->in[i] - 1, 2);
    return EMUQ_RUN_OK;
}

static double log_evidence(double sd) { return -0.5 * (log(1 + sd * sd) + 1 / (1 + sd * sd)); }

static int32_t start(const emuq_dist *prior) {
    emuq_nested_options options;
    OK(emuq_nested_defaults(&options));
    options.live = 100;
    OK(emuq_nested_size(&h, &options, 1, &h.block_size, &h.scratch_size));
    allocate();
    return emuq_nested_init(&h, &options, 1, prior);
}

TEST(nested_sampling_gives_an_evidence_and_draws_that_can_be_reweighed) {
    const emuq_dist wide = {EMUQ_DIST_NORMAL, {0, 10}};
    const emuq_dist narrow = {EMUQ_DIST_NORMAL, {0, 2}};
    emuq_nested_info info;
    emuq_reweighed other;
    char text[EMUQ_SENTENCE_SIZE];
    double *x = doubles(400);
    OK(start(&wide));
    REFUSED(emuq_draws(&h, 1, 1, x), EMUQ_ERROR_SHAPE, "only 0 draws");
    reload();
    OK(emuq_run(&h, observe, NULL));
    reload();
    OK(emuq_nested_describe(&h, &info));
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.draws == 400);
    WITHIN(info.log_evidence, log_evidence(10), 4.5 * info.error);
    OK(emuq_nested_sentence(&h, sizeof text, text));
    CHECK((info.verdict == EMUQ_NESTED_SOUND) == (strstr(text, "passed its checks") != NULL));

    OK(emuq_draws(&h, 1, info.draws, x));
    OK(emuq_evidence_reweigh_size(&h, info.draws, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_evidence_reweigh(&h, 1, &wide, &narrow, info.draws, x, info.effective, &other));
    WITHIN(other.change, log_evidence(2) - log_evidence(10), 4.5 * other.error);
    OK(emuq_evidence_sentence(&h, &other, sizeof text, text));
    CHECK(other.trust == EMUQ_REWEIGH_RELIABLE && strstr(text, "passed its checks"));
}

TEST(a_flat_prior_has_no_evidence) {
    const emuq_dist flat = {EMUQ_DIST_FLAT, {0, INFINITY}};
    CHECK(start(&flat) == EMUQ_ERROR_VALUE && strstr(emuq_message(&h), "proper"));
}

TEST(models_are_compared_with_a_reference_from_the_callers_origin) {
    const double evidence[] = {-10, -10 + log(3)};
    const double errors[] = {0.3, 0.4};
    emuq_standing standings[2];
    h.origin = 1;
    OK(emuq_evidence_compare(&h, 2, evidence, errors, NULL, 2, standings));
    CLOSE(standings[0].log_bayes_factor, -log(3), 1e-14);
    CLOSE(standings[0].log_bayes_error, 0.5, 1e-14);
    CLOSE(standings[1].probability, 0.75, 1e-14);
    REFUSED(emuq_evidence_compare(&h, 2, evidence, errors, NULL, 3, standings), EMUQ_ERROR_SHAPE,
            "reference is 3");
}
