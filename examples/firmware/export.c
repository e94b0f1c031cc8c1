/* Runs on the host: emulates the tank, and prints the header that tracker.c includes. */
#include "host.h"

int main(void) {
    double x[RUNS][TANK_INPUTS], y[RUNS];
    run_design(x, y);
    emuq_gp_options fitting;
    emuq_gp_defaults(&fitting);
    emuq_handle h = fit(&fitting, x[0], y, NULL);

    emuq_gp_export_options options;
    emuq_gp_export_defaults(&options);
    options.contents = EMUQ_CONTENTS_MEAN_ONLY;
    printf("enum { DYNAMICS_RUNS = %d };\n", RUNS);
    print_both_exports(h, options, "dynamics");
    return 0;
}
