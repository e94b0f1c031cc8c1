/* Errors from C, raised as the same R condition as all the others. */
#include <stdarg.h>
#include <stdio.h>

#include "glue.h"

SEXP call_package(const char *function, const char *text) {
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("emuq"))));
    SEXP argument = PROTECT(Rf_mkString(text));
    SEXP result = Rf_eval(PROTECT(Rf_lang2(Rf_install(function), argument)), package);
    UNPROTECT(4);
    return result;
}

void fail(const char *format, ...) {
    char text[512];
    va_list facts;
    va_start(facts, format);
    vsnprintf(text, sizeof text, format, facts);
    va_end(facts);
    call_package("raise", text);
    Rf_error("%s", text);
}

int32_t checked(emuq_handle *h, int32_t status) {
    if (status < 0) fail("%s", emuq_message(h));
    return status;
}
