//! Particle marginal Metropolis-Hastings (Andrieu, Doucet and Holenstein, 2010) and SMC² (Chopin,
//! Jacob and Papaspiliopoulos, 2013), which both choose how many particles their filters need.
//!
//! The sampler holds parameters and log-likelihoods, and hands out independent [`Job`]s. A job's
//! answer is a function of its parameters, particles and seed. So a filter's random numbers are
//! part of the point that it belongs to, copies of a point share one filter, and resampling copies
//! none. The caller's filters are a cache: any can be moved elsewhere, or dropped and run again.
//!
//! With [`Shape::states`] above 0 the block holds the filters, and does the jobs itself by asking
//! for `Initialise`, `Step` and `Weigh` across many filters at once.

mod advance;
mod bank;
mod block;
mod job;
mod noise;
mod options;
mod pmmh;
mod report;
mod smc2;
#[cfg(feature = "std")]
mod threads;

pub use job::Job;
pub use options::{MAX_PARTICLES, Method, Options, Shape};
pub use report::Report;

use crate::mcmc::Mcmc;
use crate::memory::Object;
use crate::smc::{self, Smc};
use crate::target::{Prior, Term};
use crate::{Result, Workspace};
use block::{Parts, State};

/// PMMH or SMC² in the caller's block.
pub struct Sampler<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Sampler<'m> {
    /// Starts from draws of the `priors`, which must be proper for SMC².
    pub fn init(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        options: &Options,
        priors: &[impl Term],
    ) -> Result<Self> {
        let settings = options.check(shape.check()?)?;
        match shape.method {
            Method::Smc2 => Prior::check_proper(priors, shape.parameters)?,
            Method::Pmmh => Prior::check(priors, shape.parameters)?,
        }
        work.take(shape.work_words())?;
        Self::create(block, shape.extents())?;
        let mut sampler = Self::view(block)?;
        let parts = &mut sampler.parts;
        (parts.settings[0], parts.batch[0].seed) = (settings, options.seed);
        parts.state[0] = State { particles: settings.particles, noise: -1.0, ..State::default() };
        if shape.method == Method::Smc2 {
            Smc::init(parts.inner, work, shape.population(), &smc::Options::default(), priors)?;
            sampler.start_population(work)?;
        } else {
            Mcmc::init(parts.inner, shape.markov(), &options.markov(shape), priors)?;
            sampler.ask_chains(work)?;
        }
        sampler.open_request(work)?;
        Ok(sampler)
    }

    /// The sampler in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }
}
