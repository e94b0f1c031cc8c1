/* Loops over ask and tell, for callers who would rather pass functions. */
#ifndef EMUQ_RUN_H
#define EMUQ_RUN_H

#include "emuq.h"

/* Writes the outputs of all of a request's runs, and returns an EMUQ_RUN_ outcome. */
typedef int32_t (*emuq_batch_function)(emuq_handle *h, const emuq_request *request, void *context);

/* Writes the output of one run, and returns an EMUQ_RUN_ outcome. `request` gives the task and the
 * time, and `rng` is the run's own stream. */
typedef int32_t (*emuq_run_function)(emuq_handle *h, const emuq_request *request, const double *in,
                                     double *out, emuq_rng *rng, void *context);

/* Answers every request until the algorithm ends. Returns EMUQ_OK, or the first error. */
static inline int32_t emuq_run(emuq_handle *h, emuq_batch_function answer, void *context) {
    emuq_request request;
    int32_t status;
    while ((status = emuq_ask(h, &request)) == EMUQ_EVALUATE) {
        int32_t outcome = answer(h, &request, context);
        if ((status = emuq_tell(h, request.ticket, h->origin, request.n, outcome)) < 0) break;
    }
    return status;
}

/* As emuq_run, one run at a time. A cheap model is much faster in batches. */
static inline int32_t emuq_run_each(emuq_handle *h, emuq_run_function answer, void *context) {
    emuq_request request;
    int32_t status;
    while ((status = emuq_ask(h, &request)) == EMUQ_EVALUATE) {
        for (int64_t run = 0; run < request.n; run++) {
            emuq_rng rng;
            if ((status = emuq_runs_rng(h, &request.runs, h->origin + run, &rng)) < 0)
                return status;
            int32_t outcome = answer(h, &request, request.in + run * request.in_dim,
                                     request.out + run * request.out_dim, &rng, context);
            status = emuq_tell(h, request.ticket, h->origin + run, 1, outcome);
            if (status < 0) return status;
        }
    }
    return status;
}

#endif
