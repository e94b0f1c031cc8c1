//! An emulator's posterior at new points.

use super::{check_dim, emulator};
use crate::boundary::{Call, bytes, count, extent, guard};
use crate::handle::emuq_handle;
use crate::rng::emuq_rng;
use emuq::{Real, Result, gp::Gp};

/// The emulator, and the points to evaluate it at.
#[inline(always)]
unsafe fn at_points<'a, T: Real>(
    call: &mut Call,
    dim: i64,
    n: i64,
    x: *const T,
) -> Result<(Gp<'a, T>, &'a [T])> {
    Ok((emulator(call, dim)?, call.input("x", x, extent(dim, n)?)?))
}

/// As [`at_points`], for the calls that devices make. They would spend time and stack on moving
/// the view, so it stays where it was built.
#[inline(always)]
unsafe fn with_points<T: Real>(
    call: &mut Call,
    (dim, n, x): (i64, i64, *const T),
    body: impl FnOnce(&mut Call, &Gp<'_, T>, &[T]) -> Result<()>,
) -> Result<()> {
    let view = Gp::view(call.block()?);
    let gp = view.as_ref().map_err(|error| *error)?;
    check_dim(gp, dim)?;
    let x = call.input("x", x, extent(dim, n)?)?;
    body(call, gp, x)
}

unsafe fn mean_at<T: Real>(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const T,
    mean: *mut T,
) -> i32 {
    guard(h, |call| {
        with_points(call, (dim, n, x), |call, gp, x| {
            gp.mean(&mut call.work()?, x, call.output("mean", mean, count("n", n)?)?)
        })
    })
}

unsafe fn predict<T: Real>(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const T,
    mean: *mut T,
    variance: *mut T,
) -> i32 {
    guard(h, |call| {
        with_points(call, (dim, n, x), |call, gp, x| {
            let n = count("n", n)?;
            let (mean, variance) =
                (call.output("mean", mean, n)?, call.output("variance", variance, n)?);
            gp.predict(&mut call.work()?, x, mean, variance)
        })
    })
}

unsafe fn flag_outside<T: Real>(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const T,
    outside: *mut i32,
) -> i32 {
    guard(h, |call| {
        with_points(call, (dim, n, x), |call, gp, x| {
            let outside = call.output("outside", outside, count("n", n)?)?;
            for (flag, point) in outside.iter_mut().zip(x.chunks_exact(gp.shape().dim)) {
                *flag = gp.is_outside(point).into();
            }
            Ok(())
        })
    })
}

/// The emulator's mean at each point. Threads may share a block, each with its own handle and
/// scratch.
///
/// Arrays: x[dim * n], mean[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_mean(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
) -> i32 {
    mean_at(h, dim, n, x, mean)
}

/// `emuq_gp_mean` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_mean_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f32,
    mean: *mut f32,
) -> i32 {
    mean_at(h, dim, n, x, mean)
}

/// The mean and variance of the function at each point. `emuq_emulator_predict` also gives those of
/// a new run, and `emuq_emulator_quantile` the quantiles of both.
///
/// Arrays: x[dim * n], mean[n], variance[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_predict(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
    variance: *mut f64,
) -> i32 {
    predict(h, dim, n, x, mean, variance)
}

/// `emuq_gp_predict` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_predict_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f32,
    mean: *mut f32,
    variance: *mut f32,
) -> i32 {
    predict(h, dim, n, x, mean, variance)
}

/// 1 for each point that is outside the training range of some input, and 0 for the rest.
///
/// Arrays: x[dim * n], outside[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_outside(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    outside: *mut i32,
) -> i32 {
    flag_outside(h, dim, n, x, outside)
}

/// `emuq_gp_outside` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_outside_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f32,
    outside: *mut i32,
) -> i32 {
    flag_outside(h, dim, n, x, outside)
}

/// The gradients in the inputs of the mean and of the variance, at each point.
///
/// Arrays: x[dim * n], mean_gradient[dim * n], variance_gradient[dim * n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_gradient(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    mean_gradient: *mut f64,
    variance_gradient: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (gp, x) = at_points(call, dim, n, x)?;
        let of_mean = call.output("mean_gradient", mean_gradient, x.len())?;
        let of_variance = call.optional_output("variance_gradient", variance_gradient, x.len())?;
        gp.gradient(&mut call.work()?, x, of_mean, of_variance)
    })
}

/// The scratch that `emuq_gp_covariance` and `emuq_gp_draw` need for `n` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_joint_size(
    h: *mut emuq_handle,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = Gp::<f64>::view(call.block()?)?.shape().joint_words(count("n", n)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// The mean of the function at the points, and its joint covariance.
///
/// Arrays: x[dim * n], mean[n], covariance[n * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_covariance(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
    covariance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let ((gp, x), mean) =
            (at_points(call, dim, n, x)?, call.output("mean", mean, count("n", n)?)?);
        let covariance = call.output("covariance", covariance, extent(n, n)?)?;
        gp.covariance(&mut call.work()?, x, mean, covariance)
    })
}

/// Joint posterior draws of the function at the points, a column for each draw. `jitter` is the
/// variance that was added at each point to make the covariance invertible.
///
/// Arrays: x[dim * n], values[n * draws].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_draw(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    dim: i64,
    n: i64,
    x: *const f64,
    draws: i64,
    values: *mut f64,
    jitter: *mut f64,
) -> i32 {
    guard(h, |call| {
        let ((gp, x), mut work) = (at_points(call, dim, n, x)?, call.work()?);
        let length = count("n", n)?.saturating_mul(count("draws", draws)?);
        let (values, jitter) =
            (call.output("values", values, length)?, call.place("jitter", jitter)?);
        *jitter = call.place("rng", rng)?.draw(|stream| gp.draw(&mut work, x, stream, values))?;
        Ok(())
    })
}
