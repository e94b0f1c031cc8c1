/* The four jobs, each of which checks its own answers. */
#ifndef JOBS_H
#define JOBS_H

#include "answers.h"
#include "harness.h"

/* Returns a handle on the emulator in flash, or on its mean-only export. */
emuq_handle *emulator_handle(void);
emuq_handle *mean_only_handle(void);

void check_prediction(void);
void check_matching(void);
void check_rejection(void);
void check_filtering(void);

/* The rest of what the last three can do. */
void check_every_score(void);
void check_every_prior(void);
void check_every_scheme(void);

#endif
