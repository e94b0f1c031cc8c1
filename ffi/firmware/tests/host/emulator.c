/* Prints the emulator that the images test: as C with a textbook's predictions, or as Rust given
 * the argument "rust". Its hyperparameters are stated, so the two share nothing but the runs. */
#include "points.h"

#include <string.h>

static const double LENGTHSCALE[DIM] = {2.5, 1.5, 2.0}, VARIANCE = 0.8, NUGGET = 0.01;
static double x[RUNS][DIM], y[RUNS], factor[RUNS][RUNS];

static double matern52(const double *a, const double *b) {
    double square = 0;
    for (int j = 0; j < DIM; j++) square += pow((a[j] - b[j]) / LENGTHSCALE[j], 2);
    double s = sqrt(5 * square);
    return VARIANCE * (1 + s + s * s / 3) * exp(-s);
}

static double dot(int n, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

/* Solves against the first `n` rows of the Cholesky factor, in place. */
static void whiten(int n, double *b) {
    for (int i = 0; i < n; i++) b[i] = (b[i] - dot(i, factor[i], b)) / factor[i][i];
}

static void factorise(void) {
    for (int i = 0; i < RUNS; i++) {
        for (int k = 0; k < i; k++) factor[i][k] = matern52(x[i], x[k]);
        whiten(i, factor[i]);
        factor[i][i] = sqrt(VARIANCE + NUGGET - dot(i, factor[i], factor[i]));
    }
}

/* Ordinary kriging. */
static void predict(const double *point, double *mean, double *variance) {
    double k[RUNS], one[RUNS], data[RUNS];
    for (int i = 0; i < RUNS; i++) k[i] = matern52(point, x[i]), one[i] = 1, data[i] = y[i];
    whiten(RUNS, k), whiten(RUNS, one), whiten(RUNS, data);
    double precision = dot(RUNS, one, one), gap = 1 - dot(RUNS, one, k);
    *mean = dot(RUNS, k, data) + gap * dot(RUNS, one, data) / precision;
    *variance = VARIANCE - dot(RUNS, k, k) + gap * gap / precision;
}

static void print_answers(void) {
    double at[POINTS][DIM], means[POINTS], variances[POINTS];
    factorise();
    for (int i = 0; i < POINTS; i++) {
        place_point(i, at[i]);
        predict(at[i], &means[i], &variances[i]);
    }
    print_array("points", POINTS * DIM, (const double *)at);
    print_array("textbook_mean", POINTS, means);
    print_array("textbook_variance", POINTS, variances);
}

int main(int argc, char **argv) {
    run_design(x, y);
    emuq_gp_options fitting;
    emuq_gp_defaults(&fitting);
    fitting.kernel = EMUQ_KERNEL_MATERN52, fitting.trend = EMUQ_TREND_CONSTANT;
    fitting.variance = VARIANCE, fitting.nugget = NUGGET;
    emuq_handle h = fit(&fitting, x[0], y, LENGTHSCALE);

    emuq_gp_export_options options;
    emuq_gp_export_defaults(&options);
    if (argc > 1 && strcmp(argv[1], "rust") == 0) {
        print_export(h, &options, EMUQ_LANGUAGE_RUST, "EMULATOR");
        return 0;
    }
    print_answers();
    print_both_exports(h, options, "emulator");
    options.contents = EMUQ_CONTENTS_MEAN_ONLY;
    print_both_exports(h, options, "mean_only");
    return 0;
}
