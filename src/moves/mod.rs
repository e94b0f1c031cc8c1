//! Markov moves, as propose and absorb steps that own no loop and no memory.
//!
//! A sampler proposes for each of its chains, asks for all the losses as one batch, and absorbs
//! each. Moves work in any of a [`Prior`](crate::target::Prior)'s coordinates, and see the target
//! only as a [`log_ratio`](crate::target::Potential::log_ratio), so each serves both potentials.
//! A proposal outside the prior has a log ratio of −∞, and needs no evaluation.

mod metropolis;
pub mod mixture;
pub(crate) mod nuts;
mod slice;
mod spread;

pub use metropolis::{StepSize, accept, chance, differential, two_others, walk};
pub use slice::{Progress, Slice, along};
pub use spread::{Factor, Spread};
