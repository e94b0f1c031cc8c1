//! NUTS, with or without tempering, on a likelihood written in dual numbers.

use crate::importance::Estimate;
use emuq::diagnostics::Summary;
use emuq::dual::{self, Dual};
use emuq::mcmc::{Mcmc, Options, Report, Shape};
use emuq::{Workspace, dist::Dist};

#[derive(Clone, Copy)]
pub struct Effort {
    /// 1 for plain NUTS.
    pub temperatures: usize,
    pub chains: usize,
    pub warmup: u64,
    pub draws: usize,
    /// Tempering mixes by iterations, so many short trajectories do more than a few long ones.
    pub max_depth: usize,
}

impl Effort {
    pub const CUBIC: Self =
        Self { temperatures: 12, chains: 4, warmup: 400, draws: 1000, max_depth: 4 };
    pub const VARIANT: Self = Self { warmup: 1000, draws: 3000, max_depth: 7, ..Self::CUBIC };

    pub fn quick(self) -> Self {
        Self { warmup: 150, draws: 250, ..self }
    }
}

pub struct Chains {
    pub report: Report,
    pub summaries: Vec<Summary>,
    /// The lowest rate of swaps between neighbouring temperatures; NaN without tempering.
    pub swaps: f64,
    /// Each chain's draws, one after another.
    pub draws: Vec<Vec<f64>>,
}

impl Chains {
    pub fn run<const N: usize>(
        priors: &[Dist; N],
        log_likelihood: &dyn Fn([Dual<N>; N]) -> Dual<N>,
        Effort { temperatures, chains, warmup, draws, max_depth }: Effort,
    ) -> emuq::Result<Self> {
        let shape =
            Shape { gradient: true, temperatures, chains, keep: draws, max_depth, ..Shape::new(N) };
        let options = Options { warmup, draws: draws as u64, ..Options::default() };
        let mut block = vec![0; shape.block_words()];
        let mut mcmc = Mcmc::init(&mut block, shape, &options, priors)?;
        let report = mcmc.sample(
            &mut Workspace::new(&mut vec![0; shape.scratch_words()]),
            &mut |x, slopes| dual::gradient(log_likelihood, x, slopes).unwrap_or(f64::NAN),
            &mut |_| {},
        )?;
        let mut swaps = f64::NAN;
        for chain in 0..chains {
            swaps = mcmc.ladder(chain)?.fold(swaps, |least, rung| least.min(rung.swaps));
        }
        let draws = (0..chains).map(|chain| mcmc.draws(chain).to_vec()).collect();
        Ok(Self { report, summaries: mcmc.summaries().collect(), swaps, draws })
    }

    pub fn means(&self) -> Vec<f64> {
        self.summaries.iter().map(|summary| summary.mean).collect()
    }

    /// Each chain's mean of a function of the parameters.
    pub fn chain_means(&self, function: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        let mean = |draws: &Vec<f64>| {
            let points = draws.chunks(self.summaries.len());
            points.clone().map(&function).sum::<f64>() / points.len() as f64
        };
        self.draws.iter().map(mean).collect()
    }
}

/// The mean of independent chains' answers, with an error from their scatter.
pub fn pool(answers: &[f64]) -> Estimate {
    let count = answers.len() as f64;
    let value = answers.iter().sum::<f64>() / count;
    let squares: f64 = answers.iter().map(|answer| (answer - value).powi(2)).sum();
    Estimate { value, error: (squares / (count * (count - 1.0))).sqrt() }
}
