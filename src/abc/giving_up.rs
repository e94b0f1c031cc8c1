//! How a simulator stops early on a run that cannot be accepted.

use super::Distance;
use crate::Level;

/// A simulator that gives up on a run writes this as its first output, and may leave the rest.
/// The run is rejected, and is not a failure. It is the largest finite number, so that an
/// overflow to infinity still counts as a failure.
pub const GAVE_UP: f64 = f64::MAX;

/// What the open batch's runs must meet. Giving up on one that cannot changes no draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold<'a> {
    /// No run whose distance is above this is accepted. It may be +∞.
    pub distance: f64,
    /// What each summary's difference is divided by.
    pub scale: &'a [f64],
}

impl Distance {
    /// Writes each run's distance: NaN for a failure, and +∞ for one that gave up. Returns how
    /// many failed, and how many gave up.
    pub(super) fn judge(
        self,
        level: Level,
        (observed, scale): (&[f64], &[f64]),
        outputs: &[f64],
        distances: &mut [f64],
    ) -> (u64, u64) {
        self.measure(level, observed, scale, outputs, distances);
        let (mut failed, mut gave_up) = (0, 0);
        for (distance, &first) in distances.iter_mut().zip(outputs.iter().step_by(scale.len())) {
            if first == GAVE_UP || (self == Self::User && first == f64::INFINITY) {
                (*distance, gave_up) = (f64::INFINITY, gave_up + 1);
            } else if distance.is_nan() || *distance < 0.0 {
                (*distance, failed) = (f64::NAN, failed + 1);
            }
        }
        (failed, gave_up)
    }
}
