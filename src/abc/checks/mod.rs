//! Model choice, and checks of an ABC result. Each writes the data of its plot, and returns a
//! [`Check`] that displays as a sentence.

mod choice;
mod coverage;
mod fit;
mod neighbours;
mod predictive;
mod tolerance;
mod verdict;

pub use choice::Chance;
pub use fit::FIT_SETS;
pub use predictive::{Band, predictive, predictive_words};
pub use tolerance::LEVELS;
pub(super) use verdict::Ordinal;
pub use verdict::{Check, Finding, Test};

/// A check fails when its p-value, over all that it looked at, is at most this.
const SIGNIFICANT: f64 = 0.01;

/// The first of the least values, and its position.
pub(super) fn least(values: impl Iterator<Item = f64>) -> Option<(usize, f64)> {
    values.enumerate().reduce(|best, next| if next.1 < best.1 { next } else { best })
}

/// The chance that a standard normal is farther from 0.
fn two_sided(z: f64) -> f64 {
    2.0 * crate::math::normal::cdf(-z.abs())
}
