/* Calls any function of the C interface, from its entry in the table. */
#include "gateway.h"

/* One call's parameters. */
typedef struct {
    const table_function *function;
    const mxArray *given[MOST_PARAMETERS];
    table_value values[MOST_PARAMETERS];
    mxArray *results[MOST_PARAMETERS]; /* Those that the function writes straight into. */
} frame;

/* A generator's state is given, and also comes back. */
static bool is_input(const table_parameter *p) {
    return p->passing != TABLE_WRITTEN || (p->record && strstr(p->record->name, "_rng"));
}

/* Whether the array's own shape gives the counts that are its extents. */
static bool gives_extents(const table_parameter *p) {
    return p->passing == TABLE_READ && !p->optional && (p->rank == 1 || p->rank == 2);
}

static size_t rows_of(const frame *f, const table_parameter *p) {
    return p->rank ? (size_t)f->values[p->extent[p->rank - 1]].int64 : 1;
}

static size_t columns_of(const frame *f, const table_parameter *p) {
    size_t columns = 1;
    for (int axis = 0; axis + 1 < p->rank; axis++)
        columns *= (size_t)f->values[p->extent[axis]].int64;
    return columns;
}

/* Pairs the arguments with the parameters, leaving out the counts that arrays give. */
static void match_arguments(frame *f, int given, const mxArray **in) {
    const table_parameter *parameters = f->function->parameters;
    bool implied[MOST_PARAMETERS] = {false};
    int next = 0;
    for (int k = 0; k < f->function->count; k++)
        for (int axis = 0; gives_extents(&parameters[k]) && axis < parameters[k].rank; axis++)
            implied[parameters[k].extent[axis]] = true;
    for (int k = 0; k < f->function->count; k++) {
        if (implied[k] || !is_input(&parameters[k])) continue;
        if (next == given) fail("internal", "%s needs %s", f->function->name, parameters[k].name);
        f->given[k] = in[next++];
    }
    if (next < given) fail("internal", "%s takes %d arguments", f->function->name, next);
}

/* The elements of an array, less the EMUQ_MAX_TAIL that follow a fitted prior. */
static size_t counted(const table_parameter *p, const mxArray *array) {
    size_t n = mxGetNumberOfElements(array);
    if (!table_has_tail(p) || !mxIsStruct(array) || n <= EMUQ_MAX_TAIL) return n;
    const mxArray *family = mxGetField(array, (mwIndex)(n - 1), "family");
    bool tail = family && mxIsNumeric(family) && !mxIsEmpty(family) &&
                mxGetScalar(family) == EMUQ_DIST_TAIL;
    return tail ? n - EMUQ_MAX_TAIL : n;
}

/* Goes backwards, so that the first array to give a count is the one that the rest must fit. */
static void read_scalars(frame *f) {
    for (int k = f->function->count - 1; k >= 0; k--) {
        const table_parameter *p = &f->function->parameters[k];
        const mxArray *array = f->given[k];
        if (!array) continue;
        if (p->passing == TABLE_VALUE) {
            check_numbers(p->name, array);
            if (mxGetNumberOfElements(array) != 1) fail("shape", "%s must be one number", p->name);
            read_values(p->name, array, p->type, 1, &f->values[k]);
        } else if (gives_extents(p) && p->rank == 1) {
            f->values[p->extent[0]].int64 = (int64_t)counted(p, array);
        } else if (gives_extents(p)) {
            f->values[p->extent[0]].int64 = (int64_t)mxGetN(array);
            f->values[p->extent[1]].int64 = (int64_t)mxGetM(array);
        }
    }
}

static size_t length_of(const frame *f, const table_parameter *p) {
    double length = table_length(p, f->values);
    if (length < 0) fail("shape", "the size of %s cannot be negative", p->name);
    if (length > 0x1p44) fail("memory", "there is no room for %g values of %s", length, p->name);
    return (size_t)length;
}

/* Structs start as zeros, since a call may leave one unwritten, as `emuq_next` does at the end. */
static void *room_for(const table_parameter *p, size_t length) {
    if (p->record) return mxCalloc(length + 1, p->record->size);
    return mxMalloc((length + 1) * value_size(p->type));
}

static void *read_input(const frame *f, const table_parameter *p, const mxArray *array) {
    if (p->type == TABLE_CHAR) {
        if (!mxIsChar(array)) fail("type", "%s must be text", p->name);
        return mxArrayToString(array);
    }
    if (p->optional && mxIsEmpty(array)) return NULL;
    if (p->passing == TABLE_WRITTEN && mxIsEmpty(array)) return mxCalloc(1, p->record->size);
    size_t length = length_of(f, p), rows = rows_of(f, p), columns = columns_of(f, p);
    if (counted(p, array) != length || (p->rank > 1 && mxGetM(array) != rows))
        fail("shape", "%s is %.0f-by-%.0f, but must be %.0f-by-%.0f", p->name,
             (double)mxGetM(array), (double)mxGetN(array), (double)rows, (double)columns);
    if (p->type == TABLE_BYTES) {
        if (!mxIsUint8(array)) fail("type", "%s must be uint8", p->name);
        return mxGetData(array);
    }
    if (!p->record) {
        check_numbers(p->name, array);
        if (mxIsComplex(array)) fail("type", "%s must be real", p->name);
        if (p->type == TABLE_DOUBLE && mxIsDouble(array) && (rows == 1 || columns == 1))
            return mxGetData(array);
    }
    void *copy = room_for(p, length + (table_has_tail(p) ? EMUQ_MAX_TAIL : 0));
    if (p->record)
        read_structs(p->name, array, p->record, copy);
    else
        read_values(p->name, array, p->type, rows, copy);
    return copy;
}

static void prepare_pointers(frame *f, int wanted) {
    for (int k = 0, outputs = 0; k < f->function->count; k++) {
        const table_parameter *p = &f->function->parameters[k];
        if (p->passing == TABLE_VALUE) continue;
        outputs += p->passing == TABLE_WRITTEN;
        if (is_input(p)) {
            f->values[k].pointer = read_input(f, p, f->given[k]);
        } else if (!p->optional || outputs <= wanted) {
            size_t length = length_of(f, p), rows = rows_of(f, p), columns = columns_of(f, p);
            if (p->type == TABLE_DOUBLE && (rows == 1 || columns == 1))
                f->results[k] = new_matrix(rows, columns);
            f->values[k].pointer = f->results[k] ? mxGetData(f->results[k]) : room_for(p, length);
        }
    }
}

/* Returns the scratch that a size query asked for, or 0. */
static int64_t write_outputs(const frame *f, int wanted, mxArray **out) {
    int64_t scratch_size = 0;
    int outputs = 0;
    for (int k = 0; k < f->function->count; k++) {
        const table_parameter *p = &f->function->parameters[k];
        const void *values = f->values[k].pointer;
        if (p->passing != TABLE_WRITTEN) continue;
        if (strcmp(p->name, "scratch_size") == 0) scratch_size = *(const int64_t *)values;
        if (outputs == wanted) continue;
        size_t rows = rows_of(f, p), columns = columns_of(f, p);
        if (f->results[k])
            out[outputs++] = f->results[k];
        else if (p->record)
            out[outputs++] = write_structs(p->record, rows * columns, values);
        else
            out[outputs++] = write_values(p->type, rows, columns, values);
    }
    return scratch_size;
}

/* The first argument is an open block's number, an object's saved bytes, or empty. */
static const buffer *block_of(const mxArray *subject) {
    if (mxIsUint8(subject)) return cached_block(subject);
    return mxIsEmpty(subject) ? NULL : &session_find(subject)->block;
}

void call_function(const char *name, command c) {
    frame f = {.function = table_find(name)};
    if (!f.function || f.function->count > MOST_PARAMETERS || c.given < 1)
        fail("internal", "%s is no function, or was given no block", name);
    trim_cache();
    const buffer *block = block_of(c.in[0]);
    match_arguments(&f, c.given - 1, c.in + 1);
    read_scalars(&f);
    prepare_pointers(&f, c.wanted);
    /* Loading an argument's block may have moved the scratch, so the handle comes last. */
    emuq_handle h = handle_on(block);
    bool quiet = block && !mxIsUint8(c.in[0]) && session_find(c.in[0])->quiet;
    int32_t status = run_function(f.function, &h, f.values, quiet);
    trim_scratch();
    check(&h, status);
    reserve_scratch(write_outputs(&f, c.wanted, c.out));
}

void list_constants(command c) {
    enum { COUNT = TABLE_COUNT(table_constants) };
    const char *names[COUNT];
    for (int k = 0; k < COUNT; k++) names[k] = table_constants[k].name;
    c.out[0] = mxCreateStructMatrix(1, 1, COUNT, names);
    for (int k = 0; k < COUNT; k++)
        mxSetFieldByNumber(c.out[0], 0, k, mxCreateDoubleScalar(table_constants[k].value));
}
