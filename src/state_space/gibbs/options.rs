//! What a user can choose about particle Gibbs.

use super::block::Parts;
use super::{ParticleGibbs, Size};
use crate::error::{check_count, coded};
use crate::memory::Object;
use crate::{Result, ensure};

/// The most proposals in one move of the parameters.
pub const MAX_PROPOSALS: usize = 15;

coded! {
    /// How the parameters are updated, given a path.
    Update, "update" {
        /// By self-tuned moves on the density of the path and the data.
        Moves = 1,
        /// By the user's own draw, which `Task::Conditional` asks for.
        Conditional = 2,
    }
}

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The unknown parameters; 0 for the states alone.
    pub parameters: usize,
    /// The values in a state.
    pub states: usize,
    /// The observations, missing ones included.
    pub times: usize,
    /// The particles of each chain, from 2 up.
    pub particles: usize,
    /// The chains, which share each request.
    pub chains: usize,
    /// The draws of each chain, after warm-up.
    pub length: usize,
    /// The paths that each chain stores, evenly spaced. The states' moments use every draw.
    pub paths: usize,
}

impl Shape {
    /// Four chains of 1,000 draws with 30 particles, which store 50 paths each.
    pub const fn new(parameters: usize, states: usize, times: usize) -> Self {
        Self { parameters, states, times, particles: 30, chains: 4, length: 1000, paths: 50 }
    }

    /// The length of the block. It needs no scratch.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        ParticleGibbs::read_shape(&self.extents())
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { parameters, states, times, particles, chains, length, paths } = self;
        [parameters, states, times, particles, chains, length, paths].map(|count| count as u64)
    }

    pub(super) const fn size(self) -> Size {
        Size { states: self.states, times: self.times, particles: self.particles }
    }

    /// The values in a chain's point: its parameters, and then its path.
    pub(super) const fn point(self) -> usize {
        self.times.saturating_mul(self.states).saturating_add(self.parameters)
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Says that the model answers `Task::Transition`. Ancestor sampling and [`Update::Moves`] are
    /// refused without it.
    pub transition_density: bool,
    /// Says that the first state's law depends on the parameters, and that the model answers
    /// `Task::FirstState`.
    pub first_density: bool,
    /// Whether the last path's ancestors are drawn again. Without it the early states of a long
    /// series seldom change.
    pub ancestor_sampling: bool,
    /// How the parameters are updated.
    pub update: Update,
    /// The proposals in a move, which are weighed in the same requests.
    pub proposals: usize,
    /// The sweeps that are dropped, in which the moves adapt. `None` is 500, or 100 with no
    /// parameters.
    pub warmup: Option<usize>,
    /// The parameters that every chain starts from. If it is empty, each draws from the prior.
    pub start: &'a [f64],
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            transition_density: false,
            first_density: false,
            ancestor_sampling: true,
            update: Update::Moves,
            proposals: MAX_PROPOSALS,
            warmup: None,
            start: &[],
            seed: 0,
        }
    }
}

impl Options<'_> {
    /// Checks the options, and returns the warm-up.
    pub(super) fn check(&self, shape: Shape) -> Result<usize> {
        let moves = shape.parameters > 0 && self.update == Update::Moves;
        ensure!(
            self.transition_density || !(moves || self.ancestor_sampling),
            Value,
            "{} needs the model's transition density: supply it and set transition_density, or use \
             PMMH or SMC^2, which need none",
            if self.ancestor_sampling { "ancestor sampling" } else { "moving the parameters" }
        );
        check_count("proposals", self.proposals as u64, 1, MAX_PROPOSALS)?;
        let warmup = self.warmup.unwrap_or(if shape.parameters > 0 { 500 } else { 100 });
        check_count("warmup", warmup as u64, 1, 1 << 30)
    }
}
