//! The whole calculation, from the permeability's covariance to the distribution of the flux.

use crate::emulate::{self, FieldResult, Predictions};
use crate::ensemble::{self, Ensemble};
use crate::simulator::Simulator;
use emuq::{
    Level, Result, design, dist::Dist, field::Expansion, posterior::Estimate, rng::Stream,
    uncertainty,
};

const RAYLEIGH: f64 = 60.0;
const SEED: u64 = 1;

#[derive(Clone, Copy)]
pub struct Sizes {
    /// Along each side.
    pub cells: usize,
    pub inputs: usize,
    pub training: usize,
    pub test: usize,
    /// In each sample of the inputs that the emulator is drawn on.
    pub points: usize,
}

impl Sizes {
    pub const FULL: Self = Self { cells: 24, inputs: 16, training: 118, test: 1000, points: 1024 };
    pub const QUICK: Self = Self { cells: 12, inputs: 8, training: 118, test: 300, points: 128 };
}

/// One emulator of the flux.
pub struct FluxResult {
    pub predictions: Predictions,
    /// At each of the study's thresholds.
    pub cdf: Vec<Estimate>,
}

pub struct Study {
    pub sizes: Sizes,
    /// Of the variance of ln K, in its first 8, 16 and 32 modes.
    pub shares: [f64; 3],
    pub training: Ensemble,
    pub test: Ensemble,
    pub concentration: FieldResult,
    pub stream: FieldResult,
    /// Values of the flux. That at [`Self::ATOM`] is the no-flow value, and the one before is just less.
    pub thresholds: Vec<f64>,
    pub plain: FluxResult,
    pub by_regime: FluxResult,
}

impl Study {
    pub const ATOM: usize = 20;

    pub fn run(sizes: Sizes) -> Result<Self> {
        let (simulator, dim) = (Simulator::new(sizes.cells, RAYLEIGH), sizes.inputs);
        let block = ensemble::permeability(&simulator)?;
        let expansion = Expansion::view(&block)?;
        let (mut design, mut sample) =
            (vec![0.0; dim * sizes.training], vec![0.0; dim * sizes.test]);
        design::sobol_through(&vec![Dist::normal(0.0, 1.0)?; dim], SEED, 0, &mut design)?;
        Stream::new(SEED, 0).normals(Level::best(), &mut sample);
        let training = Ensemble::run(&simulator, expansion, (&design, dim), SEED + 1)?;
        let test = Ensemble::run(&simulator, expansion, (&sample, dim), SEED + 2)?;

        let still = simulator.still_flux();
        let mut thresholds: Vec<_> =
            (0..150).map(|at| still + 0.01 * (at - Self::ATOM as i32) as f64).collect();
        thresholds[Self::ATOM - 1] = still.next_down();
        let options = uncertainty::Options { points: sizes.points, ..Default::default() };
        let score = |block: Vec<u64>| -> Result<_> {
            let cdf = emulate::distribution(&block, &options, &thresholds)?;
            Ok(FluxResult { predictions: Predictions::new(&block, &test, test.fluxes())?, cdf })
        };
        Ok(Self {
            sizes,
            shares: [8, 16, 32].map(|count| expansion.share(count)),
            concentration: FieldResult::new(&training, &test, |run| &run.concentration)?,
            stream: FieldResult::new(&training, &test, |run| &run.stream)?,
            plain: score(emulate::plain_flux(&training)?)?,
            by_regime: score(emulate::by_regime(
                &training,
                |run| run.is_still().into(),
                &training.fluxes(),
            )?)?,
            thresholds,
            training,
            test,
        })
    }

    /// The share of the test runs whose flux is at most each threshold.
    pub fn test_cdf(&self) -> Vec<f64> {
        self.thresholds.iter().map(|&cut| self.test.share(|run| run.flux <= cut)).collect()
    }
}

impl FluxResult {
    /// The probability of exactly the no-flow value.
    pub fn atom(&self) -> f64 {
        self.cdf[Study::ATOM].value - self.cdf[Study::ATOM - 1].value
    }
}

/// The position of the value with this share of the others below it.
pub fn rank(values: &[f64], share: f64) -> usize {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order[(share * (values.len() - 1) as f64).round() as usize]
}

pub fn median(values: &[f64]) -> f64 {
    values[rank(values, 0.5)]
}
