/* Prints emulators that chose their own transforms, with the simulator's own values. The first is
 * the default fit, and the second has the kernel that takes a device longest. */
#include "points.h"

static double skewed(const double x[DIM]) { return exp(simulate(x)); }

static void print_fit(const emuq_gp_options *fitting, const char *name) {
    double x[RUNS][DIM], y[RUNS];
    run_design(x, y);
    for (int run = 0; run < RUNS; run++) y[run] = skewed(x[run]);
    emuq_handle h = fit(fitting, x[0], y, NULL);
    emuq_gp_choices_info chosen;
    check(&h, emuq_gp_choices(&h, &chosen));
    if (chosen.bend == 0 || chosen.warped == 0)
        printf("#error %s has no transforms to test\n", name);

    emuq_gp_export_options options;
    emuq_gp_export_defaults(&options);
    print_both_exports(h, options, name);
}

int main(void) {
    emuq_gp_options fitting;
    emuq_gp_defaults(&fitting);
    print_fit(&fitting, "chosen");
    fitting.kernel = EMUQ_KERNEL_MATERN52, fitting.transforms = EMUQ_TRANSFORMS_ON;
    print_fit(&fitting, "slowest");

    double truth[POINTS], x[DIM];
    for (int i = 0; i < POINTS; i++) place_point(i, x), truth[i] = skewed(x);
    print_array("truth", POINTS, truth);
    return 0;
}
