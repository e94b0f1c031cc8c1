/* History matching in waves. */
#include "support.h"

enum { DIM = 2, OUTPUTS = 2, RUNS = 20, WAVES = 2 };

static const emuq_dist priors[DIM] = {{EMUQ_DIST_UNIFORM, {0, 1}}, {EMUQ_DIST_UNIFORM, {0, 1}}};

/* Starts a study of x + y and x - y, with the given sum and a difference of at least 0. */
static void start(double sum, int64_t waves) {
    const emuq_goal goals[OUTPUTS] = {{sum, sum, 0.03, 0.04}, {0, INFINITY, 0, 0}};
    emuq_waves_options options;
    OK(emuq_waves_defaults(&options));
    options.waves = waves;
    options.particles = 400;
    OK(emuq_waves_size(&h, &options, DIM, OUTPUTS, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_waves_init(&h, &options, DIM, priors, OUTPUTS, goals));
}

/* The first run of each wave loses its second output. */
static emuq_waves_info finish(void) {
    emuq_request request;
    emuq_waves_info info;
    while (OK(emuq_ask(&h, &request)) == EMUQ_EVALUATE) {
        for (int64_t i = 0; i < request.n; i++) {
            const double *x = request.in + DIM * i;
            request.out[OUTPUTS * i] = x[0] + x[1];
            request.out[OUTPUTS * i + 1] = i == 0 ? NAN : x[0] - x[1];
        }
        OK(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
        reload();
    }
    OK(emuq_waves_describe(&h, &info));
    return info;
}

TEST(waves_find_half_of_a_diagonal_strip) {
    start(1, WAVES);
    emuq_waves_info info = finish();
    CHECK(info.ending == EMUQ_STOP_BUDGET && info.runs == RUNS * WAVES && info.failed == WAVES);
    WITHIN(info.volume, 0.5 * (1 - 0.85 * 0.85), 4 * info.volume_error + 0.002);

    double x[DIM * RUNS * WAVES], y[OUTPUTS * RUNS * WAVES], scores[OUTPUTS], chance, crash;
    emuq_waves_run runs[RUNS * WAVES];
    int64_t matches = 0;
    OK(emuq_waves_runs(&h, DIM, OUTPUTS, info.runs, x, y, runs));
    for (int i = 0; i < RUNS * WAVES; matches += runs[i++].matches)
        CHECK(runs[i].matches == (fabs(y[2 * i] - 1) <= 0.15 && y[2 * i + 1] >= 0));
    CHECK(matches == info.matches && matches >= RUNS - 2);

    const double points[] = {0.7, 0.3, 0.3, 0.2};
    double implausibility[2];
    int32_t nroy[2];
    OK(emuq_waves_screen(&h, DIM, 2, points, implausibility, nroy));
    CHECK(nroy[0] == 1 && nroy[1] == 0);
    CLOSE(implausibility[1], 10, 0.01);
    OK(emuq_waves_scores(&h, DIM, OUTPUTS, 1, points + DIM, scores));
    CHECK(scores[0] == implausibility[1] && scores[1] == 0);
    OK(emuq_waves_chances(&h, DIM, 1, points, &chance, &crash));
    CHECK(chance > 0.99 && crash == 1.0 / RUNS);
    OK(emuq_draws(&h, DIM, 1, x));
    OK(emuq_waves_sample(&h, 3, DIM, 1, x + DIM));
    OK(emuq_waves_screen(&h, DIM, 2, x, implausibility, nroy));
    CHECK(nroy[0] && nroy[1]);
    REFUSED(emuq_waves_screen(&h, 1, 2, x, implausibility, nroy), EMUQ_ERROR_SHAPE, "each input");
}

TEST(waves_give_the_data_of_a_report) {
    emuq_wave waves[1];
    emuq_waves_check checks[OUTPUTS];
    emuq_waves_point points[RUNS];
    emuq_goal goals[OUTPUTS];
    double edges[6], least[4], depth[4], lowest[OUTPUTS], highest[OUTPUTS];
    char text[512];
    start(1, 1);
    emuq_waves_info info = finish();
    OK(emuq_waves_history(&h, info.analysed, waves));
    CHECK(waves[0].wave == 1 && waves[0].emulators == OUTPUTS && waves[0].volume == info.volume);
    OK(emuq_waves_checks(&h, 1, OUTPUTS, checks));
    CHECK(checks[0].points == RUNS && checks[1].left_out == RUNS - 1);
    WITHIN(checks[1].cuts, 0.5, 0.03);
    OK(emuq_waves_left_out(&h, 1, 0, RUNS, points));
    WITHIN(points[0].predicted, points[0].observed, 0.01);
    OK(emuq_waves_check_sentence(&h, 1, 1, sizeof text, text));
    CHECK(strstr(text, "from 19 points") != NULL);
    OK(emuq_waves_sentence(&h, sizeof text, text));
    CHECK(strstr(text, "20 runs, of which 1 failed") != NULL);
    OK(emuq_waves_goals(&h, OUTPUTS, goals, lowest, highest));
    CLOSE(highest[0], 1.15, 1e-15);
    OK(emuq_waves_pair_grid(&h, 0, 1, 0, 2, 6, edges, least, depth));
    CHECK(edges[1] == 0.5 && least[1] < 3 && depth[1] > 0.3 && depth[2] < 0.02);
    REFUSED(emuq_waves_checks(&h, 2, OUTPUTS, checks), EMUQ_ERROR_VALUE, "wave 2");
}

TEST(an_unreachable_target_on_old_runs_is_named) {
    double closest[DIM], predicted[OUTPUTS], discrepancy[OUTPUTS];
    start(1, 1);
    finish();
    const emuq_handle old = h;
    start(3, 1);
    OK(emuq_waves_adopt(&h, old.block_size, old.block));
    REFUSED(emuq_waves_import(&h, 1, DIM, OUTPUTS, 1, (double[]){0, 0}, (double[]){0, 0}),
            EMUQ_ERROR_MEMORY, "only 1 waves");
    emuq_waves_info info = finish();
    CHECK(info.ending == EMUQ_STOP_EMPTY && info.runs == RUNS && info.draws == 0);
    OK(emuq_waves_conflicts(&h, DIM, OUTPUTS, closest, predicted, discrepancy));
    CLOSE(predicted[0], 2, 0.02);
    CLOSE(discrepancy[0], 1.0 / 3, 0.02);
}
