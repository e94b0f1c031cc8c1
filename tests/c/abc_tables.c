/* ABC from a table, and the summaries, adjustment and checks that any ABC method can use. */
#include "support.h"

enum { RUNS = 3000, KEPT = 200 };

/* Spreads runs over a standard normal with no pattern that matters here. */
static double scatter(int run, double step) {
    const emuq_dist standard = {EMUQ_DIST_NORMAL, {0, 1}};
    double share = fmod(0.5 + (run + 1) * step, 1), z;
    OK(emuq_dist_quantile(&h, &standard, 1, &share, &z));
    return z;
}

/* The summary is the parameter plus noise, so the posterior is N(observed / 2, 1 / 2). */
static void simulate(double *x, double *summary) {
    for (int run = 0; run < RUNS; run++) {
        x[run] = scatter(run, sqrt(2));
        summary[run] = x[run] + scatter(run, sqrt(3));
    }
}

static void read_table(emuq_abc_table_options options, double observed, const double *x,
                       const double *summary) {
    options.draws = KEPT;
    options.runs = RUNS;
    options.pilot = 500;
    OK(emuq_abc_table_size(&h, &options, 1, 1, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_abc_table_init(&h, &options, 1, NULL, 1, &observed, NULL));
    for (int32_t again = 1; again;) {
        OK(emuq_abc_table_add(&h, 1, 1, 7, x, summary));
        REFUSED(emuq_abc_table_add(&h, 1, 2, 1, x, summary), EMUQ_ERROR_SHAPE, "simulated");
        OK(emuq_abc_table_add(&h, 1, 1, RUNS - 7, x + 7, summary + 7));
        OK(emuq_abc_table_end_pass(&h, &again));
    }
}

TEST(a_table_gives_adjusted_draws_that_pass_their_checks) {
    double *x = doubles(RUNS), *summary = doubles(RUNS), observed = 1, mean = 0;
    double draws[KEPT], raw[KEPT], near[KEPT], positions[KEPT], again[KEPT];
    double tolerances[EMUQ_ABC_LEVELS], means[EMUQ_ABC_LEVELS], sds[EMUQ_ABC_LEVELS];
    char sentence[EMUQ_SENTENCE_SIZE];
    emuq_abc_table_options options;
    emuq_abc_table_info info;
    emuq_abc_check check;
    simulate(x, summary);
    summary[5] = NAN;
    OK(emuq_abc_table_defaults(&options));
    options.adjustment = EMUQ_ADJUST_LINEAR;
    read_table(options, observed, x, summary);
    reload();

    OK(emuq_abc_table_describe(&h, &info));
    CHECK(info.verdict == EMUQ_ABC_TABLE_SOUND && info.kept == KEPT && info.failed == 1);
    OK(emuq_abc_table_sentence(&h, sizeof sentence, sentence));
    CHECK(strstr(sentence, "Accepted 200 of 3000 runs") != NULL);
    OK(emuq_draws(&h, 1, KEPT, draws));
    OK(emuq_abc_table_accepted(&h, 1, 1, KEPT, raw, near, NULL, positions, NULL));
    for (int draw = 0; draw < KEPT; draw++) {
        CHECK(raw[draw] == x[(int)positions[draw]]);
        mean += draws[draw] / KEPT;
    }
    WITHIN(mean, 0.5, 4.5 * sqrt(0.5 / KEPT));

    OK(emuq_abc_table_tolerance(&h, 1, EMUQ_ABC_LEVELS, tolerances, means, sds, &check));
    CHECK(check.finding == EMUQ_ABC_PASSED && tolerances[0] == info.tolerance);
    CLOSE(means[0], mean, 1e-12);
    OK(emuq_abc_table_coverage(&h, 1, info.sets, doubles(info.sets), &check));
    CHECK(check.finding == EMUQ_ABC_PASSED && check.count == info.sets);
    OK(emuq_abc_table_goodness(&h, 0, EMUQ_ABC_FIT_SETS, doubles(EMUQ_ABC_FIT_SETS), &check));
    CHECK(check.finding == EMUQ_ABC_PASSED);

    OK(emuq_abc_adjust_size(&h, 1, 1, KEPT, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_abc_adjust(&h, EMUQ_ADJUST_LINEAR, 1, NULL, 1, &observed, KEPT, raw, near, NULL, again,
                       &check));
    for (int draw = 0; draw < KEPT; draw++) CLOSE(again[draw], draws[draw], 1e-12);
}

TEST(models_count_from_the_handles_origin) {
    double *model = doubles(RUNS), *summary = doubles(RUNS), matrix[4];
    char sentence[EMUQ_SENTENCE_SIZE];
    emuq_abc_table_options options;
    emuq_abc_chance chances[2];
    emuq_abc_check check;
    h.origin = 1;
    for (int run = 0; run < RUNS; run++) {
        model[run] = 1 + (run % 3 == 0);
        summary[run] = 20 * model[run] + scatter(run, sqrt(2));
    }
    OK(emuq_abc_table_defaults(&options));
    options.models = 2;
    read_table(options, 40, model, summary);
    OK(emuq_abc_table_choose(&h, 2, NULL, chances, &check));
    CHECK(check.worst == 2 && chances[1].probability == 1 && chances[1].runs == RUNS / 3);
    OK(emuq_abc_check_sentence(&h, &check, sizeof sentence, sentence));
    CHECK(strstr(sentence, "The 2nd model is the likeliest") != NULL);
    OK(emuq_abc_table_confusion(&h, 2, NULL, matrix, &check));
    CHECK(matrix[0] == 1 && matrix[1] == 0 && matrix[3] == 1);
}

TEST(a_learned_map_is_kept_and_applied) {
    double *x = doubles(RUNS), *summary = doubles(RUNS), ends[2] = {0, 2}, mapped[2], explained;
    emuq_summary_map_info info;
    emuq_abc_check check;
    simulate(x, summary);
    OK(emuq_summary_map_size(&h, EMUQ_MAP_LEARNED, 1, 1, RUNS, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_summary_map_fit(&h, EMUQ_MAP_LEARNED, 1, 1, RUNS, x, summary));
    reload();
    OK(emuq_summary_map_describe(&h, &info));
    OK(emuq_summary_map_apply(&h, 1, info.outputs, 2, ends, mapped));
    WITHIN(mapped[1] - mapped[0], 1, 4.5 / sqrt(RUNS));
    OK(emuq_summary_map_read(&h, 1, 1, NULL, NULL, &explained, &check));
    WITHIN(explained, 0.5, 4.5 * sqrt(0.5 / RUNS));
    CHECK(check.finding == EMUQ_ABC_PASSED);
}

TEST(samples_are_compared_and_runs_are_banded_with_no_block) {
    /* Not NaN, because Valgrind 3.19 gets its ordered vector comparison wrong. */
    const double observed[4] = {0, 0, 1, 0}, samples[8] = {4, 4, 3, 4, 0, INFINITY, 0, 0};
    double distances[2];
    emuq_sample_distance_options options;
    emuq_abc_band band;
    emuq_abc_check check;
    OK(emuq_sample_distance_defaults(&options));
    OK(emuq_sample_distance_size(&h, &options, 2, 2, 2, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_sample_distance(&h, &options, 2, 2, observed, 2, 2, samples, distances));
    CLOSE(distances[0], 5, 1e-14);
    CHECK(isnan(distances[1]));

    OK(emuq_abc_predictive_size(&h, 8, &h.scratch_size));
    h.scratch = memory(h.scratch_size);
    OK(emuq_abc_predictive(&h, 1, &observed[2], 8, samples, NULL, &band, &check));
    CHECK(check.count == 7 && band.median == 3 && band.upper == 4);
    CLOSE(band.below, 3.0 / 7, 1e-15);
}
