//! ABC-SMC, with adaptive scales.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::abc::sequential::{AbcSmc, Options, Shape};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ticket};
use emuq::target::Draws;
use emuq::{Result, Workspace};

const SHAPE: Shape = Shape { parameters: 1, summaries: 2, draws: 5, population: 8, batch: 12 };

pub struct Sequential;

fn init(block: &mut [u64], work: &mut Workspace<'_>, observed: f64) -> Result<()> {
    let options = Options { budget: Some(150), seed: 5, ..Options::default() };
    AbcSmc::init(block, work, SHAPE, &options, &[Dist::uniform(0.0, 9.0)?], &[observed; 2])
        .map(drop)
}

impl Subject for Sequential {
    fn name(&self) -> String {
        "asm_adaptive_f64".into()
    }
    fn words(&self) -> (usize, usize) {
        (SHAPE.block_words(), SHAPE.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<AbcSmc>()
    }
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()> {
        init(block, work, 2.0)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut AbcSmc::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let abc = AbcSmc::view(block)?;
        let (report, held) = (abc.report()?, abc.population());
        let mut values = vec![0.0; report.draws];
        abc.copy_draws(&mut values)?;
        values.extend([report.simulations as f64, report.failed as f64]);
        values.extend(abc.history().iter().flat_map(|past| [past.tolerance, past.log_evidence]));
        Ok([&values, held.points, held.summaries, held.distances, held.weights, held.scale]
            .concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut abc = AbcSmc::view(block).unwrap();
        let mut calls = bad_tells(&mut abc, work, ticket);
        calls.extend([
            abc.answer(work, &[0.0]),
            abc.answer(&mut Workspace::new(&mut []), &[0.0; 2]),
            abc.resume(work, Some(-1.0), None),
            abc.copy_draws(&mut [0.0; 6]),
            init(block, work, f64::NAN),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(AbcSmc::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
    fn thinning(&self) -> usize {
        5
    }
}
