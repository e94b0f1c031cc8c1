/* ABC-MCMC, ABC-within-Gibbs, and a posterior as the next prior. */
#include "support.h"

enum { DRAWS = 4000 };
static const emuq_dist unit[] = {{EMUQ_DIST_UNIFORM, {0, 1}}, {EMUQ_DIST_UNIFORM, {0, 1}}};

static double heads(emuq_rng *rng, double tosses, double chance) {
    double u[16];
    double count = 0;
    OK(emuq_rng_uniforms(&h, rng, (int64_t)tosses, u));
    for (int i = 0; i < tosses; i++) count += u[i] < chance;
    return count;
}

/* Ten tosses of a coin whose chance is the last parameter. */
static int32_t toss(emuq_handle *handle, const emuq_request *request, const double *in, double *out,
                    emuq_rng *rng, void *context) {
    (void)handle;
    (void)context;
    CHECK(request->task == EMUQ_TASK_SIMULATE);
    *out = heads(rng, 10, in[request->in_dim - 1]);
    return EMUQ_RUN_OK;
}

static double mean_of(const double *x, int dim, int which) {
    double sum = 0;
    for (int i = 0; i < DRAWS; i++) sum += x[i * dim + which];
    return sum / DRAWS;
}

/* ABC-MCMC for exactly `observed` heads. It returns the effective sample size. */
static double walk(int dim, const emuq_dist *priors, double observed, double *x) {
    const emuq_abc_block plan = {EMUQ_UPDATE_WALK, 0, 0, 0.0};
    emuq_abc_chains_options options;
    emuq_abc_chains_info info;
    OK(emuq_abc_chains_defaults(&options));
    options.seed = dim;
    OK(emuq_abc_chains_size(&h, &options, dim, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_abc_chains_init(&h, &options, dim, priors, 1, &observed, NULL, 1, &plan, NULL, 0,
                            NULL));
    reload();
    OK(emuq_run_each(&h, toss, NULL));
    OK(emuq_abc_chains_describe(&h, &info));
    CHECK(info.converged && !info.warns && info.draws == DRAWS && info.tolerance == 0);
    OK(emuq_draws(&h, dim, DRAWS, x));
    return info.ess;
}

TEST(a_posterior_becomes_the_next_prior_beside_another_parameter) {
    const double limits[] = {0, 1};
    const double observed = 7;
    const int32_t sources[] = {-1, 0};
    const int32_t beyond[] = {-1, 1};
    emuq_dist *priors = memory((2 + EMUQ_MAX_TAIL) * sizeof *priors);
    double *x = doubles(2 * DRAWS);
    emuq_density_info info;
    char text[EMUQ_SENTENCE_SIZE];
    double first = walk(1, unit, 3, x);
    WITHIN(mean_of(x, 1, 0), 1.0 / 3, 4.5 * 0.1307 / sqrt(first));

    OK(emuq_density_size(&h, 1, DRAWS, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_density_fit(&h, 1, DRAWS, x, NULL, limits, limits + 1));
    REFUSED(emuq_density_fit(&h, 1, DRAWS, x, NULL, limits + 1, NULL), EMUQ_ERROR_VALUE, "limits");
    reload();
    OK(emuq_density_describe(&h, &info));
    OK(emuq_density_sentence(&h, sizeof text, text));
    CHECK(info.verdict == EMUQ_DENSITY_SOUND && strstr(text, "follows"));
    REFUSED(emuq_density_priors(&h, 2, sources, unit, 2, priors), EMUQ_ERROR_SHAPE, "needs");
    REFUSED(emuq_density_priors(&h, 2, beyond, unit, 99, priors), EMUQ_ERROR_VALUE, "wanted");
    OK(emuq_density_priors(&h, 2, sources, unit, 2 + EMUQ_MAX_TAIL, priors));

    /* The first stage is Beta(4, 8), and both together give Beta(11, 11). */
    const double point[] = {0.5, 0.3};
    double log_density;
    emuq_rng rng = {0};
    OK(emuq_prior_size(&h, 2, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_prior_log_density(&h, 2, priors, 1, point, &log_density));
    WITHIN(log_density, log(1320 * pow(0.3, 3) * pow(0.7, 7)), 0.1);
    OK(emuq_prior_sample(&h, 2, priors, &rng, DRAWS, x));
    WITHIN(mean_of(x, 2, 1), 1.0 / 3, 4.5 * 0.1307 * sqrt(1 / first + 1.0 / DRAWS));
    double second = walk(2, priors, observed, x);
    WITHIN(mean_of(x, 2, 1), 0.5, 4.5 * 0.1043 * sqrt(4 / first + 1 / second));

    emuq_rejection_options abc;
    OK(emuq_rejection_defaults(&abc));
    abc.draws = DRAWS;
    abc.tolerance = 0;
    OK(emuq_rejection_size(&h, &abc, 2, 1, &h.block_size, &h.scratch_size));
    h.block_size += EMUQ_FITTED_ROOM;
    allocate();
    OK(emuq_rejection_init(&h, &abc, 2, priors, 1, &observed, NULL, NULL));
    reload();
    OK(emuq_run_each(&h, toss, NULL));
    OK(emuq_draws(&h, 2, DRAWS, x));
    WITHIN(mean_of(x, 2, 1), 0.5, 4.5 * 0.1043 * sqrt(4 / first + 1.0 / DRAWS));
    REFUSED(emuq_dist_quantile(&h, priors + 1, 1, point, x), EMUQ_ERROR_VALUE, "independent");
}

/* N of 12 species live, with the first chance, and some of those are found, with the second. */
static int32_t survey(emuq_handle *handle, const emuq_request *request, const double *in,
                      double *out, emuq_rng *rng, void *context) {
    (void)context;
    if (request->task == EMUQ_TASK_CONDITIONAL) {
        const emuq_dist chance = {EMUQ_DIST_BETA, {4, in[2] - 2}};
        CHECK(request->time == 2);
        OK(emuq_dist_sample(handle, &chance, rng, 1, out + 1));
        return EMUQ_RUN_OK;
    }
    CHECK(request->task == EMUQ_TASK_SIMULATE_BLOCK && request->time == 1);
    out[1] = heads(rng, 12, in[0]);
    out[0] = out[1] < 3 ? EMUQ_GAVE_UP : heads(rng, out[1], in[1]);
    return EMUQ_RUN_OK;
}

TEST(gibbs_keeps_latent_values_and_counts_blocks_from_the_callers_origin) {
    const emuq_abc_block plan[] = {{EMUQ_UPDATE_PRIOR, 0, 0, 0.0}, {EMUQ_UPDATE_EXACT, 0, 0, 0.0}};
    const int32_t membership[] = {1, 2};
    const int32_t beyond[] = {1, 3};
    const double observed = 3;
    emuq_abc_chains_options options;
    emuq_abc_chains_info info;
    double tolerance[2];
    double acceptance[2];
    double *living = doubles(DRAWS);
    char text[EMUQ_MCMC_SENTENCE_SIZE];
    h.origin = 1;
    OK(emuq_abc_chains_defaults(&options));
    options.latents = 1;
    OK(emuq_abc_chains_size(&h, &options, 2, 1, 2, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_abc_chains_init(&h, &options, 2, unit, 1, &observed, NULL, 2, plan, membership, 0,
                            NULL));
    REFUSED(
        emuq_abc_chains_init(&h, &options, 2, unit, 1, &observed, NULL, 2, plan, beyond, 0, NULL),
        EMUQ_ERROR_VALUE, "parameter 2 is in block 3");
    OK(emuq_abc_threshold(&h, tolerance, 1, acceptance));
    CHECK(tolerance[0] == INFINITY);
    OK(emuq_run_each(&h, survey, NULL));
    OK(emuq_abc_chains_describe(&h, &info));
    OK(emuq_abc_chains_sentence(&h, sizeof text, text));
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.gave_up > 0 && info.failed == 0);
    CHECK(info.converged == (strstr(text, "no sign of trouble") != NULL));
    OK(emuq_abc_chains_blocks(&h, 2, tolerance, acceptance));
    CHECK(tolerance[0] == 0 && acceptance[0] < 0.3 && acceptance[1] == 1);

    /* The posterior of N is proportional to 1/(N + 1), and its sd is below 3. */
    double total = 0;
    for (int n = 3; n <= 12; n++) total += 1.0 / (n + 1);
    OK(emuq_abc_chains_latents(&h, 1, DRAWS, living));
    WITHIN(mean_of(living, 1, 0), 10 / total - 1, 4.5 * 3 / sqrt(info.ess));
}
