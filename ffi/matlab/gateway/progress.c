/* Progress and Ctrl-C in long calls. While a call is under way the host is never entered, since it
 * could unwind and free the call's arrays. So reports go straight to standard error. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for threads. */
#include <math.h>
#include <stdio.h>

#include "emuq_worker.h"
#include "gateway.h"

/* Points in a piece: a whole number of the core's tiles. */
enum { PIECE = 7680, MOST_SECONDS_APART = 60 };

#if defined(HAVE_OCTAVE) && defined(__ELF__)
/* From Octave's quit.h. */
extern volatile sig_atomic_t octave_interrupt_state __attribute__((weak));
static bool is_interrupted(void) { return &octave_interrupt_state && octave_interrupt_state > 0; }
#else
static bool is_interrupted(void) { return false; }
#endif

/* Any statement makes the host act on Ctrl-C, which unlike an error no `catch` can swallow. */
static void yield_to_interrupt(void) {
    if (is_interrupted()) mexEvalString("1;");
}

typedef struct {
    const char *task;
    double start, due;
} meter;

static meter new_meter(const char *task) {
    const char *after = getenv("EMUQ_PROGRESS_AFTER");
    return (meter){task, worker_seconds(), after && *after ? strtod(after, NULL) : 5};
}

static void report(meter *m, double fraction) {
    double spent = worker_seconds() - m->start;
    if (!(spent >= m->due)) return;
    fprintf(stderr, "emuq: %s, about %d%% done\n", m->task, (int)(100 * fraction));
    m->due = spent + (spent < MOST_SECONDS_APART ? spent : MOST_SECONDS_APART);
}

/* What a function that treats each point on its own is doing, or null for any other. */
static const char *pointwise_task(const char *name) {
    static const char *const tasks[][2] = {
        {"emulator_predict", "predicting"},  {"emulator_mean", "predicting"},
        {"emulator_quantile", "predicting"}, {"gp_predict", "predicting"},
        {"match_scores", "screening"},       {"screen", "screening"},
        {"waves_screen", "screening"},       {"waves_scores", "screening"},
        {"waves_chances", "screening"}};
    for (size_t k = 0; k < TABLE_COUNT(tasks); k++)
        if (strcmp(name, tasks[k][0]) == 0) return tasks[k][1];
    return NULL;
}

static int position_of(const table_function *function, const char *name) {
    int k = function->count - 1;
    while (k >= 0 && strcmp(function->parameters[k].name, name) != 0) k--;
    return k;
}

static int32_t run_in_pieces(const char *task, const table_function *function, emuq_handle *h,
                             const table_value *whole) {
    int n = position_of(function, "n"), kept = position_of(function, "kept");
    int64_t total = 0, points = whole[n].int64;
    if (points <= PIECE) return function->call(h, whole);
    table_value piece[MOST_PARAMETERS];
    memcpy(piece, whole, (size_t)function->count * sizeof *piece);
    meter m = new_meter(task);
    for (int64_t first = 0; first < points; first += PIECE) {
        yield_to_interrupt();
        if (first > 0) report(&m, (double)first / (double)points);
        piece[n].int64 = points - first < PIECE ? points - first : PIECE;
        /* A refusal must give a position among all the points. */
        if (function->call(h, piece) < 0) return function->call(h, whole);
        if (kept >= 0) total += *(int64_t *)piece[kept].pointer;
        for (int k = 0; k < function->count; k++) {
            const table_parameter *p = &function->parameters[k];
            if (p->rank == 0 || p->extent[p->rank - 1] != n || !piece[k].pointer) continue;
            size_t used = (size_t)table_length(p, piece) * value_size(p->type);
            piece[k].pointer = (char *)piece[k].pointer + used;
        }
    }
    if (kept >= 0) *(int64_t *)whole[kept].pointer = total;
    return EMUQ_OK;
}

int32_t run_function(const table_function *function, emuq_handle *h, const table_value *values,
                     bool quiet) {
    const char *task = pointwise_task(function->name);
    if (task) return run_in_pieces(task, function, h, values);
    worker w;
    task = worker_task(function, h);
    if (!task || !worker_start(&w, function, h, values)) return function->call(h, values);
    meter m = new_meter(task);
    if (quiet) m.due = INFINITY;
    while (worker_is_busy(&w) && !is_interrupted()) report(&m, worker_progress(&w));
    int32_t status = worker_end(&w);
    yield_to_interrupt();
    return status;
}

/* The gateway watches the clock, which in Octave would cost a sampler as much as a tell. */
void pause_after(command c) {
    session *s = session_find(c.in[0]);
    double seconds;
    check_numbers("seconds", c.in[1]);
    if (mxGetNumberOfElements(c.in[1]) != 1) fail("shape", "seconds must be one number");
    read_values("seconds", c.in[1], TABLE_DOUBLE, 1, &seconds);
    s->quiet = isinf(seconds);
    s->pause_at = s->quiet ? 0 : worker_seconds() + seconds;
}

bool is_paused(const session *s) { return s->pause_at > 0 && worker_seconds() >= s->pause_at; }
