//! Putting summaries on a common scale. Robust scaling, Mahalanobis whitening and summaries learned
//! by regression are all affine maps, so any ABC method can use one: map the observed summaries
//! once, and each simulated batch before it is told.

mod affine;
mod map;
mod scale;

pub(super) use affine::{Affine, Blank, Pilot, is_sound};
pub use map::{Shape, SummaryMap};
pub use scale::robust_scale;
pub(super) use scale::{ROUNDING, median};

use crate::error::coded;

/// The most summaries, or parameters, that a map or a regression takes.
pub const MAX_MIXED: usize = 1 << 12;

coded! {
    /// How summaries are put on a common scale.
    Scaling, "scaling" {
        /// They keep their own units.
        None = 1,
        /// Each is divided by its [`robust_scale`].
        Robust = 2,
        /// They are whitened, so that Euclidean distance is Mahalanobis distance.
        Mahalanobis = 3,
        /// They are replaced by a linear prediction of each parameter, in units of that
        /// parameter's standard deviation (Fearnhead and Prangle, 2012).
        Learned = 4,
    } or
    /// Robust, unless a table is given a tolerance or a scale.
    Automatic = 0
}
