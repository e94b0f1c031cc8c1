/* Prints readings of the tank, with the exact filter's answers: by quadrature, on the simulator. */
#include "host.h"

enum { MINUTES = 20, CELLS = 500 };

static double level_of(int cell) { return 0.5 + 2.5 * cell / CELLS; }

static double bell(double x, double mean, double sd) { return exp(-pow((x - mean) / sd, 2) / 2); }

static void forecast(double density[CELLS], double pump, double valve) {
    double next[CELLS] = {0};
    for (int from = 0; from < CELLS; from++) {
        double centre = simulate((double[]){level_of(from), pump, valve});
        for (int to = 0; to < CELLS; to++)
            next[to] += density[from] * bell(level_of(to), centre, TANK_STEP_SD);
    }
    for (int cell = 0; cell < CELLS; cell++) density[cell] = next[cell];
}

int main(void) {
    emuq_handle h = {0};
    emuq_rng rng = {{0}};
    double density[CELLS], level = TANK_FIRST_MEAN;
    for (int cell = 0; cell < CELLS; cell++)
        density[cell] = bell(level_of(cell), TANK_FIRST_MEAN, TANK_FIRST_SD);

    printf("static const struct { double pump, valve, gauge, mean, variance; } readings[] = {\n");
    for (int minute = 0; minute < MINUTES; minute++) {
        double pump = 0.55 + 0.4 * sin(0.6 * minute), valve = 0.45 + 0.3 * cos(0.9 * minute), z[2];
        check(&h, emuq_rng_normals(&h, &rng, 2, z));
        if (minute > 0) {
            level = simulate((double[]){level, pump, valve}) + TANK_STEP_SD * z[0];
            forecast(density, pump, valve);
        }
        double gauge = level + TANK_GAUGE_SD * z[1], total = 0, mean = 0, square = 0;
        for (int cell = 0; cell < CELLS; cell++)
            total += density[cell] *= bell(gauge, level_of(cell), TANK_GAUGE_SD);
        for (int cell = 0; cell < CELLS; cell++) {
            density[cell] /= total;
            mean += density[cell] * level_of(cell);
            square += density[cell] * pow(level_of(cell), 2);
        }
        printf("    {%.17g, %.17g, %.17g, %.17g, %.17g},\n", pump, valve, gauge, mean,
               square - mean * mean);
    }
    printf("};\n");
    return 0;
}
