//! Reading a filter.

use super::filter;
use crate::boundary::{Call, count, extent, guard};
use crate::handle::emuq_handle;
use emuq::error::check_length;
use emuq::{Real, Result, filter::Filter};

/// Where a filter has got to.
#[repr(C)]
pub struct emuq_filter_info {
    /// Values in the state; 0 if it stays with the caller.
    pub dim: i64,
    /// Particles.
    pub particles: i64,
    /// Observations filtered so far. If the filter died, it did so at the next one.
    pub times: i64,
    /// How often it has resampled.
    pub resamplings: i64,
    /// Runs that failed, among particles that had weight.
    pub failed: i64,
    /// The log of an unbiased estimate of the likelihood; minus infinity if it died or failed.
    pub log_likelihood: f64,
    /// The effective sample size of the present weights.
    pub effective_size: f64,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
}

/// A column of `dim` values for each of `n` particles, or null for the states in the block.
type Values<T> = (i64, i64, *const T);

unsafe fn weighted<'a, T: Real>(
    call: &mut Call,
    (dim, n, x): Values<T>,
) -> Result<(Filter<'a, T>, Option<&'a [T]>)> {
    Ok((filter(call, n)?, call.optional_input("x", x, extent(dim, n)?)?))
}

unsafe fn describe<T: Real>(h: *mut emuq_handle, info: *mut emuq_filter_info) -> i32 {
    guard(h, |call| {
        let filter = Filter::<T>::view(call.block_mut()?)?;
        let (shape, report) = (filter.shape(), filter.report()?);
        *call.place("info", info)? = emuq_filter_info {
            dim: shape.dim as i64,
            particles: shape.particles as i64,
            times: report.time as i64,
            resamplings: report.resamplings as i64,
            failed: report.failed as i64,
            log_likelihood: report.log_likelihood,
            effective_size: report.effective_size,
            ending: report.ending as i32,
        };
        Ok(())
    })
}

unsafe fn moments<T: Real>(
    h: *mut emuq_handle,
    values: Values<T>,
    mean: *mut T,
    variance: *mut T,
) -> i32 {
    guard(h, |call| {
        let ((mut filter, x), dim) = (weighted(call, values)?, count("dim", values.0)?);
        let (mean, variance) =
            (call.output("mean", mean, dim)?, call.output("variance", variance, dim)?);
        filter.moments(&mut call.work()?, x, mean, variance)
    })
}

unsafe fn quantiles_at<T: Real>(
    h: *mut emuq_handle,
    values: Values<T>,
    levels: i64,
    probabilities: *const T,
    quantiles: *mut T,
) -> i32 {
    guard(h, |call| {
        let (mut filter, x) = weighted(call, values)?;
        let probabilities = call.input("probabilities", probabilities, count("levels", levels)?)?;
        let quantiles = call.output("quantiles", quantiles, extent(values.0, levels)?)?;
        filter.quantiles(&mut call.work()?, x, probabilities, quantiles)
    })
}

unsafe fn copy_weights<T: Real>(h: *mut emuq_handle, n: i64, weights: *mut T) -> i32 {
    guard(h, |call| filter(call, n)?.weights(call.output("weights", weights, n as usize)?))
}

unsafe fn particles<T: Real>(h: *mut emuq_handle, dim: i64, n: i64, x: *mut T) -> i32 {
    guard(h, |call| {
        let (filter, x) = (filter(call, n)?, call.output("x", x, extent(dim, n)?)?);
        check_length("each state", dim as usize, filter.shape().dim)?;
        x.copy_from_slice(filter.particles()?);
        Ok(())
    })
}

/// Describes the filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_describe(
    h: *mut emuq_handle,
    info: *mut emuq_filter_info,
) -> i32 {
    describe::<f64>(h, info)
}

/// `emuq_filter_describe` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_describe_f32(
    h: *mut emuq_handle,
    info: *mut emuq_filter_info,
) -> i32 {
    describe::<f32>(h, info)
}

/// The weighted mean and variance of each row of `x`, which has a column for each particle. Null means
/// the states in the block. Read a filter between a tell and the next ask: after an observation it
/// gives the filtering distribution, and after a step the forecast.
///
/// Arrays: x[dim * n] or null, mean[dim], variance[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_moments(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
    variance: *mut f64,
) -> i32 {
    moments(h, (dim, n, x), mean, variance)
}

/// `emuq_filter_moments` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_moments_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f32,
    mean: *mut f32,
    variance: *mut f32,
) -> i32 {
    moments(h, (dim, n, x), mean, variance)
}

/// As `emuq_filter_moments`, for weighted quantiles, with a column for each probability.
///
/// Arrays: x[dim * n] or null, probabilities[levels], quantiles[dim * levels].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_quantiles(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    levels: i64,
    probabilities: *const f64,
    quantiles: *mut f64,
) -> i32 {
    quantiles_at(h, (dim, n, x), levels, probabilities, quantiles)
}

/// `emuq_filter_quantiles` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_quantiles_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f32,
    levels: i64,
    probabilities: *const f32,
    quantiles: *mut f32,
) -> i32 {
    quantiles_at(h, (dim, n, x), levels, probabilities, quantiles)
}

/// The weights, which sum to 1.
///
/// Arrays: weights[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_weights(
    h: *mut emuq_handle,
    n: i64,
    weights: *mut f64,
) -> i32 {
    copy_weights(h, n, weights)
}

/// `emuq_filter_weights` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_weights_f32(
    h: *mut emuq_handle,
    n: i64,
    weights: *mut f32,
) -> i32 {
    copy_weights(h, n, weights)
}

/// The states that the block holds.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_particles(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    particles(h, dim, n, x)
}

/// `emuq_filter_particles` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_particles_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *mut f32,
) -> i32 {
    particles(h, dim, n, x)
}
