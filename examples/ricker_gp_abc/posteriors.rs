//! The Ricker model's posterior, by GP-ABC and by chains on the synthetic likelihood.

use crate::ricker::{Ricker, SUMMARIES, priors};
use emuq::abc::emulated::{self, GpAbc, Wave};
use emuq::abc::likelihood::{self, Chains, Comparison, Estimator, Replication};
use emuq::protocol::AskTell;
use emuq::target::Draws;
use emuq::{Result, Workspace, mcmc};

const SYNTHETIC: Replication = Replication::new(Estimator::Synthetic, SUMMARIES);

/// Each parameter's mean and standard deviation.
pub type Moments = [(f64, f64); 3];

pub fn moments(draws: &[f64]) -> Moments {
    std::array::from_fn(|parameter| {
        let (values, count) = (draws[parameter..].iter().step_by(3), (draws.len() / 3) as f64);
        let mean = values.clone().sum::<f64>() / count;
        (mean, (values.map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt())
    })
}

pub struct Emulated {
    pub report: emulated::Report,
    pub waves: Vec<Wave>,
    /// Each point's wave, parameters and log-likelihood.
    pub points: Vec<(usize, Vec<f64>, f64)>,
    pub draws: Vec<f64>,
}

impl Emulated {
    /// The defaults, with no more waves than fit in 175,000 simulations.
    pub fn run(model: &Ricker, seed: u64) -> Result<Self> {
        let shape = emulated::Shape { waves: 5, ..emulated::Shape::new(3, SYNTHETIC) };
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let (options, data) =
            (emulated::Options { seed, ..Default::default() }, Comparison::new(&model.observed));
        let mut abc = GpAbc::init(&mut block, shape, &options, &priors()?, &data)?;
        abc.run(&mut Workspace::new(&mut scratch), |request| model.simulate(request))?;
        let report = abc.report()?;
        Ok(Self {
            report,
            waves: (1..=report.waves).map(|wave| abc.wave(wave)).collect::<Result<_>>()?,
            points: abc
                .points()
                .map(|(wave, x, point)| (wave, x.to_vec(), point.smoothed))
                .collect(),
            draws: abc.draws().to_vec(),
        })
    }

    /// The largest error of a mean, in the reference's sds, and the largest relative error of an sd.
    pub fn errors(&self, reference: &Moments) -> [f64; 2] {
        let pairs = || moments(&self.draws).into_iter().zip(reference);
        let shifts = pairs().map(|(found, wanted)| (found.0 - wanted.0).abs() / wanted.1);
        let stretches = pairs().map(|(found, wanted)| (found.1 / wanted.1 - 1.0).abs());
        [shifts.fold(0.0, f64::max), stretches.fold(0.0, f64::max)]
    }
}

/// Four chains from the prior, with the paper's 500 replicates.
pub fn chains(model: &Ricker, draws: usize) -> Result<(likelihood::Report, Vec<f64>)> {
    let shape = likelihood::Shape::new(3, Replication { replicates: 500, ..SYNTHETIC });
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let options =
        mcmc::Options { warmup: draws.min(200) as u64, draws: draws as u64, ..Chains::options() };
    let data = Comparison::new(&model.observed);
    let mut chains = Chains::init(&mut block, shape, &options, &priors()?, &data)?;
    chains.run(&mut Workspace::new(&mut scratch), |request| model.simulate(request))?;
    let mut kept = vec![0.0; 3 * chains.draws_shape().1];
    chains.copy_draws(&mut kept)?;
    Ok((chains.report()?, kept))
}
