//! Forecasts, and their scores.

use super::filter;
use crate::boundary::{self, Call, count, extent, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::scores::{self, Report, Verdict};
use emuq::{Result, filter::Filter};

/// No check found a fault in the forecasts.
pub const EMUQ_FORECAST_CALIBRATED: i32 = 1;
/// There are fewer than 20 observations.
pub const EMUQ_FORECAST_TOO_FEW: i32 = 2;
/// The forecasts run low.
pub const EMUQ_FORECAST_LOW: i32 = 3;
/// The forecasts run high.
pub const EMUQ_FORECAST_HIGH: i32 = 4;
/// Too many observations fall in the tails.
pub const EMUQ_FORECAST_NARROW: i32 = 5;
/// Too few observations fall in the tails.
pub const EMUQ_FORECAST_WIDE: i32 = 6;
/// The forecasts have the wrong skew, or the wrong weight of tails.
pub const EMUQ_FORECAST_MISSHAPEN: i32 = 7;
/// One rank foretells the next.
pub const EMUQ_FORECAST_DEPENDENT: i32 = 8;

boundary::same_codes!(Verdict: Calibrated = EMUQ_FORECAST_CALIBRATED, TooFew = EMUQ_FORECAST_TOO_FEW,
    Low = EMUQ_FORECAST_LOW, High = EMUQ_FORECAST_HIGH, Narrow = EMUQ_FORECAST_NARROW,
    Wide = EMUQ_FORECAST_WIDE, Misshapen = EMUQ_FORECAST_MISSHAPEN,
    Dependent = EMUQ_FORECAST_DEPENDENT);

/// Bins in a histogram of ranks.
pub const EMUQ_FORECAST_BINS: i32 = 10;

/// How a series of forecasts did.
#[repr(C)]
pub struct emuq_forecast_info {
    /// Observations that are not missing.
    pub count: i64,
    /// Their mean CRPS.
    pub mean_crps: f64,
    /// The share of them within the central 90% of their forecast.
    pub coverage: f64,
    /// In standard errors: above 0 if the observations run higher than forecast.
    pub bias: f64,
    /// In standard errors: above 0 if they are more spread out than forecast.
    pub spread: f64,
    /// In standard errors: above 0 if a high rank tends to follow a high one.
    pub dependence: f64,
    /// An `EMUQ_FORECAST_` code.
    pub verdict: i32,
}

/// Makes the filter end `more` observations from now, even if it is complete. Telling them as
/// `EMUQ_RUN_MISSING` gives forecasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_extend(h: *mut emuq_handle, more: i64) -> i32 {
    guard(h, |call| Filter::view(call.block_mut()?)?.extend(count("more", more)? as u64))
}

/// The rank and CRPS of each of `y` against a row of `x`, which holds an observation simulated from
/// each particle, noise included. Null means the states themselves. Call it after the step, and before
/// asking to weigh. A missing `y`, NaN, gets NaN.
///
/// Arrays: x[dim * n] or null, y[dim], ranks[dim], crps[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_score(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    ranks: *mut f64,
    crps: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (mut filter, x) = (filter(call, n)?, call.optional_input("x", x, extent(dim, n)?)?);
        let (y, dim) = (call.input("y", y, dim as usize)?, dim as usize);
        let (ranks, crps) = (call.output("ranks", ranks, dim)?, call.output("crps", crps, dim)?);
        filter.score(&mut call.work()?, x, y, ranks, crps)
    })
}

/// The rank and CRPS of each `y` against a normal forecast, such as the Kalman filter's.
///
/// Arrays: mean[n], sd[n], y[n], ranks[n], crps[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_forecast_normals(
    h: *mut emuq_handle,
    n: i64,
    mean: *const f64,
    sd: *const f64,
    y: *const f64,
    ranks: *mut f64,
    crps: *mut f64,
) -> i32 {
    guard(h, |call| {
        let n = count("n", n)?;
        let (mean, sd) = (call.input("mean", mean, n)?, call.input("sd", sd, n)?);
        let (y, ranks) = (call.input("y", y, n)?, call.output("ranks", ranks, n)?);
        scores::of_normals(mean, sd, y, ranks, call.output("crps", crps, n)?)
    })
}

unsafe fn judge(call: &mut Call, n: i64, ranks: *const f64, crps: *const f64) -> Result<Report> {
    let n = count("n", n)?;
    scores::judge(call.input("ranks", ranks, n)?, call.input("crps", crps, n)?)
}

/// Judges one quantity's forecasts of one step ahead, in order of time. A NaN rank is missing.
/// `bins` is `EMUQ_FORECAST_BINS`, or 0 for no histogram.
///
/// Arrays: ranks[n], crps[n], histogram[bins].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_forecast_judge(
    h: *mut emuq_handle,
    n: i64,
    ranks: *const f64,
    crps: *const f64,
    info: *mut emuq_forecast_info,
    bins: i64,
    histogram: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (report, info) = (judge(call, n, ranks, crps)?, call.place("info", info)?);
        let histogram = call.output("histogram", histogram, count("bins", bins)?)?;
        if bins > 0 {
            emuq::error::check_length("histogram", histogram.len(), scores::BINS)?;
            let counts: [i64; EMUQ_FORECAST_BINS as usize] = report.histogram.map(|n| n as i64);
            histogram.copy_from_slice(&counts);
        }
        let Report { count, crps, coverage, bias, spread, dependence, verdict, .. } = report;
        let (count, verdict) = (count as i64, verdict as i32);
        *info = emuq_forecast_info {
            count,
            mean_crps: crps,
            coverage,
            bias,
            spread,
            dependence,
            verdict,
        };
        Ok(())
    })
}

/// That verdict as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: ranks[n], crps[n], text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_forecast_sentence(
    h: *mut emuq_handle,
    n: i64,
    ranks: *const f64,
    crps: *const f64,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = judge(call, n, ranks, crps)?;
        text::write(call, size, text, report)
    })
}
