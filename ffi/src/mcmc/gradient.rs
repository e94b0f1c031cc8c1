//! Checking a model's gradient. These calls use no block or scratch.

use crate::boundary::{count, extent, guard};
use crate::handle::emuq_handle;
use emuq::mcmc::{CHECK_POINTS, check_gradient, gradient_points};

/// The points that a check of a gradient needs for each parameter.
pub const EMUQ_GRADIENT_POINTS: i32 = 12;

const _: () = assert!(EMUQ_GRADIENT_POINTS as usize == CHECK_POINTS);

/// The verdict on a gradient.
#[repr(C)]
pub struct emuq_gradient_report {
    /// The position of the parameter with the largest error.
    pub worst: i64,
    /// That relative error, beyond what the differences can resolve. It is infinite if the
    /// derivative, or every difference, is not finite.
    pub error: f64,
    /// 1 if that is at most 0.001.
    pub agrees: i32,
}

/// Writes the points near `x` at which to evaluate the model. `n` is `EMUQ_GRADIENT_POINTS * dim`.
///
/// Arrays: x[dim], points[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gradient_points(
    h: *mut emuq_handle,
    dim: i64,
    x: *const f64,
    n: i64,
    points: *mut f64,
) -> i32 {
    guard(h, |call| {
        let x = call.input("x", x, count("dim", dim)?)?;
        gradient_points(x, call.output("points", points, extent(dim, n)?)?)
    })
}

/// Compares the model's `gradient` at `x` with its `values` at those points, and writes the
/// numerical gradient in `estimates`.
///
/// Arrays: x[dim], gradient[dim], values[n], estimates[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gradient_check(
    h: *mut emuq_handle,
    dim: i64,
    x: *const f64,
    gradient: *const f64,
    n: i64,
    values: *const f64,
    estimates: *mut f64,
    report: *mut emuq_gradient_report,
) -> i32 {
    guard(h, |call| {
        let dim = count("dim", dim)?;
        let (x, gradient) = (call.input("x", x, dim)?, call.input("gradient", gradient, dim)?);
        let values = call.input("values", values, count("n", n)?)?;
        let (estimates, report) =
            (call.output("estimates", estimates, dim)?, call.place("report", report)?);
        let found = check_gradient(x, gradient, values, estimates)?;
        let (worst, agrees) = (call.position(found.parameter).into(), found.agrees.into());
        *report = emuq_gradient_report { worst, error: found.error, agrees };
        Ok(())
    })
}
