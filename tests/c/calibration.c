/* Calibration: every sampler through one emulator, its predictions, and what is refused. */
#include "support.h"

enum { RUNS = 12, DRAWS = 400 };
static const emuq_dist PRIOR = {EMUQ_DIST_UNIFORM, {0, 1}};
static const emuq_goal GOAL = {1, 1, 0.06, 0.08};

/* An emulator of 2x, so the posterior is normal with mean 0.5 and sd 0.05, and the evidence 1/2. */
static emuq_handle line(void) {
    double x[RUNS], y[RUNS], lengthscale = 1;
    for (int i = 0; i < RUNS; i++) y[i] = 2 * (x[i] = i / (RUNS - 1.0));
    OK(fit(stated(EMUQ_KERNEL_MATERN52, EMUQ_TREND_LINEAR, 1e-6, 0), 1, RUNS, x, y, &lengthscale));
    OK(emuq_calibration_size(&h, DRAWS, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    emuq_handle emulator = h;
    memset(&h, 0, sizeof h);
    return emulator;
}

static double *calibrate(emuq_handle *emulator) {
    double *draws = doubles(DRAWS), sum = 0, squares = 0;
    OK(emuq_calibrate_size(&h, emulator->block_size, emulator->block, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_calibrate(&h, emulator->block_size, emulator->block, 1, &GOAL, 2));
    OK(emuq_calibrate(&h, emulator->block_size, emulator->block, 1, &GOAL, 0));
    OK(emuq_draws(&h, 1, DRAWS, draws));
    for (int i = 0; i < DRAWS; i++) {
        sum += draws[i];
        squares += (draws[i] - 0.5) * (draws[i] - 0.5);
    }
    /* A chain's draws are worth a quarter of their number, at least. */
    WITHIN(sum / DRAWS, 0.5, 4.5 * 0.05 / sqrt(DRAWS / 4.0));
    WITHIN(sqrt(squares / DRAWS), 0.05, 4.5 * 0.05 / sqrt(DRAWS / 2.0));
    return draws;
}

static void start_smc(int dim) {
    const emuq_dist priors[] = {PRIOR, PRIOR};
    emuq_smc_options options;
    OK(emuq_smc_defaults(&options));
    options.particles = 500;
    OK(emuq_smc_size(&h, &options, dim, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_smc_init(&h, &options, dim, priors));
}

TEST(one_call_calibrates_by_smc_and_its_draws_predict_the_observation) {
    emuq_handle emulator = line();
    emuq_smc_info info;
    emuq_prediction prediction;
    char sentence[256];
    start_smc(1);
    double *draws = calibrate(&emulator);
    OK(emuq_smc_describe(&h, &info));
    WITHIN(info.log_evidence, log(0.5), 4.5 * info.error);
    h = emulator;
    OK(emuq_calibration_predict(&h, 1, &GOAL, 0.95, 1, DRAWS, draws, &prediction));
    CHECK(prediction.verdict == EMUQ_PREDICTION_FITS && !prediction.warning);
    WITHIN(prediction.upper - prediction.lower, 3.92 * prediction.sd, 0.06);
    OK(emuq_calibration_sentence(&h, &prediction, sizeof sentence, sentence));
    CHECK(strstr(sentence, "0% of the error variance") != NULL);
}

TEST(the_same_call_drives_nuts_and_nested_sampling) {
    emuq_handle emulator = line();
    emuq_mcmc_options chains;
    emuq_nested_options nested;
    OK(emuq_mcmc_defaults(&chains));
    chains.gradient = 1;
    OK(emuq_mcmc_size(&h, &chains, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_mcmc_init(&h, &chains, 1, &PRIOR, 0, NULL));
    calibrate(&emulator);
    OK(emuq_nested_defaults(&nested));
    OK(emuq_nested_size(&h, &nested, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_nested_init(&h, &nested, 1, &PRIOR));
    calibrate(&emulator);
}

TEST(the_likelihood_has_its_closed_form_and_refuses_what_does_not_fit) {
    emuq_handle emulator = line();
    const emuq_goal missing = {NAN, NAN, NAN, 0};
    double x = 0.45, y[2];
    h = emulator;
    OK(emuq_calibration_log_likelihood(&h, 1, &GOAL, 1, 1, &x, 2, y));
    CLOSE(y[0], -0.5 - log(0.1 * sqrt(2 * acos(-1))), 1e-6);
    CLOSE(y[1], 20, 1e-6);
    REFUSED(emuq_calibration_log_likelihood(&h, 1, &GOAL, 1, 1, &x, 3, y), EMUQ_ERROR_SHAPE,
            "width is 3");
    REFUSED(emuq_calibration_log_likelihood(&h, 1, &missing, 1, 1, &x, 1, y), EMUQ_ERROR_VALUE,
            "no output has an observation");
    REFUSED(emuq_calibrate_size(&h, h.block_size, h.block, &h.scratch_size), EMUQ_ERROR_STATE,
            "no sampler");
    start_smc(2);
    OK(emuq_calibrate_size(&h, emulator.block_size, emulator.block, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    REFUSED(emuq_calibrate(&h, emulator.block_size, emulator.block, 1, &GOAL, 0), EMUQ_ERROR_SHAPE,
            "2 priors, but the emulator has 1 inputs");
}
