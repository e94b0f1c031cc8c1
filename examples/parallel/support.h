/* What both parallel programs need: errors, shares of work, and checkpoints. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "../c/nile.h"
#include "emuq_run.h"

static int rank, ranks;

/* Only the main thread calls MPI. A rank that exits makes the launcher end the others. */
static inline void start_mpi(void) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

static inline void fail(const char *cause) {
    (void)fprintf(stderr, "rank %d: %s\n", rank, cause);
    exit(1);
}

static inline int32_t check(emuq_handle *h, int32_t status) {
    if (status < 0) fail(emuq_message(h));
    return status;
}

static inline void *zeros(int64_t count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory) fail("out of memory");
    return memory;
}

static inline int argument(int argc, char **argv, int place, int usual) {
    return place < argc ? (int)strtol(argv[place], NULL, 10) : usual;
}

/* The first of `n` items that belongs to part `part` of `parts`. */
static inline int share(int n, int part, int parts) { return (int)((int64_t)n * part / parts); }

static inline int owner(int n, int item) { return (int)(((int64_t)ranks * (item + 1) - 1) / n); }

/* Each rank has written its share of `n` values, and gets the rest. */
static inline void gather(int n, double *values) {
    int counts[ranks], starts[ranks];
    for (int other = 0; other < ranks; other++) {
        starts[other] = share(n, other, ranks);
        counts[other] = share(n, other + 1, ranks) - starts[other];
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, values, counts, starts, MPI_DOUBLE, MPI_COMM_WORLD);
}

/* Rank 0 writes `n` values and then the object. The old file lasts until the new one is whole. */
static inline void save(emuq_handle *h, const char *path, int n, const double *values) {
    char draft[FILENAME_MAX];
    int64_t size;
    if (rank > 0) return;
    check(h, emuq_save_size(h, &size));
    uint8_t *bytes = zeros(size, 1);
    check(h, emuq_save(h, size, bytes));
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wb");
    if (!file || (n > 0 && fwrite(values, sizeof *values, (size_t)n, file) != (size_t)n) ||
        fwrite(bytes, (size_t)size, 1, file) != 1 || fclose(file) || rename(draft, path))
        fail("cannot write the checkpoint");
    free(bytes);
}

/* Every rank reads what `save` wrote, if it exists, over an object of the same size. */
static inline void load(emuq_handle *h, const char *path, int n, double *values) {
    int64_t size;
    FILE *file = fopen(path, "rb");
    if (file) {
        check(h, emuq_save_size(h, &size));
        uint8_t *bytes = zeros(size, 1);
        if ((n > 0 && fread(values, sizeof *values, (size_t)n, file) != (size_t)n) ||
            fread(bytes, (size_t)size, 1, file) != 1 || fgetc(file) != EOF || fclose(file))
            fail("the checkpoint is from a run of another size");
        check(h, emuq_load(h, size, bytes));
        free(bytes);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

/* The log densities of a year's flow at `n` levels. */
static inline void weigh(int64_t year, double variance, int64_t n, const double *levels,
                         double *out) {
    const double peak = -0.5 * log(2 * acos(-1) * variance), scale = -0.5 / variance;
    for (int64_t i = 0; i < n; i++)
        out[i] = peak + scale * (nile_flow[year] - levels[i]) * (nile_flow[year] - levels[i]);
}

/* Turns `n` standard normals into a year's levels. */
static inline void move(int64_t year, double variance, int64_t n, const double *before,
                        double *out) {
    const double sd = sqrt(year > 0 ? variance : nile_start_variance);
    for (int64_t i = 0; i < n; i++) out[i] = (year > 0 ? before[i] : nile_start) + sd * out[i];
}

#endif
