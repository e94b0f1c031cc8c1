/* Loops over ask and tell, for callers who would rather pass functions. */
#ifndef EMUQ_RUN_H
#define EMUQ_RUN_H

#include <math.h>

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

/* Does one job of PMMH or SMC^2, a column of `length` values, with the filter in the block of
 * `filter`. `answer` runs the model, and `context` must lead it to the job's parameters. */
static inline int32_t emuq_run_job(emuq_handle *filter, const emuq_filter_options *options,
                                   int64_t dim, int64_t length, const double *job,
                                   emuq_batch_function answer, void *context,
                                   double *log_likelihood) {
    emuq_filter_info info;
    int32_t status;
    if ((status = emuq_filter_resume(filter, options, dim, length, job)) < 0) return status;
    if ((status = emuq_run(filter, answer, context)) < 0) return status;
    if ((status = emuq_filter_describe(filter, &info)) < 0) return status;
    *log_likelihood = info.ending == EMUQ_ENDING_FAILED ? NAN : info.log_likelihood;
    return EMUQ_OK;
}

/* Answers a filter's requests over its next `times` observations, and writes the state's mean and
 * variance after each as columns of `dim`. With `forecast` set they are all missing, and `answer`
 * only moves the state; run that on a copy of the block to keep the filter where it was. A filter
 * that dies leaves the later columns alone. Returns EMUQ_OK, or the first error. */
static inline int32_t emuq_filter_follow(emuq_handle *h, emuq_batch_function answer, int64_t times,
                                         int forecast, int64_t dim, double *mean, double *variance,
                                         void *context) {
    emuq_request request;
    emuq_filter_info info;
    int32_t status = emuq_filter_extend(h, times);
    while (status >= 0 && (status = emuq_ask(h, &request)) == EMUQ_EVALUATE) {
        int weighs = request.task == EMUQ_TASK_WEIGH || request.task == EMUQ_TASK_OBSERVE;
        int skip = forecast && (weighs || request.task == EMUQ_TASK_LOOK_AHEAD);
        int32_t outcome = skip ? EMUQ_RUN_MISSING : answer(h, &request, context);
        status = emuq_tell(h, request.ticket, h->origin, request.n, outcome);
        if (status < 0 || !weighs || (status = emuq_filter_describe(h, &info)) < 0) continue;
        if (info.times <= request.time - h->origin) continue;
        status = emuq_filter_moments(h, dim, info.particles, 0, mean, variance);
        mean += dim;
        variance += dim;
    }
    return status;
}

/* Returns the log-likelihood at x, and writes its gradient unless that is null. NAN is a failure.
 */
typedef double (*emuq_likelihood_function)(const double *x, double *gradient, void *context);

/* Is shown one draw of a chain. Returning anything but 0 pauses the run. */
typedef int32_t (*emuq_draw_function)(int32_t chain, const double *x, void *context);

/* Answers a sampler's request for log-likelihoods, with or without their gradients. */
static inline int32_t emuq_tell_likelihoods(emuq_handle *h, const emuq_request *request,
                                            emuq_likelihood_function model, void *context) {
    for (int64_t run = 0; run < request->n; run++) {
        double *out = request->out + run * request->out_dim;
        *out =
            model(request->in + run * request->in_dim, request->out_dim > 1 ? out + 1 : 0, context);
    }
    return emuq_tell(h, request->ticket, h->origin, request->n, EMUQ_RUN_OK);
}

/* Runs any sampler of a likelihood to its end. Returns EMUQ_OK, or the first error. */
static inline int32_t emuq_sample(emuq_handle *h, emuq_likelihood_function model, void *context) {
    emuq_request request;
    int32_t status;
    while ((status = emuq_ask(h, &request)) == EMUQ_EVALUATE)
        if ((status = emuq_tell_likelihoods(h, &request, model, context)) < 0) break;
    return status;
}

/* As emuq_sample for Markov chains, showing `sink` every draw as it is made. `room` holds one draw
 * for each of the `chains`. A pause comes after the batch's last draw, and returns EMUQ_EVALUATE.
 */
static inline int32_t emuq_mcmc_stream(emuq_handle *h, emuq_likelihood_function model,
                                       emuq_draw_function sink, int64_t chains, double *room,
                                       void *context) {
    emuq_request request;
    int32_t status, pause = 0, from[EMUQ_MCMC_MAX_CHAINS];
    int64_t n;
    while ((status = emuq_ask(h, &request)) == EMUQ_EVALUATE && !pause) {
        if ((status = emuq_tell_likelihoods(h, &request, model, context)) < 0) break;
        if ((status = emuq_mcmc_fresh(h, request.in_dim, chains, room, from, &n)) < 0) break;
        for (int64_t draw = 0; draw < n; draw++)
            pause |= sink(from[draw], room + draw * request.in_dim, context);
    }
    return status;
}

#endif
