//! One row of the table: a simulator fitted to a series, with or without a discrepancy.

use crate::benchmark::{Map, NOISE, Series, TRUTH};
use emuq::dist::Dist;
use emuq::protocol::AskTell;
use emuq::state_space::discrepancy::{Discrepancy, Method, Options, Shape};
use emuq::state_space::gibbs::{self, ParticleGibbs};
use emuq::{Result, Workspace};
use std::time::Instant;

/// The sweeps of particle Gibbs, and those that are dropped.
const SWEEPS: (usize, usize) = (700, 200);

/// A fit's figures. Errors are root mean squares.
#[derive(Clone, Copy)]
pub struct Score {
    pub state_error: f64,
    pub transition_error: f64,
    pub noise: f64,
    /// The share of the test states at which the 95% band holds the true discrepancy.
    pub coverage: f64,
    /// The band's mean standard deviation there.
    pub band: f64,
    pub seconds: f64,
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    mean(a.iter().zip(b).map(|(a, b)| (a - b).powi(2))).sqrt()
}

pub fn true_discrepancy(map: Map, x: &[f64]) -> Vec<f64> {
    x.iter().map(|&x| TRUTH.at(x) - map.at(x)).collect()
}

/// Smooths with the simulator as it is, and the true noise.
pub fn without_discrepancy(series: &Series, map: Map, test: &[f64], seed: u64) -> Result<Score> {
    let (times, work) = (series.states.len(), &mut Workspace::new(&mut []));
    let length = SWEEPS.0 - SWEEPS.1;
    let shape = gibbs::Shape { chains: 1, length, ..gibbs::Shape::new(0, 1, times) };
    let warmup = Some(SWEEPS.1);
    let options = gibbs::Options { transition_density: true, warmup, seed, ..Default::default() };
    let (mut block, start) = (vec![0; shape.block_words()], Instant::now());
    let mut run = ParticleGibbs::init(&mut block, work, shape, &options, &[] as &[Dist])?;
    run.run(work, |request| series.answer(map, NOISE, request))?;
    let seconds = start.elapsed().as_secs_f64();
    let states: Vec<_> = run.summaries().map(|state| state.mean).collect();
    Ok(Score {
        state_error: distance(&states, &series.states),
        transition_error: distance(&true_discrepancy(map, test), &vec![0.0; test.len()]),
        noise: NOISE,
        coverage: f64::NAN,
        band: f64::NAN,
        seconds,
    })
}

/// A learned discrepancy.
pub struct Fit {
    pub block: Vec<u64>,
    pub map: Map,
    seconds: f64,
}

impl Fit {
    /// Fits with the default domain and priors.
    pub fn new(series: &Series, map: Map, method: Method, seed: u64) -> Result<Self> {
        let (sweeps, warmup) = (method == Method::Gibbs).then_some(SWEEPS).unzip();
        Self::with(series, map, &Options { method, sweeps, warmup, seed, ..Options::default() })
    }

    pub fn with(series: &Series, map: Map, options: &Options<'_>) -> Result<Self> {
        let shape = Shape::dynamics(1, series.states.len());
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let start = Instant::now();
        Discrepancy::init(&mut block, shape, options, &[])?
            .run(&mut Workspace::new(&mut scratch), |request| series.answer(map, 0.0, request))?;
        Ok(Self { block, map, seconds: start.elapsed().as_secs_f64() })
    }

    /// The discrepancy's means and standard deviations.
    pub fn predict(&mut self, x: &[f64]) -> Result<[Vec<f64>; 2]> {
        let run = Discrepancy::view(&mut self.block)?;
        let mut scratch = vec![0; run.shape().scratch_words()];
        let [mut mean, mut sd] = [x.to_vec(), x.to_vec()];
        run.predict(&mut Workspace::new(&mut scratch), x, &mut mean, &mut sd)?;
        Ok([mean, sd])
    }

    pub fn score(&mut self, series: &Series, test: &[f64]) -> Result<Score> {
        let ([learned, sd], truth) = (self.predict(test)?, true_discrepancy(self.map, test));
        let run = Discrepancy::view(&mut self.block)?;
        let [mut states, mut spread] = [series.states.clone(), series.states.clone()];
        run.states(&mut states, &mut spread)?;
        let covered = |at: usize| f64::from((learned[at] - truth[at]).abs() < 1.96 * sd[at]);
        Ok(Score {
            state_error: distance(&states, &series.states),
            transition_error: distance(&learned, &truth),
            noise: run.scales(0)?.noise,
            coverage: mean((0..test.len()).map(covered)),
            band: mean(sd.iter().copied()),
            seconds: self.seconds,
        })
    }
}
