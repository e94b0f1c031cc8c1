/* The filter of filter.c, with a new seed for each run. */
#include "rng.h"

static uint64_t runs;
#define rng_new(fixed) rng_new((fixed) + runs++)

#include "filter.c" /* NOLINT(bugprone-suspicious-include): the baseline stays as it is. */
