/* Markov chains. */
#include "support.h"

enum { CHAINS = 4, DRAWS = 600 };

/* With these priors the posterior is N(2, 0.5) by Gamma(5, 3). */
static const emuq_dist priors[] = {{EMUQ_DIST_NORMAL, {0, 1}}, {EMUQ_DIST_EXPONENTIAL, {1}}};

static double conjugate(const double *x, double *gradient, void *context) {
    (void)context;
    if (gradient) {
        gradient[0] = 4 - x[0];
        gradient[1] = 4 / x[1] - 2;
    }
    return -0.5 * (x[0] - 4) * (x[0] - 4) + 4 * log(x[1]) - 2 * x[1];
}

static double hopeless(const double *x, double *gradient, void *context) {
    return conjugate(x, gradient, context) - INFINITY;
}

static emuq_mcmc_options usual(void) {
    emuq_mcmc_options options;
    emuq_mcmc_defaults(&options);
    options.warmup = 200;
    options.draws = DRAWS;
    options.gradient = 1;
    return options;
}

static void start(emuq_mcmc_options options) {
    OK(emuq_mcmc_size(&h, &options, 2, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_mcmc_init(&h, &options, 2, priors, 0, NULL));
}

TEST(chains_find_a_conjugate_posterior_and_say_that_they_converged) {
    const int64_t n = (int64_t)CHAINS * DRAWS;
    double mean[2], sd[2], error[2], rhat[2], ess[2];
    double *x = doubles(2 * n), *values = doubles(n), *acceptance = doubles(n);
    int32_t *steps = memory(4 * n), *divergent = memory(4 * n);
    char text[EMUQ_MCMC_SENTENCE_SIZE];
    emuq_mcmc_info info;
    start(usual());
    OK(emuq_sample(&h, conjugate, NULL));
    OK(emuq_mcmc_describe(&h, &info));
    CHECK(info.converged && !info.warning && info.kept == n && info.iterations == info.planned);
    OK(emuq_mcmc_sentence(&h, sizeof text, text));
    CHECK(strstr(text, "no sign of trouble") != NULL);
    OK(emuq_mcmc_moments(&h, 2, mean, sd, error, rhat, ess));
    WITHIN(mean[0], 2, 4.5 * error[0]);
    WITHIN(mean[1], 5.0 / 3, 4.5 * error[1]);
    WITHIN(sd[0], sqrt(0.5), 0.07);

    OK(emuq_draws(&h, 2, n, x));
    OK(emuq_mcmc_trace(&h, n, values, acceptance, steps, divergent));
    for (int64_t draw = 0; draw < n; draw += 97)
        CHECK(values[draw] == conjugate(x + 2 * draw, NULL, NULL) && steps[draw] > 0);
    REFUSED(emuq_draws(&h, 2, n + 1, doubles(2 * n + 2)), EMUQ_ERROR_SHAPE, "only 2400 draws");
}

typedef struct {
    int made[CHAINS];
    double last[CHAINS];
} tally;

static int32_t count_and_pause(int32_t chain, const double *x, void *context) {
    tally *seen = context;
    seen->last[chain] = x[0];
    return ++seen->made[chain] % 10 == 0;
}

TEST(tempered_draws_stream_out_across_pauses_and_reloads) {
    emuq_mcmc_options options = usual();
    double room[2 * CHAINS], powers[3], steps[3], swaps[3];
    tally seen = {{0}, {0}};
    emuq_mcmc_info info;
    options.warmup = options.draws = 30;
    options.keep = 1;
    options.temperatures = 3;
    options.gradient = 0;
    start(options);
    while (OK(emuq_mcmc_stream(&h, conjugate, count_and_pause, CHAINS, room, &seen)) > 0) reload();
    OK(emuq_mcmc_describe(&h, &info));
    CHECK(info.thin == 30 && info.kept == CHAINS && info.warning && !info.converged);
    OK(emuq_draws(&h, 2, CHAINS, room));
    for (int64_t chain = 0; chain < CHAINS; chain++)
        CHECK(seen.made[chain] == 30 && seen.last[chain] == room[2 * chain]);
    OK(emuq_mcmc_ladder(&h, 3, 3, powers, steps, swaps));
    CHECK(powers[0] == 1 && powers[2] == 0 && swaps[0] > 0 && isnan(swaps[2]));
    REFUSED(emuq_mcmc_ladder(&h, 4, 3, powers, steps, swaps), EMUQ_ERROR_SHAPE, "chain is 4");
}

TEST(chains_with_no_start_or_bad_options_say_so) {
    const double outside[] = {0, -1};
    emuq_mcmc_options options = usual();
    start(options);
    REFUSED(emuq_mcmc_init(&h, &options, 2, priors, 1, outside), EMUQ_ERROR_VALUE, "starts[1]");
    options.method = EMUQ_MOVE_SLICE;
    REFUSED(emuq_mcmc_init(&h, &options, 2, priors, 0, NULL), EMUQ_ERROR_VALUE, "only NUTS");
    h.origin = 1;
    CHECK(emuq_sample(&h, hopeless, NULL) == EMUQ_ERROR_VALUE);
    CHECK(strstr(emuq_message(&h), "chain 1 found no start with a finite density") != NULL);
}

TEST(a_wrong_derivative_is_found) {
    enum { POINTS = 2 * EMUQ_GRADIENT_POINTS };
    const double x[] = {1, 3};
    double gradient[2], points[2 * POINTS], values[POINTS], estimates[2];
    emuq_gradient_report report;
    conjugate(x, gradient, NULL);
    OK(emuq_gradient_points(&h, 2, x, POINTS, points));
    for (int64_t i = 0; i < POINTS; i++) values[i] = conjugate(points + 2 * i, NULL, NULL);
    OK(emuq_gradient_check(&h, 2, x, gradient, POINTS, values, estimates, &report));
    CHECK(report.agrees);
    gradient[1] *= -1;
    OK(emuq_gradient_check(&h, 2, x, gradient, POINTS, values, estimates, &report));
    CHECK(!report.agrees && report.worst == 1);
    CLOSE(estimates[1], -2.0 / 3, 1e-7);
}
