/* R values to C and back. A struct is a named list, and an array of them a list of those. */
#include <math.h>

#include "glue.h"

/* The element of this name, or NULL. */
SEXP element(SEXP list, const char *name) {
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; TYPEOF(list) == VECSXP && i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
    return R_NilValue;
}

size_t value_size(value_kind kind) {
    switch (kind.type) {
    case TABLE_INT32:
        return sizeof(int32_t);
    case TABLE_INT64:
    case TABLE_DOUBLE:
        return sizeof(double);
    case TABLE_STRUCT:
        return kind.record->size;
    case TABLE_FLOAT:
        fail("`%s` is in single precision, which R does not have", kind.name);
    default:
        return 1;
    }
}

static double whole(double value, double limit, const char *name) {
    if (!(fabs(value) <= limit) || value != (double)(int64_t)value)
        fail("`%s` must be a whole number, of size at most %.0f", name, limit);
    return value;
}

static void read_numbers(SEXP from, value_kind kind, void *to) {
    if (!Rf_isNumeric(from)) fail("`%s` must be numeric", kind.name);
    const double *values = REAL(PROTECT(Rf_coerceVector(from, REALSXP)));
    for (R_xlen_t i = 0; i < XLENGTH(from); i++) {
        if (kind.type == TABLE_INT32)
            ((int32_t *)to)[i] = (int32_t)whole(values[i], INT32_MAX, kind.name);
        else if (kind.type == TABLE_INT64)
            ((int64_t *)to)[i] = (int64_t)whole(values[i], 0x1p53, kind.name);
        else
            ((double *)to)[i] = values[i];
    }
    UNPROTECT(1);
}

void read_values(SEXP from, value_kind kind, R_xlen_t length, void *to) {
    size_t size = value_size(kind);
    if (Rf_xlength(from) != length)
        fail("`%s` has %.0f values, but needs %.0f", kind.name, (double)Rf_xlength(from),
             (double)length);
    if (length == 0) return;
    if (kind.type == TABLE_STRUCT) {
        if (TYPEOF(from) != VECSXP) fail("`%s` must be a list", kind.name);
        for (R_xlen_t i = 0; i < length; i++)
            read_struct(VECTOR_ELT(from, i), kind.record, (char *)to + (size_t)i * size);
    } else if (size == 1) {
        if (TYPEOF(from) != RAWSXP) fail("`%s` must be a raw vector", kind.name);
        memcpy(to, RAW(from), (size_t)length);
    } else {
        read_numbers(from, kind, to);
    }
}

/* An array of 64-bit words holds a generator's bits, which a double would round: it goes as raw. */
static value_kind field_kind(const table_field *field, R_xlen_t *length) {
    int bits = field->type == TABLE_INT64 && field->length > 1;
    *length = field->length * (bits ? 8 : 1);
    return (value_kind){field->name, bits ? TABLE_BYTES : field->type, field->record};
}

void read_struct(SEXP from, const table_struct *record, void *to) {
    memset(to, 0, record->size);
    for (int i = 0; i < record->count; i++) {
        const table_field *field = &record->fields[i];
        SEXP value = element(from, field->name);
        void *place = (char *)to + field->offset;
        R_xlen_t length;
        value_kind kind = field_kind(field, &length);
        if (field->passing != TABLE_VALUE)
            *(void **)place = handle_of(value)->block;
        else if (field->type == TABLE_STRUCT)
            read_struct(value, field->record, place);
        else
            read_values(value, kind, length, place);
    }
}

/* Pointers are left NULL. */
static SEXP make_struct(const table_struct *record, const char *from) {
    SEXP list = PROTECT(Rf_allocVector(VECSXP, record->count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, record->count));
    for (int i = 0; i < record->count; i++) {
        const table_field *field = &record->fields[i];
        R_xlen_t length;
        value_kind kind = field_kind(field, &length);
        SET_STRING_ELT(names, i, Rf_mkChar(field->name));
        if (field->passing == TABLE_VALUE)
            SET_VECTOR_ELT(list, i, make_values(kind, length, from + field->offset));
    }
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(2);
    return list;
}

SEXP make_values(value_kind kind, R_xlen_t length, const void *from) {
    size_t size = value_size(kind);
    if (kind.type == TABLE_CHAR) return Rf_mkString(from);
    if (kind.type == TABLE_STRUCT && length == 1) return make_struct(kind.record, from);
    SEXPTYPE number = kind.type == TABLE_INT32 ? INTSXP : REALSXP;
    SEXPTYPE other = kind.type == TABLE_BYTES ? RAWSXP : number;
    SEXP values = PROTECT(Rf_allocVector(kind.type == TABLE_STRUCT ? VECSXP : other, length));
    for (R_xlen_t i = 0; i < length; i++) {
        const void *value = (const char *)from + (size_t)i * size;
        if (kind.type == TABLE_STRUCT)
            SET_VECTOR_ELT(values, i, make_struct(kind.record, value));
        else if (kind.type == TABLE_BYTES)
            RAW(values)[i] = *(const Rbyte *)value;
        else if (kind.type == TABLE_INT32)
            INTEGER(values)[i] = *(const int32_t *)value;
        else if (kind.type == TABLE_INT64)
            REAL(values)[i] = (double)*(const int64_t *)value;
        else
            REAL(values)[i] = *(const double *)value;
    }
    UNPROTECT(1);
    return values;
}

SEXP list_constants(void) {
    R_xlen_t count = TABLE_COUNT(table_constants);
    SEXP values = PROTECT(Rf_allocVector(REALSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        REAL(values)[i] = table_constants[i].value;
        SET_STRING_ELT(names, i, Rf_mkChar(table_constants[i].name));
    }
    Rf_setAttrib(values, R_NamesSymbol, names);
    UNPROTECT(2);
    return values;
}
