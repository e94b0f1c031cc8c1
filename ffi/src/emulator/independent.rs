//! Independent outputs.

use super::{Runs, blocks, names::names};
use crate::boundary::{bytes, count, guard};
use crate::gp::fit::emuq_gp_options;
use crate::handle::emuq_handle;
use core::ffi::{c_char, c_void};
use emuq::emulator::{Emulator, Independent, MAX_OUTPUTS};
use emuq::error::check_count;
use emuq::gp::Options;

/// The most block that `emuq_independent_fit` needs, and its scratch, which also serves every later
/// call that has no size query of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_independent_size(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    dim: i64,
    outputs: i64,
    n: i64,
    input_names: *const c_char,
    output_names: *const c_char,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.part_shape(dim, n)?;
        let outputs = check_count("outputs", count("outputs", outputs)? as u64, 1, MAX_OUTPUTS)?;
        let block =
            Independent::block_words(shape, outputs, names(call, input_names, output_names)?);
        call.sizes((block_size, block), (scratch_size, Independent::fit_words(shape, outputs)))
    })
}

/// Does `emuq_emulator_fit` for each output. NaN in `y` leaves that run out of that output alone. The
/// names are as in `emuq_independent_join`.
///
/// Arrays: x[dim * n], y[outputs * n], lengthscale[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_independent_fit(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    lengthscale: *const f64,
    input_names: *const c_char,
    output_names: *const c_char,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, names) = (given.part_shape(dim, n)?, names(call, input_names, output_names)?);
        let Runs { x, y, lengthscale } = Runs::new(call, [dim, outputs, n], [x, y, lengthscale])?;
        let options = Options { lengthscale, ..given.model()? };
        Independent::fit(call.block_mut()?, &mut call.work()?, shape, &options, names, x, y)
            .map(drop)
    })
}

/// The block that `emuq_independent_join` needs.
///
/// Arrays: parts[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_independent_join_size(
    h: *mut emuq_handle,
    size: i64,
    parts: *const c_void,
    input_names: *const c_char,
    output_names: *const c_char,
    block_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let parts = Emulator::sequence(blocks(call, "parts", size, parts)?);
        let words = Independent::join_words(parts, names(call, input_names, output_names)?)?;
        *call.place("block_size", block_size)? = bytes(words)?;
        Ok(())
    })
}

/// Makes one emulator of independent outputs from emulators of one output each, which need the same
/// inputs but not the same kind or runs. `parts` holds their blocks end to end, each cut to the
/// `block_size` that `emuq_describe` gives for it. Each list of names is UTF-8, with a line feed
/// between names, or is empty or null for none. `emuq_describe` then gives the scratch.
///
/// Arrays: parts[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_independent_join(
    h: *mut emuq_handle,
    size: i64,
    parts: *const c_void,
    input_names: *const c_char,
    output_names: *const c_char,
) -> i32 {
    guard(h, |call| {
        let parts = Emulator::sequence(blocks(call, "parts", size, parts)?);
        let names = names(call, input_names, output_names)?;
        Independent::join(call.block_mut()?, parts, names).map(drop)
    })
}
