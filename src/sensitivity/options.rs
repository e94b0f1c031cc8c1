//! What a user can choose about a study.

use super::block::State;
use super::{Method, Shape};
use crate::design::MAX_SOBOL_DIM;
use crate::error::{Fact, check_count, check_length, coded};
use crate::posterior::{MAX_JOINT, check_level};
use crate::{Result, ensure};

coded! {
    /// Where the rows come from.
    Sampling, "sampling" {
        /// A scrambled Sobol' sequence. It is the more accurate, and its intervals are cautious.
        Sobol = 1,
        /// Independent draws.
        Random = 2,
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The sample size, best a power of two. `None` takes [`Method::usual_rows`].
    pub rows: Option<u64>,
    /// A column for each group, with 1 for each input in it and 0 for the rest. Groups may overlap.
    pub members: &'a [i32],
    /// Where the rows come from.
    pub sampling: Sampling,
    /// The probability of each interval.
    pub level: f64,
    /// Realisations that measure an emulator's own uncertainty; 0 takes its mean as the truth.
    pub realisations: u64,
    /// The most points in each of them. Too few overstate that uncertainty.
    pub joint_points: u64,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            rows: None,
            members: &[],
            sampling: Sampling::Sobol,
            level: 0.95,
            realisations: 100,
            joint_points: 768,
            seed: 0,
        }
    }
}

impl Method {
    /// The default sample size.
    pub const fn usual_rows(self) -> u64 {
        match self {
            Self::Sobol => 4096,
            Self::MainEffects => 256,
            Self::Morris => 32,
        }
    }
}

impl Options<'_> {
    /// Checks the options, and returns the state that a study starts in.
    pub(super) fn check(&self, shape: Shape) -> Result<State> {
        check_length("members", self.members.len(), shape.groups * shape.dim)?;
        for (index, &member) in self.members.iter().enumerate() {
            let (valid, index) = (member == 0 || member == 1, Fact::Index(index));
            ensure!(valid, Value, "members[{}] is {}, but must be 0 or 1", index, member);
        }
        for (group, members) in self.members.chunks_exact(shape.dim).enumerate() {
            ensure!(members.contains(&1), Value, "group {} has no inputs", Fact::Index(group));
        }
        let state = State {
            rows: self.rows.unwrap_or(shape.method.usual_rows()),
            sampling: self.sampling as u64,
            realisations: self.realisations,
            joint_points: self.joint_points,
            level: self.level,
        };
        state.check(shape).map(|()| state)
    }
}

impl State {
    pub(super) fn check(&self, shape: Shape) -> Result<()> {
        check_count("rows", self.rows, 2, 1 << 30)?;
        if self.realisations != 0 {
            check_count("realisations", self.realisations, 10, 100_000)?;
        }
        check_count("joint_points", self.joint_points, 16, MAX_JOINT)?;
        let random = Sampling::from_code(self.sampling as i64)? == Sampling::Random;
        ensure!(
            random || shape.coordinates() <= MAX_SOBOL_DIM,
            Shape,
            "dim is {}, which is too many for Sobol' points; choose random sampling",
            shape.dim
        );
        check_level(self.level)
    }
}
