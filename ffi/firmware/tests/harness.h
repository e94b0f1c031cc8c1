/* Checking and measuring on the device, without printf or the C library's mathematics. */
#ifndef HARNESS_H
#define HARNESS_H

#include "real.h"

#include <emuq.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* How closely a prediction of order 1 must match the textbook's. */
#define ROUNDING ((real)(BITS == 32 ? 2e-5 : 1e-12))

/* Ends the image with a failure unless the promise holds. */
void expect(bool holds, const char *promise);
void expect_near(real found, real expected, real tolerance, const char *promise);

/* Passes a status on, unless it is an error. */
int32_t must(emuq_handle *h, int32_t status);

/* An image that wants messages sets this to emuq_message. Naming that anywhere links them. */
extern const char *(*explain)(emuq_handle *);

/* Independent estimates of one quantity. */
typedef struct {
    int n;
    real mean, squares;
} sample;

void observe(sample *s, real value);
real variance_of(const sample *s);

/* The mean is within five standard errors of `exact`, and the sample is sharp enough to notice a
 * bias of `noticeable`. */
void expect_mean(const sample *s, real exact, real noticeable, const char *promise);

/* Prints a figure for budgets.sh. */
void report(const char *name, uint32_t value);

/* Counts instructions, rounded up to a multiple of 40 and up to 600 million, under `-icount
 * shift=0`. */
void start_counting(void);
uint32_t instructions(void);

/* Finds the most stack that has been in use since the painting, the caller's own included. */
void paint_stack(void);
uint32_t deepest_stack(void);

#endif
