//! What a filter's block and scratch hold.

use super::analysis::Analysis;
use super::method::{Extra, check_extra, has_methods};
use super::{Filter, Method, select};
use crate::error::{check_count, coded};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, Ending, MAX_BATCH};
use crate::weights::Resampling;
use crate::{MICROCONTROLLER, Real, Result, Workspace, ensure};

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
    /// How the cloud takes up an observation. This and the rest need `f64`, and a `dim` above 0.
    pub method: Method,
    /// Whether the model draws states from a proposal. After each it then writes the log of the
    /// model's density over the proposal's.
    pub guided: bool,
    /// Whether to ask `LookAhead` before resampling, which makes it an auxiliary filter.
    pub look_ahead: bool,
    /// Values in an ensemble's observation; 0 for the other methods.
    pub observed: usize,
}

impl Shape {
    /// A bootstrap filter that resamples systematically.
    pub const fn new(dim: usize, particles: usize) -> Self {
        Self {
            dim,
            particles,
            resampling: Resampling::Systematic,
            method: Method::Particle,
            guided: false,
            look_ahead: false,
            observed: 0,
        }
    }

    /// The length of the block.
    #[inline(always)]
    pub const fn block_words<T: Real>(self) -> usize {
        let varied = has_methods::<T>() && !self.is_bootstrap();
        Parts::<T>::words(self).saturating_add(if varied { Extra::<T>::words(self) } else { 0 })
    }

    /// Scratch for everything but quantiles. A systematic bootstrap that holds its state needs none.
    pub const fn scratch_words<T: Real>(self) -> usize {
        let more = match self.method {
            _ if !has_methods::<T>() => 0,
            Method::Ensemble => Analysis::words(self),
            Method::Particle if !self.look_ahead => 0,
            _ => select::words(self),
        };
        Workspace::padded(Scratch::<T>::words(self).saturating_add(more))
    }

    /// Scratch for quantiles and scores, and so for every call.
    pub const fn quantile_words<T: Real>(self) -> usize {
        let (pairs, rest) = (Workspace::padded(Pairs::<T>::words(self)), self.scratch_words::<T>());
        if pairs > rest { pairs } else { rest }
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Filter::<f64>::read_shape(&self.extents())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        [
            self.dim as u64,
            self.particles as u64,
            self.resampling as u64,
            self.method as u64,
            self.guided as u64,
            self.look_ahead as u64,
            self.observed as u64,
        ]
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
        /// Rough densities of the next observation, for resampling to use.
        LookAhead = 5,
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

const EXTRA_SECTIONS: usize = if MICROCONTROLLER { 0 } else { 3 };

impl<T: Real> Object for Filter<'_, T> {
    const TAG: Tag = Tag::new::<T>(b"pf ");
    const NAME: &'static str = "a particle filter";
    const OPTIONAL: usize = EXTRA_SECTIONS;
    type Shape = Shape;

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn read_shape(&[dim, particles, resampling, rest @ ..]: &[u64; 7]) -> Result<Shape> {
        let dim = check_count("dim", dim, 0, MAX_STATE_DIM)?;
        let particles = check_count("particles", particles, 1, MAX_BATCH)?;
        let resampling = Resampling::from_code(resampling as i64)?;
        let shape = Shape { resampling, ..Shape::new(dim, particles) };
        if rest[0] | rest[1] | rest[2] | rest[3] == 0 {
            return Ok(shape);
        }
        ensure!(has_methods::<T>(), Value, "f32 and firmware have only the bootstrap filter");
        shape.with_method(rest)
    }

    #[inline(always)]
    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        let (parts, extra) = (Parts::<T>::sections(shape), Extra::<T>::sections(shape));
        core::array::from_fn::<_, { 8 + EXTRA_SECTIONS }, _>(|index| match index {
            0..8 => parts[index],
            _ => extra[index - 8],
        })
    }

    #[inline(always)]
    fn words(shape: Shape) -> usize {
        shape.block_words::<T>()
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, state) = (Batch::check(file, shape.particles)?, file.record::<State>("state")?);
        let phase = Phase::from_code(state.phase as i64);
        let running = state.ending == Ending::Running as u64;
        let lost = state.ending > Ending::Complete as u64;
        file.require("state", |_: State| {
            matches!((phase, shape.dim), (Ok(Phase::Weigh | Phase::Resample), _) | (Ok(_), 1..))
                && (shape.look_ahead || phase != Ok(Phase::LookAhead))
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
            if !(batch.is_open() && phase == Ok(Phase::Weigh))
                || has_methods::<T>() && shape.observed > 0
            {
                let total: f64 = file.cells("weights").map(T::wide).sum();
                let agrees = (total - state.total).abs() <= 0.01 * state.total;
                file.require("weights", |weight: T| {
                    agrees && weight >= T::ZERO && weight <= T::ONE
                })?;
            }
        }
        if has_methods::<T>() {
            check_extra(file)?;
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
