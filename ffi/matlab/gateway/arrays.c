/* Numbers in both directions. The host has a row for each point and C a column, so matrices are
 * transposed on the way. */
#include <math.h>

#include "gateway.h"

/* Rows that are transposed together, so that both sides stay in the cache. */
enum { STRIP = 64 };

size_t value_size(table_type type) {
    if (type == TABLE_BYTES || type == TABLE_CHAR) return 1;
    return type == TABLE_INT32 || type == TABLE_FLOAT ? 4 : 8;
}

void check_numbers(const char *name, const mxArray *array) {
    if (!(mxIsNumeric(array) || mxIsLogical(array)) || mxIsSparse(array))
        fail("type", "%s must be numbers in a full array, but is of class %s", name,
             mxGetClassName(array));
}

static double convert(mxClassID type, const void *data, size_t index) {
    switch (type) {
    case mxDOUBLE_CLASS:
        return ((const double *)data)[index];
    case mxSINGLE_CLASS:
        return ((const float *)data)[index];
    case mxINT8_CLASS:
        return ((const int8_t *)data)[index];
    case mxINT16_CLASS:
        return ((const int16_t *)data)[index];
    case mxUINT16_CLASS:
        return ((const uint16_t *)data)[index];
    case mxINT32_CLASS:
        return ((const int32_t *)data)[index];
    case mxUINT32_CLASS:
        return ((const uint32_t *)data)[index];
    case mxINT64_CLASS:
        return (double)((const int64_t *)data)[index];
    case mxUINT64_CLASS:
        return (double)((const uint64_t *)data)[index];
    default:
        return ((const uint8_t *)data)[index];
    }
}

/* The host makes sqrt(-1) complex where C makes it NaN, and both mean that there is no answer. */
double number_at(const mxArray *array, size_t index) {
    mxClassID type = mxGetClassID(array);
    if (mxIsComplex(array) && convert(type, mxGetImagData(array), index) != 0) return NAN;
    return convert(type, mxGetData(array), index);
}

/* A 64-bit integer passes bit for bit, so that every seed can be given. */
static int64_t integer_at(const char *name, const mxArray *array, size_t index, double limit) {
    if (limit > INT32_MAX + 1.0 && (mxIsInt64(array) || mxIsUint64(array)))
        return ((const int64_t *)mxGetData(array))[index];
    double value = number_at(array, index);
    if (!(fabs(value) < limit) || value != floor(value))
        fail("value", "%s is %g, but must be a whole number below %g", name, value, limit);
    return (int64_t)value;
}

int64_t read_integer(const char *name, const mxArray *array) {
    check_numbers(name, array);
    if (mxGetNumberOfElements(array) != 1) fail("shape", "%s must be one number", name);
    return integer_at(name, array, 0, 0x1p63);
}

/* Copies between a column-major matrix and its transpose. */
static void transpose(size_t rows, size_t columns, const double *from, bool to_host, double *to) {
    if (rows == 1 || columns == 1) {
        memcpy(to, from, rows * columns * sizeof *to);
        return;
    }
    for (size_t start = 0; start < rows; start += STRIP) {
        size_t end = start + STRIP < rows ? start + STRIP : rows;
        for (size_t j = 0; j < columns; j++)
            if (to_host)
                for (size_t i = start; i < end; i++) to[j * rows + i] = from[i * columns + j];
            else
                for (size_t i = start; i < end; i++) to[i * columns + j] = from[j * rows + i];
    }
}

/* Copies all of an array of numbers, taken as `rows` rows, so that each row is contiguous. */
void read_values(const char *name, const mxArray *array, table_type type, size_t rows, void *out) {
    size_t length = mxGetNumberOfElements(array), columns = length ? length / rows : 0;
    if (length && type == TABLE_DOUBLE && mxIsDouble(array) && !mxIsComplex(array)) {
        transpose(rows, columns, mxGetData(array), false, out);
        return;
    }
    for (size_t from = 0; from < length; from++) {
        size_t to = from % rows * columns + from / rows;
        if (type == TABLE_DOUBLE)
            ((double *)out)[to] = number_at(array, from);
        else if (type == TABLE_FLOAT)
            ((float *)out)[to] = (float)number_at(array, from);
        else if (type == TABLE_INT32)
            ((int32_t *)out)[to] = (int32_t)integer_at(name, array, from, 0x1p31);
        else
            ((int64_t *)out)[to] = integer_at(name, array, from, 0x1p63);
    }
}

/* A matrix of doubles, for the caller to fill. */
mxArray *new_matrix(size_t rows, size_t columns) {
#ifdef HAVE_OCTAVE
    /* Octave copies each array that a gateway makes, but not one that it made itself. */
    enum { LEAST_WORTHWHILE = 16384 };
    if (rows > 1 && rows * columns >= LEAST_WORTHWHILE) {
        mxArray *matrix, *call[] = {mxCreateString("zeros"), mxCreateDoubleScalar((double)rows),
                                    mxCreateDoubleScalar((double)columns)};
        mexCallMATLAB(1, &matrix, 3, call, "builtin");
        return matrix;
    }
#endif
    return mxCreateUninitNumericMatrix((mwSize)rows, (mwSize)columns, mxDOUBLE_CLASS, mxREAL);
}

/* 64-bit integers stay so if they come in an array or a double would round them. */
static mxClassID class_for(table_type type, size_t length, const void *values) {
    const int64_t exact = INT64_C(1) << 53, *integers = values;
    if (type == TABLE_BYTES) return mxUINT8_CLASS;
    if (type == TABLE_INT64 && (length != 1 || *integers > exact || *integers < -exact))
        return mxINT64_CLASS;
    return mxDOUBLE_CLASS;
}

/* The inverse of `read_values`. Bytes and 64-bit integers come only as vectors. */
mxArray *write_values(table_type type, size_t rows, size_t columns, const void *values) {
    size_t length = rows * columns;
    if (type == TABLE_CHAR) return mxCreateString(length ? values : "");
    mxClassID result = class_for(type, length, values);
    if (result != mxDOUBLE_CLASS) {
        mxArray *exact = mxCreateUninitNumericMatrix((mwSize)rows, (mwSize)columns, result, mxREAL);
        if (length) memcpy(mxGetData(exact), values, length * value_size(type));
        return exact;
    }
    mxArray *matrix = new_matrix(rows, columns);
    double *out = mxGetData(matrix);
    if (type == TABLE_DOUBLE) {
        if (length) transpose(rows, columns, values, true, out);
        return matrix;
    }
    mxClassID held = type == TABLE_FLOAT ? mxSINGLE_CLASS : mxINT32_CLASS;
    if (type == TABLE_INT64) held = mxINT64_CLASS;
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < rows; i++) *out++ = convert(held, values, i * columns + j);
    return matrix;
}
