/* What the parts of the glue share. R errors are raised only here, never under a Rust frame. */
#ifndef GLUE_H
#define GLUE_H

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "emuq_table.h"

/* errors.c */
SEXP call_package(const char *function, const char *text);
NORET void fail(const char *format, ...);
int32_t checked(emuq_handle *h, int32_t status);

/* handles.c */
SEXP new_handle(SEXP block_size, SEXP scratch_size, SEXP contents);
SEXP copy_block(SEXP handle, SEXP offset, SEXP size);
SEXP load_handle(SEXP bytes);
SEXP shared_handle(SEXP bytes);
SEXP release_handle(SEXP handle);
emuq_handle *handle_of(SEXP handle);
void start_sharing(void);

/* values.c */
typedef struct {
    const char *name;
    table_type type;
    const table_struct *record;
} value_kind;

SEXP element(SEXP list, const char *name);
size_t value_size(value_kind kind);
void read_values(SEXP from, value_kind kind, R_xlen_t length, void *to);
void read_struct(SEXP from, const table_struct *record, void *to);
SEXP make_values(value_kind kind, R_xlen_t length, const void *from);
SEXP list_constants(void);

/* gateway.c */
enum { MOST_PARAMETERS = 32 };

typedef struct {
    const table_function *function;
    emuq_handle handle;
    table_value values[MOST_PARAMETERS];
    char bound[MOST_PARAMETERS];
} core_call;

void start_call(core_call *call, SEXP name, SEXP handle);
SEXP bind_arguments(core_call *call, SEXP arguments);
SEXP gather_results(const core_call *call, SEXP results);
SEXP call_core(SEXP name, SEXP handle, SEXP arguments, SEXP scratch_size);

/* progress.c */
typedef struct meter meter;

void with_meter(const char *task, void (*work)(meter *, void *), void *data);
void report(meter *m, double fraction);
int32_t run_call(core_call *call);

/* views.c */
SEXP new_view(SEXP handle, const double *values, R_xlen_t length);
int is_view(SEXP x);
void detach_view(SEXP view);
void start_views(DllInfo *library);

/* pointwise.c */
SEXP call_pointwise(SEXP name, SEXP handle, SEXP points, SEXP arguments);

/* filter.c */
SEXP filter_summary(SEXP handle, SEXP probabilities);

/* calling.c */
SEXP variable(SEXP frame, const char *name);
SEXP new_keys(SEXP current);
void set_keys(double *keys, emuq_runs runs, int64_t first, int64_t n);
int is_plain(SEXP value, int64_t n, int64_t width);
SEXP tidied(SEXP value, int64_t n, const char *tidy, SEXP frame);
void write_rows(SEXP rows, int64_t n, int64_t width, double *out, int64_t stride);
void offer_progress(SEXP show, SEXP frame, double *due);

/* state_space.c */
SEXP answer_series(SEXP handle, SEXP frame, SEXP current);

/* sampling.c */
SEXP sample_all(SEXP handle, SEXP frame, SEXP current);

/* protocol.c */
void transpose(const double *restrict from, int64_t rows, int64_t columns, double *restrict to);
SEXP ask(SEXP handle);
SEXP request_inputs(SEXP handle, SEXP dimnames);
SEXP lend_inputs(SEXP handle, SEXP dimnames);
void recall_inputs(SEXP handle);
SEXP answer(SEXP handle, SEXP outputs);
SEXP all_finite(SEXP x);

#endif
