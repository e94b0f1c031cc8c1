//! The distribution of `f(X)` under the priors, with bands for the emulator's own uncertainty,
//! after Oakley and O'Hagan (2002).
//!
//! Each posterior realisation is a possible simulator, and gives its own mean, variance, quantiles
//! and distribution function. Nothing is smoothed, so an atom in the realisations stays an atom.

mod band;
mod grid;

pub use grid::{thresholds, thresholds_words};

use crate::design::{Prior, check_priors, parameters, sobol_through};
use crate::emulator::{Of, Surrogate};
use crate::error::{check_columns, check_count, check_length};
use crate::linalg::vector::all_finite;
use crate::memory::layout;
use crate::posterior::{
    Estimate, MAX_JOINT, Marginals, buffer_len, check_level, each_realisation, student_multiplier,
    words_around,
};
use crate::real::{check_each, check_finite};
use crate::rng::{Purpose, Stream};
use crate::{Result, Workspace, ensure};

/// Samples of the priors. Each has an equal share of the realisations.
const SAMPLES: usize = 8;

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Points in each of the eight samples of the priors, best a power of two. The cost is cubic.
    pub points: usize,
    /// Realisations in all, which are rounded up to a multiple of eight.
    pub realisations: usize,
    /// The probability of each band.
    pub level: f64,
    /// [`Of::Run`] adds normal noise of a run's variance to every value.
    pub of: Of,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { points: 1024, realisations: 400, level: 0.95, of: Of::Function, seed: 0 }
    }
}

/// What is wanted of the distribution, besides its mean and variance.
#[derive(Clone, Copy, Default)]
pub struct Questions<'a> {
    /// The probabilities of the quantiles.
    pub probabilities: &'a [f64],
    /// Where to evaluate the distribution function: a column for each output.
    pub thresholds: &'a [f64],
}

/// Where the answers go. Each has a column for each output.
pub struct Answers<'a> {
    /// The mean of `f(X)`.
    pub mean: &'a mut [Estimate],
    /// Its variance.
    pub variance: &'a mut [Estimate],
    /// Its quantile at each probability.
    pub quantiles: &'a mut [Estimate],
    /// The probability that it is at or below each threshold.
    pub cdf: &'a mut [Estimate],
}

#[derive(Clone, Copy)]
struct Plan {
    dim: usize,
    outputs: usize,
    points: usize,
    /// Realisations on each sample.
    each: usize,
    /// Statistics of each output.
    statistics: usize,
}

impl Plan {
    fn new(emulator: &dyn Surrogate, options: &Options, asked: usize) -> Result<Self> {
        check_level(options.level)?;
        let realisations = check_count("realisations", options.realisations as u64, 16, 100_000)?;
        Ok(Self {
            dim: emulator.dim(),
            outputs: emulator.outputs(),
            points: check_count("points", options.points as u64, 16, MAX_JOINT)?,
            each: realisations.div_ceil(SAMPLES),
            statistics: asked.saturating_add(2),
        })
    }
}

layout! {
    struct Scratch(plan: Plan) {
        x: f64 = [plan.points, plan.dim],
        marginals: f64 = [3, plan.points, plan.outputs],
        draws: f64 = [buffer_len(plan.points.saturating_mul(plan.outputs), plan.each)],
        values: f64 = [plan.points],
        /// Each statistic of each output in each realisation.
        found: f64 = [plan.outputs, plan.statistics, SAMPLES, plan.each],
    }
}

/// Scratch for [`propagate`], with this many probabilities, and thresholds for each output.
pub fn propagate_words(
    emulator: &dyn Surrogate,
    options: &Options,
    probabilities: usize,
    thresholds: usize,
) -> Result<usize> {
    let plan = Plan::new(emulator, options, probabilities.saturating_add(thresholds))?;
    Ok(words_around(emulator, Scratch::words(plan), plan.points))
}

/// Describes each output's distribution when the inputs follow independent `priors`.
///
/// A quantile's estimate is its median over realisations, so one that lies in an atom is exactly
/// that atom. The other estimates are means over realisations.
pub fn propagate(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    options: &Options,
    priors: &[impl Prior],
    questions: Questions<'_>,
    out: Answers<'_>,
) -> Result<()> {
    check_length("priors", parameters(priors), emulator.dim())?;
    check_priors(priors)?;
    let (quantiles, cuts) = questions.check(&out, emulator.outputs())?;
    work.require(propagate_words(emulator, options, quantiles, cuts)?)?;
    let plan = Plan::new(emulator, options, quantiles + cuts)?;
    let (own, mut work) = work.split(Scratch::words(plan))?;
    let mut scratch = Scratch::carve(own, plan);
    for sample in 0..SAMPLES {
        work.watch.reach(sample, SAMPLES)?;
        sobol_through(priors, options.seed, (sample * plan.points) as u64, scratch.x)?;
        scratch.realise(emulator, &mut work, (options, plan), questions, sample)?;
    }
    let finite = all_finite(work.level, scratch.found);
    ensure!(finite, Numerical, "the emulator's outputs are too large to square");
    let multiplier = student_multiplier(options.level, SAMPLES - 1)?;
    for (index, found) in scratch.found.chunks_exact_mut(SAMPLES * plan.each).enumerate() {
        let output = index / plan.statistics;
        let (place, median) = match index % plan.statistics {
            0 => (&mut out.mean[output], false),
            1 => (&mut out.variance[output], false),
            at if at - 2 < quantiles => (&mut out.quantiles[output * quantiles + at - 2], true),
            at => (&mut out.cdf[output * cuts + at - 2 - quantiles], false),
        };
        *place = band::summarise(found, median, options.level, multiplier);
    }
    Ok(())
}

impl Questions<'_> {
    /// The numbers of quantiles and thresholds for each output.
    fn check(&self, out: &Answers<'_>, outputs: usize) -> Result<(usize, usize)> {
        let template = "{}[{}] is {}, but must be inside (0, 1)";
        check_each("probabilities", self.probabilities, template, |p| p > 0.0 && p < 1.0)?;
        check_finite("thresholds", self.thresholds)?;
        check_length("mean", out.mean.len(), outputs)?;
        check_length("variance", out.variance.len(), outputs)?;
        let quantiles = self.probabilities.len();
        check_length("quantiles", out.quantiles.len(), quantiles.saturating_mul(outputs))?;
        check_length("cdf", out.cdf.len(), self.thresholds.len())?;
        Ok((quantiles, check_columns("thresholds", self.thresholds.len(), outputs)?))
    }
}

impl Scratch<'_> {
    /// Finds the statistics of each realisation on the sample in `x`.
    fn realise(
        &mut self,
        emulator: &dyn Surrogate,
        work: &mut Workspace<'_>,
        (options, plan): (&Options, Plan),
        Questions { probabilities, thresholds }: Questions<'_>,
        sample: usize,
    ) -> Result<()> {
        let (level, Plan { outputs, points, each, statistics, .. }) = (work.level, plan);
        let noise: &[f64] = match options.of {
            Of::Run => Marginals::predict(emulator, work, self.x, self.marginals)?.noise,
            Of::Function => &[],
        };
        let [mut stream, mut noises] = [Purpose::Realisation, Purpose::Noise]
            .map(|purpose| Stream::keyed(options.seed, purpose, sample as u64));
        let cuts = thresholds.len() / outputs;
        each_realisation(emulator, work, (self.x, &mut stream), (each, self.draws), |draw, y| {
            for output in 0..outputs {
                if !noise.is_empty() {
                    noises.normals(level, self.values);
                }
                for (value, at) in self.values.iter_mut().zip((output..).step_by(outputs)) {
                    *value = y[at] + noise.get(at).map_or(0.0, |&noise| libm::sqrt(noise) * *value);
                }
                if statistics > 2 {
                    self.values.sort_unstable_by(f64::total_cmp);
                }
                let values = &*self.values;
                let quantiles = probabilities.iter().map(|&p| band::quantile(values, p));
                let cdf = thresholds[output * cuts..][..cuts]
                    .iter()
                    .map(|&cut| values.partition_point(|&y| y <= cut) as f64 / points as f64);
                let first = (output * statistics * SAMPLES + sample) * each + draw;
                let places = self.found[first..].iter_mut().step_by(SAMPLES * each);
                let found = band::moments(values).into_iter().chain(quantiles).chain(cdf);
                places.zip(found).for_each(|(place, value)| *place = value);
            }
        })
    }
}
