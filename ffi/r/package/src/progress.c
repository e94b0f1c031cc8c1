/* Progress and Ctrl-C in long calls. R may jump out at any report, so each has a clean-up. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for threads. */
#include "emuq_worker.h"
#include "glue.h"

/* Seconds before R hears of the work at all, and between reports. */
static const double PAUSE = 0.1;

struct meter {
    const char *task;
    double due;
    SEXP shown; /* A list of one: what follow_call() returned, or NULL. */
    void (*work)(meter *, void *);
    void (*stop)(void *);
    void *data;
};

static void call_element(SEXP functions, const char *name, double fraction) {
    Rf_eval(PROTECT(Rf_lang2(element(functions, name), PROTECT(Rf_ScalarReal(fraction)))),
            R_BaseEnv);
    UNPROTECT(2);
}

void report(meter *m, double fraction) {
    R_CheckUserInterrupt();
    if (worker_seconds() < m->due) return;
    m->due = worker_seconds() + PAUSE;
    if (VECTOR_ELT(m->shown, 0) == R_NilValue)
        SET_VECTOR_ELT(m->shown, 0, call_package("follow_call", m->task));
    call_element(VECTOR_ELT(m->shown, 0), "show", fraction);
}

static SEXP run_work(void *data) {
    meter *m = data;
    m->work(m, m->data);
    return R_NilValue;
}

static void clean_up(void *data, Rboolean jumping) {
    (void)jumping;
    meter *m = data;
    if (m->stop) m->stop(m->data);
    if (VECTOR_ELT(m->shown, 0) != R_NilValue) call_element(VECTOR_ELT(m->shown, 0), "close", 1);
}

static meter new_meter(const char *task, void (*work)(meter *, void *), void *data) {
    return (meter){task, worker_seconds() + PAUSE, Rf_allocVector(VECSXP, 1), work, NULL, data};
}

void with_meter(const char *task, void (*work)(meter *, void *), void *data) {
    meter m = new_meter(task, work, data);
    PROTECT(m.shown);
    R_UnwindProtect(run_work, &m, clean_up, &m, PROTECT(R_MakeUnwindCont()));
    UNPROTECT(2);
}

static void follow(meter *m, void *w) {
    while (worker_is_busy(w)) report(m, worker_progress(w));
}

static void stop_worker(void *w) { worker_end(w); }

int32_t run_call(core_call *call) {
    const char *task = worker_task(call->function, &call->handle);
    if (!task) return call->function->call(&call->handle, call->values);
    /* Whatever could fail comes before there is a thread. */
    worker w;
    meter m = new_meter(task, follow, &w);
    m.stop = stop_worker;
    PROTECT(m.shown);
    SEXP continuation = PROTECT(R_MakeUnwindCont());
    if (worker_start(&w, call->function, &call->handle, call->values))
        R_UnwindProtect(run_work, &m, clean_up, &m, continuation);
    else
        w.status = call->function->call(&call->handle, call->values);
    UNPROTECT(2);
    return w.status;
}
