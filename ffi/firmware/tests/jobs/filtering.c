/* The filter on a local-level model, against the Kalman filter. */
#include "jobs.h"

#include "kalman.h"

enum { N = 256, TIMES = COUNT(DATA), REPEATS = 16 };

static emuq_handle h;

static void run_model(void) {
    static REAL(emuq_request) request;
    while (must(&h, REAL(emuq_ask)(&h, &request)) == EMUQ_EVALUATE) {
        const real *in = request.in, y = DATA[request.time];
        real *out = request.out;
        if (request.task == EMUQ_TASK_WEIGH)
            for (int i = 0; i < N; i++) out[i] = -(y - in[i]) * (y - in[i]) / 2;
        else
            must(&h, REAL(emuq_runs_normals)(&h, &request.runs, 0, N, out));
        if (request.task == EMUQ_TASK_STEP)
            for (int i = 0; i < N; i++) out[i] = in[i] + STEP_SD * out[i];
        must(&h, REAL(emuq_tell)(&h, request.ticket, 0, N, EMUQ_RUN_OK));
    }
}

static emuq_filter_options options;

static void use_defaults(void) {
    static uint64_t block[EMUQ_FILTER_WORDS(real, 1, N)];
    h.block = block, h.block_size = sizeof block;
    emuq_filter_defaults(&options);
    options.particles = N, options.times = TIMES;
}

/* Checks a measure of the last state's centre along with its variance and the likelihood. Returns
 * the instructions that the slowest whole run took. */
static uint32_t expect_kalman(void (*find_centre)(real *)) {
    sample likelihood = {0}, centre = {0}, variance = {0};
    uint32_t slowest = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++, options.seed++) {
        start_counting();
        must(&h, REAL(emuq_filter_init)(&h, &options, 1));
        run_model();
        uint32_t count = instructions();
        slowest = count > slowest ? count : slowest;

        static emuq_filter_info info;
        real found[2];
        must(&h, REAL(emuq_filter_describe)(&h, &info));
        must(&h, REAL(emuq_filter_moments)(&h, 1, N, NULL, &found[0], &found[1]));
        if (find_centre) find_centre(&found[0]);
        expect(info.times == TIMES && (options.resample_below < 1 || info.resamplings == TIMES - 1),
               "every step is taken");
        observe(&likelihood, (real)info.log_likelihood);
        observe(&centre, found[0]), observe(&variance, found[1]);
    }
    /* The likelihood is unbiased, so its logarithm is low by half its variance. */
    expect_mean(&likelihood, LOG_LIKELIHOOD - variance_of(&likelihood) / 2, 1,
                "the log-likelihood");
    expect_mean(&centre, LAST_MEAN, (real)0.2, "the filtered centre");
    expect_mean(&variance, LAST_VARIANCE, (real)0.2, "the filtered variance");
    return slowest;
}

void check_filtering(void) {
    use_defaults();
    options.resample_below = 1;
    report("particle_step", (expect_kalman(NULL) + N * TIMES - 1) / (N * TIMES));
}

static void find_median(real *median) {
    const real half = (real)0.5;
    must(&h, REAL(emuq_filter_quantiles)(&h, 1, N, NULL, 1, &half, median));
}

void check_every_scheme(void) {
    static uint64_t scratch[EMUQ_FILTER_SCRATCH_WORDS(real, N)];
    use_defaults();
    h.scratch = scratch, h.scratch_size = sizeof scratch;
    for (; options.resampling <= EMUQ_RESAMPLING_MULTINOMIAL; options.resampling++)
        expect_kalman(find_median);
}
