//! A smoother that samples backward, through a ring that has wrapped round.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::protocol::{AskTell, Outcome, Ticket};
use emuq::rng::Stream;
use emuq::state_space::smooth::{Method, Shape, Smoother};
use emuq::{Result, Workspace};

pub struct Backward;

const SHAPE: Shape = Shape { dim: 2, particles: 9, window: 5, paths: 23, moves: 2 };
const TIMES: u64 = 6;

impl Subject for Backward {
    fn name(&self) -> String {
        "smoother_f64".into()
    }
    fn words(&self) -> (usize, usize) {
        (SHAPE.block_words(), SHAPE.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Smoother>()
    }
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()> {
        let (mut smoother, mut stream) = (Smoother::init(block, SHAPE, 5)?, Stream::new(1, 0));
        for time in 0..TIMES {
            let (x, weights) =
                ([(); 18].map(|()| stream.uniform()), [(); 9].map(|()| stream.uniform()));
            let ancestors = [(); 9].map(|()| stream.below(9) as u32);
            smoother.record(&x, &weights, (time % 2 == 1).then_some(&ancestors))?;
        }
        smoother.draw(work, Method::Backward)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Smoother::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let smoother = Smoother::view(block)?;
        let report = smoother.report(work)?;
        let (mut paths, mut mean, mut variance) = ([0.0; 230], [0.0; 10], [0.0; 10]);
        if !report.sampling {
            smoother.moments(work, report.oldest, &mut mean, &mut variance)?;
            smoother.paths(&mut paths)?;
        }
        let counts = [report.recorded as f64, report.failed as f64, report.effective_size];
        Ok([&counts[..], &paths[..if report.sampling { 0 } else { 230 }], &mean, &variance]
            .concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut smoother = Smoother::view(block).unwrap();
        let mut calls = bad_tells(&mut smoother, work, ticket);
        calls.extend([
            smoother.tell(work, ticket, 0, 1, Outcome::Missing),
            smoother.record(&[0.0; 18], &[0.0; 9], None),
            smoother.record(&[0.0; 18], &[1.0; 9], Some(&[9; 9])),
            smoother.moments(work, 0, &mut [0.0; 2], &mut [0.0; 2]),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Smoother::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
