/* SDE steps against an exact bridge, and the smoother against the Kalman smoother. */
#include "support.h"

enum { N = 1000, YEARS = 100, SEEDS = 8 };

TEST(sde_steps_with_a_constant_drift_give_the_exact_likelihood) {
    const double sigma[] = {0.3, 0}, interval[] = {0.25, 0, 1}, target[] = {1, NAN},
                 sd[] = {0.1, 0};
    const double drift[] = {0.2, 1, 0.2, 1, 0.2, 1};
    double x[6] = {0}, moved[6], weight[3], total[3] = {0};
    emuq_runs runs = {1, 0};
    emuq_sde_options options;
    int64_t steps;
    OK(emuq_sde_defaults(&options));
    OK(emuq_sde_step_size(&h, 2, &h.scratch_size));
    allocate();
    REFUSED(emuq_sde_count(&h, &options, 3, interval, &steps), EMUQ_ERROR_VALUE, "step is 0");
    options.step = 0.1;
    OK(emuq_sde_count(&h, &options, 3, interval, &steps));
    CHECK(steps == 10);
    for (int64_t taken = 0; taken < steps; taken++) {
        OK(emuq_sde_step(&h, &options, &runs, taken, 2, sigma, 3, interval, target, sd, 3, x, drift,
                         NULL, moved, weight));
        memcpy(x, moved, sizeof x);
        for (int i = 0; i < 3; i++) total[i] += weight[i];
    }
    for (int i = 0; i < 3; i++) {
        double variance = 0.09 * interval[i] + 0.01, gap = 1 - 0.2 * interval[i];
        CLOSE(x[2 * i + 1], interval[i], 1e-12);
        CLOSE(2 * total[i] - pow(1 - x[2 * i], 2) / 0.01 - log(0.01),
              -gap * gap / variance - log(variance), 1e-10);
    }
    REFUSED(emuq_sde_step(&h, &options, &runs, 0, 2, sigma, 3, interval, target, sd, 3, x, drift,
                          drift, moved, weight),
            EMUQ_ERROR_VALUE, "scale must be 1");
    REFUSED(emuq_sde_step(&h, &options, &runs, 0, 2, sigma, 3, interval, target, NULL, 3, x, drift,
                          NULL, moved, weight),
            EMUQ_ERROR_POINTER, "together");
}

static int32_t transition(emuq_handle *handle, const emuq_request *request, void *context) {
    (void)handle, (void)context;
    CHECK(request->task == EMUQ_TASK_TRANSITION && request->in_dim == 2);
    for (int64_t i = 0; i < request->n; i++)
        request->out[i] = -0.5 * pow(request->in[2 * i + 1] - request->in[2 * i], 2) / 1469.1;
    return EMUQ_RUN_OK;
}

/* Filters the Nile with a second handle, and records each year. Positions count from 1. */
static void record_nile(table flows, int seed) {
    static double x[N], weights[N];
    static int32_t ancestors[N];
    emuq_handle filter = {0};
    emuq_filter_options options;
    emuq_request request;
    OK(emuq_filter_defaults(&options));
    options.times = YEARS;
    options.seed = seed;
    OK(emuq_filter_size(&filter, &options, 1, &filter.block_size, &filter.scratch_size));
    filter.block = memory(filter.block_size);
    filter.scratch = memory(filter.scratch_size);
    filter.origin = h.origin = 1;
    OK(emuq_filter_init(&filter, &options, 1));
    while (OK(emuq_ask(&filter, &request)) == EMUQ_EVALUATE) {
        double flow = number(&flows.rows[request.time - 1], 1), *out = request.out;
        OK(emuq_runs_normals(&filter, &request.runs, 0, N, out));
        for (int i = 0; i < N; i++)
            out[i] = request.task == EMUQ_TASK_WEIGH  ? -0.5 * pow(flow - request.in[i], 2) / 15099
                     : request.task == EMUQ_TASK_STEP ? request.in[i] + sqrt(1469.1) * out[i]
                                                      : 1000 + 200 * out[i];
        OK(emuq_tell(&filter, request.ticket, 1, N, EMUQ_RUN_OK));
        if (request.task != EMUQ_TASK_WEIGH) continue;
        OK(emuq_filter_particles(&filter, 1, N, x));
        OK(emuq_filter_weights(&filter, N, weights));
        OK(emuq_filter_ancestors(&filter, N, ancestors));
        OK(emuq_smoother_record(&h, 1, N, x, weights, ancestors));
    }
    ancestors[3] = 0;
    REFUSED(emuq_smoother_record(&h, 1, N, x, weights, ancestors), EMUQ_ERROR_SHAPE,
            "ancestor is 0");
}

TEST(backward_sampling_after_a_reload_matches_the_kalman_smoother) {
    table flows = reference("nile"), exact = reference("nile_kalman");
    double mean[30], variance[30], median, path[30], sums[2] = {0}, half = 0.5;
    char text[EMUQ_SENTENCE_SIZE];
    emuq_smoother_options options;
    emuq_smoother_info info;
    OK(emuq_smoother_defaults(&options));
    options.window = 30;
    for (options.seed = 0; options.seed < SEEDS; options.seed++) {
        OK(emuq_smoother_size(&h, &options, 1, &h.block_size, &h.scratch_size));
        allocate();
        OK(emuq_smoother_init(&h, &options, 1));
        record_nile(flows, (int)options.seed);
        OK(emuq_smoother_draw(&h, EMUQ_PATHS_BACKWARD));
        REFUSED(emuq_smoother_paths(&h, 1, 30, 1, path), EMUQ_ERROR_STATE, "no paths are ready");
        reload();
        h.origin = 0;
        OK(emuq_run(&h, transition, NULL));
        OK(emuq_smoother_moments(&h, 1, 70, 30, mean, variance));
        OK(emuq_smoother_quantiles(&h, 1, 70, 1, 1, &half, &median));
        sums[0] += mean[0] / SEEDS;
        sums[1] += median / SEEDS;
    }
    OK(emuq_smoother_describe(&h, &info));
    CHECK(info.first == 70 && info.times == 30 && info.paths == N && info.sound);
    double error = sqrt(number(&exact.rows[70], 6) / (info.effective_size * SEEDS));
    WITHIN(sums[0], number(&exact.rows[70], 5), 4.5 * error);
    WITHIN(sums[1], number(&exact.rows[70], 5), 4.5 * 1.25 * error);
    OK(emuq_smoother_paths(&h, 1, 30, 1, path));
    WITHIN(path[29], mean[29], 4.5 * sqrt(variance[29]));
    OK(emuq_smoother_sentence(&h, sizeof text, text));
    CHECK(strstr(text, "30 smoothed states") != NULL);
}
