/* The loop of the state-space samplers. A user's function takes one set of parameters at a time,
 * so each request is cut where they change. That makes millions of calls, which R is too slow to
 * prepare. */
#include "glue.h"

typedef struct {
    SEXP frame;          /* The environment from series_frame(). */
    SEXP state_dimnames; /* NULL if the state is a vector. */
    SEXP theta_dimnames;
    SEXP x, to, theta, n; /* The symbols that the calls use. */
    double *keys;
    int64_t states;
    int vectorised;
    emuq_request request;
} series;

/* `width` inputs from `offset`, with a row for each of `n` runs from `first`. */
static SEXP gather(const series *s, int64_t first, int64_t n, int64_t offset, int64_t width,
                   SEXP dimnames) {
    SEXP x = PROTECT(dimnames == R_NilValue ? Rf_allocVector(REALSXP, n * width)
                                            : Rf_allocMatrix(REALSXP, (int)n, (int)width));
    if (dimnames != R_NilValue) Rf_setAttrib(x, R_DimNamesSymbol, dimnames);
    int64_t stride = s->request.in_dim;
    const double *from = s->request.in + first * stride + offset;
    double *to = REAL(x);
    for (int64_t j = 0; j < width; j++)
        for (int64_t i = 0; i < n; i++) to[j * n + i] = from[i * stride + j];
    UNPROTECT(1);
    return x;
}

static void define(const series *s, SEXP symbol, SEXP value) {
    Rf_defineVar(symbol, PROTECT(value), s->frame);
    UNPROTECT(1);
}

/* The inputs that come before the parameters. */
static int64_t state_inputs(const series *s) {
    if (s->request.task == EMUQ_TASK_INITIALISE) return 0;
    return s->request.task == EMUQ_TASK_TRANSITION ? 2 * s->states : s->states;
}

/* The runs from `first` that one call can take. */
static int64_t runs_alike(const series *s, int64_t first) {
    int64_t left = s->request.n - first, stride = s->request.in_dim, offset = state_inputs(s);
    if (s->vectorised || stride == offset) return left;
    const double *theta = s->request.in + first * stride;
    for (int64_t n = 1; n < left; n++)
        for (int64_t j = offset; j < stride; j++)
            if (theta[n * stride + j] != theta[j]) return n;
    return left;
}

static void define_inputs(const series *s, int64_t first, int64_t n) {
    int64_t offset = state_inputs(s), dim = s->request.in_dim - offset;
    if (offset == 0) define(s, s->n, Rf_ScalarReal((double)n));
    if (offset > 0) define(s, s->x, gather(s, first, n, 0, s->states, s->state_dimnames));
    if (offset > s->states)
        define(s, s->to, gather(s, first, n, s->states, s->states, s->state_dimnames));
    if (dim == 0) return;
    SEXP theta = PROTECT(s->vectorised ? gather(s, first, n, offset, dim, s->theta_dimnames)
                                       : gather(s, first, 1, offset, dim, R_NilValue));
    if (!s->vectorised) Rf_setAttrib(theta, R_NamesSymbol, VECTOR_ELT(s->theta_dimnames, 1));
    define(s, s->theta, theta);
    UNPROTECT(1);
}

/* Whether a value has no log weight to read, and no columns to put in order. */
static int needs_no_tidying(const series *s, SEXP value, int64_t n) {
    static SEXP log_weight;
    if (!log_weight) log_weight = Rf_install("log_weight");
    int64_t width = s->request.out_dim;
    if (!is_plain(value, n, width) || Rf_getAttrib(value, log_weight) != R_NilValue) return 0;
    if (width == 1) return 1;
    SEXP dimnames = Rf_getAttrib(value, R_DimNamesSymbol);
    return s->request.task != EMUQ_TASK_PREDICT && width == s->states && Rf_isMatrix(value) &&
           (dimnames == R_NilValue || R_compute_identical(dimnames, s->state_dimnames, 0));
}

static void evaluate(const series *s, SEXP call) {
    const emuq_request *request = &s->request;
    for (int64_t first = 0, n; first < request->n; first += n) {
        n = runs_alike(s, first);
        set_keys(s->keys, request->runs, first, n);
        define_inputs(s, first, n);
        SEXP value = PROTECT(R_forceAndCall(call, Rf_length(call) - 1, s->frame));
        if (!needs_no_tidying(s, value, n)) {
            define(s, Rf_install("task"), Rf_ScalarInteger(request->task));
            value = tidied(value, n, "tidy", s->frame);
        }
        write_rows(value, n, request->out_dim, request->out + first * request->out_dim,
                   request->out_dim);
        UNPROTECT(1);
    }
}

/* Answers requests until the end, and returns FALSE, or until one that has no call in the frame. */
SEXP answer_series(SEXP handle, SEXP frame, SEXP current) {
    emuq_handle *h = handle_of(handle);
    series s = {.frame = frame,
                .state_dimnames = variable(frame, "state_dimnames"),
                .theta_dimnames = variable(frame, "theta_dimnames"),
                .x = Rf_install("x"),
                .to = Rf_install("to"),
                .theta = Rf_install("theta"),
                .n = Rf_install("n"),
                .keys = REAL(PROTECT(new_keys(current))),
                .states = Rf_asInteger(variable(frame, "states")),
                .vectorised = Rf_asLogical(variable(frame, "vectorised"))};
    SEXP calls = variable(frame, "calls"), observations = variable(frame, "observations");
    SEXP show = variable(frame, "show"), y = Rf_install("y"), t = Rf_install("t");
    double due = 0;
    int32_t status;
    while ((status = checked(h, emuq_ask(h, &s.request))) == EMUQ_EVALUATE) {
        int32_t task = s.request.task, outcome = EMUQ_RUN_OK;
        if (task > LENGTH(calls) || VECTOR_ELT(calls, task - 1) == R_NilValue) break;
        if (task == EMUQ_TASK_WEIGH) {
            SEXP observed = VECTOR_ELT(observations, s.request.time - 1);
            if (observed == R_NilValue) outcome = EMUQ_RUN_MISSING;
            define(&s, y, observed);
        }
        define(&s, t, Rf_ScalarReal((double)s.request.time));
        if (outcome == EMUQ_RUN_OK) evaluate(&s, VECTOR_ELT(calls, task - 1));
        checked(h, emuq_tell(h, s.request.ticket, 1, s.request.n, outcome));
        offer_progress(show, frame, &due);
    }
    UNPROTECT(1);
    return Rf_ScalarLogical(status == EMUQ_EVALUATE);
}
