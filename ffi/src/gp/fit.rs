//! Fitting an emulator, and adding runs to it.

use crate::boundary::{self, bytes, count, defaults, extent, guard};
use crate::handle::emuq_handle;
use core::ffi::c_void;
use emuq::gp::{ESTIMATE, Gp, Kernel, Options, Shape, Transforms, Trend};
use emuq::{Result, ensure};

/// Stands for a hyperparameter that is to be estimated.
pub const EMUQ_ESTIMATE: f64 = -1e300;
const _: () = assert!(EMUQ_ESTIMATE == ESTIMATE);

/// exp(-r^2 / 2), where r^2 sums the squared differences of the inputs in length scales.
pub const EMUQ_KERNEL_SE: i32 = 1;
/// (1 + sqrt(3) r) exp(-sqrt(3) r).
pub const EMUQ_KERNEL_MATERN32: i32 = 2;
/// (1 + sqrt(5) r + 5 r^2 / 3) exp(-sqrt(5) r).
pub const EMUQ_KERNEL_MATERN52: i32 = 3;
/// 1 / (1 + r^2 / 2).
pub const EMUQ_KERNEL_CAUCHY: i32 = 4;
/// Chosen from the runs.
pub const EMUQ_KERNEL_AUTOMATIC: i32 = 5;

boundary::same_codes!(Kernel:
    SquaredExponential = EMUQ_KERNEL_SE,
    Matern32 = EMUQ_KERNEL_MATERN32,
    Matern52 = EMUQ_KERNEL_MATERN52,
    Cauchy = EMUQ_KERNEL_CAUCHY;
    Automatic = EMUQ_KERNEL_AUTOMATIC
);

/// A prior mean of zero.
pub const EMUQ_TREND_ZERO: i32 = 1;
/// An unknown constant, integrated out.
pub const EMUQ_TREND_CONSTANT: i32 = 2;
/// An unknown constant and a slope for each input, integrated out.
pub const EMUQ_TREND_LINEAR: i32 = 3;
/// Left to the fit: an unknown constant, with any drift carried by the kernel's ridge.
pub const EMUQ_TREND_AUTOMATIC: i32 = 4;

boundary::same_codes!(Trend:
    Zero = EMUQ_TREND_ZERO,
    Constant = EMUQ_TREND_CONSTANT,
    Linear = EMUQ_TREND_LINEAR;
    Automatic = EMUQ_TREND_AUTOMATIC
);

/// Transform the output and warp the inputs only if no part of the model is named.
pub const EMUQ_TRANSFORMS_AUTOMATIC: i32 = 1;
/// Never do.
pub const EMUQ_TRANSFORMS_OFF: i32 = 2;
/// Do even if parts are named. They then describe the transformed output.
pub const EMUQ_TRANSFORMS_ON: i32 = 3;

boundary::same_codes!(Transforms:
    Automatic = EMUQ_TRANSFORMS_AUTOMATIC,
    Off = EMUQ_TRANSFORMS_OFF,
    On = EMUQ_TRANSFORMS_ON,
);

/// How to fit an emulator. Start from `emuq_gp_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_gp_options {
    /// An `EMUQ_KERNEL_` code; automatic by default.
    pub kernel: i32,
    /// An `EMUQ_TREND_` code; automatic by default.
    pub trend: i32,
    /// The prior variance of the function; `EMUQ_ESTIMATE` by default.
    pub variance: f64,
    /// The variance of the noise in a run; `EMUQ_ESTIMATE` by default. 0 interpolates.
    pub nugget: f64,
    /// Searches from random starting points, on top of the usual ones; 0 by default.
    pub restarts: i64,
    /// The runs to leave room for, so that more can be added. 0, the default, is just those fitted.
    pub capacity: i64,
    /// An `EMUQ_TRANSFORMS_` code; automatic by default.
    pub transforms: i32,
}

impl emuq_gp_options {
    /// With every length scale estimated.
    pub(crate) fn model(&self) -> Result<Options<'static>> {
        let (kernel, restarts) =
            (Kernel::from_code(self.kernel.into())?, count("restarts", self.restarts)? as u64);
        Ok(Options {
            kernel,
            variance: self.variance,
            nugget: self.nugget,
            restarts,
            ..Options::default()
        })
    }

    pub(crate) fn shape(&self, dim: i64, n: i64) -> Result<Shape> {
        self.unchecked_shape(dim, n)?.check()
    }

    pub(crate) fn unchecked_shape(&self, dim: i64, n: i64) -> Result<Shape> {
        let (n, capacity) = (count("n", n)?, count("capacity", self.capacity)?);
        ensure!(capacity == 0 || capacity >= n, Shape, "capacity is {}, but n is {}", capacity, n);
        let shape =
            Shape::new(count("dim", dim)?, capacity.max(n), Trend::from_code(self.trend.into())?);
        let transforms = Transforms::from_code(self.transforms.into())?;
        Ok(Shape { transforms, ..shape }.trimmed(&self.model()?))
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_defaults(options: *mut emuq_gp_options) -> i32 {
    let Options { kernel, variance, nugget, restarts, .. } = Options::default();
    let (kernel, trend, restarts) = (kernel as i32, EMUQ_TREND_AUTOMATIC, restarts as i64);
    let (capacity, transforms) = (0, EMUQ_TRANSFORMS_AUTOMATIC);
    defaults(
        options,
        emuq_gp_options { kernel, trend, variance, nugget, restarts, capacity, transforms },
    )
}

/// The block and scratch that `emuq_gp_fit` needs for `n` runs in `dim` inputs. That scratch also
/// serves every later call that has no size query of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_size(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    dim: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(dim, n)?;
        call.sizes((block_size, shape.block_words::<f64>()), (scratch_size, shape.fit_words()))
    })
}

/// Fits an emulator to the outputs `y` at the points `x`, by marginal likelihood. Each length scale
/// is a value or `EMUQ_ESTIMATE`, and null estimates them all.
///
/// Arrays: x[dim * n], y[n], lengthscale[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_fit(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    dim: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    lengthscale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(dim, n)?;
        let (x, y) = (call.input("x", x, extent(dim, n)?)?, call.input("y", y, count("n", n)?)?);
        let options = Options {
            lengthscale: call
                .optional_input("lengthscale", lengthscale, shape.dim)?
                .unwrap_or(&[ESTIMATE]),
            ..given.model()?
        };
        Gp::fit(call.block_mut()?, &mut call.work()?, shape, &options, x, y).map(drop)
    })
}

/// Conditions on one more run in O(n^2), with the hyperparameters as they are.
///
/// Arrays: x[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_add_run(
    h: *mut emuq_handle,
    dim: i64,
    x: *const f64,
    y: f64,
) -> i32 {
    guard(h, |call| {
        let x = call.input("x", x, count("dim", dim)?)?;
        Gp::add_run(call.block_mut()?, &mut call.work()?, x, y).map(drop)
    })
}

/// The size of the block that `emuq_gp_resize` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_resize_size(
    h: *mut emuq_handle,
    capacity: i64,
    block_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = Gp::view(call.block()?)?.resized_shape(count("capacity", capacity)?)?;
        *call.place("block_size", block_size)? = bytes(shape.block_words::<f64>())?;
        Ok(())
    })
}

/// Writes the block of a copy that has room for `capacity` runs.
///
/// Arrays: copy[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_resize(
    h: *mut emuq_handle,
    capacity: i64,
    size: i64,
    copy: *mut c_void,
) -> i32 {
    guard(h, |call| {
        let copy = call.output("copy", copy.cast(), count("size", size)? / 8)?;
        Gp::view(call.block()?)?.resize(count("capacity", capacity)?, copy)
    })
}
