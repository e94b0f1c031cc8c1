//! Emulators of fields, by principal components.

use super::{Runs, blocks};
use crate::boundary::{bytes, count, guard};
use crate::expansion::{self, emuq_expansion_options};
use crate::gp::fit::emuq_gp_options;
use crate::handle::emuq_handle;
use core::ffi::c_void;
use emuq::emulator::{Components, Emulator};
use emuq::gp::Options;

/// The most block that `emuq_components_fit` needs, and its scratch, which also serves every later
/// call that has no size query of its own. `emuq_describe` then gives the block that is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_components_size(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    truncation: *const emuq_expansion_options,
    dim: i64,
    outputs: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.part_shape(dim, n)?;
        let keep = expansion::keep(call, truncation)?;
        let (block, scratch) = Components::fit_words(shape, count("outputs", outputs)?, keep)?;
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Finds the principal components of `n` fields `y`, and does `emuq_emulator_fit` for each one's
/// coefficients. What the components miss of a new field is kept in the variance.
///
/// Arrays: x[dim * n], y[outputs * n], lengthscale[dim] or null, weights[outputs] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_components_fit(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    truncation: *const emuq_expansion_options,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    lengthscale: *const f64,
    weights: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.part_shape(dim, n)?;
        let Runs { x, y, lengthscale } = Runs::new(call, [dim, outputs, n], [x, y, lengthscale])?;
        let basis = expansion::weighted(call, truncation, outputs, weights)?;
        let options = (&Options { lengthscale, ..given.model()? }, &basis);
        Components::fit(call.block_mut()?, &mut call.work()?, shape, options, x, y).map(drop)
    })
}

/// The block that `emuq_components_join` needs.
///
/// Arrays: expansion[expansion_size], parts[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_components_join_size(
    h: *mut emuq_handle,
    expansion_size: i64,
    expansion: *const c_void,
    size: i64,
    parts: *const c_void,
    block_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let expansion = expansion::view(blocks(call, "expansion", expansion_size, expansion)?)?;
        let words = Components::join_words(
            expansion,
            Emulator::sequence(blocks(call, "parts", size, parts)?),
        )?;
        *call.place("block_size", block_size)? = bytes(words)?;
        Ok(())
    })
}

/// Makes an emulator of a field from the block of its expansion, and an emulator of any kind for
/// each coefficient. `parts` is as in `emuq_independent_join`.
///
/// Arrays: expansion[expansion_size], parts[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_components_join(
    h: *mut emuq_handle,
    expansion_size: i64,
    expansion: *const c_void,
    size: i64,
    parts: *const c_void,
) -> i32 {
    guard(h, |call| {
        let expansion = expansion::view(blocks(call, "expansion", expansion_size, expansion)?)?;
        let parts = Emulator::sequence(blocks(call, "parts", size, parts)?);
        Components::join(call.block_mut()?, expansion, parts).map(drop)
    })
}
