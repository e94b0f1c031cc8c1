//! What an emulator is, and what it is made of.

use crate::boundary::{bytes, count, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::error::check_length;
use emuq::{emulator::Emulator, error};

/// An emulator's sizes.
#[repr(C)]
pub struct emuq_emulator_info {
    /// Inputs.
    pub dim: i64,
    /// Outputs.
    pub outputs: i64,
    /// Training runs.
    pub runs: i64,
    /// The emulators that it is made of.
    pub parts: i64,
    /// The bytes that `emuq_emulator_summary` writes, with the terminator.
    pub summary_size: i64,
    /// The same for `emuq_emulator_input_names`; 1 if there are none.
    pub input_names_size: i64,
    /// The same for `emuq_emulator_output_names`.
    pub output_names_size: i64,
}

/// Describes the emulator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_describe(
    h: *mut emuq_handle,
    info: *mut emuq_emulator_info,
) -> i32 {
    guard(h, |call| {
        let emulator = Emulator::view(call.block()?)?;
        *call.place("info", info)? = emuq_emulator_info {
            dim: emulator.dim() as i64,
            outputs: emulator.outputs() as i64,
            runs: emulator.runs() as i64,
            parts: emulator.parts().len() as i64,
            summary_size: text::size(emulator),
            input_names_size: text::size(emulator.names().inputs),
            output_names_size: text::size(emulator.names().outputs),
        };
        Ok(())
    })
}

/// Says in one line what the model is.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_summary(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let emulator = Emulator::view(call.block()?)?;
        text::write(call, size, text, emulator)
    })
}

/// The lowest and highest training value of each input.
///
/// Arrays: lower[dim], upper[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_range(
    h: *mut emuq_handle,
    dim: i64,
    lower: *mut f64,
    upper: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (emulator, dim) = (Emulator::view(call.block()?)?, count("dim", dim)?);
        check_length("lower", dim, emulator.dim())?;
        let (lower, upper) = (call.output("lower", lower, dim)?, call.output("upper", upper, dim)?);
        lower.copy_from_slice(emulator.range().0);
        upper.copy_from_slice(emulator.range().1);
        Ok(())
    })
}

/// Where the part at position `part` lies, in bytes from the start of the block. It is the block of
/// an emulator of one output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_part(
    h: *mut emuq_handle,
    part: i64,
    offset: *mut i64,
    block_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let emulator = Emulator::view(call.block()?)?;
        let (offset, block_size) =
            (call.place("offset", offset)?, call.place("block_size", block_size)?);
        let count = emulator.parts().len();
        let found = emulator
            .parts()
            .nth(call.index("part", part)?)
            .ok_or_else(|| error!(Shape, "part is {}, but there are {}", part, count))??;
        *offset = (found.block().as_ptr().addr() - emulator.block().as_ptr().addr()) as i64;
        *block_size = bytes(found.block().len())?;
        Ok(())
    })
}
