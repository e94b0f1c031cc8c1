//! What a sampler aims at: a [`Prior`] times a [`Potential`] of a loss.
//!
//! Bayes, power and Gibbs posteriors, ABC and history matching differ only in the loss. That of a
//! likelihood is minus its logarithm.

mod answer;
mod draws;
mod potential;
mod prior;
mod record;

pub use crate::design::Prior as Term;
pub use crate::dist::Stored as Cell;
pub(crate) use answer::check_values;
pub use answer::{answer, check_answers, loss_of};
pub use draws::Draws;
pub use potential::{Potential, Score};
pub use prior::Prior;
