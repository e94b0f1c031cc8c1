/* Errors from C, raised as the same R condition as all the others. */
#include <stdarg.h>
#include <stdio.h>

#include "glue.h"

void fail(const char *format, ...) {
    char text[512];
    va_list facts;
    va_start(facts, format);
    vsnprintf(text, sizeof text, format, facts);
    va_end(facts);
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("emuq"))));
    SEXP message = PROTECT(Rf_mkString(text));
    Rf_eval(PROTECT(Rf_lang2(Rf_install("raise"), message)), package);
    Rf_error("%s", text);
}

int32_t checked(emuq_handle *h, int32_t status) {
    if (status < 0) fail("%s", emuq_message(h));
    return status;
}
