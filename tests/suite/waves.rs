//! History matching in waves.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::dist::Dist;
use emuq::history::{Goal, Options, Results, Shape, Study};
use emuq::protocol::{AskTell, Outcome, Ticket};
use emuq::{Result, Workspace};

const SHAPE: Shape = Shape { training: 8, particles: 32, ..Shape::new(1, 1, 3, 7) };

pub struct Waves;

fn init(block: &mut [u64], sd: f64) -> Result<()> {
    let options = Options { seed: 5, ..Options::default() };
    Study::init(block, SHAPE, &options, &[Dist::uniform(10.0, 90.0)?], &[Goal::value(25.0, sd)])
        .map(drop)
}

impl Subject for Waves {
    fn name(&self) -> String {
        "waves_f64".into()
    }
    fn words(&self) -> (usize, usize) {
        (SHAPE.block_words(), SHAPE.scratch_words())
    }
    fn thinning(&self) -> usize {
        23
    }
    fn format(&self) -> Format {
        Format::of::<Study>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        init(block, 2.0)
    }
    /// The second `ask` analyses a whole wave, so that every way of answering has the same stops.
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        let mut study = Study::view(block)?;
        let worked = exchange(&mut study, work, plan)?;
        study.ask(work).map(|_| worked)
    }
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let (results, mut scores) = (Results::view(block)?, [0.0; 2]);
        results.screen(work, &[20.0, 60.0], &mut scores, &mut [0; 2])?;
        let summary = results.summary();
        let counts = [summary.runs, summary.failed, summary.matches].map(|count| count as f64);
        Ok([&counts[..], &scores, &[summary.volume, summary.lost], results.samples()].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut study = Study::view(block).unwrap();
        // A turn has already opened the next request.
        let begun = study.results().summary().runs > 0;
        let open = begun.then(|| study.ask(work).unwrap()).flatten();
        let ticket = open.map_or(ticket, |request| request.ticket);
        let mut calls = bad_tells(&mut study, work, ticket);
        calls.push(study.tell(work, ticket, 0, 1, Outcome::Missing));
        calls.extend([study.import(&[20.0], &[1.0]), init(block, -1.0)]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Study::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
