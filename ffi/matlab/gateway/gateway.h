/* What the parts of the MEX gateway share. toolbox/emuq_gateway.m describes its commands.
 *
 * An error leaves the gateway at once, so temporary memory comes from mxMalloc, which the host
 * then frees. Nothing here writes to an argument, or runs any of the user's code. */
#ifndef EMUQ_GATEWAY_H
#define EMUQ_GATEWAY_H

#include <stdbool.h>

#include "emuq_table.h"
#include "mex.h"

enum { MOST_PARAMETERS = 32 };

/* The arguments after a command's name, and the places for its results. */
typedef struct {
    int given;
    const mxArray **in;
    int wanted;
    mxArray **out;
} command;

/* Memory on a 64-byte boundary. */
typedef struct {
    void *allocation;
    void *start;
    int64_t size;
} buffer;

/* A filter's summaries, a row for each observation. */
typedef struct {
    double *probabilities;
    size_t levels;
    double *values;
    size_t width, rows, capacity;
} history;

/* How a state-space model's requests, whose inputs end with parameters, are cut into pieces. */
typedef enum {
    UNCUT,
    WHOLE,  /* One piece, with a row of parameters for each run. */
    APART,  /* A piece for each stretch of runs that share their parameters. */
    SINGLY, /* The same, with one piece in a request, so that keyed numbers know their runs. */
} cutting;

/* A block that calls may change. It lasts until it is closed. */
typedef struct session {
    struct session *older;
    double id;
    buffer block;
    bool pending;         /* Whether `request` awaits its answer. */
    emuq_request request; /* Cut to at most `most` runs. */
    int64_t most;
    double pause_at;     /* When the loop should next stop to report, or 0. */
    bool quiet;          /* Whether long calls keep their progress to themselves. */
    int64_t compared;    /* The summaries that ABC's threshold scales, or 0 if it has none. */
    bool held;           /* Whether an answer waits for `.ask`, so that its effect can be read. */
    bool stepped, keyed; /* Whether a step was answered, and whether any took keyed numbers. */
    cutting cutting;
    size_t parameters;
    int64_t uncut; /* The runs in the request before it was cut. */
    history history;
} session;

#ifdef __GNUC__
#define RAISES __attribute__((noreturn, format(printf, 2, 3)))
#else
#define RAISES
#endif

/* errors.c */
RAISES void fail(const char *kind, const char *format, ...);
int32_t check(emuq_handle *h, int32_t status);

/* memory.c */
session *session_open(int64_t size);
void session_resize(session *s, int64_t size);
session *session_find(const mxArray *id);
session *session_pending(void);
void session_close(const mxArray *id);
const buffer *cached_block(const mxArray *file);
void reserve_scratch(int64_t size);
emuq_handle handle_on(const buffer *block);
void trim_cache(void);
void trim_scratch(void);
void free_all(void);

/* arrays.c */
size_t value_size(table_type type);
void check_numbers(const char *name, const mxArray *array);
double number_at(const mxArray *array, size_t index);
int64_t read_integer(const char *name, const mxArray *array);
void read_values(const char *name, const mxArray *array, table_type type, size_t rows, void *out);
mxArray *new_matrix(size_t rows, size_t columns);
mxArray *write_values(table_type type, size_t rows, size_t columns, const void *values);

/* structs.c */
void read_structs(const char *name, const mxArray *array, const table_struct *record, char *out);
mxArray *write_structs(const table_struct *record, size_t count, const char *values);

/* progress.c */
int32_t run_function(const table_function *function, emuq_handle *h, const table_value *values,
                     bool quiet);
void pause_after(command c);
bool is_paused(const session *s);

/* call.c */
void call_function(const char *name, command c);
void list_constants(command c);

/* exchange.c */
const char *result_of(int32_t task);
void check_answer(const char *name, const mxArray *answer, size_t n, size_t dim);
void ask_first(command c);
void tell_answer(command c);
void tell_gradient(command c);
void tell_missing(command c);
void pending_runs(command c);
void hold_answers(command c);
void took_keyed(command c);
void compare_summaries(command c);
void pending_threshold(command c);

/* pieces.c */
void cut_requests(command c);
size_t piece_end(const session *s, size_t first);
void write_pieces(const session *s, const emuq_request *request, command c);
void take_pieces(const session *s, const mxArray *answers);

/* history.c */
void watch_filter(command c);
void record_filter(session *s, emuq_handle *h, const emuq_filter_info *info);
void read_history(command c);

#endif
