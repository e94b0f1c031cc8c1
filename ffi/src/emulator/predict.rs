//! Any emulator's predictions, in the user's units.

use super::emulator;
use crate::boundary::{self, Call, bytes, count, extent, guard};
use crate::handle::emuq_handle;
use crate::rng::emuq_rng;
use emuq::emulator::{Emulator, LeftOut, Of};
use emuq::{Result, Workspace};

/// The function's distribution, or that of a stochastic simulator's mean.
pub const EMUQ_OF_FUNCTION: i32 = 1;
/// A new run's distribution, noise included.
pub const EMUQ_OF_RUN: i32 = 2;

boundary::same_codes!(Of: Function = EMUQ_OF_FUNCTION, Run = EMUQ_OF_RUN);

/// The arguments that every prediction has.
struct Points<'a> {
    emulator: Emulator<'a>,
    x: &'a [f64],
    /// The length of each result.
    results: usize,
    work: Workspace<'a>,
}

impl Points<'_> {
    unsafe fn new(call: &mut Call, dim: i64, outputs: i64, n: i64, x: *const f64) -> Result<Self> {
        let (emulator, x) = (emulator(call, dim, outputs)?, call.input("x", x, extent(dim, n)?)?);
        Ok(Self { emulator, x, results: extent(outputs, n)?, work: call.work()? })
    }
}

/// The mean of each output at each point. `emuq_describe` gives the scratch.
///
/// Arrays: x[dim * n], mean[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_mean(
    h: *mut emuq_handle,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Points { emulator, x, results, mut work } = Points::new(call, dim, outputs, n, x)?;
        emulator.mean(&mut work, x, call.output("mean", mean, results)?)
    })
}

/// The mean and variance of each output at each point. `of` is an `EMUQ_OF_` code.
///
/// Arrays: x[dim * n], mean[outputs * n], variance[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_predict(
    h: *mut emuq_handle,
    of: i32,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
    variance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Points { emulator, x, results, mut work } = Points::new(call, dim, outputs, n, x)?;
        let (of, mean) = (Of::from_code(of.into())?, call.output("mean", mean, results)?);
        emulator.predict(&mut work, of, x, mean, call.output("variance", variance, results)?)
    })
}

/// The quantile at probability `p`. It allows for skew, which a mean and variance cannot.
///
/// Arrays: x[dim * n], quantile[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_quantile(
    h: *mut emuq_handle,
    of: i32,
    p: f64,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    quantile: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Points { emulator, x, results, mut work } = Points::new(call, dim, outputs, n, x)?;
        let (of, quantile) =
            (Of::from_code(of.into())?, call.output("quantile", quantile, results)?);
        emulator.quantile(&mut work, of, p, x, quantile)
    })
}

/// Where new runs fall in their predictive distributions, as quantiles of a standard normal.
///
/// Arrays: x[dim * n], y[outputs * n], scores[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_normal_scores(
    h: *mut emuq_handle,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    scores: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Points { emulator, x, results, mut work } = Points::new(call, dim, outputs, n, x)?;
        let y = call.input("y", y, results)?;
        emulator.normal_scores(&mut work, x, y, call.output("scores", scores, results)?)
    })
}

/// The scratch that `emuq_emulator_covariance` and `emuq_emulator_draw` need for `n` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_joint_size(
    h: *mut emuq_handle,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = Emulator::view(call.block()?)?.joint_words(count("n", n)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// The function's mean at the points, and its joint covariance, for a single output.
///
/// Arrays: x[dim * n], mean[n], covariance[n * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_covariance(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
    covariance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Points { emulator, x, results, mut work } = Points::new(call, dim, 1, n, x)?;
        let mean = call.output("mean", mean, results)?;
        emulator.covariance_of(
            &mut work,
            0,
            x,
            mean,
            call.output("covariance", covariance, extent(n, n)?)?,
        )
    })
}

/// Joint posterior draws of the function at the points.
///
/// Arrays: x[dim * n], values[outputs * n * draws].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_draw(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    draws: i64,
    values: *mut f64,
) -> i32 {
    guard(h, |call| {
        let Points { emulator, x, results, mut work } = Points::new(call, dim, outputs, n, x)?;
        let values =
            call.output("values", values, results.saturating_mul(count("draws", draws)?))?;
        call.place("rng", rng)?.draw(|stream| emulator.draw(&mut work, x, stream, values))
    })
}

/// Each of the `n` training runs, with its mean, variance and normal score given all the others.
///
/// Arrays: observed[outputs * n], mean[outputs * n], variance[outputs * n], scores[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_leave_one_out(
    h: *mut emuq_handle,
    outputs: i64,
    n: i64,
    observed: *mut f64,
    mean: *mut f64,
    variance: *mut f64,
    scores: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (emulator, length) = (Emulator::view(call.block()?)?, extent(outputs, n)?);
        let out = LeftOut {
            observed: call.output("observed", observed, length)?,
            mean: call.output("mean", mean, length)?,
            variance: call.output("variance", variance, length)?,
            scores: call.output("scores", scores, length)?,
        };
        emulator.leave_one_out(&mut call.work()?, out)
    })
}
