/* The example's filter on an emulator, against the exact filter on the simulator itself. */
#include "harness.h"
#include "readings.h"
#include "tracker.h"

static tracker_estimate update(double pump, double valve, double gauge) {
    tracker_estimate estimate;
    const char *failure = tracker_update((real)pump, (real)valve, (real)gauge, &estimate);
    expect(!failure, failure);
    return estimate;
}

int main(void) {
    /* Weighting and resampling leave at least a quarter of the particles' worth. */
    const double effective = TRACKER_PARTICLES / 4.0;
    paint_stack();
    const char *failure = tracker_start();
    expect(!failure, failure);

    double total = 0;
    uint32_t count = 0;
    for (int t = 0; t < COUNT(readings); t++) {
        start_counting();
        tracker_estimate found = update(readings[t].pump, readings[t].valve, readings[t].gauge);
        count = instructions();
        double gap = (double)found.mean - readings[t].mean;
        double ratio = (double)found.variance / readings[t].variance;
        double squared_errors = gap * gap / readings[t].variance * effective;
        total += squared_errors;
        expect(squared_errors < 25, "each mean is within five standard errors");
        expect((ratio - 1) * (ratio - 1) < 25 * 2 / effective, "so is each variance");
        expect(found.extrapolated == 0, "the tank stays in the training range");
    }
    expect(total < 2 * COUNT(readings), "the means' errors are no larger than Monte Carlo's");
    expect(update(1.2, 0.5, 2).extrapolated == TRACKER_PARTICLES, "a runaway pump is flagged");
    report("update", count);
    report("stack", deepest_stack());
    return 0;
}
