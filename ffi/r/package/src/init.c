/* Registers the routines that R calls. */
#include "glue.h"

#include <R_ext/Visibility.h>

/* The cast by way of void (*)(void) tells the compiler that the change of type is meant. */
#define ROUTINE(name, count)                                                                       \
    { #name, (DL_FUNC)(void (*)(void))(name), count }

static const R_CallMethodDef routines[] = {ROUTINE(all_finite, 1),
                                           ROUTINE(answer, 2),
                                           ROUTINE(answer_series, 3),
                                           ROUTINE(ask, 1),
                                           ROUTINE(call_core, 4),
                                           ROUTINE(call_pointwise, 4),
                                           ROUTINE(copy_block, 3),
                                           ROUTINE(list_constants, 0),
                                           ROUTINE(load_handle, 1),
                                           ROUTINE(new_handle, 3),
                                           ROUTINE(request_inputs, 2),
                                           ROUTINE(shared_handle, 1),
                                           ROUTINE(lend_inputs, 2),
                                           ROUTINE(release_handle, 1),
                                           ROUTINE(filter_summary, 2),
                                           ROUTINE(sample_all, 3),
                                           {NULL, NULL, 0}};

void attribute_visible R_init_emuq(DllInfo *library) {
    R_registerRoutines(library, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    R_forceSymbols(library, TRUE);
    start_sharing();
    start_views(library);
}
