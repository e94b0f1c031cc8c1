//! What the block and the scratch of a table hold.

use super::Table;
use super::shortlist::{Entry, MAX_HELD, slot};
use crate::abc::summaries::{MAX_MIXED, Scaling};
use crate::abc::{Adjustment, Distance, adjust_words};
use crate::dist::Stored;
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::{Result, Workspace, ensure};

/// The most models.
pub const MAX_MODELS: usize = 256;
/// The most runs in a table, which a double counts exactly.
pub(super) const MAX_RUNS: u64 = 1 << 53;
/// Runs are measured this many at a time.
pub(super) const CHUNK: usize = 256;

const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The parameters of each run. With several models there is one: the model's number.
    pub parameters: usize,
    /// The summaries of each run.
    pub summaries: usize,
    /// The models to choose among, or 1.
    pub models: usize,
    /// The most draws.
    pub draws: usize,
    /// How many of the nearest runs are held: the draws, and more for the check of coverage.
    pub pool: usize,
    /// How many runs are held at random, for scales, goodness of fit and the confusion matrix.
    pub pilot: usize,
    /// How summaries are put on a common scale.
    pub scaling: Scaling,
    /// How the draws are adjusted.
    pub adjustment: Adjustment,
}

impl Shape {
    /// The usual limit on the draws.
    pub const DRAWS: usize = 1000;

    /// One model, with the usual pool and pilot, automatic scaling and no adjustment.
    pub const fn new(parameters: usize, summaries: usize, draws: usize) -> Self {
        let more = larger(smaller(draws.saturating_mul(15), 100_000), 2_000);
        Self {
            parameters,
            summaries,
            models: 1,
            draws,
            pool: smaller(draws.saturating_add(more), MAX_HELD),
            pilot: 10_000,
            scaling: Scaling::Automatic,
            adjustment: Adjustment::None,
        }
    }

    /// For a choice among models.
    pub const fn choice(models: usize, summaries: usize, draws: usize) -> Self {
        Self { models, ..Self::new(1, summaries, draws) }
    }

    /// Without the room that a table of this many runs cannot fill.
    #[must_use]
    pub const fn for_runs(self, runs: usize) -> Self {
        let runs = larger(runs, 1);
        let (draws, pool) = (smaller(self.draws, runs), smaller(self.pool, runs));
        Self { draws, pool, pilot: smaller(self.pilot, runs), ..self }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Scratch for every call.
    pub const fn scratch_words(self) -> usize {
        let fit = self.scaling.fit_words(self.pilot, self.summaries, self.targets());
        let adjust = match self.adjustment {
            Adjustment::None => 0,
            _ => adjust_words(self.parameters, self.features(), self.draws),
        };
        Workspace::padded(Room::words(self)).saturating_add(larger(fit, adjust))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Table::read_shape(&self.extents())
    }

    /// What is inferred: the parameters, or an indicator of each model.
    pub const fn targets(self) -> usize {
        if self.models > 1 { self.models } else { self.parameters }
    }

    /// The summaries once they are mapped.
    pub(in crate::abc) const fn features(self) -> usize {
        self.scaling.outputs(self.summaries, self.targets())
    }

    /// A held run is its parameters, its summaries, its distance and its position in the table.
    pub(in crate::abc) const fn width(self) -> usize {
        self.parameters.saturating_add(self.summaries).saturating_add(2)
    }

    const fn longest(self) -> usize {
        larger(larger(self.pool, self.pilot), CHUNK)
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let methods = self.scaling as usize + 256 * self.adjustment as usize;
        [self.parameters, self.summaries, self.models, self.draws, self.pool, self.pilot, methods]
            .map(|extent| extent as u64)
    }
}

plain_record! {
    /// How many runs a pass has read, and a sum of their bits.
    pub(in crate::abc) struct Seen {
        pub runs: u64,
        pub sum: u64,
    }
}

plain_record! {
    pub(in crate::abc) struct State {
        /// The passes that have ended, and those that are needed.
        pub pass: u64,
        pub passes: u64,
        pub seed: u64,
        pub distance: u64,
        pub first_model: u64,
        /// 1 if the draws are a share of the table.
        pub by_share: u64,
        /// The stated tolerance, or +∞.
        pub tolerance: f64,
        pub seen: [Seen; 2],
        /// Runs within the stated tolerance.
        pub within: u64,
        pub in_pilot: u64,
        pub in_pool: u64,
        pub kept: u64,
        /// The independent summaries in use.
        pub rank: u64,
        /// 1 if the adjustment extrapolated.
        pub extrapolated: u64,
    }
}

layout! {
    pub(in crate::abc) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        priors: Stored = [shape.parameters],
        observed: f64 = [shape.summaries],
        /// The least of each summary over the whole table, and the largest.
        lowest: f64 = [shape.summaries],
        highest: f64 = [shape.summaries],
        scale: f64 = [shape.summaries],
        matrix: f64 = [shape.scaling.entries(shape.summaries, shape.targets())],
        /// Each model's runs, and its failures among them.
        tallies: [u64; 2] = [shape.models],
        /// In random order once the first pass has ended.
        pilot: Entry = [shape.pilot],
        pilot_runs: f64 = [shape.pilot, shape.width()],
        /// Once the last pass has ended, the accepted runs come first, in random order.
        pool: Entry = [shape.pool],
        pool_runs: f64 = [shape.pool, shape.width()],
        draws: f64 = [shape.draws, shape.parameters],
    }
}

layout! {
    /// Scratch for comparing held runs with each other.
    pub(in crate::abc) struct Room(shape: Shape) {
        features: f64 = [shape.longest(), larger(shape.features(), shape.summaries)],
        distances: f64 = [shape.longest()],
        entries: Entry = [shape.longest()],
        centres: Entry = [shape.longest()],
        /// Two values for each summary or target.
        spare: f64 = [2, larger(shape.targets(), shape.summaries)],
        x: f64 = [shape.draws, shape.targets()],
        near: f64 = [shape.draws, shape.features()],
    }
}

impl Object for Table<'_> {
    const TAG: Tag = Tag::new::<f64>(b"tab");
    const NAME: &'static str = "an ABC table";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let &[parameters, summaries, models, draws, pool, pilot, methods] = extents;
        let draws = check_count("draws", draws, 1, MAX_HELD)?;
        let shape = Shape {
            parameters: check_count("parameters", parameters, 1, MAX_MIXED)?,
            summaries: check_count("summaries", summaries, 1, MAX_MIXED)?,
            models: check_count("models", models, 1, MAX_MODELS)?,
            draws,
            pool: check_count("pool", pool, draws, MAX_HELD)?,
            pilot: check_count("pilot", pilot, 1, MAX_HELD)?,
            scaling: Scaling::from_code(methods as i64 % 256)?,
            adjustment: Adjustment::from_code(methods as i64 / 256)?,
        };
        if models > 1 {
            let template = "parameters is {}, but with several models a run has 1: its model";
            ensure!(parameters == 1, Shape, template, parameters);
            let plain = shape.adjustment == Adjustment::None;
            ensure!(plain, Value, "adjustment has no use with several models");
        }
        Ok(shape)
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let state = file.record::<State>("state")?;
        let (mut runs, mut failed) = (0, 0);
        file.require("tallies", |[made, lost]: [u64; 2]| {
            (runs, failed) = (runs + made.min(MAX_RUNS + 1), failed + lost.min(MAX_RUNS));
            lost <= made && (made > 0 || state.pass == 0)
        })?;
        file.require("state", |_: State| {
            (1..=2).contains(&state.passes)
                && state.pass <= state.passes
                && Distance::from_code(state.distance as i64).is_ok()
                && state.distance != Distance::User as u64
                && (state.first_model | state.by_share | state.extrapolated) <= 1
                && state.tolerance >= 0.0
                && runs == state.seen[0].runs
                && runs <= MAX_RUNS
                && state.seen[1].runs.max(state.within) <= runs
                && state.in_pilot == (runs - failed).min(shape.pilot as u64)
                && (state.in_pilot > 0 || state.pass == 0)
                && state.in_pool <= shape.pool as u64
                && state.kept <= state.in_pool.min(shape.draws as u64)
                && state.rank <= shape.summaries as u64
        })?;
        file.require("priors", |prior: Stored| prior.checked_marginal().is_ok())?;
        file.require("scale", |scale: f64| scale > 0.0)?;
        let models = state.first_model as f64..(state.first_model + shape.models as u64) as f64;
        let lists = [("pilot", "pilot_runs", state.in_pilot), ("pool", "pool_runs", state.in_pool)];
        for (list, runs, held) in lists {
            file.require(list, |entry: Entry| {
                entry[0] <= f64::MAX.to_bits() && (slot(entry) as u64) < held.max(1)
            })?;
            let mut places = 0_u64..;
            file.require(runs, |value: f64| {
                let (place, width) = (places.next().unwrap_or_default(), shape.width() as u64);
                let is_model = shape.models > 1 && place % width == 0 && place / width < held;
                value.is_finite() && (!is_model || models.contains(&value))
            })?;
        }
        file.require_finite::<f64>(&["observed", "lowest", "highest", "matrix", "draws"])
    }
}
