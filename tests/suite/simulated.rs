//! The two samplers of a likelihood that is estimated from replicates.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::abc::emulated::{self, GpAbc};
use emuq::abc::likelihood::{self, Chains, Comparison, Estimator, Replication};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ticket};
use emuq::{Result, Workspace, mcmc};

const PAIRS: Replication =
    Replication { estimator: Estimator::Synthetic, summaries: 2, replicates: 6 };
const CHAINS: likelihood::Shape =
    likelihood::Shape { chains: 2, keep: 3, ..likelihood::Shape::new(1, PAIRS) };
const WAVES: emulated::Shape = emulated::Shape {
    waves: 3,
    points: 6,
    draws: 8,
    ..emulated::Shape::new(
        1,
        Replication { estimator: Estimator::Uniform, summaries: 1, replicates: 8 },
    )
};

pub fn all() -> [Box<dyn Subject>; 2] {
    [Box::new(Synthetic), Box::new(Emulated)]
}

struct Synthetic;

fn start_chains(block: &mut [u64], power: f64) -> Result<()> {
    let options = mcmc::Options { warmup: 2, draws: 3, seed: 5, power, ..Chains::options() };
    let against = Comparison::new(&[1.0, 1.5]);
    Chains::init(block, CHAINS, &options, &[Dist::normal(1.0, 2.0)?], &against).map(drop)
}

impl Subject for Synthetic {
    fn name(&self) -> String {
        "synthetic_f64".into()
    }
    fn words(&self) -> (usize, usize) {
        (CHAINS.block_words(), CHAINS.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Chains>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        start_chains(block, 1.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Chains::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let chains = Chains::view(block)?;
        let report = chains.report()?;
        let counts =
            [report.simulations, report.failed, report.chains.iterations].map(|n| n as f64);
        Ok([&counts, chains.sampler().draws(0), chains.sampler().draws(1)].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut calls = bad_tells(&mut Chains::view(block).unwrap(), work, ticket);
        calls.push(start_chains(block, 0.5));
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Chains::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}

struct Emulated;

fn start_waves(block: &mut [u64], tolerance: f64) -> Result<()> {
    let options = emulated::Options { seed: 5, ..Default::default() };
    let against = Comparison::within(tolerance, &[5.0]);
    GpAbc::init(block, WAVES, &options, &[Dist::uniform(0.0, 30.0)?], &against).map(drop)
}

impl Subject for Emulated {
    fn name(&self) -> String {
        "gpabc_f64".into()
    }
    fn words(&self) -> (usize, usize) {
        (WAVES.block_words(), WAVES.scratch_words())
    }
    fn thinning(&self) -> usize {
        101
    }
    fn format(&self) -> Format {
        Format::of::<GpAbc>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        start_waves(block, 2.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        let mut abc = GpAbc::view(block)?;
        let worked = exchange(&mut abc, work, plan)?;
        // Asking again emulates a whole wave, so that every way of answering has the same stops.
        abc.ask(work).map(|_| worked)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let abc = GpAbc::view(block)?;
        let report = abc.report()?;
        let mut found = vec![report.simulations as f64, report.failed as f64, report.volume];
        found.extend(abc.points().flat_map(|(_, x, point)| [x[0], point.variance]));
        Ok([&found, abc.draws()].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let begun = GpAbc::view(block).unwrap().report().unwrap().simulations > 0;
        let ticket = begun.then(|| self.ask(block, work)).flatten().unwrap_or(ticket);
        let mut calls = bad_tells(&mut GpAbc::view(block).unwrap(), work, ticket);
        calls.push(start_waves(block, -1.0));
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(GpAbc::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
