//! Implausibility from predictions that the caller already has.

use crate::boundary::{bytes, count, guard};
use crate::handle::emuq_handle;
use emuq::history::{self, EmulatorCovariance, Observation};
use emuq::{Real, ensure};

unsafe fn implausibility<T: Real>(
    h: *mut emuq_handle,
    outputs: i64,
    [observed, errors, discrepancies]: [*const T; 3],
    n: i64,
    [mean, variance]: [*const T; 2],
    scores: *mut T,
) -> i32 {
    guard(h, |call| {
        let outputs = count("outputs", outputs)?;
        let observed = call.input("observed", observed, outputs)?;
        let errors = call.input("observation_variance", errors, outputs)?;
        let discrepancies = call.optional_input("discrepancy_variance", discrepancies, outputs)?;
        let observations = (0..outputs).map(|output| Observation {
            value: observed[output],
            variance: errors[output],
            discrepancy: discrepancies.map_or(T::ZERO, |variances| variances[output]),
        });
        let length = outputs.saturating_mul(count("n", n)?);
        let (mean, variance) =
            (call.input("mean", mean, length)?, call.input("variance", variance, length)?);
        history::implausibility(
            observations,
            mean,
            variance,
            call.output("scores", scores, length)?,
        )
    })
}

unsafe fn nth_largest<T: Real>(
    h: *mut emuq_handle,
    nth: i64,
    outputs: i64,
    n: i64,
    scores: *const T,
    largest: *mut T,
) -> i32 {
    guard(h, |call| {
        let (nth, outputs, n) = (count("nth", nth)?, count("outputs", outputs)?, count("n", n)?);
        let scores = call.input("scores", scores, outputs.saturating_mul(n))?;
        history::nth_largest(scores, outputs, nth, call.output("largest", largest, n)?)
    })
}

/// The distance of each prediction from its observation, in standard deviations of the emulator, the
/// observation and the discrepancy together. It uses no block or scratch.
///
/// Arrays: observed[outputs], observation_variance[outputs], discrepancy_variance[outputs] or null,
/// mean[outputs * n], variance[outputs * n], scores[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_implausibility(
    h: *mut emuq_handle,
    outputs: i64,
    observed: *const f64,
    observation_variance: *const f64,
    discrepancy_variance: *const f64,
    n: i64,
    mean: *const f64,
    variance: *const f64,
    scores: *mut f64,
) -> i32 {
    let observations = [observed, observation_variance, discrepancy_variance];
    implausibility(h, outputs, observations, n, [mean, variance], scores)
}

/// `emuq_implausibility` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_implausibility_f32(
    h: *mut emuq_handle,
    outputs: i64,
    observed: *const f32,
    observation_variance: *const f32,
    discrepancy_variance: *const f32,
    n: i64,
    mean: *const f32,
    variance: *const f32,
    scores: *mut f32,
) -> i32 {
    let observations = [observed, observation_variance, discrepancy_variance];
    implausibility(h, outputs, observations, n, [mean, variance], scores)
}

/// The `nth` largest score of each point; 1 gives the largest.
///
/// Arrays: scores[outputs * n], largest[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nth_largest(
    h: *mut emuq_handle,
    nth: i64,
    outputs: i64,
    n: i64,
    scores: *const f64,
    largest: *mut f64,
) -> i32 {
    nth_largest(h, nth, outputs, n, scores, largest)
}

/// `emuq_nth_largest` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nth_largest_f32(
    h: *mut emuq_handle,
    nth: i64,
    outputs: i64,
    n: i64,
    scores: *const f32,
    largest: *mut f32,
) -> i32 {
    nth_largest(h, nth, outputs, n, scores, largest)
}

/// The scratch that `emuq_multivariate_implausibility` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_multivariate_size(
    h: *mut emuq_handle,
    outputs: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = history::multivariate_words(count("outputs", outputs)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// The squared Mahalanobis distance of each point's means from the observations; compare it with a
/// chi-squared quantile. `errors` is the covariance of observation error and discrepancy together.
/// `width` is 1 if `variance` has a variance for each output, or `outputs` if it has a matrix.
///
/// Arrays: observed[outputs], errors[outputs * outputs], mean[outputs * n],
/// variance[outputs * width * n], scores[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_multivariate_implausibility(
    h: *mut emuq_handle,
    outputs: i64,
    observed: *const f64,
    errors: *const f64,
    n: i64,
    mean: *const f64,
    width: i64,
    variance: *const f64,
    scores: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (k, n) = (count("outputs", outputs)?, count("n", n)?);
        let observed = call.input("observed", observed, k)?;
        let errors = call.input("errors", errors, k.saturating_mul(k))?;
        let mean = call.input("mean", mean, k.saturating_mul(n))?;
        ensure!(
            width == 1 || width == outputs,
            Shape,
            "width is {}, but must be 1 or {}",
            width,
            k
        );
        let variance =
            call.input("variance", variance, mean.len().saturating_mul(width as usize))?;
        let emulator = match width {
            1 => EmulatorCovariance::Diagonal(variance),
            _ => EmulatorCovariance::Full(variance),
        };
        let (scores, mut work) = (call.output("scores", scores, n)?, call.work()?);
        history::multivariate_implausibility(&mut work, observed, errors, mean, emulator, scores)
    })
}
