/* Tracks the tank's level with a particle filter whose dynamics are an emulator in flash. */
#ifndef TRACKER_H
#define TRACKER_H

#include "real.h"

enum { TRACKER_PARTICLES = 256 };

typedef struct {
    real mean, variance;
    /* Particles whose last step left the range that the emulator was trained on. */
    int extrapolated;
} tracker_estimate;

/* Both return null, or the reason for a failure. */
const char *tracker_start(void);

/* Takes one reading of the gauge, with the controls that were set since the last. */
const char *tracker_update(real pump, real valve, real gauge, tracker_estimate *estimate);

#endif
