//! A number with its interval.

use crate::Result;
use crate::dist::Dist;
use crate::real::check_option;

/// An estimate, its interval, and the two sources of its error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Estimate {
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

pub(crate) fn check_level(level: f64) -> Result<()> {
    check_option("level", level, (0.01..=0.9999).contains(&level), "between 0.01 and 0.9999")
}

/// The standard errors on each side of an interval, when they have this many degrees of freedom.
pub(crate) fn student_multiplier(level: f64, freedom: usize) -> Result<f64> {
    Ok(Dist::student_t(freedom as f64, 0.0, 1.0)?.quantile(0.5 + 0.5 * level))
}
