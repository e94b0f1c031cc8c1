//! Markov chains on an estimated likelihood. An estimate stays with its point, so they sample the
//! prior times the estimate's expectation, however noisy it is.

use super::relay::{Relay, Size};
use super::{Comparison, Replication};
use crate::mcmc::{self, Mcmc, Move};
use crate::memory::{Object, Section, Tag, archive::Archive};
use crate::protocol::{AskTell, Outcome, Request, Ticket, answerable};
use crate::target::{Draws, Term};
use crate::{Result, Workspace, ensure};
use core::fmt;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The simulator's inputs.
    pub parameters: usize,
    /// What is simulated at each point.
    pub replication: Replication,
    /// Chains, whose runs are asked for together.
    pub chains: usize,
    /// Copies of each chain, from the posterior down to the prior; 1 for no tempering.
    pub temperatures: usize,
    /// The most draws to store from each chain.
    pub keep: usize,
}

impl Shape {
    /// Four chains, which each store up to 1,000 draws.
    pub const fn new(parameters: usize, replication: Replication) -> Self {
        let mcmc::Shape { chains, temperatures, keep, .. } = mcmc::Shape::new(parameters);
        Self { parameters, replication, chains, temperatures, keep }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Relay::words(self.size()).saturating_add(self.sampler().block_words())
    }

    /// The length of the scratch.
    pub const fn scratch_words(self) -> usize {
        self.replication.scratch_words().saturating_add(self.sampler().scratch_words())
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        self.sampler().check().and(self.replication.check()).map(|_| self)
    }

    const fn sampler(self) -> mcmc::Shape {
        let (Self { chains, temperatures, keep, .. }, method) = (self, Move::Walk);
        mcmc::Shape { chains, temperatures, keep, method, ..mcmc::Shape::new(self.parameters) }
    }

    const fn size(self) -> Size {
        let asked = self.chains.saturating_mul(self.temperatures);
        Size { parameters: self.parameters, replication: self.replication, asked }
    }
}

/// Where the chains have got to. It displays as plain sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The sampler's own report, in which an evaluation is one point's runs.
    pub chains: mcmc::Report,
    /// Simulations in whole batches, failures included.
    pub simulations: u64,
    /// Simulations that failed.
    pub failed: u64,
    /// Whether a summary is constant at only some of the points near the data. A synthetic
    /// likelihood's posterior then depends on that summary's units.
    pub depends_on_units: bool,
}

impl Report {
    /// Whether the sentences hold anything that a user should be shown unasked.
    pub fn warns(&self) -> bool {
        self.chains.warns() || self.failed > 0 || self.depends_on_units
    }

    /// The sentences, with parameters counted from `origin`.
    pub fn sentence(self, origin: usize) -> impl fmt::Display {
        let mut chains = self.chains;
        chains.mixing.parameter = chains.mixing.parameter.saturating_add(origin);
        Self { chains, ..self }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { chains, simulations, failed, depends_on_units } = *self;
        write!(f, "{chains} It has taken {simulations} simulations")?;
        if failed > 0 {
            write!(f, ", of which {failed} failed and count as rejections")?;
        }
        let sticky = chains.draws > 0 && !chains.converged();
        f.write_str(if sticky { ". Chains stick if the replicates are too few." } else { "." })?;
        f.write_str(if depends_on_units { super::UNIT_DEPENDENT } else { "" })
    }
}

/// Random-walk chains in the caller's block, which ask for simulations.
pub struct Chains<'m> {
    shape: Shape,
    relay: Relay<'m>,
    sampler: Mcmc<'m>,
}

impl<'m> Chains<'m> {
    /// The usual options. Noise rejects even the shortest steps, so the acceptance is set low.
    pub fn options() -> mcmc::Options<'static> {
        mcmc::Options { warmup: 300, acceptance: Some(0.2), ..Default::default() }
    }

    /// Starts chains with one prior for each parameter. Start `options` from [`Self::options`].
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &mcmc::Options<'_>,
        priors: &[impl Term],
        comparison: &Comparison<'_>,
    ) -> Result<Self> {
        comparison.check(shape.check()?.replication)?;
        let template = "power is {}, but must be 1 for an estimated likelihood";
        ensure!(options.power == 1.0, Value, template, options.power);
        // Samplers that share a seed would also share their simulations' random numbers.
        ensure!(
            options.skip_chains == 0,
            Value,
            "skip_chains must be 0; give each run its own seed"
        );
        options.check(shape.sampler(), priors)?;
        let Shape { parameters, chains, temperatures, keep, replication } = shape;
        let [a, b, c, d] = [parameters, chains, temperatures, keep].map(|count| count as u64);
        Self::create(block, [a, b, c, d, replication.packed(), 0, 0])?;
        Mcmc::init(&mut block[Relay::words(shape.size())..], shape.sampler(), options, priors)?;
        let mut chains = Self::view(block)?;
        chains.relay.set_up(comparison, options.seed);
        Ok(chains)
    }

    /// The chains in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        let (own, inner) = block.split_at_mut(Relay::words(shape.size()));
        Ok(Self { shape, relay: Relay::carve(own, shape.size()), sampler: Mcmc::view(inner)? })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The sampler inside, for each chain's draws and each parameter's summary.
    pub fn sampler(&self) -> &Mcmc<'m> {
        &self.sampler
    }

    /// The sampler in a block that holds either these chains or plain ones.
    pub fn sampler_in(block: &'m mut [u64]) -> Result<Mcmc<'m>> {
        if Tag::of(block) == Self::TAG { Ok(Self::view(block)?.sampler) } else { Mcmc::view(block) }
    }

    /// Where they have got to.
    pub fn report(&self) -> Result<Report> {
        let (simulations, failed) = (self.relay.run_batch[0].runs, self.relay.comparison[0].failed);
        let depends_on_units = self.relay.comparison[0].depends_on_units();
        Ok(Report { chains: self.sampler.report()?, simulations, failed, depends_on_units })
    }
}

impl AskTell<f64> for Chains<'_> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if !self.relay.is_open()
            && let Some(request) = self.sampler.ask(work)?
        {
            self.relay.open(self.shape.size(), request.input);
        }
        Ok(self.relay.request(self.shape.size(), 0))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        work.require(self.shape.scratch_words())?;
        let (told, size) = ((ticket, first, count, outcome), self.shape.size());
        self.relay.tell(work, (size, &mut self.sampler), told, &mut |found| found.log_likelihood)
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        self.relay.check_outputs(self.shape.size(), outputs)?;
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        let ticket = request.fill(outputs);
        self.tell(work, ticket, 0, n, Outcome::Ok)
    }
}

impl Draws for Chains<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        self.sampler.draws_shape()
    }

    fn write_draws(&self, out: &mut [f64]) {
        self.sampler.write_draws(out);
    }
}

impl Object for Chains<'_> {
    const TAG: Tag = Tag::new::<f64>(b"syn");
    const NAME: &'static str = "a sampler of a simulated likelihood";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let [parameters, chains, temperatures, keep, ..] =
            extents.map(|extent| usize::try_from(extent).unwrap_or(usize::MAX));
        let replication = Replication::unpacked(extents[4])?;
        Shape { parameters, replication, chains, temperatures, keep }.check()
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Relay::nest(shape.size(), &[], Mcmc::sections(shape.sampler()).as_ref())
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        Relay::check::<Mcmc<'_>>(file, shape.size(), shape.sampler()).map(drop)
    }
}
