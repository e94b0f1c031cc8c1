//! Independent runs of the sampler, with their diagnostics and predictions.

use super::Problem;
use crate::work::{in_parallel, memory, with_scratch};
use anyhow::{Result, ensure};
use emuq::calibration::{Likelihood, Prediction};
use emuq::diagnostics::{self, Summary};
use emuq::protocol::Ending;
use emuq::rng::Stream;
use emuq::smc::{self, Pool, Smc};
use emuq::target::Draws;

pub const RUNS: usize = 4;
/// The probability of a prediction's interval, which is that of a [`Summary`]'s.
pub const LEVEL: f64 = 0.9;

#[derive(Clone, Copy)]
pub struct Sampling {
    /// In each run.
    pub particles: usize,
    pub mixing: f64,
    pub seed: u64,
}

pub struct Posterior {
    pub sampling: Sampling,
    /// The runs take turns, so that any leading part is a fair sample.
    pub draws: Vec<f64>,
    pub reports: Vec<smc::Report>,
    pub pool: Pool,
    /// One for each input.
    pub summaries: Vec<Summary>,
    /// One for each of the source's outputs.
    pub predictions: Vec<Prediction>,
}

impl Sampling {
    fn run(self, problem: &Problem<'_>, run: usize) -> Result<(smc::Report, Vec<f64>)> {
        let (source, dim) = (problem.source, problem.inputs.len());
        let (likelihood, shape) =
            (Likelihood::new(source, &problem.goals)?, smc::Shape::new(dim, self.particles));
        let seed = Stream::new(self.seed, run as u64).word();
        let options = smc::Options { seed, mixing: self.mixing, ..Default::default() };
        let mut block = memory(shape.check()?.block_words())?;
        let smc = with_scratch(source.scratch_words(0).max(shape.scratch_words()), |work| {
            let mut smc = Smc::init(&mut block, work, shape, &options, &problem.priors)?;
            likelihood.drive(work, &mut smc, usize::MAX).map(|_| smc)
        })?;
        let (report, mut draws) = (smc.report()?, memory(dim * self.particles)?);
        ensure!(report.ending == Ending::Complete, "the sampler gave up. {report}");
        smc.copy_draws(&mut draws)?;
        Ok((report, draws))
    }
}

impl Posterior {
    pub fn find(problem: &Problem<'_>, sampling: Sampling) -> Result<Self> {
        let (dim, length) = (problem.inputs.len(), sampling.particles);
        let runs =
            in_parallel("sampling", &Vec::from_iter(0..RUNS), |&run| sampling.run(problem, run))?;
        let (reports, columns): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        let turns =
            (0..length).flat_map(|draw| columns.iter().map(move |x| &x[draw * dim..][..dim]));
        let draws = Vec::from_iter(turns.flatten().copied());

        let shape = diagnostics::Shape { dim, length, chains: RUNS, interleaved: true };
        let (mut summaries, mut predictions) = (vec![Summary::UNDEFINED; dim], Vec::new());
        let words = problem.source.scratch_words(RUNS * length).max(shape.scratch_words());
        with_scratch(words, |work| {
            diagnostics::summarise(work, shape, &draws, &mut summaries)?;
            let likelihood = Likelihood::new(problem.source, &problem.goals)?;
            likelihood.predict(work, LEVEL, &draws, &mut |_, found| predictions.push(found))
        })?;
        let pool = Pool::of(&reports, &summaries)?;
        Ok(Self { sampling, draws, reports, pool, summaries, predictions })
    }
}
