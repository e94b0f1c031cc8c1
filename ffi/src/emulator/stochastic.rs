//! Emulators of stochastic simulators.

use super::emulator;
use crate::boundary::{count, defaults, extent, guard};
use crate::handle::emuq_handle;
use emuq::emulator::{Replicates, Stochastic};
use emuq::gp::{Kernel, Options};

/// How to fit a stochastic simulator. Start from `emuq_stochastic_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_stochastic_options {
    /// The `EMUQ_KERNEL_` code of the simulator's mean; automatic by default.
    pub kernel: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_stochastic_defaults(options: *mut emuq_stochastic_options) -> i32 {
    defaults(options, emuq_stochastic_options { kernel: Options::default().kernel as i32 })
}

/// The block and scratch that `emuq_stochastic_fit` needs. They grow as the square of the number of
/// distinct points in `x`.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_stochastic_size(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = Replicates::find(count("dim", dim)?, call.input("x", x, extent(dim, n)?)?)?;
        call.sizes((block_size, shape.block_words()), (scratch_size, shape.fit_words()))
    })
}

/// Fits a simulator whose noise variance changes with the inputs. Runs at equal points, in any
/// order, are replicates; none are needed. The result takes the `emuq_emulator_` calls, in which
/// `EMUQ_OF_FUNCTION` is the simulator's mean and `EMUQ_OF_RUN` a new run.
///
/// Arrays: x[dim * n], y[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_stochastic_fit(
    h: *mut emuq_handle,
    options: *const emuq_stochastic_options,
    dim: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
) -> i32 {
    guard(h, |call| {
        let kernel = Kernel::from_code(call.value("options", options)?.kernel.into())?;
        let x = call.input("x", x, extent(dim, n)?)?;
        let shape = Replicates::find(count("dim", dim)?, x)?;
        let y = call.input("y", y, shape.runs)?;
        Stochastic::fit(call.block_mut()?, &mut call.work()?, shape, kernel, x, y).map(drop)
    })
}

/// The number of distinct points among the training runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_stochastic_distinct(h: *mut emuq_handle, distinct: *mut i64) -> i32 {
    guard(h, |call| {
        let shape = Stochastic::view(call.block()?)?.replicates();
        *call.place("distinct", distinct)? = shape.distinct as i64;
        Ok(())
    })
}

/// The variance of a run about the simulator's mean, at each point.
///
/// Arrays: x[dim * n], variance[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_stochastic_noise(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    variance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let found = Stochastic::view(call.block()?)?;
        emulator(call, dim, 1)?;
        let variance = call.output("variance", variance, count("n", n)?)?;
        found.noise(&mut call.work()?, call.input("x", x, extent(dim, n)?)?, variance)
    })
}
