/* Synthetic likelihood and GP-ABC, on a normal mean whose posterior is N(0.8, 0.2). */
#include "support.h"

static const emuq_dist PRIOR = {EMUQ_DIST_NORMAL, {0, 1}};
static const double SEEN = 1;

/* With a context, it writes its own distance. */
static int32_t noisy_mean(emuq_handle *handle, const emuq_request *request, void *context) {
    CHECK(request->task == EMUQ_TASK_SIMULATE);
    OK(emuq_runs_normals(handle, &request->runs, 0, request->n, request->out));
    for (int64_t i = 0; i < request->n; i++) {
        double x = request->in[i] + 0.5 * request->out[i];
        request->out[i] = context ? fabs(x - SEEN) : x;
    }
    return EMUQ_RUN_OK;
}

TEST(chains_on_a_synthetic_likelihood_find_the_posterior) {
    emuq_synthetic_options options;
    emuq_synthetic_info info;
    double mean, sd, error, rhat, ess;
    char text[EMUQ_MCMC_SENTENCE_SIZE];
    OK(emuq_synthetic_defaults(&options));
    options.draws = 500;
    options.warmup = 100;
    OK(emuq_synthetic_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_synthetic_init(&h, &options, 1, &PRIOR, 1, &SEEN, NULL, 0, NULL));
    OK(emuq_run(&h, noisy_mean, NULL));
    reload();
    OK(emuq_synthetic_describe(&h, &info));
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.kept == 2000 && info.replicates == 100);
    OK(emuq_mcmc_moments(&h, 1, &mean, &sd, &error, &rhat, &ess));
    WITHIN(mean, 0.8, 4.5 * error);
    WITHIN(sd, sqrt(0.2), 4.5 * error);
    OK(emuq_draws(&h, 1, info.kept, doubles(info.kept)));
    OK(emuq_synthetic_sentence(&h, sizeof text, text));
    CHECK(!info.warning && strstr(text, "simulations"));

    options.tolerance = 1;
    REFUSED(emuq_synthetic_init(&h, &options, 1, &PRIOR, 1, &SEEN, NULL, 0, NULL), EMUQ_ERROR_VALUE,
            "tolerance");
}

TEST(gp_abc_on_a_users_distance_finds_the_posterior_and_shows_its_waves) {
    enum { DRAWS = 500, POINTS = 12 };
    emuq_gpabc_options options;
    emuq_gpabc_info info;
    emuq_gpabc_wave_info wave;
    char text[EMUQ_GPABC_SENTENCE_SIZE];
    OK(emuq_gpabc_defaults(&options));
    options.estimator = EMUQ_ESTIMATOR_UNIFORM;
    options.distance = EMUQ_DISTANCE_USER;
    options.draws = DRAWS;
    options.points = POINTS;
    options.waves = 3;
    OK(emuq_gpabc_size(&h, &options, 1, 0, &h.block_size, &h.scratch_size));
    allocate();
    options.tolerance = 0.1;
    OK(emuq_gpabc_init(&h, &options, 1, &PRIOR, 0, NULL, NULL));
    REFUSED(emuq_gpabc_wave(&h, 1, &wave), EMUQ_ERROR_VALUE, "wave 1");
    OK(emuq_run(&h, noisy_mean, &options));
    reload();
    OK(emuq_gpabc_describe(&h, &info));
    CHECK(info.sound && !info.warning && info.kept == DRAWS && info.simulations == 36000);
    OK(emuq_gpabc_sentence(&h, sizeof text, text));
    CHECK(strstr(text, "Sound after wave 3") != NULL);
    OK(emuq_gpabc_wave(&h, 3, &wave));
    CHECK(wave.points == POINTS && wave.error == info.error && wave.volume < 1);

    double *x = doubles(DRAWS), *seen = doubles(DRAWS), *variance = doubles(DRAWS), mean = 0;
    OK(emuq_draws(&h, 1, DRAWS, x));
    for (int i = 0; i < DRAWS; i++) mean += x[i] / DRAWS;
    WITHIN(mean, 0.8, 0.25 * sqrt(0.2));
    OK(emuq_gpabc_points(&h, 1, info.points, x, seen, variance));
    for (int i = 0; i < info.points; i++) {
        double exact = log(0.16) - 2 * (x[i] - 1) * (x[i] - 1);
        if (exact > -4) WITHIN(seen[i], exact, 4.5 * sqrt(variance[i]));
    }
    REFUSED(emuq_gpabc_points(&h, 1, 37, x, seen, variance), EMUQ_ERROR_SHAPE, "n is 37");
    OK(emuq_gpabc_predict(&h, 1, 2, (double[]){1, 0.5}, seen));
    WITHIN(seen[0] - seen[1], 0.5, 4.5 * info.error);
    options.tolerance = EMUQ_UNSTATED;
    REFUSED(emuq_gpabc_init(&h, &options, 1, &PRIOR, 0, NULL, NULL), EMUQ_ERROR_VALUE, "tolerance");
}
