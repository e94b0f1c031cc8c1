/* The Nile's local level, as a model for `emuq smc2`. theta holds the variances of an observation
 * and of a year's change. Build it with cc -O2 -shared -fPIC level_model.c -lm -o level.so */
#include <math.h>
#include <stdint.h>

void model_initialise(int64_t n, const double *theta, const double *noise, double *x) {
    (void)theta;
    for (int64_t i = 0; i < n; i++) x[i] = 1000 + 200 * noise[i];
}

void model_step(int64_t n, int64_t time, const double *theta, const double *noise,
                const double *from, double *to) {
    const double sd = sqrt(theta[1]);
    (void)time;
    for (int64_t i = 0; i < n; i++) to[i] = from[i] + sd * noise[i];
}

void model_weigh(int64_t n, int64_t time, const double *theta, const double *y, const double *x,
                 double *log_density) {
    const double peak = -0.5 * log(2 * acos(-1) * theta[0]), scale = -0.5 / theta[0];
    (void)time;
    for (int64_t i = 0; i < n; i++) log_density[i] = peak + scale * (*y - x[i]) * (*y - x[i]);
}
