/* PMMH and SMC^2 on the first Nile years: by jobs, with the model's own loop, and in the block. */
#include "support.h"

enum { YEARS = 10, DRAWS = 300, MOST = 32, DIM = 2 };
static const emuq_dist PRIORS[] = {{EMUQ_DIST_INVERSE_GAMMA, {3, 30000}},
                                   {EMUQ_DIST_INVERSE_GAMMA, {3, 3000}}};
static double flows[YEARS];

static emuq_ssm_info start(int32_t method, int64_t states) {
    emuq_ssm_options options;
    emuq_ssm_info info;
    table nile = reference("nile");
    for (int year = 0; year < YEARS; year++) flows[year] = number(&nile.rows[year], 1);
    OK(emuq_ssm_defaults(&options));
    options.method = method;
    options.states = states;
    options.times = YEARS;
    options.draws = method == EMUQ_SSM_SMC2 ? DRAWS : DRAWS / 4;
    options.warmup = 30;
    options.particles = 16;
    options.most_particles = MOST;
    OK(emuq_ssm_size(&h, &options, DIM, &h.block_size, &h.scratch_size));
    allocate();
    OK(emuq_ssm_init(&h, &options, DIM, PRIORS));
    OK(emuq_ssm_describe(&h, &info));
    return info;
}

static double log_density(int64_t year, double level, const double *theta) {
    double gap = flows[year] - level;
    return -0.5 * (gap * gap / theta[0] + log(2 * acos(-1) * theta[0]));
}

/* `context` holds the parameters; without it they end each column. */
static int32_t model(emuq_handle *handle, const emuq_request *request, void *context) {
    if (request->task != EMUQ_TASK_WEIGH)
        OK(emuq_runs_normals(handle, &request->runs, 0, request->n, request->out));
    for (int64_t i = 0; i < request->n; i++) {
        const double *in = request->in + i * request->in_dim;
        const double *theta = context ? context : in + request->in_dim - DIM;
        double *out = request->out + i;
        if (request->task == EMUQ_TASK_INITIALISE) *out = 1000 + 200 * *out;
        if (request->task == EMUQ_TASK_STEP) *out = *in + sqrt(theta[1]) * *out;
        if (request->task == EMUQ_TASK_WEIGH) *out = log_density(request->time, *in, theta);
    }
    return EMUQ_RUN_OK;
}

/* A filter that holds only weights, while the model keeps the levels and the loop over years. */
static double own_loop(emuq_handle *filter, const emuq_filter_options *options, const double *job,
                       double *levels) {
    int64_t n = (int64_t)job[DIM + EMUQ_JOB_PARTICLES], copies;
    int32_t from[MOST], to[MOST];
    double values[MOST];
    emuq_filter_info info;
    emuq_rng rng;
    OK(emuq_filter_resume(filter, options, 0, DIM + EMUQ_JOB_TAIL, job));
    OK(emuq_filter_describe(filter, &info));
    for (int64_t year = info.times; year < (int64_t)job[DIM + EMUQ_JOB_TIMES]; year++) {
        OK(emuq_rng_init(filter, (int64_t)job[DIM + EMUQ_JOB_SEED], year, &rng));
        OK(emuq_rng_normals(filter, &rng, n, values));
        for (int64_t i = 0; i < n; i++) {
            levels[i] = year ? levels[i] + sqrt(job[1]) * values[i] : 1000 + 200 * values[i];
            values[i] = log_density(year, levels[i], job);
        }
        OK(emuq_filter_update(filter, n, values));
        OK(emuq_filter_plan(filter, n, from, to, &copies));
        for (int64_t copy = 0; copy < copies; copy++) levels[to[copy]] = levels[from[copy]];
    }
    OK(emuq_filter_describe(filter, &info));
    return info.log_likelihood;
}

/* Does the jobs with filters of `dim` states. After `restart` requests every filter is lost. */
static void run_jobs(int64_t slots, int64_t dim, int restart) {
    emuq_handle filter = {0};
    emuq_filter_options options;
    emuq_request request;
    OK(emuq_filter_defaults(&options));
    options.particles = MOST;
    OK(emuq_filter_size(&filter, &options, dim, &filter.block_size, &filter.scratch_size));
    filter.scratch = memory(filter.scratch_size);
    char *blocks = memory(slots * filter.block_size);
    double *levels = doubles(slots * MOST);
    for (int turn = 0; OK(emuq_ask(&h, &request)) == EMUQ_EVALUATE; turn++) {
        CHECK(request.task == EMUQ_TASK_FILTER && request.in_dim == DIM + EMUQ_JOB_TAIL);
        if (turn == 0 || turn == restart) memset(blocks, 0, (size_t)(slots * filter.block_size));
        for (int64_t i = 0; i < request.n; i++) {
            double job[DIM + EMUQ_JOB_TAIL];
            memcpy(job, request.in + i * request.in_dim, sizeof job);
            int64_t slot = (int64_t)job[DIM + EMUQ_JOB_SLOT];
            filter.block = blocks + slot * filter.block_size;
            if (dim == 0)
                request.out[i] = own_loop(&filter, &options, job, levels + slot * MOST);
            else
                OK(emuq_run_job(&filter, &options, 1, COUNT(job), job, model, job,
                                request.out + i));
        }
        OK(emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
        if (turn + 1 == restart) reload();
    }
}

static emuq_ssm_info check_posterior(void) {
    const row *exact = &reference("nile_posterior").rows[0];
    double *draws = doubles(DIM * (int64_t)DRAWS), log_r = 0;
    emuq_ssm_info info;
    reload();
    OK(emuq_ssm_describe(&h, &info));
    CHECK(info.ending == EMUQ_ENDING_COMPLETE && info.draws == DRAWS && info.effective > 40);
    OK(emuq_draws(&h, DIM, DRAWS, draws));
    for (int64_t i = 0; i < DRAWS; i++) log_r += log(draws[DIM * i]) / DRAWS;
    WITHIN(log_r, number(exact, 7), 4.5 * number(exact, 8) / sqrt(info.effective));
    if (info.method == EMUQ_SSM_SMC2) {
        CHECK(info.converged && info.taken == YEARS && info.error < 0.06);
        WITHIN(info.log_evidence, number(exact, 2), 4.5 * info.error);
    }
    return info;
}

TEST(smc2_by_jobs_gives_the_evidence_and_the_same_bits_after_losing_its_filters) {
    for (int64_t dim = 0; dim < 2; dim++) {
        run_jobs(start(EMUQ_SSM_SMC2, 0).slots, dim, 0);
        emuq_ssm_info whole = check_posterior();
        run_jobs(start(EMUQ_SSM_SMC2, 0).slots, dim, 5);
        CHECK(check_posterior().log_evidence == whole.log_evidence);
    }
}

TEST(pmmh_and_smc2_run_filters_in_the_block) {
    char sentence[EMUQ_MCMC_SENTENCE_SIZE];
    for (int32_t method = EMUQ_SSM_PMMH; method >= EMUQ_SSM_SMC2; method--) {
        start(method, 1);
        OK(emuq_run(&h, model, NULL));
        CHECK(isnan(check_posterior().rhat) == (method == EMUQ_SSM_SMC2));
    }
    OK(emuq_ssm_sentence(&h, sizeof sentence, sentence));
    CHECK(strstr(sentence, "The log evidence is -66.") != NULL);
}

TEST(a_state_space_sampler_refuses_bad_options_and_answers) {
    const double infinite = INFINITY, job[] = {1, 0, 0, 1, 0.5, 1};
    emuq_ssm_options options;
    emuq_filter_options filter;
    double draw[DIM];
    start(EMUQ_SSM_SMC2, 0);
    OK(emuq_ssm_defaults(&options));
    OK(emuq_filter_defaults(&filter));
    REFUSED(emuq_ssm_init(&h, &options, DIM, PRIORS), EMUQ_ERROR_SHAPE, "times is 0");
    options.method = 3;
    REFUSED(emuq_ssm_init(&h, &options, DIM, PRIORS), EMUQ_ERROR_VALUE, "method");
    REFUSED(emuq_answer(&h, 1, 1, &infinite), EMUQ_ERROR_VALUE, "below infinity");
    REFUSED(emuq_draws(&h, DIM, 1, draw), EMUQ_ERROR_SHAPE, "only 0 draws");
    REFUSED(emuq_filter_resume(&h, &filter, 1, COUNT(job), job), EMUQ_ERROR_VALUE, "whole numbers");
}
