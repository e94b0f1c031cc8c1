/* One large filter of the Nile's level, over MPI ranks and OpenMP threads.
 *
 *   filter [PARTICLES [CHECKPOINT [STOP]]]
 *
 * The model keeps its state and its time loop, and each rank has a share of the particles. Every
 * rank runs the same filter of weights, so all know the copy plan. STOP ends the run at that year.
 */
#include <string.h>

#include "support.h"

enum { SAVE_EVERY = 25, SEED = 1 };

/* Moves and weighs this rank's particles. A particle's noise depends only on its place and the
 * year, so it is the same however they are shared out. */
static void advance(int year, int n, double *levels, double *log_density) {
    const int first = share(n, rank, ranks), own = share(n, rank + 1, ranks) - first;
#pragma omp parallel
    {
        const int start = share(own, omp_get_thread_num(), omp_get_num_threads());
        const int count = share(own, omp_get_thread_num() + 1, omp_get_num_threads()) - start;
        const emuq_runs runs = {SEED, (int64_t)year * n + first + start};
        double *out = log_density + first + start;
        emuq_handle h = {0};
        if (count > 0) check(&h, emuq_runs_normals(&h, &runs, 0, count, out));
        move(year, nile_step_variance, count, levels + start, out);
        memcpy(levels + start, out, (size_t)count * sizeof *out);
        weigh(year, nile_noise_variance, count, levels + start, out);
    }
}

/* Makes a plan's copies, and returns how many crossed ranks. No copy overwrites a source. */
static int copy_particles(int n, int copies, const int32_t *from, const int32_t *to,
                          double *levels) {
    const int first = share(n, rank, ranks);
    int sent[ranks], taken[ranks], send_at[ranks], take_at[ranks], next[ranks], moved = 0;
    for (int other = 0; other < ranks; other++) sent[other] = taken[other] = 0;
    for (int k = 0; k < copies; k++) {
        const int source = owner(n, from[k]), target = owner(n, to[k]);
        sent[target] += source == rank;
        taken[source] += target == rank;
        moved += source != target;
    }
    for (int other = 0; other < ranks; other++) {
        next[other] = send_at[other] = other > 0 ? send_at[other - 1] + sent[other - 1] : 0;
        take_at[other] = other > 0 ? take_at[other - 1] + taken[other - 1] : 0;
    }
    double *outgoing = zeros(copies, sizeof(double)), *incoming = zeros(copies, sizeof(double));
    for (int k = 0; k < copies; k++)
        if (owner(n, from[k]) == rank) outgoing[next[owner(n, to[k])]++] = levels[from[k] - first];
    MPI_Alltoallv(outgoing, sent, send_at, MPI_DOUBLE, incoming, taken, take_at, MPI_DOUBLE,
                  MPI_COMM_WORLD);
    for (int k = 0; k < copies; k++)
        if (owner(n, to[k]) == rank) levels[to[k] - first] = incoming[take_at[owner(n, from[k])]++];
    free(outgoing);
    free(incoming);
    return moved;
}

int main(int argc, char **argv) {
    const int n = argument(argc, argv, 1, 1000000), stop = argument(argc, argv, 3, -1);
    const char *checkpoint = argc > 2 ? argv[2] : NULL;
    emuq_handle h = {0};
    emuq_filter_options options;
    emuq_filter_info info;
    int64_t copies;
    int moved = 0;

    start_mpi();
    emuq_filter_defaults(&options);
    options.particles = n;
    check(&h, emuq_filter_size(&h, &options, 0, &h.block_size, &h.scratch_size));
    h.block = zeros(h.block_size, 1);
    h.scratch = zeros(h.scratch_size, 1);
    check(&h, emuq_filter_init(&h, &options, 0));

    /* `all` holds a value for every particle: their log densities, or their levels for a file. */
    const int first = share(n, rank, ranks), own = share(n, rank + 1, ranks) - first;
    double *levels = zeros(own, sizeof(double)), *all = zeros(n, sizeof(double));
    int32_t *from = zeros(n, sizeof(int32_t)), *to = zeros(n, sizeof(int32_t));
    if (checkpoint) load(&h, checkpoint, n, all);
    memcpy(levels, all + first, (size_t)own * sizeof *all);
    check(&h, emuq_filter_describe(&h, &info));

    const double start = MPI_Wtime();
    int year = (int)info.times;
    while (year < NILE_YEARS && year != stop) {
        advance(year++, n, levels, all);
        gather(n, all);
        check(&h, emuq_filter_update(&h, n, all));
        check(&h, emuq_filter_plan(&h, n, from, to, &copies));
        if (copies > 0) moved += copy_particles(n, (int)copies, from, to, levels);
        if (checkpoint && (year % SAVE_EVERY == 0 || year == stop)) {
            memcpy(all + first, levels, (size_t)own * sizeof *all);
            gather(n, all);
            save(&h, checkpoint, n, all);
        }
    }
    if (rank == 0) {
        (void)fprintf(stderr, "seconds %.3f\nrounds %d\nmoved %d\n", MPI_Wtime() - start,
                      year - (int)info.times, moved);
        check(&h, emuq_filter_describe(&h, &info));
        if (year != stop) printf("log_likelihood %.17g\n", info.log_likelihood);
    }
    void *owned[] = {levels, all, from, to, h.block, h.scratch};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
    MPI_Finalize();
    return 0;
}
