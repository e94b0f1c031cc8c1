//! What the sampler's block and scratch hold.

use super::Smc;
use super::Warp;
use super::chains::Chain;
use super::options::Settings;
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::moves::{StepSize, mixture};
use crate::protocol::{Batch, Ending};
use crate::target::{Cell, Potential, Prior, Score};
use crate::{Level, Result, Workspace};

/// The most parameters.
pub const MAX_PARAMETERS: usize = 1 << 10;
/// The most chains.
pub const MAX_CHAINS: usize = 1 << 20;
/// The most states kept from each chain.
pub const MAX_LENGTH: usize = 1 << 10;
/// Fewer chains would give too rough an error.
const LEAST_CHAINS: usize = 16;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The model's inputs.
    pub parameters: usize,
    /// Chains in each stage, and so the most runs in any request but the first.
    pub chains: usize,
    /// States kept from each chain.
    pub length: usize,
}

impl Shape {
    /// The usual size of a population.
    pub const PARTICLES: usize = 4000;

    /// A population of at least `particles`, in chains of 10 if it is large enough.
    pub const fn new(parameters: usize, particles: usize) -> Self {
        let chains = particles.div_ceil(10);
        Self::with_chains(parameters, particles, if chains < 50 { 50 } else { chains })
    }

    /// A population of at least `particles`, in this many chains.
    pub const fn with_chains(parameters: usize, particles: usize, chains: usize) -> Self {
        let length = if chains == 0 { 0 } else { particles.div_ceil(chains) };
        Self { parameters, chains, length: if length < 2 { 2 } else { length } }
    }

    /// The size of the population, which is the number of draws.
    pub const fn particles(self) -> usize {
        self.chains.saturating_mul(self.length)
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// The scratch for any call.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Buffers::words(self))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Smc::read_shape(&self.extents())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        [self.parameters as u64, self.chains as u64, self.length as u64, 0, 0, 0, 0]
    }

    /// Room for as many components as half the population could shape.
    pub(super) const fn mixture(self) -> mixture::Size {
        let components = match self.particles() / 16 / self.parameters.saturating_add(2) {
            0..4 => 4,
            affordable @ 4..48 => affordable,
            _ => 48,
        };
        mixture::Size { dim: self.parameters, components, points: self.particles() }
    }
}

plain_record! {
    pub(super) struct State {
        pub ending: u64,
        /// The inputs that await the model.
        pub waiting: u64,
        /// Whether the first population was the caller's.
        pub seeded: u64,
        /// Stages begun. The first population is stage 0.
        pub stage: u64,
        /// Populations in a row that held nothing to go on from.
        pub stalls: u64,
        /// Times that the last stage has been run again for its stragglers.
        pub repeats: u64,
        /// Rounds of proposals, in all and since a state was last kept.
        pub sweeps: u64,
        pub unkept: u64,
        /// States kept from each chain of this stage.
        pub kept: u64,
        pub failed: u64,
        /// Whether any finished stage fell short of the mixing that was asked for.
        pub unmixed: u64,
        /// This stage's power or cut.
        pub level: f64,
        pub smallest_loss: f64,
        /// The log of the product of the stages' mean weights.
        pub log_product: f64,
        /// Its variance: from the caller's start, from single chains, and from pairs of relatives.
        pub given_variance: f64,
        pub own_variance: f64,
        pub shared_variance: f64,
        /// The times that this stage's chains have forgotten their start, on average.
        pub mixed: f64,
        /// The chance that a proposal is a fresh draw, and the step of the others.
        pub fresh_share: f64,
        pub step: StepSize,
        /// For nudges and then fresh draws in this stage: those made, and what they forgot.
        pub tried: [f64; 2],
        pub forgotten: [f64; 2],
    }
}

impl State {
    pub fn initial(target: Potential) -> Self {
        Self {
            level: if matches!(target, Potential::Cut(_)) { f64::INFINITY } else { 0.0 },
            smallest_loss: f64::INFINITY,
            fresh_share: 0.7,
            step: StepSize::new(0.7),
            ..Self::default()
        }
    }

    fn is_valid(self, shape: Shape, settings: Settings, batch: Batch) -> bool {
        let running = self.ending == Ending::Running as u64;
        let sums = [self.given_variance, self.own_variance, self.mixed, self.fresh_share];
        let opened = match self.stage {
            0 => self.waiting == shape.particles() as u64,
            _ => {
                self.waiting <= shape.chains as u64 && (1..shape.length as u64).contains(&self.kept)
            }
        };
        let on_the_way = match settings.cut {
            0 => (0.0..=settings.goal).contains(&self.level),
            _ => self.level >= settings.goal,
        };
        Ending::from_code(self.ending as i64).is_ok()
            && running == (self.waiting > 0)
            && [0, self.waiting].contains(&batch.size)
            && (opened || !running)
            && on_the_way
            && batch.runs + self.waiting <= settings.budget
            && self.failed <= batch.runs
            && self.stage | self.stalls | self.sweeps | self.unkept < 1 << 62
            && self.step.is_valid()
            && !(self.log_product.is_nan() || self.smallest_loss.is_nan())
            && self.shared_variance.is_finite()
            && [&sums[..], &self.tried, &self.forgotten]
                .iter()
                .copied()
                .flatten()
                .all(|&x| x >= 0.0)
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        settings: Settings = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.particles().div_ceil(64)],
        prior: Cell = [Prior::cells(shape.parameters)],
        inputs: f64 = [shape.particles(), shape.parameters],
        outputs: f64 = [shape.particles()],
        /// The population in working coordinates, one chain after another.
        points: f64 = [shape.particles(), shape.parameters],
        scores: Score = [shape.particles()],
        /// The point with the smallest loss, in the user's units.
        best: f64 = [shape.parameters],
        chains: Chain = [shape.chains],
        /// Each chain's point and then its proposal, both in working and then warped coordinates.
        positions: f64 = [shape.chains, 4, shape.parameters],
        warps: Warp = [shape.parameters],
        /// The proposal for the chains that start in each half of the last population.
        mixtures: f64 = [2, shape.mixture().values()],
    }
}

layout! {
    pub(super) struct Buffers(shape: Shape) {
        weights: f64 = [shape.particles()],
        sorted: f64 = [shape.particles()],
        warped: f64 = [shape.particles(), shape.parameters],
        ancestors: u32 = [shape.chains],
        lineages: f64 = [shape.chains],
        warp_work: f64 = [Warp::work_values(shape.parameters)],
        point: f64 = [shape.parameters],
        place: f64 = [shape.mixture().place_values()],
        fit: u64 = [shape.mixture().fit_words()],
    }
}

/// Scratch that has been checked, so that no later step can fail.
pub(super) struct Scratch<'s> {
    pub level: Level,
    pub buffers: Buffers<'s>,
}

impl Smc<'_> {
    pub(super) fn scratch<'s>(&self, work: &'s mut Workspace<'_>) -> Result<Scratch<'s>> {
        let (level, memory) = (work.level, work.take(Buffers::words(self.shape))?);
        Ok(Scratch { level, buffers: Buffers::carve(memory, self.shape) })
    }
}

impl Object for Smc<'_> {
    const TAG: Tag = Tag::new::<f64>(b"smc");
    const NAME: &'static str = "a sequential Monte Carlo sampler";
    type Shape = Shape;

    fn read_shape(&[parameters, chains, length, ..]: &[u64; 7]) -> Result<Shape> {
        Ok(Shape {
            parameters: check_count("parameters", parameters, 1, MAX_PARAMETERS)?,
            chains: check_count("chains", chains, LEAST_CHAINS, MAX_CHAINS)?,
            length: check_count("the length of a chain", length, 2, MAX_LENGTH)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let batch = Batch::check(file, shape.particles())?;
        file.require("settings", |settings: Settings| settings.check(shape).is_ok())?;
        let settings = file.record("settings")?;
        file.require("state", |state: State| state.is_valid(shape, settings, batch))?;
        Prior::check_file(file, "prior", true)?;
        file.require("scores", |score: Score| score.loss > f64::NEG_INFINITY)?;
        file.require("chains", |chain: Chain| chain.is_valid(shape))?;
        file.require("warps", Warp::is_valid)?;
        file.require_finite::<f64>(&["inputs", "points", "best", "mixtures"])
    }
}
