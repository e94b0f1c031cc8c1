/* Assertions, reference tables and exactly sized memory for the C tests. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "emuq_run.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Defines a test, which registers itself. */
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) { add_test(#name, name); }      \
    static void name(void)

#define CHECK(holds) check_that(holds, #holds, __FILE__, __LINE__)
#define OK(call) check_status(call, __FILE__, __LINE__)
/* The call must give this status, with `words` in its message, and leave the block as it was. */
#define REFUSED(call, status, words)                                                               \
    (remember_block(), check_refused(call, status, words, __FILE__, __LINE__))
#define WITHIN(found, expected, gap) check_within(found, expected, gap, __FILE__, __LINE__)
/* The tolerance is relative, or absolute below 1. */
#define CLOSE(found, expected, tolerance)                                                          \
    WITHIN(found, expected, (tolerance)*fmax(1, fabs((double)(expected))))

/* Every test starts with this all zeros. */
extern emuq_handle h;

void add_test(const char *name, void (*test)(void));
void check_that(int holds, const char *text, const char *file, int line);
int32_t check_status(int32_t status, const char *file, int line);
void remember_block(void);
void check_refused(int32_t found, int32_t status, const char *words, const char *file, int line);
void check_within(double found, double expected, double gap, const char *file, int line);

/* Uninitialised memory that lasts until the test ends. Valgrind sees any access past its size. */
void *memory(int64_t size);
double *doubles(int64_t count);
/* Gives the handle memory of the sizes that it states. */
void allocate(void);
/* Saves the object and loads it into new memory, with a new handle. */
void reload(void);

enum { MAX_COLUMNS = 8 };
typedef struct {
    char *cells[MAX_COLUMNS];
} row;
typedef struct {
    int count;
    row *rows;
} table;

/* tests/reference/NAME.csv, without its header. */
table reference(const char *name);
double number(const row *entry, int column);
int is(const row *entry, int column, const char *text);

/* Fits into new memory. */
int32_t fit(emuq_gp_options options, int dim, int n, const double *x, const double *y,
            const double *lengthscale);
emuq_gp_options stated(int32_t kernel, int32_t trend, double variance, double nugget);

#endif
