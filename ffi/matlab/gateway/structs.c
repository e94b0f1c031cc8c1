/* C structs as the host's structs, field for field. */
#include "gateway.h"

/* A field that points to a block takes saved bytes, and fills in the size that follows it. */
static void read_block(const mxArray *file, const table_field *field, char *out) {
    const buffer *block = cached_block(file);
    memcpy(out + field[0].offset, &block->start, sizeof block->start);
    memcpy(out + field[1].offset, &block->size, sizeof block->size);
}

static void read_field(const mxArray *value, const table_field *field, char *out) {
    if (field->passing != TABLE_VALUE)
        fail("internal", "%s is a pointer, which cannot be given", field->name);
    if (mxGetNumberOfElements(value) != (size_t)field->length)
        fail("shape", "%s must hold %d value%s", field->name, field->length,
             field->length == 1 ? "" : "s");
    if (field->type == TABLE_STRUCT) {
        read_structs(field->name, value, field->record, out + field->offset);
    } else {
        check_numbers(field->name, value);
        if (mxIsComplex(value)) fail("type", "%s must be real", field->name);
        read_values(field->name, value, field->type, 1, out + field->offset);
    }
}

void read_structs(const char *name, const mxArray *array, const table_struct *record, char *out) {
    if (!mxIsStruct(array)) fail("type", "%s must be a struct", name);
    for (size_t index = 0; index < mxGetNumberOfElements(array); index++, out += record->size) {
        for (int k = 0; k < record->count; k++) {
            const table_field *field = &record->fields[k];
            const mxArray *value = mxGetField(array, (mwIndex)index, field->name);
            if (!value) fail("name", "%s has no field %s", name, field->name);
            if (field->passing == TABLE_READ && field->type == TABLE_BYTES) {
                read_block(value, field, out);
                k++;
            } else {
                read_field(value, field, out);
            }
        }
    }
}

/* Pointers are left out. */
mxArray *write_structs(const table_struct *record, size_t count, const char *values) {
    const char **names = mxMalloc((size_t)record->count * sizeof *names);
    int named = 0;
    for (int k = 0; k < record->count; k++)
        if (record->fields[k].passing == TABLE_VALUE) names[named++] = record->fields[k].name;
    mxArray *array = mxCreateStructMatrix((mwSize)count, 1, named, names);
    for (size_t index = 0; index < count; index++, values += record->size) {
        for (int k = 0, number = 0; k < record->count; k++) {
            const table_field *field = &record->fields[k];
            if (field->passing != TABLE_VALUE) continue;
            const char *place = values + field->offset;
            size_t length = (size_t)field->length;
            mxSetFieldByNumber(array, (mwIndex)index, number++,
                               field->type == TABLE_STRUCT
                                   ? write_structs(field->record, length, place)
                                   : write_values(field->type, 1, length, place));
        }
    }
    return array;
}
