//! Adjusting and checking the draws of any ABC method.

use super::verdict::{checking, emuq_abc_check};
use crate::boundary::{self, bytes, count, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use emuq::abc::checks::{Band, predictive, predictive_words};
use emuq::abc::{Accepted, Adjustment, adjust, adjust_words};

/// The draws are not adjusted.
pub const EMUQ_ADJUST_NONE: i32 = 1;
/// Local-linear regression, by least squares.
pub const EMUQ_ADJUST_LINEAR: i32 = 2;
/// Ridge regression, with a penalty for each parameter chosen by cross-validation.
pub const EMUQ_ADJUST_RIDGE: i32 = 3;

boundary::same_codes!(Adjustment: None = EMUQ_ADJUST_NONE, Linear = EMUQ_ADJUST_LINEAR,
    Ridge = EMUQ_ADJUST_RIDGE);

/// One summary's posterior predictive distribution.
#[repr(C)]
pub struct emuq_abc_band {
    /// The 2.5% point.
    pub lower: f64,
    /// The 25% point.
    pub lower_quartile: f64,
    /// The 50% point.
    pub median: f64,
    /// The 75% point.
    pub upper_quartile: f64,
    /// The 97.5% point.
    pub upper: f64,
    /// The share of runs below the observed value, with half of those equal to it.
    pub below: f64,
}

/// The scratch that `emuq_abc_adjust` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_adjust_size(
    h: *mut emuq_handle,
    parameters: i64,
    summaries: i64,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (parameters, summaries) =
            (count("parameters", parameters)?, count("summaries", summaries)?);
        let words = adjust_words(parameters, summaries, count("n", n)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// Moves each of `n` draws `x` to where it would be had its summaries been the observed ones, by an
/// `EMUQ_ADJUST_` method. The draws keep their weights, their priors' bounds and their integers.
/// With null priors, no parameter has bounds. It uses no block.
///
/// Arrays: priors[parameters] or null, observed[summaries], x[parameters * n], simulated[summaries * n], weights[n] or null, adjusted[parameters * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_adjust(
    h: *mut emuq_handle,
    method: i32,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    n: i64,
    x: *const f64,
    simulated: *const f64,
    weights: *const f64,
    adjusted: *mut f64,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let (method, values) = (Adjustment::from_code(method.into())?, extent(parameters, n)?);
        let priors = super::bounds(call, priors, parameters as usize)?;
        let accepted = Accepted {
            observed: call.input("observed", observed, count("summaries", summaries)?)?,
            summaries: call.input("simulated", simulated, extent(summaries, n)?)?,
            weights: call.optional_input("weights", weights, n as usize)?,
        };
        let (x, adjusted) =
            (call.input("x", x, values)?, call.output("adjusted", adjusted, values)?);
        adjust(&mut call.work()?, method, priors, (x, accepted), adjusted)
    })
}

/// The scratch that `emuq_abc_predictive` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_predictive_size(
    h: *mut emuq_handle,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        *call.place("scratch_size", scratch_size)? = bytes(predictive_words(count("n", n)?))?;
        Ok(())
    })
}

/// The data of a posterior predictive plot, and its verdict. `simulated` holds a fresh run at each
/// of `n` draws of the posterior. Failed runs are left out. It uses no block.
///
/// Arrays: observed[summaries], simulated[summaries * n], weights[n] or null, bands[summaries].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_predictive(
    h: *mut emuq_handle,
    summaries: i64,
    observed: *const f64,
    n: i64,
    simulated: *const f64,
    weights: *const f64,
    bands: *mut emuq_abc_band,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let observed = call.input("observed", observed, count("summaries", summaries)?)?;
        let simulated = call.input("simulated", simulated, extent(summaries, n)?)?;
        let weights = call.optional_input("weights", weights, n as usize)?;
        // The core's type has the same fields in the same order.
        const { assert!(size_of::<emuq_abc_band>() == size_of::<Band>()) };
        let bands = call.output("bands", bands.cast(), observed.len())?;
        predictive(&mut call.work()?, observed, (simulated, weights), bands)
    })
}
