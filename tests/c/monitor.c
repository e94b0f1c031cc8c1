/* Following a long call from a signal handler, and stopping it. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for timers. */
#include <signal.h>
#include <sys/time.h>

#include "support.h"

enum { DIM = 2, RUNS = 120 };

static double x[RUNS][DIM], y[RUNS];
static volatile double seen;

static void stop_once_under_way(int number) {
    double fraction = 0;
    (void)number;
    emuq_progress(&h, &fraction);
    if (fraction > 0) emuq_interrupt(&h);
    seen = fraction;
}

/* A period of 0 turns it off, and discards a tick that is still to be delivered. */
static void tick_every(int microseconds) {
    struct sigaction action = {.sa_handler = microseconds ? stop_once_under_way : SIG_IGN,
                               .sa_flags = SA_RESTART};
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void make_runs(void) {
    OK(emuq_sobol_points(&h, 1, 0, DIM, RUNS, x[0]));
    for (int i = 0; i < RUNS; i++) y[i] = sin(9 * x[i][0]) + fabs(x[i][1] - 0.4);
}

#define STOPPED(call)                                                                              \
    do {                                                                                           \
        memset(h.block, 7, (size_t)h.block_size);                                                  \
        tick_every(200);                                                                           \
        REFUSED(call, EMUQ_ERROR_INTERRUPTED, "interrupted");                                      \
        tick_every(0);                                                                             \
        CHECK(seen > 0 && seen <= 1);                                                              \
    } while (0)

TEST(an_interrupted_fit_changes_nothing_and_the_next_call_starts_afresh) {
    emuq_gp_options options;
    make_runs();
    OK(emuq_gp_defaults(&options));
    OK(emuq_gp_size(&h, &options, DIM, RUNS, &h.block_size, &h.scratch_size));
    allocate();
    STOPPED(emuq_gp_fit(&h, &options, DIM, RUNS, x[0], y, NULL));
    OK(emuq_gp_fit(&h, &options, DIM, 12, x[0], y, NULL));
}

TEST(a_sparse_fit_can_be_interrupted) {
    emuq_gp_options options;
    make_runs();
    OK(emuq_gp_defaults(&options));
    OK(emuq_emulator_size(&h, &options, EMUQ_METHOD_SPARSE, 100, DIM, RUNS, &h.block_size,
                          &h.scratch_size));
    allocate();
    STOPPED(emuq_emulator_fit(&h, &options, EMUQ_METHOD_SPARSE, 100, DIM, RUNS, x[0], y, NULL));
}

TEST(a_fit_with_a_shared_factor_can_be_interrupted) {
    emuq_shared_options options;
    make_runs();
    OK(emuq_shared_defaults(&options));
    OK(emuq_shared_size(&h, &options, DIM, 1, RUNS, &h.block_size, &h.scratch_size));
    allocate();
    STOPPED(emuq_shared_fit(&h, &options, DIM, 1, RUNS, x[0], y, NULL));
}
