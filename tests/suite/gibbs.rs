//! Particle Gibbs, and the discrepancy that it learns.

use crate::session::{Format, Plan, Subject, bad_tells, exchange};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ticket};
use emuq::state_space::discrepancy::{self, Discrepancy, Method};
use emuq::state_space::gibbs::{Options, ParticleGibbs, Shape, Update};
use emuq::target::Draws;
use emuq::{Result, Workspace};

pub fn all() -> [Box<dyn Subject>; 4] {
    let small = |shape| discrepancy::Shape { basis: 3, particles: 5, ..shape };
    [
        Box::new(Chains(Update::Moves)),
        Box::new(Chains(Update::Conditional)),
        Box::new(Learner(Method::Gibbs, small(discrepancy::Shape::dynamics(1, 4)))),
        Box::new(Learner(Method::Variational, small(discrepancy::Shape::observation(1, 1, 4)))),
    ]
}

const SHAPE: Shape = Shape { particles: 4, chains: 2, length: 3, paths: 2, ..Shape::new(1, 1, 2) };

struct Chains(Update);

impl Chains {
    fn init(&self, block: &mut [u64], work: &mut Workspace<'_>, density: bool) -> Result<()> {
        let (update, warmup, usual) = (self.0, Some(1), Options::default());
        let options = Options {
            transition_density: density,
            first_density: true,
            update,
            warmup,
            proposals: 3,
            ..usual
        };
        ParticleGibbs::init(block, work, SHAPE, &options, &[Dist::gamma(2.0, 3.0)?]).map(drop)
    }
}

impl Subject for Chains {
    fn name(&self) -> String {
        format!("pgas_{:?}_f64", self.0).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (SHAPE.block_words(), 0)
    }
    fn format(&self) -> Format {
        Format::of::<ParticleGibbs>()
    }
    fn start(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<()> {
        self.init(block, work, true)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut ParticleGibbs::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let run = ParticleGibbs::view(block)?;
        let report = run.report()?;
        let (mut draws, mut paths) = (vec![0.0; report.draws], vec![0.0; 2 * report.paths]);
        run.copy_draws(&mut draws)?;
        run.paths(&mut paths)?;
        let means: Vec<_> =
            run.summaries().map(|of| of.mean).filter(|mean| !mean.is_nan()).collect();
        Ok([&[report.iterations as f64, report.failed as f64][..], &draws, &paths, &means].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut run = ParticleGibbs::view(block).unwrap();
        let mut calls = bad_tells(&mut run, work, ticket);
        calls.extend([
            run.paths(&mut [0.0; 10]),
            run.copy_draws(&mut [0.0; 7]),
            self.init(block, work, false),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(ParticleGibbs::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
    fn thinning(&self) -> usize {
        3
    }
}

struct Learner(Method, discrepancy::Shape);

impl Learner {
    fn init(&self, block: &mut [u64], sweeps: usize) -> Result<()> {
        let (method, sweeps) = (self.0, Some(sweeps));
        let y = if method == Method::Gibbs { &[][..] } else { &[1.0, f64::NAN, 0.5, 2.0] };
        let options = discrepancy::Options { method, sweeps, ..Default::default() };
        Discrepancy::init(block, self.1, &options, y).map(drop)
    }
}

impl Subject for Learner {
    fn name(&self) -> String {
        format!("gpss_{:?}_f64", self.0).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (self.1.block_words(), self.1.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Discrepancy>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 12)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        exchange(&mut Discrepancy::view(block)?, work, plan)
    }
    fn read(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let run = Discrepancy::view(block)?;
        let (report, [mut at, mut band, mut states, mut spread]) = (run.report()?, [[0.0; 4]; 4]);
        if run.states(&mut states, &mut spread).is_ok() {
            run.predict(work, &[0.0, 0.5, 1.0, 9.0], &mut at, &mut band)?;
        }
        let counts = [report.sweeps as f64, report.failed as f64];
        Ok([&counts[..], &run.domain()[0], &at, &band, &states, &spread].concat())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut run = Discrepancy::view(block).unwrap();
        let mut calls = bad_tells(&mut run, work, ticket);
        calls.extend([
            run.predict(&mut Workspace::new(&mut []), &[0.0], &mut [0.0], &mut [0.0]),
            run.predict(work, &[f64::NAN], &mut [0.0], &mut [0.0]),
            self.init(block, 11),
        ]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Discrepancy::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
    fn thinning(&self) -> usize {
        5
    }
}
