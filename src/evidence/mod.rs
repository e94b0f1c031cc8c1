//! Comparing models by their evidence, and how the evidence depends on the prior.

mod compare;
mod pareto;
mod reweigh;

pub use compare::{Standing, compare};
pub use reweigh::{Reweighed, Trust, reweigh, reweigh_words};
