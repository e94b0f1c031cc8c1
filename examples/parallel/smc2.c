/* SMC^2 for the Nile's two variances, over MPI ranks and OpenMP threads.
 *
 *   smc2 [POPULATION [PARTICLES [YEARS [CHECKPOINT [STOP]]]]]
 *
 * Every rank runs the same sampler, so ranks exchange only answers, and the filters that change
 * hands. STOP ends the run after that many requests, as a time limit would. */
#include "support.h"

enum { PARAMETERS = 2, WIDTH = PARAMETERS + EMUQ_JOB_TAIL, SAVE_EVERY = 50 };

/* A filter's place. Only the rank that holds it has its block. */
typedef struct {
    void *block;
    int holder;
} slot;

static int32_t model(emuq_handle *h, const emuq_request *request, void *context) {
    const double *theta = context;
    if (request->task == EMUQ_TASK_WEIGH) {
        weigh(request->time, theta[0], request->n, request->in, request->out);
    } else {
        check(h, emuq_runs_normals(h, &request->runs, 0, request->n, request->out));
        move(request->time, theta[1], request->n, request->in, request->out);
    }
    return EMUQ_RUN_OK;
}

/* Gives each job's slot to the rank that will do it. Returns the filters that changed hands. */
static int move_filters(const emuq_request *request, slot *slots, int size) {
    const int n = (int)request->n;
    int messages = 0, moved = 0;
    MPI_Request *pending = zeros(n, sizeof(MPI_Request));
    for (int64_t i = 0; i < n; i++) {
        const double *job = request->in + i * WIDTH + PARAMETERS;
        slot *place = &slots[(int)job[EMUQ_JOB_SLOT]];
        const int from = place->holder, to = owner(n, (int)i);
        if (to == rank && !place->block) place->block = zeros(size, 1);
        /* After a restart no rank holds it, and its job runs it again from the start. */
        if (job[EMUQ_JOB_DONE] > 0 && from >= 0 && from != to) {
            if (from == rank)
                MPI_Isend(place->block, size, MPI_BYTE, to, 0, MPI_COMM_WORLD,
                          &pending[messages++]);
            if (to == rank)
                MPI_Irecv(place->block, size, MPI_BYTE, from, 0, MPI_COMM_WORLD,
                          &pending[messages++]);
            moved++;
        }
        place->holder = to;
    }
    MPI_Waitall(messages, pending, MPI_STATUSES_IGNORE);
    free(pending);
    for (int64_t i = 0; i < n; i++) {
        slot *place = &slots[(int)request->in[i * WIDTH + PARAMETERS + EMUQ_JOB_SLOT]];
        if (place->holder == rank) continue;
        free(place->block);
        place->block = NULL;
    }
    return moved;
}

/* Does this rank's share of the jobs. Each thread has its own handle and scratch. */
static void do_jobs(const emuq_request *request, const slot *slots,
                    const emuq_filter_options *options, const emuq_handle *sizes) {
    const int first = share((int)request->n, rank, ranks);
    const int end = share((int)request->n, rank + 1, ranks);
#pragma omp parallel
    {
        emuq_handle filter = *sizes;
        filter.scratch = zeros(filter.scratch_size, 1);
#pragma omp for schedule(guided)
        for (int64_t i = first; i < end; i++) {
            const double *job = request->in + i * WIDTH;
            double theta[PARAMETERS] = {job[0], job[1]};
            filter.block = slots[(int)job[PARAMETERS + EMUQ_JOB_SLOT]].block;
            check(&filter,
                  emuq_run_job(&filter, options, 1, WIDTH, job, model, theta, request->out + i));
        }
        free(filter.scratch);
    }
}

static void print_result(emuq_handle *h) {
    emuq_ssm_info info;
    char sentence[EMUQ_MCMC_SENTENCE_SIZE];
    double mean = 0;
    check(h, emuq_ssm_describe(h, &info));
    check(h, emuq_ssm_sentence(h, sizeof sentence, sentence));
    double *draws = zeros(PARAMETERS * info.draws, sizeof(double));
    check(h, emuq_draws(h, PARAMETERS, info.draws, draws));
    for (int64_t i = 0; i < info.draws; i++) mean += log(draws[PARAMETERS * i + 1]);
    printf("log_evidence %.17g\nerror %.17g\nmean_log_q %.17g\n%s\n", info.log_evidence, info.error,
           mean / (double)info.draws, sentence);
    free(draws);
}

int main(int argc, char **argv) {
    const emuq_dist priors[] = {{EMUQ_DIST_INVERSE_GAMMA, {3, 30000}},
                                {EMUQ_DIST_INVERSE_GAMMA, {3, 3000}}};
    const char *checkpoint = argc > 4 ? argv[4] : NULL;
    const int stop = argument(argc, argv, 5, -1);
    emuq_handle h = {0}, sizes = {0};
    emuq_ssm_options options;
    emuq_filter_options filtering;
    emuq_ssm_info info;
    emuq_request request;
    int requests = 0, moved = 0;

    start_mpi();
    emuq_ssm_defaults(&options);
    options.draws = argument(argc, argv, 1, 1000);
    options.particles = argument(argc, argv, 2, 64);
    options.times = argument(argc, argv, 3, NILE_YEARS);
    if (options.times > NILE_YEARS) fail("there are only 100 years");
    check(&h, emuq_ssm_size(&h, &options, PARAMETERS, &h.block_size, &h.scratch_size));
    h.block = zeros(h.block_size, 1);
    h.scratch = zeros(h.scratch_size, 1);
    check(&h, emuq_ssm_init(&h, &options, PARAMETERS, priors));
    if (checkpoint) load(&h, checkpoint, 0, NULL);
    check(&h, emuq_ssm_describe(&h, &info));

    emuq_filter_defaults(&filtering);
    filtering.particles = info.most_particles;
    check(&sizes, emuq_filter_size(&sizes, &filtering, 1, &sizes.block_size, &sizes.scratch_size));
    slot *slots = zeros(info.slots, sizeof(slot));
    for (int64_t i = 0; i < info.slots; i++) slots[i].holder = -1;

    const double start = MPI_Wtime();
    while (requests != stop && check(&h, emuq_ask(&h, &request)) == EMUQ_EVALUATE) {
        moved += move_filters(&request, slots, (int)sizes.block_size);
        do_jobs(&request, slots, &filtering, &sizes);
        gather((int)request.n, request.out);
        check(&h, emuq_tell(&h, request.ticket, 0, request.n, EMUQ_RUN_OK));
        requests++;
        if (checkpoint && (requests % SAVE_EVERY == 0 || requests == stop))
            save(&h, checkpoint, 0, NULL);
    }
    if (rank == 0) {
        (void)fprintf(stderr, "seconds %.3f\nrounds %d\nmoved %d\n", MPI_Wtime() - start, requests,
                      moved);
        if (requests != stop) print_result(&h);
    }
    for (int64_t i = 0; i < info.slots; i++) free(slots[i].block);
    free(slots);
    free(h.block);
    free(h.scratch);
    MPI_Finalize();
    return 0;
}
