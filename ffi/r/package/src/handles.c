/* Handles. Each lives in one R vector with its block and scratch, so R's collector frees them. */
#include "glue.h"

enum { ALIGNMENT = 64, SHARED_SLOTS = 256, SHARED_BYTES = 128 << 20, SPARE_BYTES = 64 << 20 };

/* A list of one: the memory that was released last. Using it again touches no new pages. */
static SEXP spare;

static SEXP find_memory(R_xlen_t size) {
    SEXP memory = VECTOR_ELT(spare, 0);
    if (Rf_xlength(memory) != size) return Rf_allocVector(RAWSXP, size);
    SET_VECTOR_ELT(spare, 0, R_NilValue);
    return memory;
}

static char *aligned(char *start) { return start + (-(uintptr_t)start & (ALIGNMENT - 1)); }

static SEXP allocate(double block_size, double scratch_size) {
    double size = (double)sizeof(emuq_handle) + block_size + scratch_size + 2 * ALIGNMENT;
    if (!(block_size >= 0 && scratch_size >= 0 && size <= (double)R_XLEN_T_MAX))
        fail("a problem of this size needs more memory than R can address");
    SEXP memory = PROTECT(find_memory((R_xlen_t)size));
    emuq_handle *h = (emuq_handle *)RAW(memory);
    char *block = aligned((char *)(h + 1));
    *h = (emuq_handle){.block = block,
                       .block_size = (int64_t)block_size,
                       .scratch = aligned(block + (size_t)block_size),
                       .scratch_size = (int64_t)scratch_size,
                       .origin = 1};
    /* Without its header, what was there before is no object. */
    memset(block, 0, block_size < ALIGNMENT ? (size_t)block_size : ALIGNMENT);
    SEXP handle = R_MakeExternalPtr(h, R_NilValue, memory);
    UNPROTECT(1);
    return handle;
}

emuq_handle *handle_of(SEXP handle) {
    if (TYPEOF(handle) != EXTPTRSXP || !R_ExternalPtrAddr(handle)) fail("this is not a handle");
    return R_ExternalPtrAddr(handle);
}

/* Ends a handle whose run is over. */
SEXP release_handle(SEXP handle) {
    handle_of(handle);
    recall_inputs(handle);
    SEXP memory = R_ExternalPtrProtected(handle);
    if (XLENGTH(memory) <= SPARE_BYTES) SET_VECTOR_ELT(spare, 0, memory);
    R_ClearExternalPtr(handle);
    R_SetExternalPtrProtected(handle, R_NilValue);
    return R_NilValue;
}

/* `contents` is NULL, or a block that the core has written. */
SEXP new_handle(SEXP block_size, SEXP scratch_size, SEXP contents) {
    SEXP handle = PROTECT(allocate(Rf_asReal(block_size), Rf_asReal(scratch_size)));
    if (contents != R_NilValue) {
        emuq_handle *h = handle_of(handle);
        read_values(contents, (value_kind){"contents", TABLE_BYTES, NULL}, h->block_size, h->block);
    }
    UNPROTECT(1);
    return handle;
}

/* `size` bytes of the handle's block, from `offset`. */
SEXP copy_block(SEXP handle, SEXP offset, SEXP size) {
    const emuq_handle *h = handle_of(handle);
    double start = Rf_asReal(offset), length = Rf_asReal(size);
    if (!(start >= 0 && length >= 0 && start + length <= (double)h->block_size))
        fail("those bytes are outside the block");
    value_kind kind = {"block", TABLE_BYTES, NULL};
    return make_values(kind, (R_xlen_t)length, (const char *)h->block + (size_t)start);
}

SEXP load_handle(SEXP bytes) {
    if (TYPEOF(bytes) != RAWSXP) fail("the object has lost its `bytes`");
    emuq_handle query = {.origin = 1};
    emuq_info info;
    checked(&query, emuq_load_size(&query, XLENGTH(bytes), RAW(bytes), &info));
    SEXP handle = PROTECT(allocate((double)info.block_size, (double)info.scratch_size));
    checked(handle_of(handle), emuq_load(handle_of(handle), XLENGTH(bytes), RAW(bytes)));
    UNPROTECT(1);
    return handle;
}

/* A queue of the handles loaded last, each tagged with its bytes. Being held here, those bytes
 * cannot change or give up their address. Users' objects thus hold nothing but plain data. */
static struct {
    SEXP handles;
    const void *keys[SHARED_SLOTS];
    int oldest, count;
    R_xlen_t bytes;
} shared;

void start_sharing(void) {
    R_PreserveObject(spare = Rf_allocVector(VECSXP, 1));
    R_PreserveObject(shared.handles = Rf_allocVector(VECSXP, SHARED_SLOTS));
}

static void drop_oldest(void) {
    shared.bytes -= XLENGTH(R_ExternalPtrTag(VECTOR_ELT(shared.handles, shared.oldest)));
    SET_VECTOR_ELT(shared.handles, shared.oldest, R_NilValue);
    shared.oldest = (shared.oldest + 1) % SHARED_SLOTS;
    shared.count--;
}

/* As load_handle, for calls that only read the block. */
SEXP shared_handle(SEXP bytes) {
    for (int age = shared.count - 1; age >= 0; age--) {
        int slot = (shared.oldest + age) % SHARED_SLOTS;
        if (shared.keys[slot] == bytes) return VECTOR_ELT(shared.handles, slot);
    }
    SEXP handle = load_handle(bytes);
    MARK_NOT_MUTABLE(bytes);
    R_SetExternalPtrTag(handle, bytes);
    shared.bytes += XLENGTH(bytes);
    while (shared.count == SHARED_SLOTS || (shared.count > 0 && shared.bytes > SHARED_BYTES))
        drop_oldest();
    int slot = (shared.oldest + shared.count++) % SHARED_SLOTS;
    shared.keys[slot] = bytes;
    return SET_VECTOR_ELT(shared.handles, slot, handle);
}
