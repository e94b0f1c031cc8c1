//! PMMH and SMC².

mod hard;
mod nile;
mod regression;
mod spread;

use crate::models::nile as nile_model;
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome, Request};
use emuq::state_space::sampler::{Job, Options, Report, Sampler, Shape};
use emuq::target::Draws;
use emuq::{Result, Workspace, filter};

/// Answers one filter's request, given its parameters.
type Model<'m> = &'m (dyn Fn(&[f64], Request<'_, f64>) -> Outcome + Sync);

#[derive(Clone, Copy)]
struct Problem<'p> {
    shape: Shape,
    options: Options,
    priors: &'p [Dist],
    model: Model<'p>,
}

struct Fit {
    report: Report,
    draws: Vec<f64>,
}

impl Fit {
    fn of(sampler: &mut Sampler<'_>) -> Self {
        let report = sampler.report().unwrap();
        let mut draws = vec![0.0; report.draws * sampler.shape().parameters];
        sampler.draws().unwrap().copy_draws(&mut draws).unwrap();
        Self { report, draws }
    }

    /// Asserts that a function of the draws has this mean, within 4.5 of their standard errors.
    #[track_caller]
    fn assert_mean(&self, of: impl Fn(&[f64]) -> f64, expected: f64) {
        let draws = self.draws.chunks_exact(self.draws.len() / self.report.draws);
        let found = crate::support::Moments::of(draws.map(of));
        let error = (found.variance / self.report.effective_draws).sqrt();
        assert!((found.mean - expected).abs() < 4.5 * error, "{found:?} ± {error}, not {expected}");
    }

    #[track_caller]
    fn assert_evidence(&self, expected: f64, largest_error: f64) {
        let Report { log_evidence, log_error, converged, .. } = self.report;
        let close = (log_evidence - expected).abs() < 4.5 * log_error && log_error < largest_error;
        assert!(close && converged, "expected {expected}: {}", self.report);
    }
}

impl Problem<'_> {
    fn start(&self) -> (Vec<u64>, Vec<u64>) {
        let mut block = vec![0; self.shape.block_words()];
        let mut scratch = vec![0; self.shape.scratch_words()];
        let work = &mut Workspace::new(&mut scratch);
        Sampler::init(&mut block, work, self.shape, &self.options, self.priors).unwrap();
        (block, scratch)
    }

    fn filter(&self) -> filter::Shape {
        filter::Shape::new(1, self.shape.most_particles)
    }

    /// Memory for every slot's filter.
    fn slots(&self) -> Vec<u64> {
        vec![0; self.shape.slots() * self.filter().block_words::<f64>()]
    }

    fn work(&self, job: Job<'_>, memory: &mut [u64]) -> Result<f64> {
        let mut filter = job.filter(memory, self.filter())?;
        filter.run(&mut Workspace::new(&mut []), |request| (self.model)(job.theta, request))?;
        Job::answer(&filter)
    }

    /// Answers a request that spans several filters of the block.
    fn answer_each(&self, request: Request<'_, f64>) -> Outcome {
        let Request { ticket, task, time, mut runs, n, input, mut output } = request;
        let (width, each, mut outcome) = (input.len() / n, output.len() / n, Outcome::Ok);
        let states = width - self.shape.parameters;
        let columns: Vec<_> = input.chunks_exact(width).collect();
        for alike in columns.chunk_by(|a, b| a[states..] == b[states..]) {
            let input =
                &alike.iter().flat_map(|column| &column[..states]).copied().collect::<Vec<_>>();
            let (n, own) = (alike.len(), output.split_off_mut(..alike.len() * each).unwrap());
            let request = Request { ticket, task, time, runs, n, input, output: own };
            (outcome, runs) = ((self.model)(&alike[0][states..], request), runs.skip(n));
        }
        outcome
    }

    fn solve_on(&self, threads: usize) -> Fit {
        let (mut block, mut scratch) = self.start();
        let (sampler, work) =
            (&mut Sampler::view(&mut block).unwrap(), &mut Workspace::new(&mut scratch));
        if self.shape.states == 0 {
            let mut workers =
                vec![|job: Job<'_>, memory: &mut [u64]| self.work(job, memory); threads];
            sampler.solve(work, &mut self.slots(), &mut workers).unwrap();
        } else {
            sampler.run(work, |request| self.answer_each(request)).unwrap();
        }
        Fit::of(sampler)
    }

    fn solve(&self) -> Fit {
        self.solve_on(1)
    }
}

/// Shows `visit` the Nile problem for the first years of a series.
fn with_nile<R>(
    series: &str,
    shape: Shape,
    options: Options,
    visit: impl FnOnce(Problem<'_>) -> R,
) -> R {
    let flows = nile_model::flows(series);
    let priors = [30000.0, 3000.0].map(|scale| Dist::inverse_gamma(3.0, scale).unwrap());
    let model: Model<'_> = &|theta, request| nile_model::answer_at(&flows, theta, request);
    visit(Problem { shape, options, priors: &priors, model })
}

fn years(times: u64) -> Options {
    Options { times, ..Options::default() }
}
