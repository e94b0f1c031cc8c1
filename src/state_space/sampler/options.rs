//! What a user can choose about PMMH and SMC².

use super::block::{Parts, Settings};
use crate::error::{check_count, coded};
use crate::real::check_option;
use crate::{Result, Workspace, ensure, filter, mcmc, smc};

/// The most particles in one filter.
pub const MAX_PARTICLES: usize = 1 << 24;
/// The most observations.
const MAX_TIMES: usize = 1 << 30;
/// A request spans as many whole filters as fit in this many runs, and at least one.
const RUNS: usize = 8192;

coded! {
    /// How the parameters are sampled.
    Method, "method" {
        /// A population that takes the observations in turn, and gives the evidence.
        Smc2 = 1,
        /// Markov chains, which run a whole filter for each proposal.
        Pmmh = 2,
    }
}

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How the parameters are sampled.
    pub method: Method,
    /// The model's parameters.
    pub parameters: usize,
    /// Markov chains, and so the jobs in a round of proposals.
    pub chains: usize,
    /// The draws of each chain. Those of all the chains are the population of SMC².
    pub length: usize,
    /// The most particles that a filter may be given.
    pub most_particles: usize,
    /// Values in a particle's state, if the block holds the filters; 0 leaves them to the caller.
    pub states: usize,
    /// Whether the filters in the block are guided.
    pub guided: bool,
    /// Whether they use quasi-Monte Carlo. A request then spans only one.
    pub quasi: bool,
}

const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

impl Shape {
    /// The usual population of SMC², and the usual draws of each chain of PMMH.
    pub const DRAWS: usize = 1000;

    /// SMC² with a population of at least this size, and filters of up to 1,024 particles.
    pub const fn smc2(parameters: usize, population: usize) -> Self {
        let smc::Shape { chains, length, .. } = smc::Shape::new(parameters, population);
        Self { method: Method::Smc2, chains, ..Self::pmmh(parameters, length) }
    }

    /// Four chains of PMMH with this many draws each, and filters of up to 1,024 particles.
    pub const fn pmmh(parameters: usize, length: usize) -> Self {
        Self {
            method: Method::Pmmh,
            parameters,
            chains: 4,
            length,
            most_particles: 1024,
            states: 0,
            guided: false,
            quasi: false,
        }
    }

    /// The most filters that are in use at once, and so the most jobs in a request.
    pub const fn slots(self) -> usize {
        self.members().saturating_add(larger(self.chains, self.probes()))
    }

    /// The filters in one measurement of the noise, which come in pairs.
    pub(super) const fn probes(self) -> usize {
        match (self.method, self.members() / 32) {
            (Method::Smc2, 0..12) => 24,
            (Method::Smc2, pairs @ 12..32) => 2 * pairs,
            _ => 64,
        }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// The scratch for any call.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(self.work_words())
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        check_count("most_particles", self.most_particles as u64, 1, MAX_PARTICLES)?;
        if self.method == Method::Smc2 {
            self.population().check()?;
        } else {
            check_count("the draws of a chain", self.length as u64, 1, 1 << 30)?;
            self.markov().check()?;
        }
        if self.states > 0 {
            self.filter(self.most_particles).check()?;
        }
        let held = self.states > 0 || !(self.guided || self.quasi);
        ensure!(held, Value, "guided and quasi describe filters in the block, but states is 0");
        Ok(self)
    }

    /// The size of the population, which PMMH does not have.
    pub(super) const fn members(self) -> usize {
        if matches!(self.method, Method::Smc2) { self.population().particles() } else { 0 }
    }

    pub(super) const fn population(self) -> smc::Shape {
        smc::Shape { parameters: self.parameters, chains: self.chains, length: self.length }
    }

    pub(super) const fn markov(self) -> mcmc::Shape {
        let usual = mcmc::Shape::new(self.parameters);
        mcmc::Shape { chains: self.chains, keep: self.length, method: mcmc::Move::Walk, ..usual }
    }

    pub(super) const fn filter(self, particles: usize) -> filter::Shape {
        let method = if self.quasi { filter::Method::Quasi } else { filter::Method::Particle };
        filter::Shape { method, guided: self.guided, ..filter::Shape::new(self.states, particles) }
    }

    /// The block and the scratch of the population or the chains.
    pub(super) const fn inner_words(self) -> (usize, usize) {
        match self.method {
            Method::Smc2 => (self.population().block_words(), self.population().scratch_words()),
            Method::Pmmh => (self.markov().block_words(), self.markov().scratch_words()),
        }
    }

    pub(super) const fn filter_words(self) -> usize {
        if self.states == 0 { 0 } else { self.filter(self.most_particles).block_words::<f64>() }
    }

    pub(super) const fn work_words(self) -> usize {
        let filter = self.filter(self.most_particles).scratch_words::<f64>();
        larger(self.inner_words().1, if self.states == 0 { 0 } else { filter })
    }

    /// The most particles in a request, if the block holds the filters.
    pub(super) const fn runs(self) -> usize {
        let all = self.slots().saturating_mul(self.most_particles);
        match self.states {
            0 => 0,
            _ if self.quasi => self.most_particles,
            _ => larger(self.most_particles, if all < RUNS { all } else { RUNS }),
        }
    }

    /// The most runs in any request.
    pub(super) const fn batch(self) -> usize {
        larger(self.runs(), self.slots())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        let [a, b, c] = [self.parameters as u64, self.chains as u64, self.length as u64];
        let kind = self.guided as u64 | (self.quasi as u64) << 1;
        [self.method as u64, a, b, c, self.most_particles as u64, self.states as u64, kind]
    }

    pub(super) fn from_extents(extents: &[u64; 7]) -> Result<Self> {
        let [_, parameters, chains, length, most_particles, states, _] =
            extents.map(|extent| usize::try_from(extent).unwrap_or(usize::MAX));
        let method = Method::from_code(extents[0] as i64)?;
        let kind = check_count("the kind of filter", extents[6], 0, 3)?;
        let (guided, quasi) = (kind & 1 != 0, kind & 2 != 0);
        Self { method, parameters, chains, length, most_particles, states, guided, quasi }.check()
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The observations, missing ones included. It has no default.
    pub times: u64,
    /// The particles that filters start with, and the fewest that they get. A number from
    /// [`Shape::most_particles`] up fixes them at that.
    pub particles: usize,
    /// For SMC², how many times over a stage's chains should forget where they started.
    pub mixing: f64,
    /// For PMMH, the iterations in which each chain adapts, and the particles are chosen.
    pub warmup: u64,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { times: 0, particles: 64, mixing: 4.0, warmup: 200, seed: 0 }
    }
}

impl Options {
    pub(super) fn check(&self, shape: Shape) -> Result<Settings> {
        let particles = self.particles.min(shape.most_particles) as u64;
        check_count("warmup", self.warmup, 0, 1 << 30)?;
        Settings { times: self.times, particles, mixing: self.mixing }.check(shape)
    }

    pub(super) fn markov(&self, shape: Shape) -> mcmc::Options<'static> {
        let (warmup, draws, seed) = (self.warmup, shape.length as u64, self.seed);
        mcmc::Options { warmup, draws, seed, ..mcmc::Options::default() }
    }
}

impl Settings {
    pub fn check(self, shape: Shape) -> Result<Self> {
        check_count("times", self.times, 1, MAX_TIMES)?;
        check_count("particles", self.particles, 1, shape.most_particles)?;
        let usable = (0.01..=1e4).contains(&self.mixing);
        check_option("mixing", self.mixing, usable, "between 0.01 and 10,000")?;
        Ok(self)
    }
}
