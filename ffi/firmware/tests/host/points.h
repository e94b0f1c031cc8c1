/* The points that the images predict at. */
#ifndef POINTS_H
#define POINTS_H

#include "answers.h"
#include "host.h"

static inline void place_point(int point, double x[DIM]) {
    for (int j = 0; j < DIM; j++) x[j] = 0.05 + 0.9 * fmod(point * sqrt(2 + j * j), 1);
    if (IS_OUTSIDE(point)) x[point % DIM] = point % 2 ? 1.1 : -0.1;
    x[TANK_LEVEL] = 0.5 + 2.5 * x[TANK_LEVEL];
}

static inline void print_array(const char *name, int n, const double *values) {
    printf("const real %s[] = {\n", name);
    for (int i = 0; i < n; i++) printf("    (real)%.17g,\n", values[i]);
    printf("};\n");
}

#endif
