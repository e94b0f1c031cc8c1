//! The names of an emulator's inputs and outputs.

use crate::boundary::{Call, bytes, count, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::{CStr, c_char, c_void};
use emuq::emulator::{Emulator, Names};
use emuq::{Result, error};

unsafe fn list<'a>(call: &mut Call, name: &'static str, text: *const c_char) -> Result<&'a str> {
    let length = if text.is_null() { 0 } else { CStr::from_ptr(text).count_bytes() };
    core::str::from_utf8(call.input(name, text.cast(), length)?)
        .map_err(|_| error!(Value, "{} is not UTF-8", name))
}

pub(super) unsafe fn names<'a>(
    call: &mut Call,
    inputs: *const c_char,
    outputs: *const c_char,
) -> Result<Names<'a>> {
    let inputs = list(call, "input_names", inputs)?;
    Ok(Names { inputs, outputs: list(call, "output_names", outputs)? })
}

/// The size of the block that `emuq_emulator_name` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_name_size(
    h: *mut emuq_handle,
    input_names: *const c_char,
    output_names: *const c_char,
    block_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let names = names(call, input_names, output_names)?;
        let words = Emulator::view(call.block()?)?.named_words(names)?;
        *call.place("block_size", block_size)? = bytes(words)?;
        Ok(())
    })
}

/// Writes the block of a copy of any emulator, with these names in place of any that it has. They
/// are as in `emuq_independent_join`. A kind that is for one output becomes the only part of an
/// emulator of independent outputs, unless there are no names.
///
/// Arrays: copy[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_name(
    h: *mut emuq_handle,
    input_names: *const c_char,
    output_names: *const c_char,
    size: i64,
    copy: *mut c_void,
) -> i32 {
    guard(h, |call| {
        let copy = call.output("copy", copy.cast(), count("size", size)? / 8)?;
        let names = names(call, input_names, output_names)?;
        Emulator::view(call.block()?)?.copy_named(copy, names).map(drop)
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
