//! The handle, and the statuses that calls return.

use crate::boundary::{self, guard};
use core::ffi::{c_char, c_void};
use emuq::ErrorKind;
use emuq::simd::LevelName;

/// Success. From `emuq_ask`, it means that the algorithm has ended.
pub const EMUQ_OK: i32 = 0;
/// `emuq_ask` has filled in a request.
pub const EMUQ_EVALUATE: i32 = 1;
/// A pointer is null or misaligned, or two arrays overlap.
pub const EMUQ_ERROR_POINTER: i32 = -1;
/// A block, scratch or output buffer is too small, or an object is at capacity.
pub const EMUQ_ERROR_MEMORY: i32 = -2;
/// A count does not fit the others, or is past a limit.
pub const EMUQ_ERROR_SHAPE: i32 = -3;
/// An option or a datum is out of range, or not a number.
pub const EMUQ_ERROR_VALUE: i32 = -4;
/// The call came out of order, or the block holds some other object.
pub const EMUQ_ERROR_STATE: i32 = -5;
/// A saved file is cut, corrupt or from a later release.
pub const EMUQ_ERROR_FILE: i32 = -6;
/// The data do not determine the model, or contradict it.
pub const EMUQ_ERROR_NUMERICAL: i32 = -7;
/// A fault in emuq itself, or a block that was overwritten.
pub const EMUQ_ERROR_INTERNAL: i32 = -8;
/// `emuq_interrupt` stopped the call.
pub const EMUQ_ERROR_INTERRUPTED: i32 = -9;

/// The fastest instruction set that the processor has.
pub const EMUQ_SIMD_BEST: i32 = 0;
/// No vector instructions.
pub const EMUQ_SIMD_SCALAR: i32 = 1;
/// 64-bit Arm.
pub const EMUQ_SIMD_NEON: i32 = 2;
/// x86-64 with AVX2 and FMA.
pub const EMUQ_SIMD_AVX2: i32 = 3;
/// x86-64 with the AVX-512 of Ice Lake, Zen 4 and later.
pub const EMUQ_SIMD_AVX512: i32 = 4;

boundary::same_codes!(LevelName:
    Scalar = EMUQ_SIMD_SCALAR, Neon = EMUQ_SIMD_NEON, Avx2 = EMUQ_SIMD_AVX2, Avx512 = EMUQ_SIMD_AVX512);

/// Says where an object and its scratch are. Start from all zeros, and give each thread its own.
/// It is never saved; the block may move between calls.
#[repr(C)]
pub struct emuq_handle {
    /// Holds the object. It needs 8-byte alignment, and single points are faster with 64.
    pub block: *mut c_void,
    /// The block's size in bytes.
    pub block_size: i64,
    /// Dead between calls, so the objects of one thread can share it. It needs 8-byte alignment.
    pub scratch: *mut c_void,
    /// The scratch's size in bytes.
    pub scratch_size: i64,
    /// An `EMUQ_SIMD_` code.
    pub simd: i32,
    /// 0 or 1: where positions count from, in arguments, results and messages.
    pub origin: i32,
    /// The library's own.
    pub reserved: [i64; 12],
    /// Read it with `emuq_message`.
    pub message: [c_char; 256],
}

pub fn status_of(kind: ErrorKind) -> i32 {
    match kind {
        ErrorKind::Pointer => EMUQ_ERROR_POINTER,
        ErrorKind::Memory => EMUQ_ERROR_MEMORY,
        ErrorKind::Shape => EMUQ_ERROR_SHAPE,
        ErrorKind::Value => EMUQ_ERROR_VALUE,
        ErrorKind::State => EMUQ_ERROR_STATE,
        ErrorKind::File => EMUQ_ERROR_FILE,
        ErrorKind::Numerical => EMUQ_ERROR_NUMERICAL,
        ErrorKind::Internal => EMUQ_ERROR_INTERNAL,
        ErrorKind::Interrupted => EMUQ_ERROR_INTERRUPTED,
    }
}

/// The text of the handle's last error, which lasts until its next one. It is never null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_message(h: *mut emuq_handle) -> *const c_char {
    boundary::message(h)
}

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn emuq_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The instruction set that calls with this handle use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_simd(h: *mut emuq_handle, level: *mut i32) -> i32 {
    guard(h, |call| {
        *call.place("level", level)? = call.level()?.name() as i32;
        Ok(())
    })
}

/// Estimates the fraction done of the call that is using the handle. It never falls during a call,
/// and stays 0 in one that does not report. Another thread or a signal handler may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_progress(h: *mut emuq_handle, fraction: *mut f64) -> i32 {
    boundary::follow(h, |monitor| boundary::defaults(fraction, monitor.progress()))
}

/// Asks the call that is using the handle to change nothing and return `EMUQ_ERROR_INTERRUPTED`. A
/// short call finishes instead, and each call starts afresh, so repeat this until it returns.
/// Another thread or a signal handler may call this. Neither call works on bare metal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_interrupt(h: *mut emuq_handle) -> i32 {
    boundary::follow(h, |monitor| {
        monitor.interrupt();
        EMUQ_OK
    })
}
