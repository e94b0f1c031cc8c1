//! With an operating system, a panic becomes an error, and messages are written at once.

use crate::handle::emuq_handle;
use emuq::{Error, Monitor, Result, error};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[inline(always)]
pub fn contain(body: impl FnOnce() -> Result<()>) -> Result<()> {
    // The default hook prints. The sealed library has its own `std`, so no one else's is replaced.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| {
        Err(error!(Internal, "the block has been overwritten, or this is a fault in emuq"))
    })
}

pub unsafe fn record(h: *mut emuq_handle, error: Error) {
    super::write_message(h, error);
}

pub unsafe fn settle(_: *mut emuq_handle) {}

/// It lives in the handle's reserved words, where any bits are a valid monitor.
#[inline(always)]
pub unsafe fn monitor<'a>(h: *mut emuq_handle) -> Option<&'a Monitor> {
    Some(&*(&raw const (*h).reserved).cast())
}
