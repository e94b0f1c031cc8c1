//! Outputs that share one factor.

use super::Runs;
use crate::boundary::{count, defaults, guard};
use crate::handle::emuq_handle;
use emuq::Result;
use emuq::emulator::{Shared, SharedOptions};
use emuq::error::check_length;
use emuq::gp::{Kernel, Shape, Trend};

/// How to fit outputs that share a factor. Start from `emuq_shared_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_shared_options {
    /// An `EMUQ_KERNEL_` code; by default automatic, which takes the likeliest.
    pub kernel: i32,
    /// An `EMUQ_TREND_` code; constant by default.
    pub trend: i32,
    /// The noise's variance over the process variance; `EMUQ_ESTIMATE` by default.
    pub nugget: f64,
}

impl emuq_shared_options {
    fn shape(&self, dim: i64, n: i64) -> Result<Shape> {
        Shape::new(count("dim", dim)?, count("n", n)?, Trend::from_code(self.trend.into())?).check()
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_shared_defaults(options: *mut emuq_shared_options) -> i32 {
    let SharedOptions { kernel, nugget, .. } = SharedOptions::default();
    defaults(
        options,
        emuq_shared_options { kernel: kernel as i32, trend: Trend::Constant as i32, nugget },
    )
}

/// The block and scratch that `emuq_shared_fit` needs. That scratch also serves every later call
/// that has no size query of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_shared_size(
    h: *mut emuq_handle,
    options: *const emuq_shared_options,
    dim: i64,
    outputs: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(dim, n)?;
        let (block, scratch) = Shared::fit_words(shape, count("outputs", outputs)?)?;
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Fits outputs that share one correlation matrix, each with its own trend and variance. Its one
/// part is a Gaussian process of variance 1, which has the kernel, length scales and nugget.
///
/// Arrays: x[dim * n], y[outputs * n], lengthscale[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_shared_fit(
    h: *mut emuq_handle,
    options: *const emuq_shared_options,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    lengthscale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, kernel) = (given.shape(dim, n)?, Kernel::from_code(given.kernel.into())?);
        let Runs { x, y, lengthscale } = Runs::new(call, [dim, outputs, n], [x, y, lengthscale])?;
        let options = SharedOptions { kernel, lengthscale, nugget: given.nugget };
        Shared::fit(call.block_mut()?, &mut call.work()?, shape, &options, x, y).map(drop)
    })
}

/// Each output's process variance.
///
/// Arrays: variances[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_shared_variances(
    h: *mut emuq_handle,
    outputs: i64,
    variances: *mut f64,
) -> i32 {
    guard(h, |call| {
        let emulator = Shared::view(call.block()?)?;
        let outputs = count("outputs", outputs)?;
        check_length("variances", outputs, emulator.variances().len())?;
        call.output("variances", variances, outputs)?.copy_from_slice(emulator.variances());
        Ok(())
    })
}
