/* Diagnostics of chains. */
#include "support.h"

enum { DIM = 2, CHAINS = 4, DRAWS = 4000 };

static double *independent_draws(void) {
    double *x = doubles((int64_t)DIM * DRAWS);
    emuq_rng rng;
    OK(emuq_rng_init(&h, 1, 0, &rng));
    OK(emuq_rng_normals(&h, &rng, (int64_t)DIM * DRAWS, x));
    OK(emuq_chains_size(&h, DRAWS, CHAINS, &h.scratch_size));
    allocate();
    return x;
}

TEST(a_chain_that_sits_apart_is_named_from_the_callers_origin) {
    double *x = independent_draws();
    emuq_chains_summary summaries[DIM];
    emuq_chains_report report;
    char text[EMUQ_SENTENCE_SIZE];
    h.origin = 1;
    OK(emuq_chains_diagnose(&h, DIM, DRAWS, CHAINS, 1, x, summaries, &report));
    CHECK(report.convergence == EMUQ_CHAINS_CONVERGED);
    WITHIN(summaries[1].mean, 0, 4.5 * summaries[1].mean_error);
    CLOSE(summaries[1].mean_error * sqrt(DRAWS), 1, 0.15);

    for (int i = 0; i < DRAWS; i += CHAINS) x[i * DIM + 1] += 3;
    OK(emuq_chains_diagnose(&h, DIM, DRAWS, CHAINS, 1, x, summaries, &report));
    CHECK(summaries[0].convergence == EMUQ_CHAINS_CONVERGED);
    CHECK(report.convergence == EMUQ_CHAINS_UNMIXED && report.rhat == summaries[1].rhat);
    OK(emuq_chains_sentence(&h, &report, sizeof text, text));
    CHECK(report.worst == 2 && strstr(text, "parameter 2,"));
}

TEST(quantiles_of_chains_come_with_their_errors) {
    const double *x = independent_draws();
    const double probability = 0.975;
    double values[DIM];
    double errors[DIM];
    OK(emuq_chains_quantiles(&h, DIM, DRAWS, CHAINS, 0, x, 1, &probability, values, errors));
    WITHIN(values[1], 1.959964, 4.5 * errors[1]);
    WITHIN(errors[1], 0.042, 0.025);
    REFUSED(emuq_chains_quantiles(&h, DIM, DRAWS, 3, 0, x, 1, &probability, values, errors),
            EMUQ_ERROR_SHAPE, "multiple of the 3 chains");
}
