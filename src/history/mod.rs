//! History matching: how implausible it is that an input reproduces the observations.

mod multivariate;
mod score;
mod screen;
#[cfg(feature = "all-methods")]
mod waves;

pub use multivariate::{EmulatorCovariance, multivariate_implausibility, multivariate_words};
pub use score::{Observation, implausibility, nth_largest};
pub use screen::{Rule, Target, scores, screen};
#[cfg(feature = "all-methods")]
pub use waves::{
    Check, Conflict, Design, Goal, Job, LeftOut, Options, Results, Run, Scoring, Shape, Stop,
    Study, Summary, Verdict, Wave, Workers,
};
#[cfg(feature = "all-methods")]
pub(crate) use waves::{Height, Peak};

/// The most outputs in one score.
pub const MAX_OUTPUTS: usize = 10_000;
