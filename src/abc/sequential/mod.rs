//! ABC-SMC by adaptive multiple importance sampling (after Cornuet and others, 2012).
//!
//! A **generation** lowers the tolerance, and simulates until the runs within it are worth a whole
//! population. It does so in **rounds**, each of which draws from one fitted proposal. The **pool**
//! holds every run that is within the tolerance, whichever round made it, and weighs it by the
//! prior over the mixture of all the rounds' proposals.

mod advance;
mod block;
mod options;
mod pool;
mod proposal;
mod results;
mod schedule;

pub use block::{MAX_DRAWS, Shape};
pub use options::{Options, Scaling};
pub use results::{Generation, Population, Report};

use super::Threshold;
use crate::memory::Object;
use crate::protocol::{AskTell, Ending, Outcome, Request};
use crate::target::{Prior, Term};
use crate::{Result, Workspace, ensure};
use block::Parts;

/// Answers a request. It may give up on any run that cannot meet the threshold.
pub type Simulator<'f> = &'f mut dyn FnMut(Request<'_, f64>, Threshold<'_>) -> Outcome;

/// ABC-SMC in the caller's block.
pub struct AbcSmc<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> AbcSmc<'m> {
    /// Starts from the `priors`, which must be proper. With [`Distance::User`](super::Distance),
    /// `observed` is empty, and the simulator's one output is its distance.
    pub fn init(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Term],
        observed: &[f64],
    ) -> Result<Self> {
        let settings = options.check(shape.check()?, observed)?;
        Prior::check_proper(priors, shape.parameters)?;
        Self::create(block, shape.extents())?;
        let mut abc = Self::view(block)?;
        let parts = &mut abc.parts;
        Prior::store(parts.prior, priors)?;
        (parts.settings[0], parts.batch[0].seed) = (settings, options.seed);
        parts.observed[..observed.len()].copy_from_slice(observed);
        parts.scale.fill(1.0);
        parts.scale[..options.scale.len()].copy_from_slice(options.scale);
        parts.held_scale.copy_from_slice(parts.scale);
        parts.rounds[0].prior_share = 1.0;
        (parts.state[0].level, parts.state[0].quota) = (f64::INFINITY, shape.population as u64);
        abc.draw_batch(work.level);
        Ok(abc)
    }

    /// The run in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What the open batch's runs must meet.
    pub fn threshold(&self) -> Threshold<'_> {
        Threshold { distance: self.parts.state[0].level, scale: self.parts.scale }
    }

    /// Runs to the end.
    pub fn solve(&mut self, work: &mut Workspace<'_>, simulate: Simulator<'_>) -> Result<()> {
        while let Some((request, threshold)) = self.ask_with_threshold()? {
            let (ticket, n) = (request.ticket, request.n);
            let outcome = simulate(request, threshold);
            self.tell(work, ticket, 0, n, outcome)?;
        }
        Ok(())
    }

    /// Reopens a run that has ended, with a new tolerance, a new budget or both. The budget counts
    /// the simulations so far. A tolerance is in the scales of [`Self::population`], which then
    /// stay fixed.
    pub fn resume(
        &mut self,
        work: &mut Workspace<'_>,
        tolerance: Option<f64>,
        budget: Option<u64>,
    ) -> Result<()> {
        let (state, runs) = (self.parts.state[0], self.parts.batch[0].runs);
        ensure!(state.ending != Ending::Running as u64, State, "the run has not ended");
        let settings = self.parts.settings[0].revised(self.shape, runs, tolerance, budget)?;
        let mut scratch = self.scratch(work)?;
        self.parts.settings[0] = settings;
        if tolerance.is_some() {
            self.cover_goal();
        }
        self.parts.state[0].ending = Ending::Running as u64;
        self.review(&mut scratch);
        Ok(())
    }
}
