//! What a smoother's block and scratch hold.

use super::{Method, Smoother};
use crate::error::check_count;
use crate::filter::MAX_STATE_DIM;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, MAX_BATCH};
use crate::{Result, Workspace};

/// What fixes the sizes of a smoother's block and scratch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Values recorded for each particle.
    pub dim: usize,
    /// The filter's particles.
    pub particles: usize,
    /// The latest times that are kept: all of them, or one more than a fixed lag.
    pub window: usize,
    /// The paths that are drawn at once; 0 if none will be.
    pub paths: usize,
    /// The Metropolis moves of each path at each time, in backward sampling.
    pub moves: usize,
}

impl Shape {
    /// With room for as many paths as particles.
    pub const fn new(dim: usize, particles: usize, window: usize) -> Self {
        Self { dim, particles, window, paths: particles, moves: 4 }
    }

    /// The least memory that gives each state given `lag` later observations.
    pub const fn fixed_lag(dim: usize, particles: usize, lag: usize) -> Self {
        Self { paths: 0, ..Self::new(dim, particles, lag.saturating_add(1)) }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Scratch for every call.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Smoother::read_shape(&self.extents())
    }

    /// Transition densities in one batch.
    pub(super) const fn batch(self) -> usize {
        self.paths.saturating_mul(self.moves.saturating_add(1))
    }

    pub(super) fn extents(self) -> [u64; 7] {
        [self.dim, self.particles, self.window, self.paths, self.moves, 0, 0].map(|n| n as u64)
    }
}

plain_record! {
    pub(super) struct State {
        pub recorded: u64,
        /// How the paths are drawn; 0 if there are none.
        pub method: u64,
        /// The earliest time that the paths have reached.
        pub reached: u64,
        /// Sets of paths so far, which keeps their random numbers apart.
        pub sets: u64,
        pub failed: u64,
        /// Times at which the transition density ruled out a path's own ancestor.
        pub impossible: u64,
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch().div_ceil(64)],
        states: f64 = [shape.window, shape.particles, shape.dim],
        /// Each time's largest is 1.
        weights: f64 = [shape.window, shape.particles],
        ancestors: u32 = [shape.window, shape.particles],
        /// 0 where each particle is its own ancestor.
        resampled: u32 = [shape.window],
        /// The particle that each path passes through.
        picks: u32 = [shape.window, shape.paths],
        /// For each path, its ancestor and then the proposals.
        candidates: u32 = [shape.batch()],
        inputs: f64 = [shape.batch(), 2, shape.dim],
        outputs: f64 = [shape.batch()],
    }
}

layout! {
    pub(super) struct Scratch(shape: Shape) {
        weights: f64 = [shape.particles],
        spare: f64 = [shape.particles],
        pairs: [f64; 2] = [shape.particles],
        draws: f64 = [shape.batch()],
    }
}

impl Object for Smoother<'_> {
    const TAG: Tag = Tag::new::<f64>(b"smo");
    const NAME: &'static str = "a smoother";
    type Shape = Shape;

    fn read_shape(&[dim, particles, window, paths, moves, ..]: &[u64; 7]) -> Result<Shape> {
        let moves = check_count("moves", moves, 1, 1 << 10)?;
        Ok(Shape {
            dim: check_count("dim", dim, 1, MAX_STATE_DIM)?,
            particles: check_count("particles", particles, 1, MAX_BATCH)?,
            window: check_count("window", window, 1, MAX_BATCH)?,
            paths: check_count("paths", paths, 0, MAX_BATCH / (moves + 1))?,
            moves,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, state) = (Batch::check(file, shape.batch())?, file.record::<State>("state")?);
        let oldest = state.recorded.saturating_sub(shape.window as u64);
        let drawn = shape.paths > 0 && (oldest..state.recorded).contains(&state.reached);
        let sampling = state.method == Method::Backward as u64 && state.reached > oldest;
        file.require("state", |_: State| {
            state.recorded.max(state.sets).max(state.failed).max(state.impossible) < 1 << 62
                && (state.method == 0 || drawn && Method::from_code(state.method as i64).is_ok())
                && (state.method == 0 || sampling || state.reached == oldest)
                && (batch.size == 0 || sampling && batch.size == shape.batch() as u64)
        })?;
        let (mut seen, mut top) = (0, 0.0_f64);
        file.require("weights", |weight: f64| {
            (seen, top) = (seen + 1, top.max(weight));
            let closes = seen % shape.particles == 0;
            let unused = (seen / shape.particles) as u64 > state.recorded;
            (0.0..=1.0).contains(&weight) && (!closes || core::mem::take(&mut top) == 1.0 || unused)
        })?;
        file.require("resampled", |flag: u32| flag <= 1)?;
        for name in ["ancestors", "picks", "candidates"] {
            file.require(name, |particle: u32| (particle as usize) < shape.particles)?;
        }
        file.require_finite::<f64>(&["states", "inputs"])
    }
}
