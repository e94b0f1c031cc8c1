//! Independent outputs, and the names that they carry.

use crate::boundary::{Call, bytes, count, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::{CStr, c_char, c_void};
use emuq::emulator::{Emulator, Independent, Names};
use emuq::{Result, ensure, error};

unsafe fn list<'a>(call: &mut Call, name: &'static str, text: *const c_char) -> Result<&'a str> {
    let length = if text.is_null() { 0 } else { CStr::from_ptr(text).count_bytes() };
    core::str::from_utf8(call.input(name, text.cast(), length)?)
        .map_err(|_| error!(Value, "{} is not UTF-8", name))
}

unsafe fn names<'a>(
    call: &mut Call,
    inputs: *const c_char,
    outputs: *const c_char,
) -> Result<Names<'a>> {
    let inputs = list(call, "input_names", inputs)?;
    Ok(Names { inputs, outputs: list(call, "output_names", outputs)? })
}

unsafe fn blocks<'a>(call: &mut Call, size: i64, parts: *const c_void) -> Result<&'a [u64]> {
    ensure!(size % 8 == 0, Shape, "size is {}, but blocks are a multiple of 8 bytes", size);
    call.input("parts", parts.cast(), count("size", size)? / 8)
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
        let parts = Emulator::sequence(blocks(call, size, parts)?);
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
        let parts = Emulator::sequence(blocks(call, size, parts)?);
        let names = names(call, input_names, output_names)?;
        Independent::join(call.block_mut()?, parts, names).map(drop)
    })
}

/// The names of any emulator's inputs, with a line feed between them; empty if it has none.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_input_names(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let names = Emulator::view(call.block()?)?.names();
        text::write(call, size, text, names.inputs)
    })
}

/// The names of any emulator's outputs, with a line feed between them; empty if it has none.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_output_names(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let names = Emulator::view(call.block()?)?.names();
        text::write(call, size, text, names.outputs)
    })
}
