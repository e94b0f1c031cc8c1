/* PMMH and SMC^2 on the Nile's local level, with emuq's defaults. */
#include <math.h>
#include <stdlib.h>

#include "emuq_run.h"

typedef struct {
    const double *y, *theta;
} Problem;

static void must(int32_t status) {
    if (status < 0) abort();
}

static int32_t answer(emuq_handle *h, const emuq_request *request, void *context) {
    const Problem *problem = context;
    const double r = problem->theta[0], q = problem->theta[1], y = problem->y[request->time];
    const double *restrict x = request->in;
    double *restrict out = request->out;
    const int64_t n = request->n;

    if (request->task == EMUQ_TASK_WEIGH) {
        double peak = -0.5 * log(2 * M_PI * r);
        for (int64_t i = 0; i < n; i++) out[i] = peak - 0.5 / r * (y - x[i]) * (y - x[i]);
        return EMUQ_RUN_OK;
    }
    must(emuq_runs_normals(h, &request->runs, 0, n, out));
    if (request->task == EMUQ_TASK_INITIALISE) {
        for (int64_t i = 0; i < n; i++) out[i] = 1000 + 200 * out[i];
    } else {
        for (int64_t i = 0; i < n; i++) out[i] = x[i] + sqrt(q) * out[i];
    }
    return EMUQ_RUN_OK;
}

/* Writes draws of R and Q, and in `figures` the log evidence, its error and the final particles.
 * `inner` is an EMUQ_FILTER_ code. */
void sample(int method, int inner, int seed, int years, const double *y, double *draws,
            double *figures) {
    const emuq_dist priors[] = {{EMUQ_DIST_INVERSE_GAMMA, {3, 30000}},
                                {EMUQ_DIST_INVERSE_GAMMA, {3, 3000}}};
    emuq_handle h = {0}, filter = {0};
    emuq_ssm_options options;
    emuq_filter_options filtering;
    emuq_ssm_info info;
    emuq_request request;

    emuq_ssm_defaults(&options);
    options.method = method;
    options.times = years;
    options.seed = seed;
    must(emuq_ssm_size(&h, &options, 2, &h.block_size, &h.scratch_size));
    h.block = malloc(h.block_size);
    h.scratch = malloc(h.scratch_size);
    must(emuq_ssm_init(&h, &options, 2, priors));
    must(emuq_ssm_describe(&h, &info));

    emuq_filter_defaults(&filtering);
    filtering.method = inner;
    filtering.particles = info.most_particles;
    must(emuq_filter_size(&filter, &filtering, 1, &filter.block_size, &filter.scratch_size));
    char *slots = calloc(info.slots, filter.block_size);
    filter.scratch = malloc(filter.scratch_size);

    while (emuq_ask(&h, &request) == EMUQ_EVALUATE) {
        for (int64_t i = 0; i < request.n; i++) {
            const double *job = request.in + i * request.in_dim;
            Problem problem = {y, job};
            filter.block = slots + (int64_t)job[2 + EMUQ_JOB_SLOT] * filter.block_size;
            must(emuq_run_job(&filter, &filtering, 1, request.in_dim, job, answer, &problem,
                              request.out + i));
        }
        must(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
    }
    must(emuq_ssm_describe(&h, &info));
    must(emuq_draws(&h, 2, info.draws, draws));
    figures[0] = info.log_evidence;
    figures[1] = info.error;
    figures[2] = (double)info.particles;
    free(slots);
    free(filter.scratch);
    free(h.block);
    free(h.scratch);
}
