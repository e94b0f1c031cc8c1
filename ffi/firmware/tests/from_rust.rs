//! Lets images/from_rust.c call the Rust of docs/firmware.md.

#![no_std]

include!("page.rs");

/// Writes the mean and the variance, and returns whether the point was accepted.
#[unsafe(no_mangle)]
pub extern "C" fn predict_in_rust(point: &[f32; 3], moments: &mut [f32; 2]) -> bool {
    predict(point).map(|found| *moments = found.into()).is_ok()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn emuq_on_panic() -> !;
    }
    emuq_on_panic()
}
