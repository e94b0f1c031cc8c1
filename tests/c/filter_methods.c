/* The filters beyond the bootstrap, forecasts and scores, against the Kalman filter of the Nile. */
#include "support.h"

enum { MEMBERS = 3000, SPAN = 100, AHEAD = 3 };
static const double error = 15099, noise = 1469.1, level = 1000, doubt = 40000, one = 1;

static double *flows(void) {
    table nile = reference("nile");
    double *y = doubles(SPAN + AHEAD);
    for (int t = 0; t < SPAN + AHEAD; t++) y[t] = t < SPAN ? number(&nile.rows[t], 1) : NAN;
    return y;
}

/* A guided move is drawn twice as wide as the model's. */
static int32_t river(emuq_handle *handle, const emuq_request *request, void *context) {
    double y = ((const double *)context)[request->time - handle->origin], z[MEMBERS];
    OK(emuq_runs_normals(handle, &request->runs, 0, MEMBERS, z));
    for (int i = 0; i < MEMBERS; i++) {
        double x = request->in_dim ? request->in[i] : level, square = (y - x) * (y - x);
        double *out = request->out + i * request->out_dim;
        if (request->task == EMUQ_TASK_WEIGH) {
            out[0] = -0.5 * (square / error + log(8 * atan(1) * error));
        } else if (request->task == EMUQ_TASK_LOOK_AHEAD) {
            out[0] = -0.5 * square / (error + noise);
        } else if (request->task == EMUQ_TASK_OBSERVE) {
            out[0] = y - x;
            out[1] = sqrt(error);
        } else {
            out[0] = x + sqrt(request->in_dim ? noise : doubt) * (double)request->out_dim * z[i];
            if (request->out_dim == 2) out[1] = log(2) - 1.5 * z[i] * z[i];
        }
    }
    return EMUQ_RUN_OK;
}

static int32_t begin(int32_t method, int32_t steered) {
    emuq_filter_options options;
    OK(emuq_filter_defaults(&options));
    options.particles = MEMBERS;
    options.method = method;
    options.guided = options.look_ahead = steered;
    options.observed = method == EMUQ_FILTER_ENSEMBLE;
    int32_t status = emuq_filter_size(&h, &options, 1, &h.block_size, &h.scratch_size);
    if (status < 0) return status;
    allocate();
    return emuq_filter_init(&h, &options, 1);
}

typedef struct {
    double mean[SPAN + AHEAD], variance[SPAN + AHEAD], centre[SPAN + AHEAD], sd[SPAN + AHEAD];
    emuq_kalman_info info;
} exact;

static int32_t kalman(const double *y, int32_t given, int64_t steps, exact *out) {
    OK(emuq_kalman_size(&h, 1, 1, SPAN + AHEAD, given, &h.scratch_size));
    allocate();
    double zero = 0, cumulative[SPAN + AHEAD];
    return emuq_kalman(&h, 1, 1, SPAN + AHEAD, given, &level, &doubt, steps, &one, &zero, &noise, 1,
                       &one, &error, NULL, y, out->mean, out->variance, cumulative, out->centre,
                       out->sd, &out->info);
}

TEST(the_kalman_smoother_gives_the_table_and_its_forecasts_are_calibrated) {
    double *y = flows(), ranks[SPAN + AHEAD], crps[SPAN + AHEAD];
    table years = reference("nile_kalman");
    exact all;
    OK(kalman(y, EMUQ_GIVEN_ALL, 1, &all));
    CLOSE(all.info.log_likelihood, number(&years.rows[SPAN - 1], 2), 1e-11);
    for (int t = 0; t < SPAN; t++) {
        CLOSE(all.mean[t], number(&years.rows[t], 5), 1e-11);
        CLOSE(all.variance[t], number(&years.rows[t], 6), 1e-11);
    }
    emuq_forecast_info info;
    int64_t histogram[EMUQ_FORECAST_BINS], total = 0;
    char text[EMUQ_SENTENCE_SIZE];
    OK(emuq_forecast_normals(&h, SPAN + AHEAD, all.centre, all.sd, y, ranks, crps));
    OK(emuq_forecast_judge(&h, SPAN + AHEAD, ranks, crps, &info, COUNT(histogram), histogram));
    OK(emuq_forecast_sentence(&h, SPAN + AHEAD, ranks, crps, sizeof text, text));
    for (int bin = 0; bin < COUNT(histogram); bin++) total += histogram[bin];
    CHECK(total == SPAN && info.verdict == EMUQ_FORECAST_CALIBRATED && strstr(text, "calibrated"));
    CHECK(kalman(y, EMUQ_GIVEN_ALL, 2, &all) < 0 && strstr(emuq_message(&h), "steps is 2"));
}

TEST(every_method_follows_the_kalman_filter_through_a_reload_and_into_a_forecast) {
    const int32_t methods[] = {EMUQ_FILTER_PARTICLE, EMUQ_FILTER_QUASI, EMUQ_FILTER_ENSEMBLE};
    double *y = flows(), mean[SPAN + AHEAD], variance[SPAN + AHEAD];
    exact now;
    OK(kalman(y, EMUQ_GIVEN_PRESENT, 1, &now));
    for (int which = 0; which < COUNT(methods); which++) {
        emuq_filter_info info;
        OK(begin(methods[which], which == 0));
        h.origin = which % 2;
        OK(emuq_filter_follow(&h, river, SPAN, 0, 1, mean, variance, y));
        reload();
        OK(emuq_filter_follow(&h, river, AHEAD, 1, 1, mean + SPAN, variance + SPAN, y));
        OK(emuq_filter_describe(&h, &info));
        /* About five standard errors of the noisiest method. */
        WITHIN(info.log_likelihood, now.info.log_likelihood, 1);
        for (int t = 0; t < SPAN + AHEAD; t += 6) {
            WITHIN(mean[t], now.mean[t], 0.3 * sqrt(now.variance[t]));
            CLOSE(variance[t], now.variance[t], 0.3);
        }
    }
}

TEST(an_ensemble_is_scored_inflated_and_localised) {
    double *y = flows(), rank, crps, mean, variance = NAN, here = 0, far = 5;
    emuq_request request;
    OK(begin(EMUQ_FILTER_ENSEMBLE, 0));
    OK(emuq_ask(&h, &request));
    OK(emuq_tell(&h, request.ticket, 0, MEMBERS, river(&h, &request, y)));
    OK(emuq_filter_score(&h, 1, MEMBERS, NULL, &level, &rank, &crps));
    WITHIN(rank, 0.5, 0.045);
    WITHIN(crps, 200 * 0.233695, 5);
    OK(emuq_filter_inflate(&h, 2));
    OK(emuq_filter_localise(&h, 4, 1, 1, &here, 1, &far));
    REFUSED(emuq_filter_inflate(&h, NAN), EMUQ_ERROR_VALUE, "inflation");
    OK(emuq_filter_follow(&h, river, 1, 0, 1, &mean, &variance, y));
    CLOSE(variance, 4 * doubt, 0.12);
    REFUSED(begin(EMUQ_FILTER_ENSEMBLE, 1), EMUQ_ERROR_VALUE, "no weights");
    REFUSED(begin(-1, 0), EMUQ_ERROR_VALUE, "method is -1");
}
