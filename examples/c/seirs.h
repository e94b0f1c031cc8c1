/* An SEIRS epidemic with a changing infection rate: the problem of the hmer workshop
 * (github.com/Danny-sc/determ_workshop). */
#ifndef SEIRS_H
#define SEIRS_H

enum { SEIRS_INPUTS = 9, SEIRS_DAYS = 6, SEIRS_OUTPUTS = 2 * SEIRS_DAYS };
enum { BIRTH, DEATH, BETA1, BETA2, BETA3, ONSET, FATALITY, RECOVERY, WANING };

static const double seirs_lower[] = {1e-5, 1e-5, 0.2, 0.1, 0.3, 0.07, 0.01, 0.05, 0.002};
static const double seirs_upper[] = {1e-4, 1e-4, 0.3, 0.2, 0.5, 0.21, 0.025, 0.08, 0.004};
static const double seirs_truth[] = {1.0 / 27740, 1.0 / 27740, 0.214,    0.107,    0.428,
                                     1.0 / 7,     1.0 / 50,    1.0 / 14, 1.0 / 365};

/* The infectious on each of these days, then the recovered. Each has an sd of 5%. */
static const int seirs_days[] = {25, 40, 100, 200, 300, 350};
static const double seirs_observed[] = {115.88, 137.84, 26.34,  0.68,   29.55,  68.89,
                                        125.12, 256.80, 538.99, 444.23, 371.08, 549.42};
static const double seirs_relative_sd = 0.05;

static double seirs_beta(const double *p, double day) {
    if (day < 100) return p[BETA1] + (p[BETA2] - p[BETA1]) * day / 100;
    if (day < 180) return p[BETA2];
    if (day < 270) return p[BETA2] + (p[BETA3] - p[BETA2]) * (day - 180) / 90;
    return p[BETA3];
}

/* The slopes of S, E, I and R at `state + length * direction`. */
static void seirs_slopes(const double *p, double day, const double *state, double length,
                         const double *direction, double *slopes) {
    double s = state[0] + length * direction[0], e = state[1] + length * direction[1];
    double i = state[2] + length * direction[2], r = state[3] + length * direction[3];
    double all = s + e + i + r, infections = seirs_beta(p, day + length) * i * s / all;
    slopes[0] = p[BIRTH] * all - infections + p[WANING] * r - p[DEATH] * s;
    slopes[1] = infections - (p[ONSET] + p[DEATH]) * e;
    slopes[2] = p[ONSET] * e - (p[FATALITY] + p[RECOVERY] + p[DEATH]) * i;
    slopes[3] = p[RECOVERY] * i - (p[WANING] + p[DEATH]) * r;
}

/* Fourth-order Runge-Kutta, with two steps a day. */
static void seirs(const double *p, double *outputs) {
    const double step = 0.5;
    double state[4] = {900, 100, 0, 0}, k[4][4];
    for (int taken = 0, next = 0; next < SEIRS_DAYS; taken++) {
        double day = step * taken;
        if (day == seirs_days[next]) {
            outputs[next] = state[2];
            outputs[SEIRS_DAYS + next++] = state[3];
        }
        seirs_slopes(p, day, state, 0, state, k[0]);
        seirs_slopes(p, day, state, step / 2, k[0], k[1]);
        seirs_slopes(p, day, state, step / 2, k[1], k[2]);
        seirs_slopes(p, day, state, step, k[2], k[3]);
        for (int j = 0; j < 4; j++)
            state[j] += step * (k[0][j] + 2 * k[1][j] + 2 * k[2][j] + k[3][j]) / 6;
    }
}

#endif
