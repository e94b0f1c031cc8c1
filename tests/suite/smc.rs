//! Sequential Monte Carlo, under each schedule.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ticket};
use emuq::smc::{Options, Shape, Smc};
use emuq::target::{Draws, Potential};
use emuq::{Result, Workspace};

const SHAPE: Shape = Shape { parameters: 2, chains: 16, length: 3 };

pub fn all() -> [Box<dyn Subject>; 2] {
    [("tempered", Potential::Tempered(2.0)), ("cut", Potential::Cut(0.3))]
        .map(|(name, target)| Box::new(Sampler(name, target)) as _)
}

struct Sampler(&'static str, Potential);

impl Sampler {
    fn init(&self, block: &mut [u64], work: &mut Workspace<'_>, mixing: f64) -> Result<()> {
        let options =
            Options { target: self.1, mixing, budget: Some(400), seed: 5, ..Options::default() };
        let priors = [Dist::uniform(-1.0, 1.0)?, Dist::gamma(2.0, 3.0)?];
        Smc::init(block, work, SHAPE, &options, &priors).map(drop)
    }
}

impl Subject for Sampler {
    fn name(&self) -> String {
        format!("smc_{}_f64", self.0)
    }
    fn words(&self) -> (usize, usize) {
        (SHAPE.block_words(), SHAPE.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Smc>()
    }
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()> {
        self.init(block, work, 0.3)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Smc::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let smc = Smc::view(block)?;
        let report = smc.report()?;
        let mut draws = vec![0.0; 2 * report.draws];
        smc.copy_draws(&mut draws)?;
        let counts = [report.evaluations, report.failed, report.stages].map(|count| count as f64);
        let values = [report.level, report.log_evidence, report.log_error, report.effective_draws];
        Ok([&counts[..], &values, smc.best().unwrap_or_default(), &draws].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut smc = Smc::view(block).unwrap();
        let mut calls = bad_tells(&mut smc, work, ticket);
        calls.extend([
            smc.answer(work, &[f64::INFINITY, f64::NEG_INFINITY]),
            smc.answer(&mut Workspace::new(&mut []), &[0.0]),
            smc.start_from(&[0.0, -1.0], 0.0, 0.0),
            smc.copy_draws(&mut [0.0]),
            self.init(block, work, 0.0),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Smc::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
