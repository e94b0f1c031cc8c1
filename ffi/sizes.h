/*
 * Sizes of static buffers, in 8-byte words, as in `static uint64_t block[EMUQ_GP_WORDS(...)]`.
 * `real` is `double` or `float`. `terms` is 0, 1 or dim + 1 for a zero, constant or linear trend.
 */
#define EMUQ_SECTION_(bytes) (((bytes) + 63) / 64 * 8)
#define EMUQ_REALS_(real, count) EMUQ_SECTION_(sizeof(real) * (count))
#define EMUQ_PADDED_(n) (((uint64_t)(n) + 7) / 8 * 8)
#define EMUQ_TILE_(real, dim, runs) \
    (EMUQ_REALS_(real, 24 * (uint64_t)(dim)) + EMUQ_REALS_(real, 24 * EMUQ_PADDED_(runs)))

/* The block of a plain emulator: one whose options name its kernel, trend, variance or nugget. */
#define EMUQ_GP_WORDS(real, dim, runs, terms) \
    (24 + 5 * EMUQ_REALS_(real, (uint64_t)(dim)) + EMUQ_REALS_(real, EMUQ_PADDED_(runs) * (dim)) + \
     EMUQ_REALS_(real, EMUQ_PADDED_(runs) * ((terms) + 1)) + EMUQ_REALS_(real, (uint64_t)(terms)) + \
     EMUQ_REALS_(real, (uint64_t)(terms) * (terms)) + \
     EMUQ_REALS_(real, EMUQ_PADDED_(runs) * (EMUQ_PADDED_(runs) + 8) / 2) + \
     sizeof(real) / 8 * (EMUQ_PADDED_((dim) + 2) + 9 * EMUQ_PADDED_(runs) + \
                         EMUQ_REALS_(int32_t, (uint64_t)(runs)) + \
                         EMUQ_PADDED_((uint64_t)(runs) * (dim))))
/* Scratch for fitting it. */
#define EMUQ_GP_FIT_WORDS(dim, runs, terms) \
    (775 + EMUQ_GP_WORDS(double, dim, runs, terms) + EMUQ_TILE_(double, dim, runs) + \
     10 * EMUQ_PADDED_((dim) + 2) + ((uint64_t)(dim) + 1) * EMUQ_PADDED_(runs) + \
     EMUQ_PADDED_(((uint64_t)(dim) + 2) * ((dim) + 2)))
/* The block of an emulator with the default options and up to 100 inputs. */
#define EMUQ_GP_DEFAULT_WORDS(real, dim, runs) \
    (EMUQ_GP_WORDS(real, dim, runs, 1) - EMUQ_REALS_(real, EMUQ_PADDED_(runs) * (dim)) + \
     EMUQ_REALS_(real, EMUQ_PADDED_(runs) * ((dim) + 1)) + EMUQ_REALS_(real, 11) + \
     EMUQ_REALS_(real, 9 * ((uint64_t)(dim) + 1)))
/* Scratch for fitting it. */
#define EMUQ_VARIABLES_(dim) EMUQ_PADDED_(4 * ((uint64_t)(dim) + 1))
#define EMUQ_GP_DEFAULT_FIT_WORDS(dim, runs) \
    (EMUQ_GP_FIT_WORDS(dim, runs, 1) - EMUQ_GP_WORDS(double, dim, runs, 1) + \
     EMUQ_GP_DEFAULT_WORDS(double, dim, runs) + 24 + (54 + 5 * (uint64_t)(dim)) * EMUQ_PADDED_(runs) + \
     EMUQ_REALS_(int32_t, (uint64_t)(runs)) + EMUQ_REALS_(int32_t, 4 * ((uint64_t)(dim) + 1)) + \
     16 * ((uint64_t)(dim) + 1) * ((dim) + 2) + EMUQ_VARIABLES_(dim) * (EMUQ_VARIABLES_(dim) / 2 + 40))
/* Scratch for predicting and screening, at any number of points. With the default options, here
 * and below, count one more input than there is. */
#define EMUQ_GP_SCRATCH_WORDS(real, dim, runs) (7 + EMUQ_TILE_(real, dim, runs))
/* Scratch for predicting at one point a call, or at any number on a microcontroller. */
#define EMUQ_GP_POINT_WORDS(real, dim, runs) \
    (7 + EMUQ_REALS_(real, (uint64_t)(dim)) + EMUQ_REALS_(real, EMUQ_PADDED_(runs)))

/* Scratch for a Latin hypercube. */
#define EMUQ_LATIN_HYPERCUBE_WORDS(dim, n) \
    (7 + EMUQ_PADDED_((uint64_t)(dim) * (n)) + EMUQ_PADDED_(2 * (uint64_t)(n)))

/* A filter's block. */
#define EMUQ_FILTER_WORDS(real, dim, particles) \
    (32 + EMUQ_PADDED_(((uint64_t)(particles) + 63) / 64) + \
     2 * EMUQ_REALS_(real, (uint64_t)(particles)) + EMUQ_REALS_(int32_t, (uint64_t)(particles)) + \
     EMUQ_REALS_(real, 2 * (uint64_t)(particles) * (dim)))
/* Scratch for any filter. With its state in the block, systematic resampling and no quantiles, a
 * filter needs none. */
#define EMUQ_FILTER_SCRATCH_WORDS(real, particles) \
    (7 + 2 * EMUQ_REALS_(real, (uint64_t)(particles) + 1))

/* The block of rejection ABC, which needs no scratch. A user's distance is one output. */
#define EMUQ_REJECTION_WORDS(real, parameters, outputs, draws, batch) \
    (24 + EMUQ_PADDED_(((uint64_t)(batch) + 63) / 64) + EMUQ_PADDED_(5 * (uint64_t)(parameters)) + \
     EMUQ_PADDED_(5 * (uint64_t)(outputs)) + 2 * EMUQ_REALS_(real, (uint64_t)(outputs)) + \
     EMUQ_REALS_(real, (uint64_t)(batch) * (parameters)) + \
     EMUQ_REALS_(real, (uint64_t)(batch) * (outputs)) + EMUQ_REALS_(real, 2 * (uint64_t)(batch)) + \
     EMUQ_REALS_(real, (uint64_t)(draws) * (parameters)) + \
     EMUQ_REALS_(real, (uint64_t)(draws) * (outputs)) + EMUQ_REALS_(real, (uint64_t)(draws)) + \
     EMUQ_PADDED_(draws))
