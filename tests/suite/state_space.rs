//! PMMH and SMC², with the filters left to the caller and in the block.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome, Ticket};
use emuq::state_space::sampler::{Job, Options, Sampler, Shape};
use emuq::target::Draws;
use emuq::{Result, Workspace};

pub fn all() -> [Box<dyn Subject>; 3] {
    let population = Shape { chains: 16, length: 2, most_particles: 3, ..Shape::smc2(1, 0) };
    let chains = Shape { chains: 2, most_particles: 3, ..Shape::pmmh(1, 4) };
    [population, chains, Shape { states: 1, guided: true, ..population }]
        .map(|shape| Box::new(StateSpace(shape)) as _)
}

struct StateSpace(Shape);

impl StateSpace {
    fn init(&self, block: &mut [u64], work: &mut Workspace<'_>, times: u64) -> Result<()> {
        let options = Options { times, particles: 2, mixing: 0.1, warmup: 3, seed: 5 };
        Sampler::init(block, work, self.0, &options, &[Dist::gamma(2.0, 3.0)?]).map(drop)
    }
}

impl Subject for StateSpace {
    fn name(&self) -> String {
        format!("ssm_{:?}_{}_f64", self.0.method, self.0.states).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (self.0.block_words(), self.0.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Sampler>()
    }
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()> {
        self.init(block, work, 4)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Sampler::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let mut sampler = Sampler::view(block)?;
        let report = sampler.report()?;
        let mut draws = vec![0.0; report.draws];
        sampler.draws()?.copy_draws(&mut draws)?;
        let counts = [report.runs, report.failed, report.stages, report.time, report.restarts];
        let values = [report.log_evidence, report.log_error, report.noise, report.steps];
        let known = values.map(|value| if value.is_nan() { -1.0 } else { value });
        Ok([&counts.map(|count| count as f64)[..], &known, &draws].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut sampler = Sampler::view(block).unwrap();
        // A batch is open as soon as it can be, and its ticket would be no misuse.
        let open = sampler.ask(work).unwrap();
        let ticket = open.map_or(ticket, |request| request.ticket);
        let worker = |_: Job<'_>, _: &mut [u64]| Ok(0.0);
        let mut calls = bad_tells(&mut sampler, work, ticket);
        calls.extend([
            sampler.answer(work, &[]),
            sampler.tell(&mut Workspace::new(&mut []), ticket, 0, 1, Outcome::Ok),
            sampler.solve(work, &mut [], &mut [worker; 0]).map(drop),
            self.init(block, work, 0),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Sampler::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
    fn thinning(&self) -> usize {
        3
    }
    fn stride(&self) -> usize {
        if self.0.states > 0 { 13 } else { 3 }
    }
}
