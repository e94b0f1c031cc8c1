/* The textbook's predictions, which host/emulator.c prints along with the emulator. */
#ifndef ANSWERS_H
#define ANSWERS_H

#include "real.h"

enum { DIM = 3, TRAINING_RUNS = 64, POINTS = 30 };

/* Every fifth point has one input beyond the design, and the rest are well within it. */
#define IS_OUTSIDE(point) ((point) % 5 == 4)

extern const real points[POINTS * DIM], textbook_mean[POINTS], textbook_variance[POINTS];

#endif
