/* Prints data from a local-level model, with the Kalman filter's answers. The first state and each
 * error are standard normal. The log-likelihood leaves out 2 pi, as the device's model does. */
#include <math.h>
#include <stdio.h>

int main(void) {
    const double step_sd = 0.5,
                 data[] = {0.5, -0.2, 0.8, 1.7, 1.0,  2.3,  3.0,  1.5,  2.0, 3.2,  2.5, 1.3,
                           1.8, 0.2,  1.0, 0.0, -1.2, -0.5, -1.8, 0.25, 0.7, -0.5, 0.5, 1.5};
    double mean = 0, variance = 1, log_likelihood = 0;
    printf("static const real STEP_SD = (real)%g, DATA[] = {\n", step_sd);
    for (size_t time = 0; time < sizeof data / sizeof *data; time++) {
        double forecast = variance + (time ? step_sd * step_sd : 0), gap = data[time] - mean;
        log_likelihood -= (log(forecast + 1) + gap * gap / (forecast + 1)) / 2;
        variance = forecast / (forecast + 1), mean += variance * gap;
        printf("    (real)%g,\n", data[time]);
    }
    printf("};\nstatic const real LAST_MEAN = (real)%.17g, LAST_VARIANCE = (real)%.17g,\n"
           "                  LOG_LIKELIHOOD = (real)%.17g;\n",
           mean, variance, log_likelihood);
    return 0;
}
