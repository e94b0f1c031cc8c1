/* One turn of the ask and tell loop in one call: take an answer, and hand out the next request. */
#include <math.h>

#include "gateway.h"

/* The argument of the toolbox that holds the function for a task. */
const char *result_of(int32_t task) {
    switch (task) {
    case EMUQ_TASK_SIMULATE:
    case EMUQ_TASK_SIMULATE_BLOCK:
        return "the result of simulate";
    case EMUQ_TASK_INITIALISE:
        return "the result of init";
    case EMUQ_TASK_STEP:
        return "the result of step";
    case EMUQ_TASK_WEIGH:
        return "the result of log_obs";
    case EMUQ_TASK_LOG_LIKELIHOOD:
    case EMUQ_TASK_GRADIENT:
        return "the result of log_lik";
    case EMUQ_TASK_LOOK_AHEAD:
        return "the result of look_ahead";
    case EMUQ_TASK_TRANSITION:
        return "the result of log_step";
    case EMUQ_TASK_FIRST_STATE:
        return "the result of log_init";
    case EMUQ_TASK_PREDICT:
        return "the result of observe";
    case EMUQ_TASK_CONDITIONAL:
        return "the result of conditional";
    case EMUQ_TASK_LOSS:
        return "the result of loss";
    default:
        return "the function's result";
    }
}

/* Whether an answer is the one value that fails or gives up a single run, however many it has. */
static bool is_lone_mark(const mxArray *answer, size_t n) {
    if (n != 1 || mxGetNumberOfElements(answer) != 1) return false;
    double value = number_at(answer, 0);
    return isnan(value) || value == EMUQ_GAVE_UP;
}

void check_answer(const char *name, const mxArray *answer, size_t n, size_t dim) {
    check_numbers(name, answer);
    size_t rows = mxGetM(answer), columns = mxGetN(answer);
    bool upright = rows == n && columns == dim && mxGetNumberOfDimensions(answer) == 2;
    bool turned = rows == dim && columns == n && (n == 1 || dim == 1);
    if (!upright && !turned && !is_lone_mark(answer, n))
        fail("shape", "%s is %.0f-by-%.0f, but must be %.0f-by-%.0f", name, (double)rows,
             (double)columns, (double)n, (double)dim);
}

/* Returns the answer's values for the core to read, or null if they are written in the request. */
static const double *take_answer(const emuq_request *request, const mxArray *answer) {
    const char *name = result_of(request->task);
    size_t n = (size_t)request->n, dim = (size_t)request->out_dim;
    check_answer(name, answer, n, dim);
    if (is_lone_mark(answer, n)) {
        for (size_t j = 0; j < dim; j++) request->out[j] = number_at(answer, 0);
        return NULL;
    }
    if ((n == 1 || dim == 1) && mxIsDouble(answer) && !mxIsComplex(answer))
        return mxGetData(answer);
    /* A sampler must see a value before its block does, since it may refuse it. */
    bool checked = request->task == EMUQ_TASK_LOG_LIKELIHOOD || request->task == EMUQ_TASK_LOSS;
    double *copy = checked ? mxMalloc(n * dim * sizeof *copy) : NULL;
    read_values(name, answer, TABLE_DOUBLE, n, copy ? copy : request->out);
    return copy;
}

/* Whether a filter is about to hand back the very column of states that it was just given. */
static bool hands_back(const emuq_request *request, const mxArray *answer) {
    size_t n = (size_t)request->n;
    return request->task == EMUQ_TASK_WEIGH && request->in_dim == 1 && mxIsDouble(answer) &&
           !mxIsComplex(answer) && mxGetM(answer) == n && mxGetN(answer) == 1 &&
           memcmp(request->in, mxGetData(answer), n * sizeof(double)) == 0;
}

static void ask(session *s, emuq_handle *h) {
    emuq_request *request = &s->request;
    s->pending = false; /* A run that ends in an error has nothing to resume. */
    s->pending = check(h, emuq_ask(h, request)) == EMUQ_EVALUATE;
    if (!s->pending) *request = (emuq_request){0};
    s->uncut = request->n;
    if (request->n > s->most) request->n = s->most;
    if (s->pending && s->cutting == SINGLY) request->n = (int64_t)piece_end(s, 0);
}

/* Gives [x, task, time, same], with a task of 0 at the end. If `same`, the caller has x already. */
static void write_request(const session *s, const emuq_request *request, bool same, command c) {
    if (s->cutting != UNCUT) {
        write_pieces(s, request, c);
        return;
    }
    size_t rows = same ? 0 : (size_t)request->n;
    c.out[0] = write_values(TABLE_DOUBLE, rows, (size_t)request->in_dim, request->in);
    if (c.wanted > 1) c.out[1] = mxCreateDoubleScalar(request->task);
    if (c.wanted > 2) c.out[2] = mxCreateDoubleScalar((double)request->time);
    if (c.wanted > 3) c.out[3] = mxCreateLogicalScalar(same);
}

static session *answering(command c) {
    session *s = session_find(c.in[0]);
    if (!s->pending) fail("state", "there is no request to answer");
    return s;
}

/* Hands out the next request, or none if it is time for a report. */
static void go_on(session *s, emuq_handle *h, const mxArray *answer, command c) {
    static const emuq_request none;
    ask(s, h);
    bool same = answer && hands_back(&s->request, answer);
    write_request(s, is_paused(s) ? &none : &s->request, same, c);
}

/* A null answer stands for a missing observation. */
static void deliver(const session *s, emuq_handle *h, const mxArray *answer) {
    const emuq_request *request = &s->request;
    const double *values = NULL;
    if (answer && s->cutting != UNCUT)
        take_pieces(s, answer);
    else if (answer)
        values = take_answer(request, answer);
    if (values)
        check(h, emuq_answer(h, request->out_dim, request->n, values));
    else if (answer)
        check(h, emuq_tell(h, request->ticket, 1, request->n, EMUQ_RUN_OK));
    else
        check(h, emuq_tell(h, request->ticket, 1, s->uncut, EMUQ_RUN_MISSING));
}

static void tell(const mxArray *answer, command c) {
    session *s = answering(c);
    emuq_request *request = &s->request;
    emuq_handle h = handle_on(&s->block);
    deliver(s, &h, answer);
    s->stepped = s->stepped || request->task == EMUQ_TASK_STEP;
    bool absorbed = s->history.width &&
                    (request->task == EMUQ_TASK_WEIGH || request->task == EMUQ_TASK_OBSERVE);
    emuq_filter_info before, after;
    if (absorbed) {
        check(&h, emuq_filter_describe(&h, &before));
        record_filter(s, &h, &before);
    }
    if (s->held) {
        /* Whatever is simulated before the next request must not repeat this one's noise. */
        request->runs = (emuq_runs){~request->runs.seed, request->time * request->n};
        write_request(s, request, true, c);
    } else if (absorbed && request->task == EMUQ_TASK_WEIGH) {
        /* Only resampling changes the states between an observation and the next step. */
        ask(s, &h);
        check(&h, emuq_filter_describe(&h, &after));
        write_request(s, request, after.resamplings == before.resamplings, c);
    } else {
        go_on(s, &h, s->cutting == UNCUT ? answer : NULL, c);
    }
}

void ask_first(command c) {
    session *s = session_find(c.in[0]);
    s->most = read_integer("most", c.in[1]);
    if (s->most < 1) fail("value", "most must be at least 1");
    emuq_handle h = handle_on(&s->block);
    ask(s, &h);
    write_request(s, &s->request, false, c);
}

void tell_answer(command c) { tell(c.in[1], c); }

void tell_gradient(command c) {
    session *s = answering(c);
    if (s->request.task != EMUQ_TASK_GRADIENT) fail("state", "no gradient was asked for");
    const mxArray *values = c.in[1], *slopes = c.in[2];
    size_t n = (size_t)s->request.n, dim = (size_t)s->request.in_dim, width = dim + 1;
    check_answer(result_of(EMUQ_TASK_GRADIENT), values, n, 1);
    /* A point with no density has no slope, so whatever stands for that will do. */
    bool sloped = n > 1 || isfinite(number_at(values, 0));
    if (sloped) check_answer("the gradient", slopes, n, dim);
    sloped = sloped && !is_lone_mark(slopes, n);
    double *answer = mxMalloc(n * width * sizeof *answer);
    for (size_t i = 0; i < n; i++) {
        answer[i * width] = number_at(values, i);
        for (size_t j = 0; j < dim; j++)
            answer[i * width + 1 + j] = sloped ? number_at(slopes, j * n + i) : NAN;
    }
    emuq_handle h = handle_on(&s->block);
    check(&h, emuq_answer(&h, (int64_t)width, (int64_t)n, answer));
    go_on(s, &h, NULL, c);
}

void tell_missing(command c) { tell(NULL, c); }

void pending_runs(command c) {
    session *s = session_pending();
    if (!s) fail("state", "keyed random numbers exist only inside a model, such as simulate");
    if (s->cutting == APART && piece_end(s, 0) < (size_t)s->request.n) {
        s->cutting = SINGLY;
        fail("again", "keyed random numbers need this call to be made again, on its own");
    }
    s->keyed = s->keyed || s->request.task == EMUQ_TASK_STEP;
    c.out[0] = write_structs(&struct_emuq_runs, 1, (const char *)&s->request.runs);
    if (c.wanted > 1) c.out[1] = mxCreateDoubleScalar((double)s->request.n);
}

void hold_answers(command c) { session_find(c.in[0])->held = true; }

void took_keyed(command c) {
    const session *s = session_find(c.in[0]);
    c.out[0] = mxCreateLogicalScalar(s->keyed || !s->stepped);
}

void compare_summaries(command c) {
    session_find(c.in[0])->compared = read_integer("summaries", c.in[1]);
}

void pending_threshold(command c) {
    const session *s = session_pending();
    if (!s) fail("state", "a threshold exists only inside simulate");
    size_t count = (size_t)s->compared;
    double threshold = INFINITY, *scale = mxMalloc((count + 1) * sizeof *scale);
    scale[0] = 1;
    emuq_handle h = handle_on(&s->block);
    if (count) check(&h, emuq_abc_threshold(&h, &threshold, s->compared, scale));
    c.out[0] = mxCreateDoubleScalar(threshold);
    if (c.wanted > 1) c.out[1] = write_values(TABLE_DOUBLE, 1, count ? count : 1, scale);
}
