//! On bare metal, firmware pays only for what it calls. So the handle keeps an error's facts until
//! `emuq_message` asks for text, and keeps the driver of the algorithm that it started.

use crate::handle::emuq_handle;
use crate::protocol::Driver;
use emuq::memory::Tag;
use emuq::{Error, Monitor, Result};

/// Tells a stored error from the zeros of a new handle.
const PENDING: u64 = u64::from_le_bytes(*b"emuq err");

#[repr(C)]
struct Reserved {
    pending: u64,
    error: Error,
    /// The kind of object that `driver` is for.
    tag: Tag,
    driver: *const (),
}

unsafe fn reserved(h: *mut emuq_handle) -> *mut Reserved {
    const { assert!(size_of::<Reserved>() <= size_of::<[i64; 12]>()) };
    (&raw mut (*h).reserved).cast()
}

#[inline(always)]
pub fn contain(body: impl FnOnce() -> Result<()>) -> Result<()> {
    body()
}

#[inline(always)]
pub unsafe fn monitor<'a>(_: *mut emuq_handle) -> Option<&'a Monitor> {
    None
}

pub unsafe fn record(h: *mut emuq_handle, error: Error) {
    ((*reserved(h)).pending, (*reserved(h)).error) = (PENDING, error);
}

pub unsafe fn settle(h: *mut emuq_handle) {
    if (*reserved(h)).pending == PENDING {
        super::write_message(h, (*reserved(h)).error);
    }
}

pub unsafe fn remember_driver<T>(h: *mut emuq_handle, tag: Tag, driver: &'static Driver<T>) {
    ((*reserved(h)).tag, (*reserved(h)).driver) = (tag, core::ptr::from_ref(driver).cast());
}

/// The driver remembered for `tag`, whose last byte is the width of its reals.
pub unsafe fn recall_driver<T>(h: *mut emuq_handle, tag: Tag) -> Option<&'static Driver<T>> {
    let fits = (*reserved(h)).tag == tag && tag.0 >> 56 == size_of::<T>() as u64;
    fits.then(|| &*(*reserved(h)).driver.cast())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        /// The firmware's own.
        fn emuq_on_panic();
    }
    loop {
        // SAFETY: the header says that bare-metal programs define it.
        unsafe { emuq_on_panic() };
    }
}
