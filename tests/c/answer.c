/* Answers that are read in place give what answers written into the request do. */
#include "support.h"

enum { RUNS = 3000, KEPT = 50, TIMES = 12 };

/* Answers every request, with some failures in every third. Every fifth comes in two pieces. */
static void drive(int in_place) {
    static double y[RUNS];
    emuq_request request;
    for (int turn = 0; OK(emuq_ask(&h, &request)) == EMUQ_EVALUATE; turn++) {
        int64_t n = turn % 5 == 4 ? (request.n + 1) / 2 : request.n;
        OK(emuq_runs_normals(&h, &request.runs, 0, n, y));
        for (int64_t i = 0; i < n && request.in_dim > 0; i++)
            y[i] = request.task == EMUQ_TASK_WEIGH ? -0.1 * pow(request.in[i], 2)
                                                   : request.in[i] + y[i];
        if (turn % 3 == 2) y[n - 1] = NAN;
        if (!in_place) memcpy(request.out, y, (size_t)n * sizeof *y);
        OK(in_place ? emuq_answer(&h, 1, n, y) : emuq_tell(&h, request.ticket, 0, n, EMUQ_RUN_OK));
    }
}

static void start_rejection(void) {
    const emuq_dist prior = {EMUQ_DIST_UNIFORM, {-10, 10}};
    emuq_rejection_options options;
    OK(emuq_rejection_defaults(&options));
    options.draws = KEPT;
    options.batch = RUNS;
    options.budget = (int64_t)8 * RUNS;
    OK(emuq_rejection_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_rejection_init(&h, &options, 1, &prior, 1, (double[]){2}, NULL, NULL));
}

TEST(rejection_gives_the_same_draws_from_answers_in_place) {
    double found[2][3][KEPT];
    emuq_rejection_info info[2];
    for (int way = 0; way < 2; way++) {
        start_rejection();
        drive(way);
        OK(emuq_draws(&h, 1, KEPT, found[way][0]));
        OK(emuq_rejection_outputs(&h, 1, KEPT, found[way][1], found[way][2]));
        OK(emuq_rejection_describe(&h, &info[way]));
    }
    for (int i = 0; i < 3 * KEPT; i++) CHECK(found[0][i % 3][i / 3] == found[1][i % 3][i / 3]);
    CHECK(info[0].failed > 0 && info[0].failed == info[1].failed);
}

TEST(runs_told_unwritten_after_an_answer_in_place_have_failed) {
    static double y[RUNS];
    emuq_request request;
    emuq_rejection_info info;
    start_rejection();
    OK(emuq_answer(&h, 1, RUNS, y));
    OK(emuq_ask(&h, &request));
    OK(emuq_tell(&h, request.ticket, 0, RUNS, EMUQ_RUN_OK));
    OK(emuq_rejection_describe(&h, &info));
    CHECK(info.failed == RUNS);
}

TEST(a_filter_gives_the_same_weights_from_answers_in_place) {
    static double weights[2][RUNS];
    emuq_filter_options options;
    emuq_filter_info info[2];
    OK(emuq_filter_defaults(&options));
    options.particles = RUNS;
    options.times = TIMES;
    options.resample_below = 0.7;
    for (int way = 0; way < 2; way++) {
        OK(emuq_filter_size(&h, &options, 1, &h.block_size, &h.scratch_size));
        allocate();
        OK(emuq_filter_init(&h, &options, 1));
        drive(way);
        OK(emuq_filter_weights(&h, RUNS, weights[way]));
        OK(emuq_filter_describe(&h, &info[way]));
    }
    for (int i = 0; i < RUNS; i++) CHECK(weights[0][i] == weights[1][i]);
    CHECK(info[0].log_likelihood == info[1].log_likelihood && info[0].failed == info[1].failed);
    CHECK(info[0].failed > 0 && info[0].resamplings > 0 && info[0].resamplings < TIMES - 1);
}
