//! What the block and the scratch of ABC-SMC hold.

use super::options::Settings;
use super::pool::{Particle, ROUNDS, Round};
use super::{AbcSmc, Generation};
use crate::abc::MAX_SUMMARIES;
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::moves::mixture;
use crate::protocol::{Batch, Ending, MAX_BATCH};
use crate::smc::{MAX_PARAMETERS, Warp};
use crate::target::{Cell, Prior};
use crate::{Level, Result, Workspace};

/// The most draws.
pub const MAX_DRAWS: usize = 1 << 24;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The simulator's inputs.
    pub parameters: usize,
    /// The simulator's outputs.
    pub summaries: usize,
    /// Equally weighted draws to give.
    pub draws: usize,
    /// The effective size at which a population is whole, which is at least the draws.
    pub population: usize,
    /// The most runs asked for at once.
    pub batch: usize,
}

const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

impl Shape {
    /// A shape with the usual batch, and a population of at least 200 and 20 for each parameter.
    pub const fn new(parameters: usize, summaries: usize, draws: usize) -> Self {
        let population = larger(draws, larger(200, parameters.saturating_mul(20)));
        Self { parameters, summaries, draws, population, batch: crate::abc::Shape::BATCH }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// The length of the scratch.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Buffers::words(self))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        AbcSmc::read_shape(&self.extents())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        let Self { parameters, summaries, draws, population, batch } = self;
        [parameters as u64, summaries as u64, draws as u64, population as u64, batch as u64, 0, 0]
    }

    /// The fewest particles that a proposal is meant to be fitted to.
    pub(super) const fn least_fit(self) -> usize {
        smaller(larger(100, self.parameters.saturating_mul(10)), self.population / 2)
    }

    /// The latest simulations, which scales are estimated from.
    pub(super) const fn probes(self) -> usize {
        smaller(512, self.capacity())
    }

    /// The most generations in the history.
    pub(super) const fn generations(self) -> usize {
        smaller(200, self.population)
    }

    /// The most particles, with room for a batch that is all accepted.
    pub(super) const fn capacity(self) -> usize {
        self.population.saturating_mul(4).saturating_add(self.batch)
    }

    pub(super) const fn mixture(self) -> mixture::Size {
        let components = smaller(if self.parameters > 16 { 4 } else { 16 }, self.population / 8);
        mixture::Size { dim: self.parameters, components, points: self.capacity() }
    }
}

plain_record! {
    pub(super) struct State {
        pub ending: u64,
        /// The inputs that have been drawn for the next batch.
        pub waiting: u64,
        pub failed: u64,
        pub gave_up: u64,
        /// The generations that are whole.
        pub generations: u64,
        /// The tolerance of the pool.
        pub level: f64,
        /// 1 once the pool has been held at this level.
        pub closed: u64,
        /// The particles in the pool.
        pub count: u64,
        /// Those that it would have had without thinning.
        pub gathered: u64,
        /// The particles in the last whole population.
        pub held: u64,
        /// The slot of the present round.
        pub round: u64,
        pub round_runs: u64,
        pub round_accepted: u64,
        /// The acceptances after which the proposal is fitted again.
        pub round_length: u64,
        /// The acceptances to wait for before weighing the pool.
        pub quota: u64,
        /// The simulations that have passed through `probes`.
        pub probed: u64,
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        settings: Settings = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch.div_ceil(64)],
        prior: Cell = [Prior::cells(shape.parameters)],
        observed: f64 = [shape.summaries],
        scale: f64 = [shape.summaries],
        inputs: f64 = [shape.batch, shape.parameters],
        /// The inputs in working coordinates.
        proposed: f64 = [shape.batch, shape.parameters],
        outputs: f64 = [shape.batch, shape.summaries],
        probes: f64 = [shape.probes(), shape.summaries],
        rounds: Round = [ROUNDS],
        warps: Warp = [ROUNDS, shape.parameters],
        mixtures: f64 = [ROUNDS, shape.mixture().values()],
        /// With the next three, the pool. Its points are in working coordinates.
        particles: Particle = [shape.capacity()],
        points: f64 = [shape.capacity(), shape.parameters],
        summaries: f64 = [shape.capacity(), shape.summaries],
        distances: f64 = [shape.capacity()],
        /// With the next four, the last whole population, in the user's units.
        held_x: f64 = [shape.capacity(), shape.parameters],
        held_y: f64 = [shape.capacity(), shape.summaries],
        held_loss: f64 = [shape.capacity()],
        held_weight: f64 = [shape.capacity()],
        held_scale: f64 = [shape.summaries],
        /// The held particle behind each equally weighted draw.
        picks: u32 = [shape.draws],
        history: Generation = [shape.generations()],
    }
}

layout! {
    pub(super) struct Buffers(shape: Shape) {
        weights: f64 = [shape.capacity()],
        values: f64 = [shape.capacity()],
        order: u32 = [shape.capacity()],
        ratios: f64 = [shape.capacity()],
        log_priors: f64 = [shape.capacity()],
        warped: f64 = [shape.capacity(), shape.parameters],
        point: f64 = [shape.parameters],
        widths: f64 = [shape.summaries],
        place: f64 = [shape.mixture().proposal_values()],
        warp_work: f64 = [Warp::work_values(shape.parameters)],
        fit: u64 = [shape.mixture().fit_words()],
        warps: Warp = [shape.parameters],
        mixture: f64 = [shape.mixture().values()],
    }
}

/// Scratch that has been checked, so that no later step can fail.
pub(super) struct Scratch<'s> {
    pub level: Level,
    pub buffers: Buffers<'s>,
}

impl AbcSmc<'_> {
    pub(super) fn scratch<'s>(&self, work: &'s mut Workspace<'_>) -> Result<Scratch<'s>> {
        let (level, memory) = (work.level, work.take(Buffers::words(self.shape))?);
        Ok(Scratch { level, buffers: Buffers::carve(memory, self.shape) })
    }
}

impl State {
    fn is_valid(self, shape: Shape, settings: Settings, batch: Batch) -> bool {
        let capacity = shape.capacity() as u64;
        let counts = [self.generations, self.gathered, self.round_length, self.probed];
        Ending::from_code(self.ending as i64).is_ok()
            && (self.ending == Ending::Running as u64) == (self.waiting > 0)
            && self.waiting <= shape.batch as u64
            && [0, self.waiting].contains(&batch.size)
            && batch.runs + self.waiting <= settings.budget
            && self.failed.max(self.gave_up).max(self.round_runs) <= batch.runs
            && self.round_accepted <= self.round_runs
            && counts.iter().all(|&count| count < 1 << 60)
            && self.level >= settings.goal
            && self.count.max(self.held).max(self.quota) <= capacity
            && (self.waiting == 0
                || self.count + self.quota.max(1) <= capacity - shape.batch as u64)
            && if self.generations > 0 {
                self.held >= shape.population as u64
            } else {
                self.held == 0
            }
            && (self.closed == 0 || self.held.min(self.count) > 0)
            && self.round < ROUNDS as u64
    }
}

impl Object for AbcSmc<'_> {
    const TAG: Tag = Tag::new::<f64>(b"asm");
    const NAME: &'static str = "an ABC-SMC run";
    type Shape = Shape;

    fn read_shape(
        &[parameters, summaries, draws, population, batch, ..]: &[u64; 7],
    ) -> Result<Shape> {
        let draws = check_count("draws", draws, 1, MAX_DRAWS)?;
        Ok(Shape {
            parameters: check_count("parameters", parameters, 1, MAX_PARAMETERS)?,
            summaries: check_count("summaries", summaries, 1, MAX_SUMMARIES)?,
            draws,
            population: check_count("population", population, draws.max(8), MAX_DRAWS)?,
            batch: check_count("batch", batch, 1, MAX_BATCH)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let batch = Batch::check(file, shape.batch)?;
        file.require("settings", |settings: Settings| settings.check(shape).is_ok())?;
        let settings = file.record("settings")?;
        file.require("state", |state: State| state.is_valid(shape, settings, batch))?;
        Prior::check_file(file, "prior", true)?;
        for name in ["scale", "held_scale"] {
            file.require(name, |scale: f64| scale > 0.0 && scale.is_finite())?;
        }
        for name in ["distances", "held_loss"] {
            file.require(name, |value: f64| value >= 0.0 && value.is_finite())?;
        }
        file.require("held_weight", |weight: f64| (0.0..=1.0).contains(&weight))?;
        file.require("rounds", Round::is_valid)?;
        file.require("warps", Warp::is_valid)?;
        file.require("particles", Particle::is_valid)?;
        file.require("picks", |pick: u32| (pick as usize) < shape.capacity())?;
        file.require_finite::<f64>(&[
            "observed",
            "probes",
            "mixtures",
            "points",
            "summaries",
            "held_y",
        ])
    }
}
