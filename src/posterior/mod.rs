//! What the analyses of an emulator share: its realisations, its covariances, and estimates that
//! carry its uncertainty.

mod covariance;
mod estimate;
mod realisations;

pub(crate) use covariance::{Marginals, condition, exact_covariance, sample_covariance};
pub use estimate::Estimate;
pub(crate) use estimate::{check_level, student_multiplier};
pub(crate) use realisations::{MAX_JOINT, buffer_len, each_realisation, words_around};
