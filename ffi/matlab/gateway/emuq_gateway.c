/* The entry point. A name with a leading dot is one of the gateway's own commands, and any other
 * is a function of the C interface. */
#include "gateway.h"

/* Takes a size in bytes, or a raw block to copy. */
static void open_block(command c) {
    const mxArray *from = c.in[0];
    bool raw = mxIsUint8(from);
    size_t length = mxGetNumberOfElements(from);
    session *s = session_open(raw ? (int64_t)length : read_integer("size", from));
    if (raw && length) memcpy(s->block.start, mxGetData(from), length);
    c.out[0] = mxCreateDoubleScalar(s->id);
}

static void resize_block(command c) {
    session_resize(session_find(c.in[0]), read_integer("size", c.in[1]));
}

static void raw_block(command c) {
    const buffer *block = cached_block(c.in[0]);
    emuq_handle h = handle_on(block);
    emuq_info info;
    check(&h, emuq_describe(&h, &info));
    c.out[0] = write_values(TABLE_BYTES, (size_t)info.block_size, 1, block->start);
}

static void close_block(command c) { session_close(c.in[0]); }

static void is_pending(command c) {
    c.out[0] = mxCreateLogicalScalar(session_find(c.in[0])->pending);
}

static void library_version(command c) { c.out[0] = mxCreateString(emuq_version()); }

static const struct {
    const char *name;
    int arguments;
    void (*run)(command);
} commands[] = {
    {".tell", 2, tell_answer},     {".runs", 0, pending_runs},
    {".slopes", 3, tell_gradient}, {".pause", 2, pause_after},
    {".missing", 1, tell_missing}, {".ask", 2, ask_first},
    {".open", 1, open_block},      {".close", 1, close_block},
    {".pending", 1, is_pending},   {".watch", 2, watch_filter},
    {".history", 1, read_history}, {".constants", 0, list_constants},
    {".resize", 2, resize_block},  {".version", 0, library_version},
    {".raw", 1, raw_block},        {".compare", 2, compare_summaries},
    {".cut", 3, cut_requests},     {".threshold", 0, pending_threshold},
    {".hold", 1, hold_answers},    {".keyed", 1, took_keyed},
};

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    char name[64] = "";
    if (nrhs < 1 || mxGetString(prhs[0], name, sizeof name) != 0)
        fail("type", "the first argument must name a function");
    mexAtExit(free_all);
    /* There is always room for one result, which becomes `ans`. */
    command c = {nrhs - 1, prhs + 1, nlhs ? nlhs : 1, plhs};
    for (size_t k = 0; name[0] == '.' && k < TABLE_COUNT(commands); k++) {
        if (strcmp(name, commands[k].name) != 0) continue;
        if (c.given != commands[k].arguments)
            fail("internal", "%s takes %d arguments", name, commands[k].arguments);
        commands[k].run(c);
        return;
    }
    call_function(name, c);
}
