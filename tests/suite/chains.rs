//! Markov chains, with each move.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::dist::Dist;
use emuq::mcmc::{Mcmc, Move, Options, Shape};
use emuq::protocol::{AskTell, Outcome, Ticket};
use emuq::{Result, Workspace};

pub fn all() -> [Box<dyn Subject>; 4] {
    let small = Shape { chains: 1, keep: 3, max_depth: 2, ..Shape::new(1) };
    [
        Shape { parameters: 2, chains: 2, gradient: true, ..small },
        Shape { temperatures: 2, ..small },
        Shape { method: Move::Differential, chains: 2, ..small },
        Shape { method: Move::Slice, temperatures: 3, ..small },
    ]
    .map(|shape| Box::new(Chains(shape)) as _)
}

struct Chains(Shape);

impl Chains {
    fn init(&self, block: &mut [u64], power: f64) -> Result<()> {
        let options = Options { warmup: 15, draws: 6, power, seed: 5, ..Options::default() };
        let priors = [Dist::uniform(-1.0, 2.0)?, Dist::normal(0.0, 1.0)?];
        Mcmc::init(block, self.0, &options, &priors[..self.0.parameters]).map(drop)
    }
}

impl Subject for Chains {
    fn name(&self) -> String {
        format!("mcmc_{:?}_{}_f64", self.0.method, self.0.temperatures).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (self.0.block_words(), self.0.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Mcmc>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 1.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Mcmc::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let mcmc = Mcmc::view(block)?;
        let report = mcmc.report()?;
        let counts = [report.iterations, report.evaluations, report.failed, report.divergences];
        let draws = (0..self.0.chains).flat_map(|chain| mcmc.draws(chain)).copied();
        let figures = mcmc.summaries().flat_map(|summary| [summary.mean, summary.rhat]);
        let ladder = mcmc.ladder(0)?.flat_map(|rung| [rung.power, rung.step, rung.swaps]);
        let values =
            counts.into_iter().map(|count| count as f64).chain(draws).chain(figures).chain(ladder);
        Ok(values.filter(|value| !value.is_nan()).collect())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut mcmc = Mcmc::view(block).unwrap();
        // The tell that ends a batch opens the next, whose ticket would be no misuse.
        let open = if ticket == Ticket(0) { None } else { mcmc.ask(work).unwrap() };
        let ticket = open.map_or(ticket, |request| request.ticket);
        let mut calls = bad_tells(&mut mcmc, work, ticket);
        calls.extend([mcmc.tell(work, ticket, 0, 1, Outcome::Missing), mcmc.ladder(2).map(drop)]);
        calls.push(self.init(block, -1.0));
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Mcmc::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
