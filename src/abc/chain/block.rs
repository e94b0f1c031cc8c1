//! What the block of ABC chains holds.

use super::{AbcChains, Block, MAX_CHAINS, MAX_PARAMETERS, MAX_WALK, Shape, Update};
use crate::Result;
use crate::abc::{Distance, MAX_SUMMARIES};
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::moves::mixture::Size;
use crate::protocol::{Batch, Ending, MAX_BATCH};
use crate::target::{Cell, Prior};
use core::ops::Range;

/// The most Metropolis steps in a sweep.
pub(super) const MOST_STEPS: u64 = 1 << 20;

/// The goal of a block whose tolerance is left to us, and the same while its scales are learned.
pub(super) const AUTOMATIC: f64 = -1.0;
pub(super) const UNSCALED: f64 = -2.0;

plain_record! {
    pub(super) struct State {
        pub distance: u64,
        pub budget: u64,
        pub warmup: u64,
        pub given_starts: u64,
        pub moves: f64,
        pub ending: u64,
        /// 1 until the tolerances and the proposals are fixed.
        pub tuning: u64,
        /// The block of the latest batch, and whether that asks for the user's draws.
        pub block: u64,
        pub conditional: u64,
        /// The user's proposals that wait in the slots to be simulated.
        pub pending: u64,
        pub simulations: u64,
        pub failed: u64,
        pub gave_up: u64,
        /// The user's draws that failed, or were outside the prior.
        pub failed_draws: u64,
    }
}

plain_record! {
    /// A block of parameters, and how far its tuning has got.
    pub(super) struct Stage {
        pub update: u64,
        /// Its stretches of the members and of the summaries.
        pub members: [u64; 2],
        pub summaries: [u64; 2],
        /// 1 if it holds only part of a fitted prior.
        pub splits: u64,
        /// The tolerance that was asked for, `AUTOMATIC` or `UNSCALED`.
        pub goal: f64,
        /// The tolerance in force. It starts as the largest finite number.
        pub level: f64,
        /// The times that the level has fallen, and the pools filled since it was final.
        pub falls: u64,
        pub settled: u64,
        pub pooled: u64,
        /// Metropolis steps in a sweep.
        pub steps: u64,
        /// Since the pool was last full: steps, those that were simulated, and those accepted.
        pub stepped: u64,
        pub tried: u64,
        pub accepted: u64,
        /// Simulations for each acceptance, before that.
        pub cost: f64,
    }
}

impl Stage {
    pub fn new(block: Block, shape: Shape, members: Range<usize>, splits: bool) -> Self {
        let exact = block.update == Update::Exact;
        let summaries =
            if exact { [0; 2] } else { [block.first, block.first + block.compared(shape)] };
        Self {
            update: block.update as u64,
            members: [members.start as u64, members.end as u64],
            summaries: summaries.map(|at| at as u64),
            splits: splits.into(),
            goal: block.tolerance.filter(|_| !exact).map_or(AUTOMATIC, |goal| goal.min(f64::MAX)),
            level: f64::MAX,
            steps: 1,
            ..Self::default()
        }
    }

    pub fn is(&self, update: Update) -> bool {
        self.update == update as u64
    }

    pub fn simulates(&self) -> bool {
        !self.is(Update::Exact)
    }

    pub fn members(&self) -> Range<usize> {
        self.members[0] as usize..self.members[1] as usize
    }

    pub fn summaries(&self) -> Range<usize> {
        self.summaries[0] as usize..self.summaries[1] as usize
    }

    /// The level as a user sees it.
    pub fn tolerance(&self) -> f64 {
        match self.level {
            _ if !self.simulates() => 0.0,
            f64::MAX => f64::INFINITY,
            level => level,
        }
    }

    /// Whether the level is the one that was asked for, or that tuning chose.
    pub fn is_reached(&self) -> bool {
        !self.simulates() || self.level <= self.goal || self.settled > 0
    }
}

plain_record! {
    pub(super) struct Chain {
        pub stream: [u64; 3],
        /// 1 until a first run has given a distance.
        pub seeking: u64,
        /// The block that it is updating, and the Metropolis steps left in that.
        pub block: u64,
        pub left: u64,
        /// The steps that the open batch stands for, if none of its runs is accepted.
        pub planned: u64,
        /// Sweeps since tuning ended.
        pub sweeps: u64,
    }
}

impl Shape {
    pub(super) const fn batch(self) -> usize {
        self.chains.saturating_mul(self.ahead)
    }

    /// The points that a stage of tuning gathers. It need not outdo the draws.
    pub(super) const fn pool(self) -> usize {
        let most = 256 + 32 * if self.parameters < 8 { self.parameters } else { 8 };
        match self.chains.saturating_mul(self.draws) {
            ..32 => 32,
            draws if draws < most => draws,
            _ => most,
        }
    }

    pub(super) const fn mixture(self, dim: usize) -> Size {
        let (dim, points) = (if dim < MAX_WALK { dim } else { MAX_WALK }, self.pool());
        Size { dim, components: if points < 256 { points / 32 } else { 8 }, points }
    }

    /// The values of mixture for each parameter. A block of one needs the most for its size.
    pub(super) const fn stride(self) -> usize {
        self.mixture(1).values()
    }

    /// Enough for a column of any request.
    const fn width(self) -> usize {
        let most = if self.summaries > self.parameters { self.summaries } else { self.parameters };
        most.saturating_add(self.latents)
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch().div_ceil(64)],
        prior: Cell = [Prior::cells(shape.parameters)],
        observed: f64 = [shape.summaries],
        scale: f64 = [shape.summaries],
        stages: Stage = [shape.blocks],
        /// The parameters, block after block.
        members: u32 = [shape.parameters],
        chains: Chain = [shape.chains],
        /// Each chain's point, in the user's units and in working coordinates.
        points: f64 = [shape.chains, shape.parameters],
        working: f64 = [shape.chains, shape.parameters],
        latents: f64 = [shape.chains, shape.latents],
        /// For each chain and block: its last accepted distance, and the steps since then.
        distances: f64 = [shape.chains, shape.blocks],
        stays: u64 = [shape.chains, shape.blocks],
        /// For each run of the batch: its chain, the steps up to it, and its working coordinates.
        slots: [u64; 2] = [shape.batch()],
        trials: f64 = [shape.batch(), shape.parameters],
        inputs: f64 = [shape.batch(), shape.parameters.saturating_add(shape.latents)],
        outputs: f64 = [shape.batch(), shape.width()],
        /// For each block: points that chains have left, their distances and their stays.
        pool: f64 = [shape.pool(), shape.parameters],
        pool_distances: f64 = [shape.blocks, shape.pool()],
        pool_weights: f64 = [shape.blocks, shape.pool()],
        mixtures: f64 = [shape.parameters, shape.stride()],
        draws: f64 = [shape.chains, shape.draws, shape.parameters],
        kept_latents: f64 = [shape.chains, shape.draws, shape.latents],
    }
}

layout! {
    pub(super) struct Scratch(shape: Shape) {
        x: f64 = [shape.parameters],
        w: f64 = [shape.parameters],
        from: f64 = [shape.parameters],
        to: f64 = [shape.parameters],
        place: f64 = [shape.mixture(shape.parameters).place_values()],
        sorted: f64 = [shape.pool()],
        fit: u64 = [shape.mixture(shape.parameters).fit_words()],
    }
}

impl Object for AbcChains<'_> {
    const TAG: Tag = Tag::new::<f64>(b"ach");
    const NAME: &'static str = "a set of ABC chains";
    type Shape = Shape;

    #[inline(always)]
    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let [parameters, summaries, latents, blocks, chains, draws, ahead] = *extents;
        let parameters = check_count("parameters", parameters, 1, MAX_PARAMETERS)?;
        let chains = check_count("chains", chains, 1, MAX_CHAINS)?;
        Ok(Shape {
            parameters,
            summaries: check_count("summaries", summaries, 0, MAX_SUMMARIES)?,
            latents: check_count("latents", latents, 0, MAX_SUMMARIES)?,
            blocks: check_count("blocks", blocks, 1, parameters)?,
            chains,
            draws: check_count("draws", draws, 1, (1 << 30) / chains)?,
            ahead: check_count("ahead", ahead, 1, MAX_BATCH / chains)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    #[inline(always)]
    fn words(shape: Shape) -> usize {
        Parts::words(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, state) = (Batch::check(file, shape.batch())?, file.record::<State>("state")?);
        let counts = |counts: &[u64]| counts.iter().all(|&count| count < 1 << 60);
        let simulates = state.pending > 0 || (batch.is_open() && state.conditional == 0);
        let open = file.cells::<Stage>("stages").nth(state.block as usize);
        file.require("state", |_: State| {
            Distance::from_code(state.distance as i64).is_ok()
                && Ending::from_code(state.ending as i64).is_ok()
                && counts(&[state.budget, state.warmup, state.failed, state.gave_up])
                && state.simulations.saturating_add(state.failed_draws) <= state.budget
                && (0.1..=1000.0).contains(&state.moves)
                && state.block < shape.blocks as u64
                && state.pending <= shape.batch() as u64
                && open.is_some_and(|open| open.simulates() || !simulates)
        })?;
        let (mut next, mut simulating) = (0, false);
        file.require("stages", |stage: Stage| {
            let ([start, end], [first, last]) = (stage.members, stage.summaries);
            simulating |= stage.simulates();
            core::mem::replace(&mut next, end) == start
                && start < end
                && end <= shape.parameters as u64
                && Update::from_code(stage.update as i64).is_ok()
                && (!stage.is(Update::Walk) || end - start <= MAX_WALK as u64)
                && (!stage.simulates() || (first < last && last <= shape.summaries as u64))
                && (!stage.simulates()
                    || state.distance != Distance::User as u64
                    || last == first + 1)
                && stage.pooled < shape.pool() as u64
                && (1..=MOST_STEPS).contains(&stage.steps)
                && counts(&[stage.falls, stage.settled, stage.stepped, stage.tried, stage.accepted])
                && (0.0..=f64::MAX).contains(&stage.level)
                && stage.goal.is_finite()
                && stage.cost.is_finite()
        })?;
        file.require("state", |_: State| simulating || state.tuning == 0)?;
        file.require("members", |member: u32| (member as usize) < shape.parameters)?;
        file.require("chains", |chain: Chain| {
            let stage = file.cells::<Stage>("stages").nth(chain.block as usize);
            stage.is_some_and(|stage| chain.seeking == 0 || stage.simulates())
                && (1..=MOST_STEPS).contains(&chain.left)
                && chain.planned <= MOST_STEPS
                && chain.sweeps <= state.warmup + shape.draws as u64
        })?;
        file.require("slots", |[chain, steps]: [u64; 2]| {
            chain < shape.chains as u64 && steps <= MOST_STEPS
        })?;
        file.require("stays", |stay: u64| counts(&[stay]))?;
        file.require("distances", |distance: f64| distance >= 0.0)?;
        file.require("scale", |scale: f64| scale > 0.0 && scale.is_finite())?;
        Prior::check_file(file, "prior", false)?;
        let finite =
            ["observed", "points", "latents", "pool_distances", "pool_weights", "mixtures"];
        file.require_finite::<f64>(&finite)?;
        file.require_finite::<f64>(&["draws", "kept_latents"])
    }
}
