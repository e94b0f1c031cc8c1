//! What the block of a rejection run holds.

use super::{Distance, Rejection};
use crate::dist::Stored;
use crate::error::{check_count, coded};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, Ending, MAX_BATCH};
use crate::target::Prior;
use crate::{MICROCONTROLLER, Real, Result};

/// The most parameters.
pub const MAX_PARAMETERS: usize = 1 << 16;
/// The most summaries.
pub const MAX_SUMMARIES: usize = 1 << 24;
/// The most draws to keep.
pub const MAX_DRAWS: usize = 1 << 30;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The simulator's inputs.
    pub parameters: usize,
    /// The simulator's outputs.
    pub summaries: usize,
    /// Draws to keep.
    pub draws: usize,
    /// The most runs asked for at once. Batches shrink near the end, so few runs are wasted.
    pub batch: usize,
    /// Whether there is room for a fitted prior, which a microcontroller never has.
    pub fitted: bool,
}

impl Shape {
    /// A batch that stays in the fastest cache for a cheap simulator.
    pub const BATCH: usize = 1024;

    /// A shape with the usual batch.
    pub const fn new(parameters: usize, summaries: usize, draws: usize) -> Self {
        Self { parameters, summaries, draws, batch: Self::BATCH, fitted: false }
    }

    /// The length of the block.
    pub const fn block_words<T: Real>(self) -> usize {
        Parts::<T>::words(self)
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Rejection::<f64>::read_shape(&self.extents())
    }

    pub(super) const fn has_room(self) -> bool {
        !MICROCONTROLLER && self.fitted
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        [
            self.parameters as u64,
            self.summaries as u64,
            self.draws as u64,
            self.batch as u64,
            self.has_room() as u64,
            0,
            0,
        ]
    }
}

coded! {
    /// The kinds of `Acceptance`.
    Rule, "the acceptance rule" {
        /// Within a tolerance.
        Tolerance = 1,
        /// The closest.
        Closest = 2,
        /// By chance.
        Probabilistic = 3,
    }
}

plain_record! {
    pub(super) struct State {
        pub rule: u64,
        pub distance: u64,
        pub ending: u64,
        pub budget: u64,
        pub kept: u64,
        /// Acceptable runs, including any that came after the last draw was kept.
        pub accepted: u64,
        pub failed: u64,
        pub tolerance: f64,
    }
}

layout! {
    pub(super) struct Parts<T>(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch.div_ceil(64)],
        priors: Stored = [if shape.has_room() { Prior::cells(shape.parameters) } else { shape.parameters }],
        errors: Stored = [shape.summaries],
        observed: T = [shape.summaries],
        scale: T = [shape.summaries],
        inputs: T = [shape.batch, shape.parameters],
        outputs: T = [shape.batch, shape.summaries],
        /// Two values for each run of the batch, used while drawing and while scoring it.
        staging: T = [2, shape.batch],
        /// With `summaries`, `distances` and `runs`, the draws kept.
        draws: T = [shape.draws, shape.parameters],
        summaries: T = [shape.draws, shape.summaries],
        distances: T = [shape.draws],
        runs: u64 = [shape.draws],
    }
}

impl<T: Real> Object for Rejection<'_, T> {
    const TAG: Tag = Tag::new::<T>(b"rej");
    const NAME: &'static str = "a rejection ABC run";
    type Shape = Shape;

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn read_shape(&[parameters, summaries, draws, batch, fitted, ..]: &[u64; 7]) -> Result<Shape> {
        Ok(Shape {
            parameters: check_count("parameters", parameters, 1, MAX_PARAMETERS)?,
            summaries: check_count("summaries", summaries, 1, MAX_SUMMARIES)?,
            draws: check_count("draws", draws, 1, MAX_DRAWS)?,
            batch: check_count("batch", batch, 1, MAX_BATCH)?,
            fitted: !MICROCONTROLLER && T::DOUBLE && fitted != 0,
        })
    }

    #[inline(always)]
    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::<T>::sections(shape)
    }

    #[inline(always)]
    fn words(shape: Shape) -> usize {
        Parts::<T>::words(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, state) = (Batch::check(file, shape.batch)?, file.record::<State>("state")?);
        file.require("state", |_: State| {
            let running = state.ending == Ending::Running as u64;
            let full = state.kept == shape.draws as u64 && state.rule != Rule::Closest as u64;
            Rule::from_code(state.rule as i64).is_ok()
                && Distance::from_code(state.distance as i64).is_ok()
                && Ending::from_code(state.ending as i64).is_ok()
                && (state.distance != Distance::User as u64 || shape.summaries == 1)
                && state.kept <= shape.draws as u64
                && state.kept.max(state.accepted).max(state.failed) <= batch.runs
                && batch.runs + batch.size <= state.budget
                && !(running && (full || batch.runs == state.budget))
                && state.tolerance >= 0.0
        })?;
        match shape.has_room() {
            true => Prior::check_file(file, "priors", true),
            false => file.require("priors", Stored::is_valid),
        }?;
        if state.rule == Rule::Probabilistic as u64 && state.distance != Distance::User as u64 {
            file.require("errors", Stored::is_valid)?;
        }
        file.require("scale", |scale: T| scale > T::ZERO && scale.finite())?;
        file.require_finite::<T>(&["observed", "draws", "summaries", "distances"])
    }
}
