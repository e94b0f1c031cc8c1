//! Putting summaries on a common scale.

mod scale;

pub use scale::robust_scale;
