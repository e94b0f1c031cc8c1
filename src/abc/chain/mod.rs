//! ABC by Markov chains: ABC-MCMC (Marjoram et al., 2003), and with several blocks of parameters,
//! ABC-within-Gibbs.
//!
//! The chains start from the prior. While they tune, each block's tolerance falls in stages, and
//! its proposal is fitted to where all the chains have been. Both are then fixed, and draws begin.
//! A run that fails is counted and rejected, so the posterior is that of the model given that it
//! does not fail.

mod absorb;
mod block;
mod options;
mod propose;
mod report;
mod scaling;
mod tuning;

pub use options::{Block, MAX_CHAINS, MAX_PARAMETERS, MAX_WALK, Options, Plan, Shape, Update};
pub use report::Report;

use super::Threshold;
use crate::error::check_length;
use crate::memory::Object;
use crate::protocol::{AskTell, Ending, Ledger, Outcome, Request, Task, Ticket};
use crate::rng::{Purpose, Stream};
use crate::target::{Draws, Prior, Term};
use crate::{Result, Workspace, ensure};
use block::{Parts, Scratch, Stage};
use options::Problem;

/// ABC chains in the caller's block. A request's `time` is the block of parameters that it serves.
///
/// | Task | Reads | Writes |
/// | --- | --- | --- |
/// | [`Task::Simulate`], or with several blocks [`Task::SimulateBlock`] | Parameters | Summaries, then latent values |
/// | [`Task::Conditional`] | Parameters, then latent values | Parameters; only the block's are read |
pub struct AbcChains<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> AbcChains<'m> {
    /// Starts chains. With [`Distance::User`](super::Distance::User), `observed` is empty.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Term],
        observed: &[f64],
    ) -> Result<Self> {
        check_length("blocks", options.blocks.len(), shape.blocks)?;
        if shape.blocks > 1 || !options.membership.is_empty() {
            check_length("membership", options.membership.len(), shape.parameters)?;
        }
        Self::init_with(block, shape, (options, options), priors, observed)
    }

    /// As [`Self::init`], with a plan in place of the options' blocks and membership.
    pub fn init_with(
        block: &'m mut [u64],
        shape: Shape,
        (options, plan): (&Options<'_>, &dyn Plan),
        priors: &[impl Term],
        observed: &[f64],
    ) -> Result<Self> {
        Prior::check(priors, shape.check()?.parameters)?;
        let problem = Problem { shape, plan, prior: &|index| priors[index].marginal() };
        let state = options.check(&problem, observed)?;
        Self::create(block, shape.extents())?;
        let mut chains = Self::view(block)?;
        Prior::store(chains.parts.prior, priors)?;
        chains.parts.state[0] = state;
        chains.set_up(options, &problem, observed).map(|()| chains)
    }

    fn set_up(
        &mut self,
        options: &Options<'_>,
        problem: &Problem<'_>,
        observed: &[f64],
    ) -> Result<()> {
        let (shape, dim, parts) = (self.shape, self.shape.parameters, &mut self.parts);
        parts.batch[0].seed = options.seed;
        parts.observed[..observed.len()].copy_from_slice(observed);
        parts.scale.fill(1.0);
        parts.scale[..options.scale.len()].copy_from_slice(options.scale);
        parts.distances.fill(f64::INFINITY);
        let (prior, mut start) = (Prior::view(parts.prior), 0);
        for (index, stage) in parts.stages.iter_mut().enumerate() {
            let (first, block) = (start, problem.plan.block(index)?);
            for member in problem.members_of(index) {
                (parts.members[start], start) = (member as u32, start + 1);
            }
            *stage = Stage::new(block, shape, first..start, problem.splits(index));
        }
        let first = parts.stages.iter().position(Stage::simulates);
        parts.state[0].tuning = first.is_some().into();
        let mut starts = options.starts.chunks_exact(dim).cycle();
        for (index, (chain, x)) in
            parts.chains.iter_mut().zip(parts.points.chunks_exact_mut(dim)).enumerate()
        {
            let mut stream = Stream::keyed(options.seed, Purpose::AbcChain, index as u64);
            match starts.next() {
                Some(start) => x.copy_from_slice(start),
                None => prior.draws(crate::Level::SCALAR, &mut stream, x),
            }
            chain.stream = stream.to_words();
            (chain.block, chain.seeking) = (first.unwrap_or(0) as u64, first.is_some().into());
            chain.left = 1;
        }
        prior.user_to_working(parts.points, parts.working);
        if options.scale.is_empty() {
            self.plan_scales();
        }
        Ok(())
    }

    /// The chains in a block.
    #[inline(always)]
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What the open batch's runs must meet, on the summaries of their block.
    pub fn threshold(&self) -> Threshold<'_> {
        let seeking = self.parts.chains.iter().any(|chain| chain.seeking != 0);
        let distance = if seeking { f64::INFINITY } else { self.stage().tolerance() };
        Threshold { distance, scale: self.parts.scale }
    }

    /// The draws that every chain has made.
    pub fn kept(&self) -> usize {
        let least = self.parts.chains.iter().map(|chain| chain.sweeps).min().unwrap_or(0);
        least.saturating_sub(self.parts.state[0].warmup) as usize
    }

    /// A chain's draws, as columns. Panics if there is no such chain.
    pub fn draws(&self, chain: usize) -> &[f64] {
        let dim = self.shape.parameters;
        &self.parts.draws[chain * self.shape.draws * dim..][..self.kept() * dim]
    }

    /// The latent values that go with each of those.
    pub fn latents(&self, chain: usize) -> &[f64] {
        let dim = self.shape.latents;
        &self.parts.kept_latents[chain * self.shape.draws * dim..][..self.kept() * dim]
    }

    /// The latent values of all the chains, in the order of [`Draws`].
    pub fn latent_draws(&self) -> impl Draws + '_ {
        Stacked { chains: self, width: self.shape.latents, of: Self::latents }
    }

    fn stacked(&self) -> Stacked<'_, 'm> {
        Stacked { chains: self, width: self.shape.parameters, of: Self::draws }
    }

    /// The block of parameters that the open batch serves.
    fn stage(&self) -> Stage {
        self.parts.stages[self.parts.state[0].block as usize]
    }

    /// The open batch's task, and the widths of its columns.
    fn task(&self) -> (Task, usize, usize) {
        let Shape { parameters, summaries, latents, blocks, .. } = self.shape;
        match self.parts.state[0].conditional {
            0 if blocks == 1 => (Task::Simulate, parameters, summaries + latents),
            0 => (Task::SimulateBlock, parameters, summaries + latents),
            _ => (Task::Conditional, parameters + latents, parameters),
        }
    }

    fn ledger(&mut self) -> Ledger<'_> {
        Ledger { batch: &mut self.parts.batch[0], answered: self.parts.answered }
    }

    /// Opens a batch whose inputs are in place. A run that is told without being written fails.
    fn open_batch(&mut self, size: usize, conditional: bool) {
        self.parts.state[0].conditional = conditional.into();
        let length = size * self.task().2;
        self.parts.outputs[..length].fill(f64::NAN);
        self.ledger().open(size);
    }
}

impl AskTell<f64> for AbcChains<'_> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if !self.parts.batch[0].is_open() && self.is_running() {
            let (level, shape) = (work.level, self.shape);
            self.propose(level, &mut Scratch::carve(work.take(Scratch::words(shape))?, shape));
        }
        if !self.is_running() {
            return Ok(None);
        }
        let ((task, reads, writes), parts) = (self.task(), &mut self.parts);
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let (input, output) = ((&*parts.inputs, reads), (&mut *parts.outputs, writes));
        Ok(Some(ledger.request(task, parts.state[0].block, input, output)))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (runs, width) = (self.ledger().locate(ticket, first, count)?, self.task().2);
        ensure!(
            outcome != Outcome::Missing,
            Value,
            "only a filter can be told that data are missing"
        );
        let (level, shape) = (work.level, self.shape);
        let scratch = work.take(Scratch::words(shape))?;
        if outcome == Outcome::Failed {
            self.parts.outputs[runs.start * width..runs.end * width].fill(f64::NAN);
        }
        match self.ledger().mark(runs) {
            Some(batch) => {
                self.absorb(level, batch.size as usize, &mut Scratch::carve(scratch, shape))
            }
            None => Ok(()),
        }
    }
}

impl AbcChains<'_> {
    fn is_running(&self) -> bool {
        self.parts.state[0].ending == Ending::Running as u64
    }
}

/// One chain's columns after another's.
struct Stacked<'a, 'm> {
    chains: &'a AbcChains<'m>,
    width: usize,
    of: for<'b> fn(&'b AbcChains<'m>, usize) -> &'b [f64],
}

impl Draws for Stacked<'_, '_> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.width, self.chains.shape.chains * self.chains.kept())
    }

    fn write_draws(&self, out: &mut [f64]) {
        for (chain, out) in out.chunks_mut((self.chains.kept() * self.width).max(1)).enumerate() {
            out.copy_from_slice(&(self.of)(self.chains, chain)[..out.len()]);
        }
    }
}

/// One chain's draws follow another's.
impl Draws for AbcChains<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        self.stacked().draws_shape()
    }

    fn write_draws(&self, out: &mut [f64]) {
        self.stacked().write_draws(out);
    }
}
