//! Sensitivity studies, which refuse a failed run and so need a model that never fails.

use crate::session::{Format, Plan, Subject, bad_tells};
use emuq::dist::Dist;
use emuq::posterior::Estimate;
use emuq::protocol::{AskTell, Outcome, Ticket};
use emuq::sensitivity::{Method, Options, Sampling, Shape, Statistic, Study};
use emuq::{Result, Workspace};

pub fn all() -> [Box<dyn Subject>; 3] {
    let usual = |method| Shape { points: 2, batch: 70, resamples: 10, ..Shape::new(method, 2, 1) };
    [
        (Shape { groups: 1, outputs: 2, ..usual(Method::Sobol) }, Statistic::FirstOrder),
        (usual(Method::MainEffects), Statistic::MainEffect),
        (usual(Method::Morris), Statistic::MorrisSd),
    ]
    .map(|(shape, statistic)| Box::new(Sensitivity(shape, statistic)) as _)
}

struct Sensitivity(Shape, Statistic);

impl Sensitivity {
    fn init(&self, block: &mut [u64], level: f64) -> Result<()> {
        let random = self.0.method == Method::Morris;
        let options = Options {
            rows: Some(100),
            members: &[0, 1][..2 * self.0.groups],
            sampling: if random { Sampling::Random } else { Sampling::Sobol },
            level,
            seed: 5,
            ..Options::default()
        };
        let priors = [Dist::normal(0.0, 1.0)?, Dist::exponential(3.0)?];
        Study::init(block, self.0, &options, &priors).map(drop)
    }
}

impl Subject for Sensitivity {
    fn name(&self) -> String {
        format!("study_{:?}_f64", self.0.method).to_lowercase()
    }
    fn words(&self) -> (usize, usize) {
        (self.0.block_words(), self.0.scratch_words())
    }
    fn format(&self) -> Format {
        Format::of::<Study>()
    }
    fn start(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<()> {
        self.init(block, 0.9)
    }
    fn turn(&self, block: &mut [u64], work: &mut Workspace<'_>, plan: Plan<'_>) -> Result<bool> {
        let mut study = Study::view(block)?;
        let Some(request) = study.ask(work)? else { return Ok(false) };
        let (ticket, pieces, dim) =
            (request.ticket, plan(request.n), request.input.len() / request.n);
        let outputs = request.output.len() / request.n;
        request.output.fill(7.0);
        for run in pieces.iter().cloned().flatten() {
            let mut stream = request.runs.stream(run);
            let product: f64 = request.input[run * dim..][..dim].iter().product();
            request.output[run * outputs..][..outputs]
                .fill_with(|| product + stream.uniform::<f64>());
        }
        for piece in pieces {
            study.tell(work, ticket, piece.start, piece.len(), Outcome::Ok)?;
        }
        Ok(true)
    }
    fn read(&self, block: &mut [u64], _: &mut Workspace<'_>) -> Result<Vec<f64>> {
        let study = Study::view(block)?;
        let mut found = vec![Estimate::default(); self.0.results() * self.0.outputs];
        study.results(self.1, &mut found)?;
        let summary = study.summary(0)?;
        let intervals = found.iter().flat_map(|found| [found.value, found.lower, found.upper]);
        Ok([study.progress().0 as f64, summary.mean, summary.variance]
            .into_iter()
            .chain(intervals)
            .collect())
    }
    fn misuse(
        &self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        ticket: Ticket,
    ) -> Vec<Result<()>> {
        let mut study = Study::view(block).unwrap();
        let mut calls = bad_tells(&mut study, work, ticket);
        for outcome in [Outcome::Failed, Outcome::Missing] {
            calls.push(study.tell(work, ticket, 0, 1, outcome));
        }
        calls.extend([study.results(self.1, &mut []), self.init(block, 1.0)]);
        calls
    }
    fn ask(&self, block: &mut [u64], work: &mut Workspace<'_>) -> Option<Ticket> {
        Some(Study::view(block).unwrap().ask(work).unwrap()?.ticket)
    }
}
