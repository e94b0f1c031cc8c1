/* Vectors that lend R a request's inputs where they lie in the block. One takes a copy of its own
 * when it is written to, or if anything still holds it when the block is about to change. */
#include "glue.h"

#include <R_ext/Altrep.h>

/* Its first datum points into the block and keeps that alive. Its second is NULL, or the copy. */
static R_altrep_class_t view_class;

static R_xlen_t view_length(SEXP view) {
    return (R_xlen_t)REAL(R_ExternalPtrTag(R_altrep_data1(view)))[0];
}

static const void *view_values(SEXP view) {
    SEXP copy = R_altrep_data2(view);
    return copy == R_NilValue ? R_ExternalPtrAddr(R_altrep_data1(view)) : REAL(copy);
}

static double view_element(SEXP view, R_xlen_t index) {
    return ((const double *)view_values(view))[index];
}

void detach_view(SEXP view) {
    if (R_altrep_data2(view) != R_NilValue) return;
    PROTECT(view);
    SEXP copy = Rf_allocVector(REALSXP, view_length(view));
    memcpy(REAL(copy), view_values(view), (size_t)XLENGTH(copy) * sizeof(double));
    R_set_altrep_data2(view, copy);
    R_SetExternalPtrProtected(R_altrep_data1(view), R_NilValue);
    UNPROTECT(1);
}

static void *view_pointer(SEXP view, Rboolean written) {
    if (written) detach_view(view);
    return (void *)view_values(view);
}

int is_view(SEXP x) { return ALTREP(x) && R_altrep_inherits(x, view_class); }

SEXP new_view(SEXP handle, const double *values, R_xlen_t length) {
    SEXP size = PROTECT(Rf_ScalarReal((double)length));
    SEXP place = PROTECT(R_MakeExternalPtr((void *)values, size, R_ExternalPtrProtected(handle)));
    SEXP view = R_new_altrep(view_class, place, R_NilValue);
    UNPROTECT(2);
    return view;
}

void start_views(DllInfo *library) {
    view_class = R_make_altreal_class("inputs", "emuq", library);
    R_set_altrep_Length_method(view_class, view_length);
    R_set_altvec_Dataptr_method(view_class, view_pointer);
    R_set_altvec_Dataptr_or_null_method(view_class, view_values);
    R_set_altreal_Elt_method(view_class, view_element);
}
