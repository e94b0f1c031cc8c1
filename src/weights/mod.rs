//! Weighted particles: normalising, resampling and summarising.

mod normalise;
mod order;
mod plan;
mod resample;
mod summary;

pub(crate) use normalise::{add_and_find_largest, exponentiate};
pub(crate) use order::Order;
pub use plan::copy_plan;
pub(crate) use plan::keep_in_place;
pub(crate) use resample::{Marks, mark_ancestors};
pub use resample::{Resampling, resample, resample_words, systematic};
pub(crate) use summary::{gather, moments, quantile, quantiles};

/// Long sums are taken this many terms at a time, which keeps `f32` accurate.
const CHUNK: usize = 1024;
