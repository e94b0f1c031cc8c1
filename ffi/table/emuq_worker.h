/* Runs a long call on a thread of its own, so that the host's thread can show progress and listen
 * for Ctrl-C. The thread touches nothing of the host's but the call's arrays, and is gone when the
 * call returns, so the host can fork. Define _POSIX_C_SOURCE before including anything. */
#ifndef EMUQ_WORKER_H
#define EMUQ_WORKER_H

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "emuq_table.h"

/* A call with less scratch than this is over in a moment, and is not worth a thread. */
enum { WORKER_LEAST_SCRATCH = 128 << 10, WORKER_TICK_NANOSECONDS = 50000000 };

typedef struct {
    const table_function *function;
    emuq_handle *h;
    const table_value *arguments;
    int32_t status;
    int done;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
} worker;

/* What to tell the user that a call is doing, or null if it is short. */
static inline const char *worker_task(const table_function *function, const emuq_handle *h) {
    static const char *const tasks[][2] = {{"sensitivity_emulate", "analysing"},
                                           {"uncertainty", "analysing"},
                                           {"calibrate", "sampling"},
                                           {"answer", "working"},
                                           {"next", "working"}};
    if (h->scratch_size < WORKER_LEAST_SCRATCH) return NULL;
    const char *last = strrchr(function->name, '_');
    if (last && strcmp(last, "_fit") == 0) return "fitting";
    for (size_t k = 0; k < TABLE_COUNT(tasks); k++)
        if (strcmp(function->name, tasks[k][0]) == 0) return tasks[k][1];
    return NULL;
}

static inline double worker_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void *worker_main(void *data) {
    worker *w = data;
    w->status = w->function->call(w->h, w->arguments);
    pthread_mutex_lock(&w->lock);
    w->done = 1;
    pthread_cond_signal(&w->ended);
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

/* Returns whether there was a thread to be had. If so, worker_end must follow. */
static inline int worker_start(worker *w, const table_function *function, emuq_handle *h,
                               const table_value *arguments) {
    *w = (worker){.function = function,
                  .h = h,
                  .arguments = arguments,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .ended = PTHREAD_COND_INITIALIZER};
    /* The thread inherits this mask, so the host's signal handlers never run on it. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int started = pthread_create(&w->thread, NULL, worker_main, w) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* Waits for at most one tick, and returns whether the call is still going. */
static inline int worker_is_busy(worker *w) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WORKER_TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&w->lock);
    if (!w->done) pthread_cond_timedwait(&w->ended, &w->lock, &until);
    int busy = !w->done;
    pthread_mutex_unlock(&w->lock);
    return busy;
}

static inline double worker_progress(const worker *w) {
    double fraction = 0;
    emuq_progress(w->h, &fraction);
    return fraction;
}

/* Interrupts the call if it is still going, and returns its status once it has ended. */
static inline int32_t worker_end(worker *w) {
    do emuq_interrupt(w->h);
    while (worker_is_busy(w));
    pthread_join(w->thread, NULL);
    pthread_cond_destroy(&w->ended);
    pthread_mutex_destroy(&w->lock);
    return w->status;
}

#endif
