/* Calls any function of the C interface, as its entry in the table describes it. */
#include "glue.h"

static value_kind kind_of(const table_parameter *parameter) {
    return (value_kind){parameter->name, parameter->type, parameter->record};
}

static R_xlen_t length_of(const core_call *call, const table_parameter *parameter) {
    double length = table_length(parameter, call->values);
    if (length < 0 || length > (double)R_XLEN_T_MAX / 1024)
        fail("`%s` cannot have the size that was asked for", parameter->name);
    return (R_xlen_t)length;
}

/* Memory that lasts until the call returns to R. */
static void *temporary(const table_parameter *parameter, R_xlen_t length) {
    return S_alloc((long)length + 1, (int)value_size(kind_of(parameter)));
}

void start_call(core_call *call, SEXP name, SEXP handle) {
    const char *text = CHAR(Rf_asChar(name));
    call->function = table_find(text);
    if (!call->function || call->function->count > MOST_PARAMETERS)
        fail("the gateway cannot call emuq_%s", text);
    call->handle = handle == R_NilValue ? (emuq_handle){.origin = 1} : *handle_of(handle);
    memset(call->bound, 0, sizeof call->bound);
}

static void fill(SEXP given, const table_parameter *parameter, R_xlen_t length, void *to) {
    if (parameter->type == TABLE_STRUCT && parameter->rank == 0)
        read_struct(given, parameter->record, to);
    else
        read_values(given, kind_of(parameter), length, to);
}

static void *bind_input(SEXP given, const table_parameter *parameter, R_xlen_t length) {
    if (given == R_NilValue && parameter->optional) return NULL;
    if (parameter->type == TABLE_CHAR) {
        if (!Rf_isString(given) || XLENGTH(given) != 1 || STRING_ELT(given, 0) == NA_STRING)
            fail("`%s` must be one string", parameter->name);
        return (void *)Rf_translateCharUTF8(STRING_ELT(given, 0));
    }
    if (parameter->type == TABLE_DOUBLE && TYPEOF(given) == REALSXP && XLENGTH(given) == length)
        return (void *)REAL_RO(given);
    R_xlen_t room = length + (table_has_tail(parameter) ? EMUQ_MAX_TAIL : 0);
    if (room > length && Rf_xlength(given) == room) length = room;
    void *copy = temporary(parameter, room);
    fill(given, parameter, length, copy);
    return copy;
}

/* An R vector that the core can write into, or NULL if the result will need converting. */
static SEXP vector_for(const table_parameter *parameter, R_xlen_t length, void **memory) {
    SEXP vector = R_NilValue;
    if (parameter->type == TABLE_DOUBLE)
        *memory = REAL(vector = Rf_allocVector(REALSXP, length));
    else if (parameter->type == TABLE_INT32)
        *memory = INTEGER(vector = Rf_allocVector(INTSXP, length));
    else if (parameter->type == TABLE_BYTES)
        *memory = RAW(vector = Rf_allocVector(RAWSXP, length));
    else
        *memory = temporary(parameter, length);
    return vector;
}

/* Binds each parameter that is still free, and returns a list with a place for each result. An
 * argument for a written parameter, such as a generator, is its starting value. */
SEXP bind_arguments(core_call *call, SEXP arguments) {
    const table_parameter *parameters = call->function->parameters;
    SEXP results = PROTECT(Rf_allocVector(VECSXP, call->function->count));
    for (int i = 0; i < call->function->count; i++)
        if (!call->bound[i] && parameters[i].passing == TABLE_VALUE)
            fill(element(arguments, parameters[i].name), &parameters[i], 1, &call->values[i]);
    for (int i = 0; i < call->function->count; i++) {
        if (call->bound[i] || parameters[i].passing == TABLE_VALUE) continue;
        SEXP given = element(arguments, parameters[i].name);
        R_xlen_t length = length_of(call, &parameters[i]);
        if (parameters[i].passing == TABLE_READ) {
            call->values[i].pointer = bind_input(given, &parameters[i], length);
            continue;
        }
        SET_VECTOR_ELT(results, i, vector_for(&parameters[i], length, &call->values[i].pointer));
        if (given != R_NilValue) fill(given, &parameters[i], length, call->values[i].pointer);
    }
    UNPROTECT(1);
    return results;
}

/* A lone result, or else a named list of them. */
SEXP gather_results(const core_call *call, SEXP results) {
    const char *names[MOST_PARAMETERS + 1];
    int written[MOST_PARAMETERS], count = 0;
    for (int i = 0; i < call->function->count; i++) {
        if (call->function->parameters[i].passing != TABLE_WRITTEN) continue;
        names[count] = call->function->parameters[i].name;
        written[count++] = i;
    }
    if (count == 1) return VECTOR_ELT(results, written[0]);
    names[count] = "";
    SEXP list = Rf_mkNamed(VECSXP, names);
    for (int i = 0; i < count; i++) SET_VECTOR_ELT(list, i, VECTOR_ELT(results, written[i]));
    return list;
}

/* `scratch_size` is NULL to use the handle's own scratch. Arrays come back flat, in C's order. */
SEXP call_core(SEXP name, SEXP handle, SEXP arguments, SEXP scratch_size) {
    core_call call;
    start_call(&call, name, handle);
    if (scratch_size != R_NilValue) {
        value_kind kind = {"scratch_size", TABLE_INT64, NULL};
        read_values(scratch_size, kind, 1, &call.handle.scratch_size);
        call.handle.scratch = R_alloc((size_t)call.handle.scratch_size, 1);
    }
    SEXP results = PROTECT(bind_arguments(&call, arguments));
    checked(&call.handle, run_call(&call));
    for (int i = 0; i < call.function->count; i++) {
        const table_parameter *parameter = &call.function->parameters[i];
        if (parameter->passing != TABLE_WRITTEN || VECTOR_ELT(results, i) != R_NilValue) continue;
        R_xlen_t length = length_of(&call, parameter);
        SET_VECTOR_ELT(results, i, make_values(kind_of(parameter), length, call.values[i].pointer));
    }
    SEXP gathered = gather_results(&call, results);
    UNPROTECT(1);
    return gathered;
}
