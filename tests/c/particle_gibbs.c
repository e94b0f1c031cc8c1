/* Particle Gibbs against an exact smoother, and a discrepancy against the one that made the data.
 */
#include "support.h"

static const double three[] = {1, -1, 2};

/* A unit random walk, seen through unit noise. Its one parameter, if any, is the first mean. */
static int32_t walk(emuq_handle *handle, const emuq_request *request, void *context) {
    (void)context;
    if (request->task == EMUQ_TASK_INITIALISE || request->task == EMUQ_TASK_STEP)
        OK(emuq_runs_normals(handle, &request->runs, 0, request->n, request->out));
    for (int64_t i = 0; i < request->n; i++) {
        const double *in = request->in + i * request->in_dim;
        if (request->task == EMUQ_TASK_WEIGH)
            request->out[i] = -0.5 * pow(three[request->time - handle->origin] - in[0], 2);
        else if (request->task == EMUQ_TASK_TRANSITION || request->task == EMUQ_TASK_FIRST_STATE)
            request->out[i] = -0.5 * pow(in[1] - in[0], 2);
        else if (request->in_dim > 0)
            request->out[i] += in[0];
    }
    return EMUQ_RUN_OK;
}

TEST(particle_gibbs_with_two_particles_gives_the_exact_states) {
    const double exact[] = {5, 2, 14};
    double mean[3], sd[3], error[3], paths[6];
    char text[EMUQ_MCMC_SENTENCE_SIZE];
    emuq_pgas_options options;
    emuq_pgas_info info;
    OK(emuq_pgas_defaults(&options));
    options.times = 3, options.particles = 1, options.draws = 3000;
    REFUSED(emuq_pgas_size(&h, &options, 0, &h.block_size, &h.scratch_size), EMUQ_ERROR_SHAPE,
            "particles is 1");
    options.particles = 2;
    OK(emuq_pgas_size(&h, &options, 0, &h.block_size, &h.scratch_size));
    allocate();
    memset(h.block, 0, (size_t)h.block_size);
    REFUSED(emuq_pgas_init(&h, &options, 0, NULL, 0, NULL), EMUQ_ERROR_VALUE, "transition density");
    options.transition_density = 1;
    OK(emuq_pgas_init(&h, &options, 0, NULL, 0, NULL));
    reload();
    h.origin = 1;
    OK(emuq_run(&h, walk, NULL));
    OK(emuq_pgas_states(&h, 1, 3, mean, sd, error));
    for (int t = 0; t < 3; t++) WITHIN(mean[t], exact[t] / 13, 4.5 * error[t]);
    OK(emuq_pgas_describe(&h, &info));
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.paths == 200 && info.draws == 12000);
    OK(emuq_pgas_paths(&h, 3, 2, paths));
    CHECK(paths[0] != paths[3]);
    REFUSED(emuq_pgas_paths(&h, 2, 3, paths), EMUQ_ERROR_SHAPE, "each path");
    OK(emuq_pgas_sentence(&h, sizeof text, text));
    CHECK(strstr(text, "R-hat") != NULL);
}

TEST(particle_gibbs_finds_the_mean_of_the_first_state) {
    /* The data give the first state a precision of 8/5 about 5/8, and so its mean 8/13. */
    const emuq_dist prior = {EMUQ_DIST_NORMAL, {0, 1}};
    double draws[2000], sum = 0;
    emuq_pgas_options options;
    emuq_pgas_info info;
    OK(emuq_pgas_defaults(&options));
    options.times = 3, options.particles = 5, options.draws = 500, options.warmup = 100;
    options.transition_density = options.first_density = 1;
    OK(emuq_pgas_size(&h, &options, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_pgas_init(&h, &options, 1, &prior, 0, NULL));
    OK(emuq_run(&h, walk, NULL));
    OK(emuq_pgas_describe(&h, &info));
    OK(emuq_draws(&h, 1, info.draws, draws));
    for (int i = 0; i < COUNT(draws); i++) sum += draws[i];
    WITHIN(sum / COUNT(draws), 5.0 / 21, 4.5 * sqrt(13.0 / 21 / info.ess));
}

enum { TIMES = 100 };

/* The simulator thinks that the state decays to 0. It is seen with a standard deviation of 0.2. */
static int32_t decay(emuq_handle *handle, const emuq_request *request, void *context) {
    const double *y = context;
    if (request->task == EMUQ_TASK_INITIALISE)
        return OK(emuq_runs_normals(handle, &request->runs, 0, request->n, request->out));
    for (int64_t i = 0; i < request->n; i++)
        request->out[i] = request->task == EMUQ_TASK_STEP
                              ? 0.5 * request->in[i]
                              : -12.5 * pow(y[request->time] - request->in[i], 2);
    return EMUQ_RUN_OK;
}

TEST(a_variational_discrepancy_finds_a_missing_term) {
    const double at[] = {-0.5, 0.5};
    const emuq_runs runs = {1, 0};
    double z[2 * TIMES], x = 0, y[TIMES], mean[TIMES], sd[TIMES];
    double noise, scale, length, lower, upper;
    char text[EMUQ_MCMC_SENTENCE_SIZE];
    emuq_gpss_options options;
    emuq_gpss_info info;
    OK(emuq_runs_normals(&h, &runs, 0, 2 * TIMES, z));
    for (int t = 0; t < TIMES; t++) {
        y[t] = x + 0.2 * z[2 * t];
        x = 0.5 * x - sin(2 * x) + 0.5 * z[2 * t + 1];
    }
    OK(emuq_gpss_defaults(&options));
    options.method = EMUQ_GPSS_VARIATIONAL, options.basis = 24;
    OK(emuq_gpss_size(&h, &options, 0, TIMES, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_gpss_init(&h, &options, 0, TIMES, NULL, 0, NULL));
    REFUSED(emuq_gpss_predict(&h, 1, 1, 2, at, mean, sd), EMUQ_ERROR_STATE, "complete");
    OK(emuq_run(&h, decay, y));
    reload();
    OK(emuq_gpss_predict(&h, 1, 1, 2, at, mean, sd));
    for (int i = 0; i < 2; i++) WITHIN(mean[i], -sin(2 * at[i]), fmin(0.5, 4.5 * sd[i]));
    OK(emuq_gpss_states(&h, 1, TIMES, mean, sd));
    for (int t = 0; t < TIMES; t++) WITHIN(mean[t], y[t], 4.5 * 0.2);
    OK(emuq_gpss_scales(&h, 1, 1, &noise, &scale, &length, &lower, &upper));
    WITHIN(log(noise), log(0.25), 4.5 * sqrt(2.0 / TIMES));
    CHECK(scale > 0 && length > 0 && lower < -1 && upper > 1);
    OK(emuq_gpss_describe(&h, &info));
    CHECK(info.converged && info.sweeps == info.planned && info.outputs == 1);
    OK(emuq_gpss_sentence(&h, sizeof text, text));
    CHECK(strstr(text, "band is variational") != NULL);
}
