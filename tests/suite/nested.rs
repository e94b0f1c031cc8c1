//! Nested sampling with each search, on a stepped likelihood with two modes that sometimes fails.

use crate::session::{Format, Plan, Subject, bad_tells};
use emuq::dist::Dist;
use emuq::nested::{Nested, Options, Search, Shape};
use emuq::protocol::{AskTell, Outcome, Ticket};
use emuq::{Result, Workspace, target::Draws};

const SHAPE: Shape = Shape { dim: 1, live: 12, draws: 4, batch: 9 };

pub fn all() -> [Box<dyn Subject>; 2] {
    [Search::Ellipsoids, Search::Slices].map(|search| Box::new(Sampler(search)) as _)
}

struct Sampler(Search);

impl Sampler {
    fn init(&self, block: &mut [u64], tolerance: f64) -> Result<()> {
        let steps = Some(if self.0 == Search::Slices { 1 } else { 9 });
        let options = Options { search: self.0, steps, tolerance, budget: Some(300), seed: 5 };
        Nested::init(block, SHAPE, &options, &[Dist::normal(0.0, 1.0)?]).map(drop)
    }
}

impl Subject for Sampler {
    fn name(&self) -> String {
        format!("nested_{:?}_f64", self.0).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (SHAPE.block_words(), SHAPE.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Nested>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 0.01)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        let mut nested = Nested::view(block)?;
        let Some(request) = nested.ask(work)? else { return Ok(false) };
        let (ticket, pieces) = (request.ticket, plan(request.n));
        request.output.fill(7.0);
        for run in pieces.iter().cloned().flatten() {
            let x = request.input[run];
            request.output[run] =
                if x > 1.5 { f64::NAN } else { -(99.0 * (x * x - 1.0).abs()).min(80.0) };
        }
        for piece in pieces {
            nested.tell(work, ticket, piece.start, piece.len(), Outcome::Ok)?;
        }
        Ok(true)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let nested = Nested::view(block)?;
        let report = nested.report();
        let mut draws = vec![0.0; report.draws];
        nested.copy_draws(&mut draws)?;
        let counts = [report.calls, report.slice_calls, report.failures].map(|count| count as f64);
        Ok([&counts[..], &[report.log_evidence, report.error, report.insertion_p], &draws].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut nested = Nested::view(block).unwrap();
        let mut calls = bad_tells(&mut nested, work, ticket);
        calls.push(nested.tell(work, ticket, 0, 1, Outcome::Missing));
        calls.push(nested.answer(work, &[f64::INFINITY]));
        calls.extend([nested.copy_draws(&mut [0.0; 5]), self.init(block, 0.0)]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Nested::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
