//! Targets with known answers, and a run that keeps all of its draws.

use emuq::dist::{Dist, Marginal};
use emuq::mcmc::{DrawInfo, Mcmc, Move, Options, Report, Rung, Shape};
use emuq::{Result, Workspace, diagnostics};

pub type Model<'m> = &'m mut dyn FnMut(&[f64], &mut [f64]) -> f64;

pub fn nuts(dim: usize) -> Shape {
    Shape { gradient: true, ..Shape::new(dim) }
}

pub fn moving(method: Move, dim: usize) -> Shape {
    Shape { method, ..Shape::new(dim) }
}

/// NUTS with a gradient, then each move without one.
pub fn every_move(dim: usize) -> impl Iterator<Item = Shape> {
    std::iter::once(nuts(dim)).chain(Move::ALL.iter().map(move |&method| moving(method, dim)))
}

pub fn flat(dim: usize) -> Vec<Marginal> {
    vec![Marginal::FLAT; dim]
}

pub fn each(dist: Result<Dist>, dim: usize) -> Vec<Marginal> {
    vec![dist.unwrap().into(); dim]
}

pub struct Run {
    pub shape: Shape,
    pub report: Report,
    /// Every draw that was streamed, chain by chain.
    pub chains: Vec<Vec<f64>>,
    pub infos: Vec<DrawInfo>,
    /// The draws that were stored.
    pub stored: Vec<Vec<f64>>,
    pub streamed: Vec<diagnostics::Summary>,
    pub ladder: Vec<Rung>,
}

pub fn try_run(
    shape: Shape,
    options: &Options<'_>,
    priors: &[Marginal],
    model: Model<'_>,
) -> Result<Run> {
    let (mut block, mut scratch) = (vec![!0; shape.block_words()], vec![!0; shape.scratch_words()]);
    let mut mcmc = Mcmc::init(&mut block, shape, options, priors)?;
    let (mut chains, mut infos) = (vec![Vec::new(); shape.chains], Vec::new());
    let report = mcmc.sample(&mut Workspace::new(&mut scratch), model, &mut |draw| {
        chains[draw.chain].extend(draw.x);
        infos.push(draw.info);
    })?;
    let stored = (0..shape.chains).map(|chain| mcmc.draws(chain).to_vec()).collect();
    let (streamed, ladder) = (mcmc.summaries().collect(), mcmc.ladder(0)?.collect());
    Ok(Run { shape, report, chains, infos, stored, streamed, ladder })
}

pub fn run(shape: Shape, options: &Options<'_>, priors: &[Marginal], model: Model<'_>) -> Run {
    try_run(shape, options, priors, model).unwrap()
}

impl Run {
    /// The mean of a function of the draws, and its Monte Carlo error.
    pub fn mean(&self, of: &dyn Fn(&[f64]) -> f64) -> (f64, f64) {
        let values: Vec<f64> = self.chains.concat().chunks(self.shape.parameters).map(of).collect();
        let shape = diagnostics::Shape::new(1, values.len() / self.shape.chains, self.shape.chains);
        let (mut scratch, mut found) =
            (vec![0; shape.scratch_words()], [diagnostics::Summary::UNDEFINED]);
        diagnostics::summarise(&mut Workspace::new(&mut scratch), shape, &values, &mut found)
            .unwrap();
        (found[0].mean, found[0].mean_error)
    }

    /// The mean is within 4.5 errors of `expected`, and the error is below `finest`.
    #[track_caller]
    pub fn assert_mean(&self, of: &dyn Fn(&[f64]) -> f64, expected: f64, finest: f64) {
        let ((mean, error), shape) = (self.mean(of), self.shape);
        assert!(
            (mean - expected).abs() < 4.5 * error,
            "{mean} ± {error} is not {expected}: {shape:?}"
        );
        assert!(error < finest, "an error of {error} could hide a fault: {shape:?}");
    }

    /// One parameter has this mean and standard deviation.
    #[track_caller]
    pub fn assert_moments(&self, index: usize, mean: f64, sd: f64) {
        self.assert_mean(&|x| (x[index] - mean) / sd, 0.0, 0.06);
        self.assert_mean(&|x| ((x[index] - mean) / sd).powi(2), 1.0, 0.15);
    }
}

/// A Gaussian in which parameters `i` and `j` have correlation `rho^|i − j|`.
pub struct Gaussian {
    pub rho: f64,
    pub mean: Vec<f64>,
    pub sd: Vec<f64>,
}

impl Gaussian {
    pub fn standard(rho: f64, dim: usize) -> Self {
        Self { rho, mean: vec![0.0; dim], sd: vec![1.0; dim] }
    }

    /// The part of one parameter that the one before leaves unexplained, and its variance.
    fn surprise(&self, x: &[f64], index: usize) -> (f64, f64) {
        let z = |index: usize| (x[index] - self.mean[index]) / self.sd[index];
        match index {
            0 => (z(0), 1.0),
            _ => (z(index) - self.rho * z(index - 1), (1.0 - self.rho) * (1.0 + self.rho)),
        }
    }

    pub fn log_density(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let mut total = 0.0;
        for index in 0..x.len() {
            let (surprise, variance) = self.surprise(x, index);
            total -= 0.5 * surprise * surprise / variance;
            if let Some(slope) = gradient.get_mut(index) {
                *slope = -surprise / variance / self.sd[index];
                if index > 0 {
                    gradient[index - 1] += self.rho * surprise / variance / self.sd[index - 1];
                }
            }
        }
        total
    }

    pub fn run(&self, shape: Shape, options: &Options<'_>, priors: &[Marginal]) -> Run {
        run(shape, options, priors, &mut |x, gradient| self.log_density(x, gradient))
    }

    /// Samples it with the default options, and checks its margins and its whole shape.
    #[track_caller]
    pub fn assert_sampled(&self, shape: Shape, priors: &[Marginal]) -> Run {
        let (run, dim) = (self.run(shape, &Options::default(), priors), self.mean.len());
        assert!(run.report.converged(), "{}: {shape:?}", run.report);
        for index in [0, dim / 2, dim - 1] {
            run.assert_moments(index, self.mean[index], self.sd[index]);
        }
        run.assert_mean(&|x| -2.0 * self.log_density(x, &mut []) / dim as f64, 1.0, 0.05);
        run
    }
}
