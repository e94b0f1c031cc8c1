/* The memory that outlives a call: open blocks, blocks loaded from saved bytes, and scratch. */
#include "gateway.h"

enum { SAMPLES = 64, MOST_CACHED = 256, CACHE_BYTES = 256 << 20, SCRATCH_BYTES = 64 << 20 };

/* Tells files apart without reading all of them. The first sample is the file's checksum. */
typedef struct {
    uint64_t size;
    uint64_t samples[SAMPLES];
} fingerprint;

typedef struct cached {
    struct cached *older;
    fingerprint file;
    buffer block;
} cached;

static session *sessions;
static cached *cache;
static buffer scratch;
/* The block that was closed last. The next run reuses it, and so touches no new pages. */
static buffer spare;

static void release(buffer *memory) {
    free(memory->allocation);
    *memory = (buffer){NULL, NULL, 0};
}

static buffer allocate(int64_t size) {
    char *allocation = size < 0 ? NULL : malloc((size_t)size + 64);
    if (!allocation) fail("memory", "there is no room for %.0f bytes", (double)size);
    return (buffer){allocation, allocation + (64 - (uintptr_t)allocation % 64), size};
}

/* A zeroed list entry for `block`, which is released if there is no room for one. */
static void *new_entry(size_t size, buffer *block) {
    void *entry = calloc(1, size);
    if (!entry) {
        release(block);
        fail("memory", "there is no room for another object");
    }
    return entry;
}

/* Leaves an empty block of this size in `spare`. */
static void prepare_spare(int64_t size) {
    if (!spare.start || spare.size != size) {
        release(&spare);
        spare = allocate(size);
    }
    /* Without its header, what was there before is no object. */
    memset(spare.start, 0, (size_t)(size < 64 ? size : 64));
}

session *session_open(int64_t size) {
    static double opened;
    prepare_spare(size);
    session *s = new_entry(sizeof *s, &spare);
    *s = (session){.older = sessions, .id = ++opened, .block = spare};
    spare = (buffer){NULL, NULL, 0};
    /* A simulator that runs `clear mex` must not unload the run that called it. */
    mexLock();
    return sessions = s;
}

void session_resize(session *s, int64_t size) {
    prepare_spare(size);
    release(&s->block);
    s->block = spare;
    s->pending = false;
    spare = (buffer){NULL, NULL, 0};
}

static session **link_to(const mxArray *id) {
    double wanted = (double)read_integer("id", id);
    session **link = &sessions;
    while (*link && (*link)->id != wanted) link = &(*link)->older;
    if (!*link) fail("state", "block %.0f is not open", wanted);
    return link;
}

session *session_find(const mxArray *id) { return *link_to(id); }

/* Runs nest, as when a simulator runs a filter, so the newest is the one being answered. */
session *session_pending(void) {
    session *s = sessions;
    while (s && !s->pending) s = s->older;
    return s;
}

static void unlink_session(session **link) {
    session *s = *link;
    *link = s->older;
    release(&spare);
    spare = s->block;
    if (spare.size > SCRATCH_BYTES) release(&spare);
    free(s->history.probabilities);
    free(s->history.values);
    free(s);
}

void session_close(const mxArray *id) {
    unlink_session(link_to(id));
    mexUnlock();
}

static fingerprint fingerprint_of(const uint8_t *file, size_t size) {
    fingerprint print = {size, {0}};
    for (size_t k = 0; size >= 8 && k < SAMPLES; k++)
        memcpy(&print.samples[k], file + (size - 8) - k * ((size - 8) / SAMPLES), 8);
    return print;
}

static cached *load(const uint8_t *file, const fingerprint *print) {
    emuq_handle h = handle_on(NULL);
    emuq_info info;
    check(&h, emuq_load_size(&h, (int64_t)print->size, file, &info));
    buffer block = allocate(info.block_size);
    h.block = block.start;
    h.block_size = block.size;
    int32_t status = emuq_load(&h, (int64_t)print->size, file);
    if (status < 0) release(&block);
    check(&h, status);
    cached *entry = new_entry(sizeof *entry, &block);
    *entry = (cached){NULL, *print, block};
    return entry;
}

/* The block of a saved object, to read. It stays where it is until the next `trim_cache`. */
const buffer *cached_block(const mxArray *file) {
    if (!mxIsUint8(file)) fail("type", "an object's bytes must be uint8");
    const uint8_t *bytes = mxGetData(file);
    fingerprint print = fingerprint_of(bytes, mxGetNumberOfElements(file));
    cached **link = &cache;
    while (*link && memcmp(&(*link)->file, &print, sizeof print) != 0) link = &(*link)->older;
    cached *entry = *link;
    if (entry)
        *link = entry->older;
    else
        entry = load(bytes, &print);
    entry->older = cache;
    cache = entry;
    handle_on(&entry->block);
    return &entry->block;
}

static void drop_from(cached **link) {
    while (*link) {
        cached *entry = *link;
        *link = entry->older;
        release(&entry->block);
        free(entry);
    }
}

/* Drops the blocks that were used longest ago, but never the latest. */
void trim_cache(void) {
    cached **link = &cache;
    for (int64_t count = 0, size = 0; *link && count < MOST_CACHED && size < CACHE_BYTES; count++) {
        size += (*link)->block.size;
        link = &(*link)->older;
    }
    drop_from(link);
}

void reserve_scratch(int64_t size) {
    if (size <= scratch.size) return;
    release(&scratch);
    scratch = allocate(size);
}

void trim_scratch(void) {
    if (scratch.size > SCRATCH_BYTES) release(&scratch);
}

/* A handle on a block, or on none, with enough scratch for whatever the block holds. */
emuq_handle handle_on(const buffer *block) {
    emuq_handle h = {.origin = 1};
    emuq_info info;
    if (block) {
        h.block = block->start;
        h.block_size = block->size;
        if (emuq_describe(&h, &info) == EMUQ_OK) reserve_scratch(info.scratch_size);
    }
    h.scratch = scratch.start;
    h.scratch_size = scratch.size;
    return h;
}

void free_all(void) {
    while (sessions) unlink_session(&sessions);
    drop_from(&cache);
    release(&scratch);
    release(&spare);
}
