/* Raising the host's errors, whose identifiers are emuq:KIND. */
#include <stdarg.h>
#include <stdio.h>

#include "gateway.h"

void fail(const char *kind, const char *format, ...) {
    char identifier[32], message[512];
    va_list facts;
    va_start(facts, format);
    vsnprintf(message, sizeof message, format, facts);
    va_end(facts);
    snprintf(identifier, sizeof identifier, "emuq:%s", kind);
    mexErrMsgIdAndTxt(identifier, "%s", message);
    abort(); /* Not reached, but Octave's header does not say so. */
}

static const char *kind_of(int32_t status) {
    switch (status) {
    case EMUQ_ERROR_MEMORY:
        return "memory";
    case EMUQ_ERROR_SHAPE:
        return "shape";
    case EMUQ_ERROR_VALUE:
        return "value";
    case EMUQ_ERROR_STATE:
        return "state";
    case EMUQ_ERROR_FILE:
        return "file";
    case EMUQ_ERROR_NUMERICAL:
        return "numerical";
    case EMUQ_ERROR_INTERRUPTED:
        return "interrupted";
    default:
        return "internal";
    }
}

int32_t check(emuq_handle *h, int32_t status) {
    if (status < 0) fail(kind_of(status), "%s", emuq_message(h));
    return status;
}
