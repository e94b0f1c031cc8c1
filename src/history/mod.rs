//! History matching: how implausible it is that an input reproduces the observations.

mod multivariate;
mod score;
mod screen;

pub use multivariate::{EmulatorCovariance, multivariate_implausibility, multivariate_words};
pub use score::{Observation, implausibility, nth_largest};
pub use screen::{Rule, Target, scores, screen};

/// The most outputs in one score.
pub const MAX_OUTPUTS: usize = 10_000;
