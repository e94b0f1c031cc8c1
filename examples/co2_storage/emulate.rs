//! Fitting the emulators, and scoring them on runs that they have not seen.

use crate::ensemble::Ensemble;
use crate::simulator::Run;
use emuq::emulator::{Components, Emulator, Of, RegimeOptions, Regimes};
use emuq::field::{self, Expansion, Keep};
use emuq::gp::{Gp, Options, Shape, Trend};
use emuq::uncertainty::{self, Answers, Questions};
use emuq::{Level, Result, Workspace, dist::Dist, posterior::Estimate};

pub const COMPONENTS: usize = 6;

/// The block that `fit` fills, given the sizes of block and scratch.
fn fitted(
    (block, scratch): (usize, usize),
    fit: impl FnOnce(&mut [u64], &mut Workspace<'_>) -> Result<()>,
) -> Result<Vec<u64>> {
    let mut block = vec![0; block];
    fit(&mut block, &mut Workspace::new(&mut vec![0; scratch])).map(|()| block)
}

fn shape(training: &Ensemble) -> Shape {
    Shape::new(training.members[0].inputs.len(), training.members.len(), Trend::Automatic)
}

/// One Gaussian process for the flux.
pub fn plain_flux(training: &Ensemble) -> Result<Vec<u64>> {
    let (shape, x, y) = (shape(training), training.inputs(), training.fluxes());
    fitted((shape.block_words::<f64>(), shape.fit_words()), |block, work| {
        Gp::fit(block, work, shape, &Options::default(), &x, &y).map(drop)
    })
}

/// A classifier of each run's `regime`, and a Gaussian process for `y` within each.
pub fn by_regime(training: &Ensemble, regime: fn(&Run) -> i32, y: &[f64]) -> Result<Vec<u64>> {
    let (shape, x, options) = (shape(training), training.inputs(), RegimeOptions::default());
    let labels: Vec<i32> = training.runs().map(regime).collect();
    let count = options.regimes(Some(&labels))?;
    fitted((Regimes::block_words(shape, count), Regimes::fit_words(shape, count)), |block, work| {
        Regimes::fit(block, work, shape, &options, &x, y, Some(&labels)).map(drop)
    })
}

/// The same components as in `plain`, but each emulated by the way that the fluid turns.
fn components_by_regime(training: &Ensemble, plain: Expansion<'_>, y: &[f64]) -> Result<Vec<u64>> {
    let mut coefficients = vec![0.0; training.members.len() * plain.count()];
    plain.coefficients(Level::best(), y, &mut coefficients)?;
    let part = |mode: usize| {
        let own: Vec<f64> = coefficients.chunks(plain.count()).map(|run| run[mode]).collect();
        by_regime(training, Run::turning, &own)
    };
    let blocks = (0..plain.count()).map(part).collect::<Result<Vec<_>>>()?;
    let parts = blocks.iter().map(|block| Emulator::view(block));
    fitted((Components::join_words(plain, parts.clone())?, 0), |block, _| {
        Components::join(block, plain, parts).map(drop)
    })
}

/// An emulator's predictions for the test runs, with a column for each.
pub struct Predictions {
    pub truth: Vec<f64>,
    pub mean: Vec<f64>,
    /// The share of the true values inside their 95% intervals.
    pub coverage: f64,
}

impl Predictions {
    pub fn new(block: &[u64], test: &Ensemble, truth: Vec<f64>) -> Result<Self> {
        let (emulator, x) = (Emulator::view(block)?, test.inputs());
        let mut scratch = vec![0; emulator.scratch_words()];
        let work = &mut Workspace::new(&mut scratch);
        let [mut mean, mut lower, mut upper] = [(); 3].map(|()| vec![0.0; truth.len()]);
        emulator.mean(work, &x, &mut mean)?;
        emulator.quantile(work, Of::Run, 0.025, &x, &mut lower)?;
        emulator.quantile(work, Of::Run, 0.975, &x, &mut upper)?;
        let inside = (0..truth.len()).filter(|&at| (lower[at]..=upper[at]).contains(&truth[at]));
        Ok(Self { coverage: inside.count() as f64 / truth.len() as f64, truth, mean })
    }

    /// Of a single output.
    pub fn r_squared(&self) -> f64 {
        let average = self.truth.iter().sum::<f64>() / self.truth.len() as f64;
        1.0 - (distance(&self.truth, &self.mean) / distance(&self.truth, &[average])).powi(2)
    }
}

/// The L2 distance, with `other` repeated as far as needed.
fn distance(field: &[f64], other: &[f64]) -> f64 {
    field.iter().zip(other.iter().cycle()).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// One emulator of a field, on the test runs.
pub struct FieldScore {
    pub predictions: Predictions,
    /// Each run's relative L2 error.
    pub errors: Vec<f64>,
}

/// How well principal components emulate one field.
pub struct FieldResult {
    /// Of the training fields' variance, in the components.
    pub share: f64,
    /// Each test run's relative L2 error, were it given the training runs' mean field.
    pub errors_of_mean: Vec<f64>,
    pub plain: FieldScore,
    pub by_regime: FieldScore,
}

impl FieldResult {
    pub fn new(training: &Ensemble, test: &Ensemble, field: fn(&Run) -> &[f64]) -> Result<Self> {
        let [y, truth] =
            [training, test].map(|runs| runs.runs().flat_map(field).copied().collect::<Vec<_>>());
        let (shape, x, values) =
            (shape(training), training.inputs(), y.len() / training.members.len());
        let basis = field::Options { keep: Keep::Modes(COMPONENTS), weights: &[] };
        let plain = fitted(Components::fit_words(shape, values, basis.keep)?, |block, work| {
            Components::fit(block, work, shape, (&Options::default(), &basis), &x, &y).map(drop)
        })?;
        let relative = |guesses: &[f64]| {
            let pairs = truth.chunks(values).zip(guesses.chunks(values).cycle());
            pairs.map(|(truth, guess)| distance(truth, guess) / distance(truth, &[0.0])).collect()
        };
        let score = |block: &[u64]| {
            let predictions = Predictions::new(block, test, truth.clone())?;
            Ok(FieldScore { errors: relative(&predictions.mean), predictions })
        };
        let expansion = Components::view(&plain)?.expansion();
        Ok(Self {
            share: expansion.share(COMPONENTS),
            errors_of_mean: relative(expansion.mean()),
            plain: score(&plain)?,
            by_regime: score(&components_by_regime(training, expansion, &y)?)?,
        })
    }
}

/// The probability that the flux is at most each threshold, with its 95% band.
pub fn distribution(
    block: &[u64],
    options: &uncertainty::Options,
    thresholds: &[f64],
) -> Result<Vec<Estimate>> {
    let emulator = Emulator::view(block)?;
    let priors = vec![Dist::normal(0.0, 1.0)?; emulator.dim()];
    let mut scratch =
        vec![0; uncertainty::propagate_words(&*emulator, options, 0, thresholds.len())?];
    let ([mean, variance], mut cdf) =
        (&mut [[Estimate::default()]; 2], vec![Estimate::default(); thresholds.len()]);
    let questions = Questions { probabilities: &[], thresholds };
    let answers = Answers { mean, variance, quantiles: &mut [], cdf: &mut cdf };
    uncertainty::propagate(
        &*emulator,
        &mut Workspace::new(&mut scratch),
        options,
        &priors,
        questions,
        answers,
    )?;
    Ok(cdf)
}
