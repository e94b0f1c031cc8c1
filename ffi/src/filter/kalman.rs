//! The Kalman filter and smoother.

use crate::boundary::{self, bytes, count, extent, guard};
use crate::handle::emuq_handle;
use emuq::kalman::{self, Given, Model, Outputs, Shape};
use emuq::{Result, ensure};

/// The state given the observations before its time: the forecast.
pub const EMUQ_GIVEN_PAST: i32 = 1;
/// The state given the observations up to its time: the filter.
pub const EMUQ_GIVEN_PRESENT: i32 = 2;
/// The state given all the observations: the smoother.
pub const EMUQ_GIVEN_ALL: i32 = 3;

boundary::same_codes!(Given: Past = EMUQ_GIVEN_PAST, Present = EMUQ_GIVEN_PRESENT, All = EMUQ_GIVEN_ALL);

/// How a pass of the Kalman filter went.
#[repr(C)]
pub struct emuq_kalman_info {
    /// The times filtered. Results from here on are NaN, and all the smoother's are.
    pub filtered: i64,
    /// Of all the observations; minus infinity unless complete.
    pub log_likelihood: f64,
    /// `EMUQ_ENDING_COMPLETE`; `_DIED` if a noiseless observation is impossible; `_FAILED` on overflow.
    pub ending: i32,
}

fn shape(dim: i64, observed: i64, times: i64, given: i32) -> Result<Shape> {
    let (dim, observed) = (count("dim", dim)?, count("observed", observed)?);
    let (times, given) = (count("times", times)?, Given::from_code(given.into())?);
    Shape { dim, observed, times, given }.check()
}

/// The scratch of `emuq_kalman`, which needs no block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_kalman_size(
    h: *mut emuq_handle,
    dim: i64,
    observed: i64,
    times: i64,
    given: i32,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let size = bytes(shape(dim, observed, times, given)?.scratch_words())?;
        *call.place("scratch_size", scratch_size)? = size;
        Ok(())
    })
}

/// Filters `y`, in which NaN is missing, under x(t) = transition x(t-1) + offset + N(0, noise) and
/// y(t) = observation x(t) + N(0, error). Matrices are stored by columns. `steps` counts the copies of
/// the first three, and `sensors` those of the last two: each is 1 or `times`. With observation times
/// `at`, the state follows dx = (transition x + offset) dt + N(0, noise dt).
///
/// `mean` and `covariance` are the state's, as the `EMUQ_GIVEN_` code says. `cumulative` is the log
/// likelihood so far. `forecast` and `forecast_sd` are of each observation given those before it.
///
/// Arrays: start_mean[dim], start_covariance[dim * dim], transition[dim * dim * steps],
/// offset[dim * steps] or null, noise[dim * dim * steps], observation[observed * dim * sensors],
/// error[observed * observed * sensors], at[times] or null, y[observed * times],
/// mean[dim * times] or null, covariance[dim * dim * times] or null, cumulative[times] or null,
/// forecast[observed * times] or null, forecast_sd[observed * times] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_kalman(
    h: *mut emuq_handle,
    dim: i64,
    observed: i64,
    times: i64,
    given: i32,
    start_mean: *const f64,
    start_covariance: *const f64,
    steps: i64,
    transition: *const f64,
    offset: *const f64,
    noise: *const f64,
    sensors: i64,
    observation: *const f64,
    error: *const f64,
    at: *const f64,
    y: *const f64,
    mean: *mut f64,
    covariance: *mut f64,
    cumulative: *mut f64,
    forecast: *mut f64,
    forecast_sd: *mut f64,
    info: *mut emuq_kalman_info,
) -> i32 {
    guard(h, |call| {
        let shape = shape(dim, observed, times, given)?;
        for (name, copies) in [("steps", steps), ("sensors", sensors)] {
            let fits = copies == 1 || copies == times;
            ensure!(fits, Shape, "{} is {}, but must be 1 or times", name, copies);
        }
        let (square, errors) = (dim * dim, observed * observed);
        let model = Model {
            observed: shape.observed,
            start_mean: call.input("start_mean", start_mean, shape.dim)?,
            start_covariance: call.input("start_covariance", start_covariance, square as usize)?,
            transition: call.input("transition", transition, extent(square, steps)?)?,
            offset: call.optional_input("offset", offset, extent(dim, steps)?)?.unwrap_or_default(),
            noise: call.input("noise", noise, extent(square, steps)?)?,
            observation: call.input(
                "observation",
                observation,
                extent(observed * dim, sensors)?,
            )?,
            error: call.input("error", error, extent(errors, sensors)?)?,
            at: call.optional_input("at", at, shape.times)?.unwrap_or_default(),
        };
        let y = call.input("y", y, extent(observed, times)?)?;
        let mut output = |name, start, each| {
            call.optional_output(name, start, extent(each, times)?).map(Option::unwrap_or_default)
        };
        let out = Outputs {
            mean: output("mean", mean, dim)?,
            covariance: output("covariance", covariance, square)?,
            log_likelihood: output("cumulative", cumulative, 1)?,
            forecast: output("forecast", forecast, observed)?,
            forecast_sd: output("forecast_sd", forecast_sd, observed)?,
        };
        let info = call.place("info", info)?;
        let report = kalman::run(&mut call.work()?, &model, y, shape.given, out)?;
        let (filtered, ending) = (report.time as i64, report.ending as i32);
        *info = emuq_kalman_info { filtered, log_likelihood: report.log_likelihood, ending };
        Ok(())
    })
}
