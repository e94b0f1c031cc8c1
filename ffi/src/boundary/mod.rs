//! What every call does on its way in and out.

mod call;
mod float_state;
#[cfg(not(feature = "std"))]
mod freestanding;
#[cfg(feature = "std")]
mod hosted;

pub use call::{Call, bytes, count, extent};
#[cfg(not(feature = "std"))]
use freestanding::{contain, monitor, record, settle};
#[cfg(not(feature = "std"))]
pub use freestanding::{recall_driver, remember_driver};
#[cfg(feature = "std")]
use hosted::{contain, monitor, record, settle};

use crate::handle::{EMUQ_ERROR_POINTER, EMUQ_ERROR_STATE, EMUQ_OK, emuq_handle, status_of};
use core::{ffi::c_char, mem::ManuallyDrop};
use emuq::{Error, Monitor, Result};

/// Fails the build unless the header's constants are the codes of the core's variants.
macro_rules! same_codes {
    ($kind:ty: $($variant:ident = $constant:ident),* $(,)? $(; $open:ident = $open_constant:ident)?) => {
        $(const _: () = assert!(<$kind>::$open as i32 == $open_constant);)?
        const _: () = assert!(
            $(<$kind>::$variant as i32 == $constant &&)* <$kind>::ALL.len() == [$($constant),*].len()
        );
    };
}
pub(crate) use same_codes;

fn is_usable<T>(pointer: *mut T) -> bool {
    !pointer.is_null() && pointer.is_aligned()
}

/// Runs the body of a call, and turns its result into a status and a message.
#[inline(always)]
pub unsafe fn guard(h: *mut emuq_handle, body: impl FnOnce(&mut Call) -> Result<()>) -> i32 {
    if cfg!(feature = "std") {
        return enclose(h, body);
    }
    // On a device every call shares one copy of `enclose`, which calls its body at most once.
    let body = ManuallyDrop::new(body);
    let shared: &dyn Fn(&mut Call) -> Result<()> = &move |call| (&raw const *body).read()(call);
    enclose(h, shared)
}

#[cfg_attr(feature = "std", inline(always))]
#[cfg_attr(not(feature = "std"), inline(never))]
unsafe fn enclose(h: *mut emuq_handle, body: impl FnOnce(&mut Call) -> Result<()>) -> i32 {
    if !is_usable(h) {
        return EMUQ_ERROR_POINTER;
    }
    let host_state = float_state::enter();
    let status = run(h, body);
    float_state::leave(host_state);
    status
}

/// Never inlined, so that no arithmetic can be moved out past the change of floating-point state.
#[inline(never)]
unsafe fn run(h: *mut emuq_handle, body: impl FnOnce(&mut Call) -> Result<()>) -> i32 {
    match contain(|| body(&mut Call::new(h)?)) {
        Ok(()) => EMUQ_OK,
        Err(error) => {
            record(h, error);
            status_of(error.kind())
        }
    }
}

/// Fills in a struct of options. With no handle, a refusal has only its status.
pub unsafe fn defaults<T>(options: *mut T, value: T) -> i32 {
    if !is_usable(options) {
        return EMUQ_ERROR_POINTER;
    }
    options.write(value);
    EMUQ_OK
}

/// Shows `visit` the handle's monitor. It touches nothing else, since a call may be under way.
pub unsafe fn follow(h: *mut emuq_handle, visit: impl FnOnce(&Monitor) -> i32) -> i32 {
    if !is_usable(h) {
        return EMUQ_ERROR_POINTER;
    }
    monitor(h).map_or(EMUQ_ERROR_STATE, visit)
}

pub unsafe fn message(h: *mut emuq_handle) -> *const c_char {
    if !is_usable(h) {
        return c"the handle is null or misaligned".as_ptr();
    }
    settle(h);
    (*h).message[255] = 0;
    (&raw const (*h).message).cast()
}

#[cold]
unsafe fn write_message(h: *mut emuq_handle, error: Error) {
    let (text, message) = (error.message(usize::from((*h).origin == 1)), &mut (*h).message);
    message.fill(0);
    message[..text.len()].copy_from_slice(bytemuck::cast_slice(text.as_bytes()));
}
