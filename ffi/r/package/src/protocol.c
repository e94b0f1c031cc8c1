/* Ask and tell, with a row for each run on R's side and a column on the core's. */
#include "glue.h"

/* Fewer values than this are quicker to copy than to lend. */
enum { LEAST_LENT = 4096 };

void transpose(const double *restrict from, int64_t rows, int64_t columns, double *restrict to) {
    enum { STRIP = 256 };
    if (rows == 1 || columns == 1) {
        memcpy(to, from, (size_t)(rows * columns) * sizeof *to);
        return;
    }
    for (int64_t left = 0; left < columns; left += STRIP)
        for (int64_t top = 0; top < rows; top += STRIP)
            for (int64_t j = left; j < columns && j < left + STRIP; j++)
                for (int64_t i = top; i < rows && i < top + STRIP; i++)
                    to[i * columns + j] = from[j * rows + i];
}

static emuq_request open_request(emuq_handle *h) {
    emuq_request request;
    if (checked(h, emuq_ask(h, &request)) != EMUQ_EVALUATE) fail("the algorithm has ended");
    return request;
}

/* The next request, or NULL at the end. */
SEXP ask(SEXP handle) {
    emuq_handle *h = handle_of(handle);
    emuq_request request;
    if (checked(h, emuq_ask(h, &request)) != EMUQ_EVALUATE) return R_NilValue;
    return make_values((value_kind){"request", TABLE_STRUCT, &struct_emuq_request}, 1, &request);
}

/* A fresh vector costs page faults and collections, so the handle keeps its last one, and uses it
 * again if nothing else has kept it. */
static SEXP input_vector(SEXP handle, R_xlen_t length) {
    SEXP last = R_ExternalPtrTag(handle);
    if (TYPEOF(last) == REALSXP && XLENGTH(last) == length && !MAYBE_SHARED(last)) return last;
    R_SetExternalPtrTag(handle, Rf_allocVector(REALSXP, length));
    return R_ExternalPtrTag(handle);
}

static void set_shape(SEXP x, const emuq_request *request, SEXP dimnames) {
    if (dimnames == R_NilValue) return;
    SEXP dim = PROTECT(Rf_allocVector(INTSXP, 2));
    INTEGER(dim)[0] = (int)request->n;
    INTEGER(dim)[1] = (int)request->in_dim;
    Rf_setAttrib(x, R_DimSymbol, dim);
    Rf_setAttrib(x, R_DimNamesSymbol, dimnames);
    UNPROTECT(1);
}

/* Takes back what was lent, before the block changes. Whoever has kept it is left with a copy. */
void recall_inputs(SEXP handle) {
    SEXP lent = R_ExternalPtrTag(handle);
    if (!is_view(lent)) return;
    if (MAYBE_SHARED(lent)) detach_view(lent);
    R_SetExternalPtrTag(handle, R_NilValue);
}

/* The request's inputs: a vector if `dimnames` is NULL, and otherwise a matrix. */
SEXP request_inputs(SEXP handle, SEXP dimnames) {
    emuq_request request = open_request(handle_of(handle));
    recall_inputs(handle);
    SEXP x = input_vector(handle, request.n * request.in_dim);
    set_shape(x, &request, dimnames);
    transpose(request.in, request.in_dim, request.n, REAL(x));
    return x;
}

/* As request_inputs, with no copy of one long column unless it is still held at the answer. */
SEXP lend_inputs(SEXP handle, SEXP dimnames) {
    emuq_request request = open_request(handle_of(handle));
    if (request.in_dim != 1 || request.n < LEAST_LENT) return request_inputs(handle, dimnames);
    recall_inputs(handle);
    R_SetExternalPtrTag(handle, new_view(handle, request.in, request.n));
    set_shape(R_ExternalPtrTag(handle), &request, dimnames);
    return R_ExternalPtrTag(handle);
}

/* Tells the outputs of the request's first runs. */
SEXP answer(SEXP handle, SEXP outputs) {
    emuq_handle *h = handle_of(handle);
    if (is_view(outputs)) detach_view(outputs);
    recall_inputs(handle);
    emuq_request request = open_request(h);
    int64_t dim = request.out_dim, n = XLENGTH(outputs) / dim;
    if (n > request.n || n * dim != XLENGTH(outputs)) fail("the outputs do not fit the request");
    const double *values = REAL_RO(PROTECT(Rf_coerceVector(outputs, REALSXP)));
    if (dim == 1 || n == 1) {
        checked(h, emuq_answer(h, dim, n, values));
    } else {
        transpose(values, n, dim, request.out);
        checked(h, emuq_tell(h, request.ticket, 1, n, EMUQ_RUN_OK));
    }
    UNPROTECT(1);
    return R_NilValue;
}

/* As all(is.finite(x)), without the allocation. Zero times a value is NaN unless it is finite. */
SEXP all_finite(SEXP x) {
    const double *values = REAL_RO(x);
    double sums[8] = {0};
    R_xlen_t i = 0;
    for (R_xlen_t end = XLENGTH(x) / 8 * 8; i < end; i += 8)
#pragma GCC unroll 8
        for (int lane = 0; lane < 8; lane++) sums[lane] += 0 * values[i + lane];
    for (int lane = 1; lane < 8; lane++) sums[0] += sums[lane];
    for (; i < XLENGTH(x); i++) sums[0] += 0 * values[i];
    return Rf_ScalarLogical(sums[0] == 0);
}
