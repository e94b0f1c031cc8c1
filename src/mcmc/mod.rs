//! Markov chain Monte Carlo: several chains of one move, with or without parallel tempering.
//!
//! The block does not grow with the chains. Draws are stored thinned to fit, and each can also be
//! read as it is made. A log-likelihood of −∞ rejects its point. A failure is counted and rejected
//! too, so the posterior is that of the model given that it does not fail.

mod advance;
mod block;
mod check;
mod ladder;
pub(crate) mod monitor;
mod noisy;
mod options;
mod report;
mod schedule;
mod walker;

pub use check::{CHECK_POINTS, GradientCheck, check_gradient, gradient_points};
pub use options::{
    MAX_CHAINS, MAX_DENSE, MAX_DEPTH, MAX_ITERATIONS, MAX_PARAMETERS, MAX_TEMPERATURES, Metric,
    Move, Options, Shape,
};
pub use report::{Report, Rung};

use crate::linalg::panels;
use crate::memory::{Object, plain_record};
use crate::moves::StepSize;
use crate::protocol::{AskTell, Outcome};
use crate::rng::{Purpose, Stream};
use crate::target::{Draws, Prior, Term};
use crate::{Result, Workspace};
use block::Parts;
use walker::Ground;

plain_record! {
    /// What is known of one draw besides its parameters.
    pub struct DrawInfo {
        /// The model's answer there.
        pub log_likelihood: f64,
        /// The mean chance of acceptance in its iteration.
        pub acceptance: f64,
        /// The steps of its trajectory, or of its sweep. A tree of depth `k` has up to `2ᵏ − 1`.
        pub steps: u64,
        /// 1 if its trajectory diverged, and otherwise 0.
        pub divergent: u64,
    }
}

/// A draw as it is made.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'m> {
    /// Its chain, from 0 in this sampler.
    pub chain: usize,
    /// The parameters.
    pub x: &'m [f64],
    /// How it came about.
    pub info: DrawInfo,
}

/// Markov chains in the caller's block. They ask for [`Task::Gradient`] if the model gives one, and
/// otherwise for [`Task::LogLikelihood`].
///
/// [`Task::Gradient`]: crate::protocol::Task::Gradient
/// [`Task::LogLikelihood`]: crate::protocol::Task::LogLikelihood
pub struct Mcmc<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Mcmc<'m> {
    /// Starts chains with one prior for each parameter. Without tempering any may be flat.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Term],
    ) -> Result<Self> {
        let settings = options.check(shape.check()?, priors)?;
        Self::create(block, shape.extents())?;
        let mut mcmc = Self::view(block)?;
        Prior::store(mcmc.parts.prior, priors)?;
        mcmc.set_up(settings, options);
        Ok(mcmc)
    }

    fn set_up(&mut self, mut settings: block::Settings, options: &Options<'_>) {
        let (shape, dim, parts) = (self.shape, self.shape.parameters, &mut self.parts);
        let prior = Prior::view(parts.prior);
        settings.curved = Ground::survey(prior, shape.method, parts.ground).into();
        (parts.settings[0], parts.batch[0].seed) = (settings, options.seed);
        let mut vectors = parts.vectors.chunks_exact_mut(walker::vectors(shape) * panels(dim));
        let mut starts = options.starts.chunks_exact(dim).cycle();
        for (index, rungs) in parts.walkers.chunks_exact_mut(shape.temperatures).enumerate() {
            let (chain, start) = (&mut parts.chains[index], starts.next().unwrap_or_default());
            (chain.window[1], chain.merges) =
                (settings.window_end(0), monitor::merges(settings.draws));
            ladder::erect(rungs, settings.power);
            for (rung, (state, vectors)) in rungs.iter_mut().zip(&mut vectors).enumerate() {
                let id = (settings.skip_chains + index as u64) << 8 | rung as u64;
                state.stream = Stream::keyed(options.seed, Purpose::Chain, id).to_words();
                state.step = StepSize::new(options.step.unwrap_or(0.5));
                for ((prior, &x), z) in prior.marginals().zip(start).zip(vectors.as_flattened_mut())
                {
                    *z = Ground::coordinate(shape.method, &prior, x);
                }
            }
        }
    }

    /// The sampler in a block.
    #[inline(always)]
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Runs to the end. `model` returns the log-likelihood at a point, and fills in its gradient
    /// unless that is empty. `sink` is shown every draw, stored or not.
    pub fn sample(
        &mut self,
        work: &mut Workspace<'_>,
        model: &mut dyn FnMut(&[f64], &mut [f64]) -> f64,
        sink: &mut dyn FnMut(Draw<'_>),
    ) -> Result<Report> {
        let (dim, width) = (self.shape.parameters, self.shape.answer());
        while let Some(request) = self.ask(work)? {
            let (ticket, n) = (request.ticket, request.n);
            for (x, answer) in
                request.input.chunks_exact(dim).zip(request.output.chunks_exact_mut(width))
            {
                answer[0] = model(x, &mut answer[1..]);
            }
            self.tell(work, ticket, 0, n, Outcome::Ok)?;
            self.fresh().for_each(&mut *sink);
        }
        self.report()
    }

    /// The draws that the latest `tell` finished: at most one for each chain, and none unless it
    /// completed a batch.
    pub fn fresh(&self) -> impl Iterator<Item = Draw<'_>> {
        let (dim, parts) = (self.shape.parameters, &self.parts);
        let chains = if parts.batch[0].answered == 0 { self.shape.chains } else { 0 };
        (0..chains).filter(|&chain| parts.chains[chain].fresh != 0).map(move |chain| Draw {
            chain,
            x: &parts.latest[chain * (dim + 1)..][..dim],
            info: parts.chains[chain].latest,
        })
    }

    /// One draw in this many is stored.
    fn thin(&self) -> u64 {
        self.parts.settings[0].draws.div_ceil(self.shape.keep.max(1) as u64)
    }

    /// The draws that a chain has made.
    fn made(&self, chain: usize) -> u64 {
        self.parts.chains[chain].iterations.saturating_sub(self.parts.settings[0].warmup)
    }

    /// The draws that every chain has stored.
    pub fn kept(&self) -> usize {
        let made = (0..self.shape.chains).map(|chain| self.made(chain)).min().unwrap_or(0);
        self.shape.keep.min((made / self.thin()) as usize)
    }

    /// A chain's stored draws, as columns. Panics if there is no such chain.
    pub fn draws(&self, chain: usize) -> &[f64] {
        let dim = self.shape.parameters;
        &self.parts.draws[chain * self.shape.keep * dim..][..self.kept() * dim]
    }

    /// What is known of each of those.
    pub fn infos(&self, chain: usize) -> &[DrawInfo] {
        &self.parts.infos[chain * self.shape.keep..][..self.kept()]
    }
}

/// One chain's draws follow another's.
impl Draws for Mcmc<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.shape.parameters, self.shape.chains * self.kept())
    }

    fn write_draws(&self, out: &mut [f64]) {
        for (chain, out) in out.chunks_mut((self.kept() * self.shape.parameters).max(1)).enumerate()
        {
            out.copy_from_slice(&self.draws(chain)[..out.len()]);
        }
    }
}
