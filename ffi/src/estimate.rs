//! A number with its interval.

use crate::boundary::Call;
use emuq::{Result, posterior::Estimate};

/// An estimate, its interval, and the two sources of its error.
#[repr(C)]
pub struct emuq_interval {
    /// The estimate.
    pub value: f64,
    /// The start of an interval that allows for both sources of error.
    pub lower: f64,
    /// Its end.
    pub upper: f64,
    /// The error from sampling the priors, which a larger sample lowers.
    pub sampling_sd: f64,
    /// The error from using an emulator, which only more simulator runs lower.
    pub emulator_sd: f64,
}

/// An array of estimates to write. The core's type has the same fields in the same order.
pub unsafe fn estimates<'a>(
    call: &mut Call,
    name: &'static str,
    start: *mut emuq_interval,
    length: usize,
) -> Result<&'a mut [Estimate]> {
    const { assert!(size_of::<emuq_interval>() == size_of::<Estimate>()) };
    call.output(name, start.cast(), length)
}
