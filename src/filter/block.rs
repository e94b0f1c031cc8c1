//! What a filter's block and scratch hold.

use super::Filter;
use crate::error::{check_count, coded};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, Ending, MAX_BATCH};
use crate::weights::Resampling;
use crate::{Real, Result, Workspace};

/// The longest state that a block can hold. A longer one can stay with the caller.
pub const MAX_STATE_DIM: usize = 1 << 24;

/// What the sizes of a filter's block and scratch depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Values in a particle's state; 0 leaves the state with the caller.
    pub dim: usize,
    /// Particles.
    pub particles: usize,
    /// How ancestors are drawn.
    pub resampling: Resampling,
}

impl Shape {
    /// A filter that resamples systematically.
    pub const fn new(dim: usize, particles: usize) -> Self {
        Self { dim, particles, resampling: Resampling::Systematic }
    }

    /// The length of the block.
    pub const fn block_words<T: Real>(self) -> usize {
        Parts::<T>::words(self)
    }

    /// Scratch for everything but quantiles. A systematic filter that holds its state needs none.
    pub const fn scratch_words<T: Real>(self) -> usize {
        Workspace::padded(Scratch::<T>::words(self))
    }

    /// Scratch for quantiles, and so for every call.
    pub const fn quantile_words<T: Real>(self) -> usize {
        let (pairs, rest) = (Workspace::padded(Pairs::<T>::words(self)), self.scratch_words::<T>());
        if pairs > rest { pairs } else { rest }
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Filter::<f64>::read_shape(&self.extents())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        [self.dim as u64, self.particles as u64, self.resampling as u64, 0, 0, 0, 0]
    }
}

coded! {
    /// What is being asked for, or will be next.
    Phase, "the filter's phase" {
        /// The first states.
        Initialise = 1,
        /// Log densities.
        Weigh = 2,
        /// Nothing yet: resampling comes first.
        Resample = 3,
        /// The next states.
        Step = 4,
    }
}

plain_record! {
    pub(super) struct State {
        pub phase: u64,
        pub ending: u64,
        pub time: u64,
        pub times: u64,
        pub resamplings: u64,
        pub failed: u64,
        /// Which half of `states` holds the particles.
        pub current: u64,
        /// 1 if the weights are equal, in which case neither array of them is kept up to date.
        pub equal: u64,
        /// 1 if `ancestors` is from the latest time; otherwise each particle is its own.
        pub resampled: u64,
        /// 1 if the open batch has been told that its observation is missing.
        pub missing: u64,
        pub resample_below: f64,
        pub log_likelihood: f64,
        pub effective_size: f64,
        /// `weights` is `exp(log_weights − largest)`, and sums to `total`.
        pub largest: f64,
        pub total: f64,
    }
}

layout! {
    pub(super) struct Parts<T>(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.particles.div_ceil(64)],
        log_weights: T = [shape.particles],
        /// While a `Weigh` is open this takes its answers, unless the weights are equal.
        weights: T = [shape.particles],
        ancestors: u32 = [shape.particles],
        /// Two copies, so that a step that is asked for again still has its input.
        states: T = [2, shape.particles, shape.dim],
    }
}

layout! {
    pub(super) struct Scratch<T>(shape: Shape) {
        draws: T = [shape.resampling.draws(shape.particles)],
        sorted: u32 = [if shape.dim == 0 { shape.particles } else { 0 }],
    }
}

layout! {
    pub(super) struct Pairs<T>(shape: Shape) {
        pairs: [T; 2] = [shape.particles],
    }
}

impl<T: Real> Object for Filter<'_, T> {
    const TAG: Tag = Tag::new::<T>(b"pf ");
    const NAME: &'static str = "a particle filter";
    type Shape = Shape;

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn read_shape(&[dim, particles, resampling, ..]: &[u64; 7]) -> Result<Shape> {
        Ok(Shape {
            dim: check_count("dim", dim, 0, MAX_STATE_DIM)?,
            particles: check_count("particles", particles, 1, MAX_BATCH)?,
            resampling: Resampling::from_code(resampling as i64)?,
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
        let (batch, state) = (Batch::check(file, shape.particles)?, file.record::<State>("state")?);
        let phase = Phase::from_code(state.phase as i64);
        let running = state.ending == Ending::Running as u64;
        let lost = state.ending > Ending::Complete as u64;
        file.require("state", |_: State| {
            matches!((phase, shape.dim), (Ok(Phase::Weigh | Phase::Resample), _) | (Ok(_), 1..))
                && (batch.size == 0
                    || (batch.size == shape.particles as u64 && phase != Ok(Phase::Resample)))
                && Ending::from_code(state.ending as i64).is_ok()
                && state.current.max(state.equal).max(state.resampled).max(state.missing) <= 1
                && state.time.max(state.resamplings).max(state.failed) < 1 << 62
                && (0.0..=1.0).contains(&state.resample_below)
                && state.log_likelihood < f64::INFINITY
                && (state.largest + state.effective_size).is_finite()
                && (state.times == 0 || state.time < state.times || !running)
                && (state.equal == 0 || state.total == shape.particles as f64)
                && (1.0..=1.01 * shape.particles as f64).contains(&state.total)
        })?;
        if state.equal == 0 && !lost {
            file.require("log_weights", |value: T| value.wide() <= state.largest)?;
            let reached = file.cells("log_weights").any(|value: T| value.wide() == state.largest);
            file.require("state", |_: State| reached)?;
            if !(batch.is_open() && phase == Ok(Phase::Weigh)) {
                let total: f64 = file.cells("weights").map(T::wide).sum();
                let agrees = (total - state.total).abs() <= 0.01 * state.total;
                file.require("weights", |weight: T| {
                    agrees && weight >= T::ZERO && weight <= T::ONE
                })?;
            }
        }
        // The other half of the states takes answers, and so can hold anything.
        let (length, mut index) = (shape.particles * shape.dim, 0);
        file.require("states", |value: T| {
            index += 1;
            value.finite() || lost || (index > length) != (state.current == 1)
        })?;
        file.require("ancestors", |ancestor: u32| (ancestor as usize) < shape.particles)
    }
}
