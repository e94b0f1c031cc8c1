//! Particle Gibbs with ancestor sampling (Lindsten, Jordan and Schön, 2014): Markov chains over a
//! state-space model's paths and parameters, which are exact for any number of particles from two.
//!
//! Each input column ends with its run's parameters. Before them come:
//!
//! | Task | Input | Output |
//! | --- | --- | --- |
//! | `Initialise` | Nothing | A first state |
//! | `Step` | The state before this time | A state at this time |
//! | `Weigh` | The state | The log density of this time's observation |
//! | `Transition` | The state before this time, then the state at it | The step's log density |
//! | `FirstState` | The first state | Its log density |
//!
//! `Conditional` alone has the parameters first, then the whole path, and writes new parameters.

mod advance;
mod block;
mod exchange;
mod first;
mod options;
mod parameters;
mod results;
mod sweep;

pub(super) use exchange::{Exchange, Failures, MOST_TRIES, Question, exchange_in};
pub use options::{MAX_PROPOSALS, Options, Shape, Update};
pub use results::Report;
pub(super) use sweep::{Place, Progress, Size, Sweep, gather};

use crate::error::{Fact, check_length};
use crate::memory::Object;
use crate::real::check_finite;
use crate::rng::{Purpose, Stream};
use crate::target::{Prior, Term};
use crate::{Result, Workspace, ensure};
use block::{Parts, State};

/// The most parameters.
pub const MAX_PARAMETERS: usize = 256;
/// The most chains.
pub const MAX_CHAINS: usize = 256;

/// Particle Gibbs in the caller's block.
pub struct ParticleGibbs<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> ParticleGibbs<'m> {
    /// Starts the chains. The `priors` may be flat. With [`Update::Conditional`] they only give the
    /// starts.
    pub fn init(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Term],
    ) -> Result<Self> {
        let (warmup, level, start) = (options.check(shape.check()?)?, work.level, options.start);
        Prior::check(priors, shape.parameters)?;
        if !start.is_empty() {
            check_length("start", start.len(), shape.parameters)?;
            check_finite("start", start)?;
        }
        for (index, (prior, &x)) in priors.iter().zip(start).enumerate() {
            let prior = prior.marginal()?;
            let inside = prior.log_kernel(x) > f64::NEG_INFINITY && prior.working(x).is_finite();
            ensure!(
                inside,
                Value,
                "start[{}] is {}, which is not inside its prior",
                Fact::Index(index),
                x
            );
        }
        Self::create(block, shape.extents())?;
        let mut run = Self::view(block)?;
        run.parts.state[0] = State {
            update: options.update as u64,
            ancestor_sampling: options.ancestor_sampling.into(),
            given: u64::from(options.first_density) | u64::from(!start.is_empty()) << 1,
            candidates: options.proposals as u64 + 1,
            warmup: warmup as u64,
            merges: crate::mcmc::monitor::merges(shape.length as u64),
            ..State::default()
        };
        run.parts.batch[0].seed = options.seed;
        Prior::store(run.parts.prior, priors)?;
        let stream = &mut Stream::keyed(options.seed, Purpose::Learning, 0);
        for chain in 0..shape.chains {
            run.parts.points[chain * shape.point()..][..start.len()].copy_from_slice(start);
            run.start_chain(level, chain, stream);
        }
        run.begin_sweeps();
        Ok(run)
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
}
