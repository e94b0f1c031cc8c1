/* The samplers' loop. They make hundreds of thousands of small requests, which R is too slow to
 * pass on. */
#include "glue.h"

typedef struct {
    SEXP handle;
    SEXP frame;    /* The environment from sampling_frame(). */
    SEXP dimnames; /* Those of a matrix of points. */
    SEXP density;  /* The call of the user's function. */
    SEXP gradient; /* That of its gradient, or NULL if that comes as an attribute. */
    double *keys;  /* The seed, the runs before these, and their number. */
    int vectorised;
    emuq_request request;
    int64_t done; /* The runs of the request whose outputs are written but not told. */
} sampling;

/* A named vector for one run, or a matrix with a row for each. */
static SEXP next_points(const sampling *s, int64_t n) {
    int64_t dim = s->request.in_dim;
    SEXP x = PROTECT(s->vectorised ? Rf_allocMatrix(REALSXP, (int)n, (int)dim)
                                   : Rf_allocVector(REALSXP, dim));
    transpose(s->request.in + s->done * dim, dim, n, REAL(x));
    if (s->vectorised)
        Rf_setAttrib(x, R_DimNamesSymbol, s->dimnames);
    else
        Rf_setAttrib(x, R_NamesSymbol, VECTOR_ELT(s->dimnames, 1));
    UNPROTECT(1);
    return x;
}

/* Writes `width` outputs of each of `n` runs, from output `first`. R's function `tidy` converts
 * or refuses any value that is not plain doubles of that shape. */
static void store(sampling *s, SEXP value, int64_t n, int64_t first, int64_t width,
                  const char *tidy) {
    PROTECT(value);
    if (!is_plain(value, n, width)) value = tidied(value, n, tidy, s->frame);
    int64_t stride = s->request.out_dim;
    write_rows(value, n, width, s->request.out + s->done * stride + first, stride);
    UNPROTECT(1);
}

static void store_gradient(sampling *s, SEXP density, int64_t n) {
    int64_t dim = s->request.in_dim;
    double *out = s->request.out + s->done * s->request.out_dim;
    /* A gradient need not exist where there is no density. */
    if (n == 1 && !R_FINITE(out[0])) {
        memset(out + 1, 0, (size_t)dim * sizeof *out);
        return;
    }
    SEXP slopes = s->gradient == R_NilValue ? Rf_getAttrib(density, Rf_install("gradient"))
                                            : R_forceAndCall(s->gradient, 1, s->frame);
    store(s, slopes, n, 1, dim, "tidy_gradient");
}

static void evaluate(sampling *s, int64_t n) {
    set_keys(s->keys, s->request.runs, s->done, n);
    Rf_defineVar(CADR(s->density), PROTECT(next_points(s, n)), s->frame);
    SEXP density = PROTECT(R_forceAndCall(s->density, 1, s->frame));
    store(s, density, n, 0, 1, "tidy_density");
    if (s->request.task == EMUQ_TASK_GRADIENT) store_gradient(s, density, n);
    s->done += n;
    UNPROTECT(2);
}

static int32_t tell_done(sampling *s) {
    int64_t done = s->done;
    s->done = 0;
    return emuq_tell(handle_of(s->handle), s->request.ticket, 1, done, EMUQ_RUN_OK);
}

static SEXP answer_requests(void *data) {
    sampling *s = data;
    emuq_handle *h = handle_of(s->handle);
    SEXP show = variable(s->frame, "show");
    double due = 0;
    while (checked(h, emuq_ask(h, &s->request)) == EMUQ_EVALUATE) {
        while (s->done < s->request.n) {
            evaluate(s, s->vectorised ? s->request.n : 1);
            offer_progress(show, s->frame, &due);
        }
        checked(h, tell_done(s));
    }
    return R_NilValue;
}

/* However the loop ends, the runs that finished are not lost. */
static void keep_finished(void *data, Rboolean jumping) {
    sampling *s = data;
    if (jumping && s->done > 0) tell_done(s);
}

/* Answers every request of a sampler. */
SEXP sample_all(SEXP handle, SEXP frame, SEXP current) {
    SEXP keys = PROTECT(new_keys(current));
    sampling s = {.handle = handle,
                  .frame = frame,
                  .dimnames = variable(frame, "dimnames"),
                  .density = variable(frame, "density_call"),
                  .gradient = variable(frame, "gradient_call"),
                  .keys = REAL(keys),
                  .vectorised = Rf_asLogical(variable(frame, "vectorised"))};
    R_UnwindProtect(answer_requests, &s, keep_finished, &s, PROTECT(R_MakeUnwindCont()));
    UNPROTECT(2);
    return R_NilValue;
}
