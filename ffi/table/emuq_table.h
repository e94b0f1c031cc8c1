/* The C interface as data, so that the R and MATLAB gateways need no code for each function. */
#ifndef EMUQ_TABLE_H
#define EMUQ_TABLE_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "emuq.h"

typedef enum {
    TABLE_INT32,
    TABLE_INT64,
    TABLE_DOUBLE,
    TABLE_FLOAT,
    TABLE_BYTES,
    TABLE_CHAR,
    TABLE_STRUCT
} table_type;

/* By value, through a pointer to const, or through any other pointer. */
typedef enum { TABLE_VALUE, TABLE_READ, TABLE_WRITTEN } table_passing;

typedef struct table_struct table_struct;

typedef struct {
    const char *name;
    table_type type;
    table_passing passing;
    const table_struct *record; /* Null unless the type is a struct. */
    size_t offset;
    int length;
} table_field;

struct table_struct {
    const char *name;
    size_t size;
    int count;
    const table_field *fields;
};

typedef struct {
    const char *name;
    table_type type;
    table_passing passing;
    const table_struct *record;
    int optional;  /* Whether an array may be null. */
    int rank;      /* 0 for one value, or for a C string. */
    int extent[3]; /* The parameters whose values are the array's dimensions, fastest first. */
} table_parameter;

typedef union {
    int32_t int32;
    int64_t int64;
    double real;
    void *pointer;
} table_value;

/* Names leave out "emuq_", and parameters leave out the handle. */
typedef struct {
    const char *name;
    int count;
    const table_parameter *parameters;
    int32_t (*call)(emuq_handle *h, const table_value *arguments);
} table_function;

/* Names leave out "EMUQ_". */
typedef struct {
    const char *name;
    double value;
} table_constant;

#include "emuq_table.inc"

#define TABLE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline int table_compare(const void *name, const void *function) {
    return strcmp((const char *)name, ((const table_function *)function)->name);
}

/* The function of this name, or null. */
static inline const table_function *table_find(const char *name) {
    return (const table_function *)bsearch(name, table_functions, TABLE_COUNT(table_functions),
                                           sizeof table_functions[0], table_compare);
}

/* Whether an array of distributions may go on past its count, with the tail of a fitted density. A
 * gateway gives its copy EMUQ_MAX_TAIL more records, zeroed, so that a lost tail is refused. */
static inline int table_has_tail(const table_parameter *parameter) {
    return parameter->passing == TABLE_READ && parameter->record && parameter->rank == 1 &&
           strcmp(parameter->name, "priors") == 0;
}

/* The values in a parameter, once the counts are among the arguments. It is a double so that it
 * cannot overflow, and is -1 if a count is negative. */
static inline double table_length(const table_parameter *parameter, const table_value *arguments) {
    double length = 1;
    for (int axis = 0; axis < parameter->rank; axis++) {
        int64_t extent = arguments[parameter->extent[axis]].int64;
        if (extent < 0) return -1;
        length *= (double)extent;
    }
    return length;
}

#endif
