//! ABC from a table of finished runs, which is streamed through fixed memory.
//!
//! The first pass counts the runs and keeps a random **pilot** of them, from which the summaries'
//! scales are found. The second keeps a **pool** of the runs nearest the data. With no scale to
//! find, one pass does both. No result depends on the pieces that the table arrives in.

mod block;
mod options;
mod report;
pub(super) mod shortlist;
mod stream;

pub(super) use block::Room;
pub use block::{MAX_MODELS, Shape};
pub use options::{Keep, Options};
pub use report::{Report, Verdict};
pub use shortlist::MAX_HELD;

use super::adjust::{check_priors, marginal};
use super::summaries::Affine;
use super::{Accepted, Distance, checks::Check};
use crate::dist::Dist;
use crate::memory::Object;
use crate::target::{Draws, Term};
use crate::{Level, Result, Workspace, ensure};
use block::{Parts, State};
use shortlist::{Entry, slot};

/// A run that a table holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run<'a> {
    /// Its parameters, before any adjustment.
    pub parameters: &'a [f64],
    /// Its summaries, as they were given.
    pub summaries: &'a [f64],
    /// Its distance from the data, after scaling.
    pub distance: f64,
    /// Its position in the table, from 0.
    pub position: u64,
}

/// ABC from a table, in the caller's block.
pub struct Table<'m> {
    pub(super) shape: Shape,
    pub(super) parts: Parts<'m>,
}

impl<'m> Table<'m> {
    /// For a table whose parameters have no stated bounds.
    pub const NO_PRIORS: &'static [Dist] = &[];

    /// Starts an empty table. The `priors` only give the parameters' bounds, and may be empty.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Term],
        observed: &[f64],
    ) -> Result<Self> {
        let state = options.check(shape.check()?, observed)?;
        let single = shape.models == 1;
        ensure!(single || priors.is_empty(), Value, "priors have no use with several models");
        check_priors(priors, shape.parameters)?;
        let first = options.first_model as f64;
        let models = Dist::discrete_uniform(first, first + (shape.models.max(2) - 1) as f64)?;
        Self::create(block, shape.extents())?;
        let table = Self::view(block)?;
        table.parts.state[0] = state;
        for (index, prior) in table.parts.priors.iter_mut().enumerate() {
            *prior = if single { marginal(priors, index) } else { models.into() }.stored();
        }
        table.parts.observed.copy_from_slice(observed);
        table.parts.lowest.fill(f64::MAX);
        table.parts.highest.fill(f64::MIN);
        table.parts.scale.fill(1.0);
        table.parts.scale[..options.scale.len()].copy_from_slice(options.scale);
        Ok(table)
    }

    /// The table in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The adjusted parameters of the accepted runs, equally weighted and in random order, with a
    /// column for each. There are none until the last pass has ended.
    pub fn draws(&self) -> &[f64] {
        &self.parts.draws[..self.state().kept as usize * self.shape.parameters]
    }

    /// The accepted runs, in the order of the draws.
    pub fn accepted(&self) -> impl ExactSizeIterator<Item = Run<'_>> + Clone {
        self.parts.pool[..self.state().kept as usize].iter().map(|&entry| self.pooled(entry))
    }

    /// What each summary's difference is divided by; +∞ for one that is ignored. With Mahalanobis
    /// or learned scaling they are the robust scales, which the distance does not use.
    pub fn scale(&self) -> &[f64] {
        self.parts.scale
    }

    pub(super) fn state(&self) -> &State {
        &self.parts.state[0]
    }

    pub(super) fn pooled(&self, entry: Entry) -> Run<'_> {
        self.shape.run(self.parts.pool_runs, slot(entry))
    }

    pub(super) fn piloted(&self, entry: Entry) -> Run<'_> {
        self.shape.run(self.parts.pilot_runs, slot(entry))
    }

    /// A run's model, from 0.
    pub(super) fn model(&self, run: Run<'_>) -> usize {
        self.shape.model(self.state(), run.parameters)
    }

    /// Takes summaries to **features**, whose distance from zero is the run's from the data.
    pub(super) fn map(&self) -> Affine<'_> {
        Affine { centre: self.parts.observed, scale: self.parts.scale, matrix: self.parts.matrix }
    }

    /// The features of the first `count` slots of the pool's runs or the pilot's.
    pub(super) fn features<'a>(
        &self,
        level: Level,
        (runs, count): (&[f64], usize),
        room: &'a mut [f64],
    ) -> &'a [f64] {
        let features = &mut room[..count * self.shape.features()];
        self.map().apply(level, (&runs[self.shape.parameters..], self.shape.width()), features);
        features
    }

    pub(super) fn distance(&self) -> Distance {
        Distance::from_code(self.state().distance as i64).unwrap_or(Distance::Euclidean)
    }

    /// Every run within a stated tolerance has that as its key, so a fair sample of them is kept.
    pub(super) fn floor(&self) -> f64 {
        if self.state().tolerance.is_finite() { self.state().tolerance } else { 0.0 }
    }

    /// Writes the targets of some pooled runs to `x`, adjusted to a point's features.
    pub(super) fn posterior(
        &self,
        work: &mut Workspace<'_>,
        (entries, point): (&[Entry], &[f64]),
        (x, near): (&mut [f64], &mut [f64]),
    ) -> Result<Check> {
        let (shape, dim) = (self.shape, self.shape.targets());
        let (x, near) = (&mut x[..entries.len() * dim], &mut near[..entries.len() * point.len()]);
        for (index, &entry) in entries.iter().enumerate() {
            let run = self.pooled(entry);
            for (target, value) in x[index * dim..][..dim].iter_mut().enumerate() {
                *value = shape.target(self.state(), run.parameters, target);
            }
            if shape.adjustment != super::Adjustment::None {
                let features = &mut near[index * point.len()..][..point.len()];
                self.map().apply(work.level, (run.summaries, shape.summaries), features);
            }
        }
        let accepted = Accepted { observed: point, summaries: near, weights: None };
        shape.adjustment.apply(work, &|index| self.parts.priors[index].as_marginal(), accepted, x)
    }

    /// Scratch for a check, which needs the whole table to have been read.
    pub(super) fn room<'w>(
        &self,
        work: &'w mut Workspace<'_>,
    ) -> Result<(Room<'w>, Workspace<'w>)> {
        self.check_read()?;
        Room::take(work, self.shape)
    }

    pub(super) fn check_read(&self) -> Result<()> {
        let (pass, passes) = (self.state().pass, self.state().passes);
        ensure!(pass == passes, State, "only {} of the table's {} passes have ended", pass, passes);
        Ok(())
    }
}

impl<'w> Room<'w> {
    fn take(work: &'w mut Workspace<'_>, shape: Shape) -> Result<(Self, Workspace<'w>)> {
        work.require(shape.scratch_words())?;
        let (room, rest) = work.split(Self::words(shape))?;
        Ok((Self::carve(room, shape), rest))
    }
}

impl Shape {
    fn run(self, runs: &[f64], slot: usize) -> Run<'_> {
        let (parameters, rest) = runs[slot * self.width()..].split_at(self.parameters);
        let (summaries, rest) = rest.split_at(self.summaries);
        Run { parameters, summaries, distance: rest[0], position: rest[1] as u64 }
    }

    fn model(self, state: &State, parameters: &[f64]) -> usize {
        if self.models > 1 { parameters[0] as usize - state.first_model as usize } else { 0 }
    }

    fn target(self, state: &State, parameters: &[f64], index: usize) -> f64 {
        if self.models > 1 {
            (self.model(state, parameters) == index).into()
        } else {
            parameters[index]
        }
    }
}

impl Draws for Table<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.shape.parameters, self.state().kept as usize)
    }

    fn write_draws(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.parts.draws[..out.len()]);
    }
}
