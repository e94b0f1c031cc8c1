/* The default fit's choices, through the C interface. */
#include "support.h"

enum { DIM = 3, RUNS = 40 };

/* Its logarithm is smooth, and its last input does nothing. */
static double growth(const double *x) { return exp(3 * x[0] + sin(3 * x[1])); }

static emuq_gp_choices_info choose(emuq_gp_options options) {
    double x[RUNS][DIM], y[RUNS];
    emuq_gp_choices_info info;
    OK(emuq_sobol_points(&h, 1, 0, DIM, RUNS, x[0]));
    for (int i = 0; i < RUNS; i++) y[i] = growth(x[i]);
    OK(fit(options, DIM, RUNS, x[0], y, NULL));
    OK(emuq_gp_choices(&h, &info));
    return info;
}

TEST(the_default_fit_finds_a_logarithm_and_the_active_inputs) {
    const double point[DIM] = {0.4, 0.7, 0.2};
    double activity[DIM], low, high;
    int32_t active[DIM];
    emuq_gp_options options;
    emuq_gp_info info;
    OK(emuq_gp_defaults(&options));
    CHECK(choose(options).bend > 3);
    reload();
    OK(emuq_gp_describe(&h, &info));
    CHECK(info.kernel != EMUQ_KERNEL_AUTOMATIC && info.trend == EMUQ_TREND_CONSTANT);
    OK(emuq_gp_activity(&h, DIM, activity, active));
    CHECK(active[0] && active[1] && !active[2]);
    CLOSE(activity[0] + activity[1] + activity[2], 1, 1e-12);
    OK(emuq_emulator_quantile(&h, EMUQ_OF_FUNCTION, 0.001, DIM, 1, 1, point, &low));
    OK(emuq_emulator_quantile(&h, EMUQ_OF_FUNCTION, 0.999, DIM, 1, 1, point, &high));
    CHECK(low < growth(point) && growth(point) < high && high - low < 0.01);
}

TEST(naming_a_part_turns_transforms_off_unless_they_are_forced) {
    emuq_gp_options options =
        stated(EMUQ_KERNEL_MATERN52, EMUQ_TREND_AUTOMATIC, EMUQ_ESTIMATE, EMUQ_ESTIMATE);
    emuq_gp_choices_info info = choose(options);
    int64_t block, scratch;
    CHECK(info.bend == 0 && !info.warped && !info.ridge && !info.product && info.inflation == 1);
    options.transforms = EMUQ_TRANSFORMS_ON;
    CHECK(choose(options).bend > 3);
    options.kernel = EMUQ_KERNEL_AUTOMATIC;
    options.transforms = EMUQ_TRANSFORMS_OFF;
    CHECK(choose(options).bend == 0);
    options.transforms = 7;
    REFUSED(emuq_gp_size(&h, &options, DIM, RUNS, &block, &scratch), EMUQ_ERROR_VALUE,
            "transforms is 7");
}
