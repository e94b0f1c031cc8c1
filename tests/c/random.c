/* Random streams, distributions and designs. */
#include "support.h"

enum { N = 10000 };

static emuq_rng stream(int64_t seed, int64_t id) {
    emuq_rng rng;
    OK(emuq_rng_init(&h, seed, id, &rng));
    return rng;
}

static double *uniforms(emuq_rng rng) {
    double *x = doubles(N);
    OK(emuq_rng_uniforms(&h, &rng, N, x));
    return x;
}

static double mean_of(const double *x) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += x[i];
    return sum / N;
}

TEST(extreme_seeds_and_a_zeroed_state_give_proper_streams) {
    double *x[] = {uniforms(stream(0, 0)), uniforms(stream(1, 0)), uniforms(stream(-1, 0)),
                   uniforms((emuq_rng){{0}})};
    for (int k = 0; k < COUNT(x); k++) WITHIN(mean_of(x[k]), 0.5, 0.012);
    CHECK(x[0][0] != x[1][0] && x[1][0] != x[2][0] && x[0][0] != x[2][0]);
}

TEST(the_light_generator_refuses_a_zeroed_state) {
    static float x[N];
    emuq_light_rng light = {{0}};
    emuq_rng rng = stream(0, 0);
    double sum = 0;
    REFUSED(emuq_light_uniforms_f32(&h, &light, N, x), EMUQ_ERROR_STATE, "all zeros");
    OK(emuq_light_init(&h, &rng, &light));
    OK(emuq_light_uniforms_f32(&h, &light, N, x));
    for (int i = 0; i < N; i++) sum += x[i];
    WITHIN(sum / N, 0.5, 0.012);
}

static int by_value(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

TEST(neighbouring_seeds_and_streams_do_not_collide) {
    enum { PAIRS = 5 };
    const int64_t pairs[PAIRS][2] = {{0, 2}, {1, 1}, {2, 0}, {1, 2}, {2, 1}};
    static int64_t words[PAIRS * N];
    double *x[PAIRS];
    for (int a = 0; a < PAIRS; a++) {
        emuq_rng rng = stream(pairs[a][0], pairs[a][1]);
        x[a] = uniforms(rng);
        OK(emuq_rng_words(&h, &rng, N, words + a * N));
        for (int b = 0; b < a; b++) {
            double covariance = 0;
            for (int i = 0; i < N; i++) covariance += (x[a][i] - 0.5) * (x[b][i] - 0.5) / N;
            WITHIN(12 * covariance, 0, 0.04);
        }
    }
    qsort(words, (size_t)COUNT(words), sizeof words[0], by_value);
    for (int i = 1; i < COUNT(words); i++) CHECK(words[i] != words[i - 1]);
}

TEST(a_run_has_the_same_numbers_alone_or_among_others) {
    const emuq_runs four = {7, 100}, third = {7, 102};
    double together[4], alone;
    int32_t seeds[4], seed;
    emuq_rng rng[2];
    OK(emuq_runs_uniforms(&h, &four, 1, 4, together));
    OK(emuq_runs_uniforms(&h, &third, 1, 1, &alone));
    OK(emuq_runs_seeds(&h, &four, 4, seeds));
    OK(emuq_runs_seeds(&h, &third, 1, &seed));
    OK(emuq_runs_rng(&h, &four, 2, &rng[0]));
    OK(emuq_runs_rng(&h, &third, 0, &rng[1]));
    CHECK(together[2] == alone && together[1] != alone && seeds[2] == seed && seeds[1] != seed);
    CHECK(uniforms(rng[0])[5] == uniforms(rng[1])[5]);
}

/* Gamma(2, 3) has the density 9 x exp(-3 x), and the upper tail (1 + 3 x) exp(-3 x). */
TEST(a_distribution_follows_its_closed_form) {
    const emuq_dist gamma = {EMUQ_DIST_GAMMA, {2, 3}};
    const double x = 0.4, p = 1 - 2.2 * exp(-1.2);
    double found, back, slope, *sample = doubles(N);
    emuq_rng rng = stream(1, 0);
    OK(emuq_dist_log_density(&h, &gamma, 1, &x, &found));
    CLOSE(found, log(3.6) - 1.2, 1e-12);
    OK(emuq_dist_cdf(&h, &gamma, 1, &x, &found));
    CLOSE(found, p, 1e-12);
    OK(emuq_dist_quantile(&h, &gamma, 1, &p, &found));
    CLOSE(found, x, 1e-12);
    OK(emuq_dist_to_real(&h, &gamma, 1, &x, &found));
    OK(emuq_dist_from_real(&h, &gamma, 1, &found, &back, &slope));
    CLOSE(back, x, 1e-12);
    CLOSE(slope, log(x), 1e-12);
    OK(emuq_dist_sample(&h, &gamma, &rng, N, sample));
    WITHIN(mean_of(sample), 2.0 / 3, 4 * sqrt(2.0 / 9 / N));
    REFUSED(emuq_dist_quantile(&h, &gamma, 2, (double[]){0.5, 1.5}, sample), EMUQ_ERROR_VALUE,
            "p[1] is 1.5");
    REFUSED(emuq_dist_cdf(&h, &gamma, 1, (double[]){NAN}, sample), EMUQ_ERROR_VALUE, "x[0] is NaN");
    REFUSED(emuq_dist_to_real(&h, &gamma, 1, (double[]){-1}, sample), EMUQ_ERROR_VALUE, "outside");
}

TEST(both_designs_put_one_point_in_each_stratum) {
    enum { DIM = 3, POINTS = 32 };
    double x[2][DIM * POINTS];
    OK(emuq_latin_hypercube_size(&h, DIM, POINTS, &h.scratch_size));
    allocate();
    OK(emuq_latin_hypercube(&h, 1, DIM, POINTS, x[0]));
    OK(emuq_sobol_points(&h, 1, 0, DIM, POINTS, x[1]));
    for (int design = 0; design < 2; design++) {
        int seen[DIM][POINTS] = {{0}};
        for (int i = 0; i < DIM * POINTS; i++)
            CHECK(!seen[i % DIM][(int)(x[design][i] * POINTS)]++);
    }
}
