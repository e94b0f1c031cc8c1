//! Emulators whose truth is known, and scratch of exactly the queried size that starts as NaN.

use emuq::dist::Dist;
use emuq::emulator::{Of, Surrogate};
use emuq::gp::{self, Gp, Kernel, Shape, Trend};
use emuq::posterior::Estimate;
use emuq::rng::Stream;
use emuq::{Result, Workspace};
use std::fmt;

pub fn with_scratch<R>(words: usize, call: impl FnOnce(&mut Workspace<'_>) -> R) -> R {
    call(&mut Workspace::new(&mut vec![u64::MAX; words]))
}

pub fn unit_priors(dim: usize) -> Vec<Dist> {
    vec![Dist::uniform(0.0, 1.0).unwrap(); dim]
}

pub fn random_points(seed: u64, dim: usize, n: usize) -> Vec<f64> {
    let mut stream = Stream::new(seed, 0);
    (0..dim * n).map(|_| stream.uniform()).collect()
}

pub fn sobol_points(priors: &[Dist], seed: u64, n: usize) -> Vec<f64> {
    let mut x = vec![0.0; priors.len() * n];
    emuq::design::sobol_through(priors, seed, 0, &mut x).unwrap();
    x
}

pub fn holds(estimate: &Estimate, truth: f64) -> bool {
    (estimate.lower..=estimate.upper).contains(&truth)
}

/// A Matérn 5/2 process with these hyperparameters.
pub fn stated(lengthscale: &[f64], variance: f64, nugget: f64) -> gp::Options<'_> {
    gp::Options { kernel: Kernel::Matern52, lengthscale, variance, nugget, ..Default::default() }
}

/// The block of a fitted process.
pub struct Fitted(pub Vec<u64>);

impl Fitted {
    pub fn new(trend: Trend, options: &gp::Options<'_>, x: &[f64], y: &[f64]) -> Self {
        let shape = Shape::new(x.len() / y.len(), y.len(), trend);
        let mut block = vec![0; shape.block_words::<f64>()];
        with_scratch(shape.fit_words(), |work| {
            Gp::fit(&mut block, work, shape, options, x, y).unwrap();
        });
        Self(block)
    }

    /// A constant trend, and every hyperparameter estimated.
    pub fn of(dim: usize, x: &[f64], simulator: impl Fn(&[f64]) -> f64) -> Self {
        let y: Vec<_> = x.chunks(dim).map(simulator).collect();
        Self::new(Trend::Constant, &gp::Options::default(), x, &y)
    }

    pub fn gp(&self) -> Gp<'_> {
        Gp::view(&self.0).unwrap()
    }

    /// The mean and covariance at the points.
    pub fn joint(&self, x: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (gp, n) = (self.gp(), x.len() / self.gp().dim());
        let (mut mean, mut covariance) = (vec![0.0; n], vec![0.0; n * n]);
        with_scratch(gp.joint_words(n), |work| gp.covariance(work, x, &mut mean, &mut covariance))
            .unwrap();
        (mean, covariance)
    }
}

/// Columns of draws from the process of [`stated`] with unit variance, before any runs.
pub fn prior_draws(dim: usize, length: f64, x: &[f64], seed: u64, count: usize) -> Vec<f64> {
    let remote = Fitted::new(Trend::Zero, &stated(&[length], 1.0, 0.0), &vec![1e3; dim], &[0.0]);
    let (gp, n) = (remote.gp(), x.len() / dim);
    let (mut draws, stream) = (vec![0.0; n * count], &mut Stream::new(seed, 1));
    with_scratch(gp.joint_words(n), |work| gp.draw(work, x, stream, &mut draws)).unwrap();
    draws
}

/// What is done to each value of a [`Bundle`]'s processes.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Identity,
    Exponential,
    /// Values below this become it. Only the draws are changed.
    Floor(f64),
}

/// An emulator with one process for each output.
pub struct Bundle<'a> {
    pub parts: Vec<Gp<'a>>,
    pub link: Link,
    /// Whether it offers its covariances, which are those of the processes.
    pub open: bool,
}

impl<'a> Bundle<'a> {
    pub fn new(parts: &[&'a Fitted], link: Link, open: bool) -> Self {
        Self { parts: parts.iter().map(|part| part.gp()).collect(), link, open }
    }

    /// Shows `visit` each result's position, and its process's mean and variance.
    fn each(
        &self,
        work: &mut Workspace<'_>,
        (of, x): (Of, &[f64]),
        mut visit: impl FnMut(usize, f64, f64),
    ) -> Result<()> {
        let [mut mean, mut variance] = [(); 2].map(|()| vec![0.0; x.len() / self.dim()]);
        for (output, part) in self.parts.iter().enumerate() {
            Surrogate::predict(part, work, of, x, &mut mean, &mut variance)?;
            (0..mean.len())
                .for_each(|at| visit(at * self.outputs() + output, mean[at], variance[at]));
        }
        Ok(())
    }

    fn linked(&self, value: f64) -> f64 {
        match self.link {
            Link::Identity => value,
            Link::Exponential => value.exp(),
            Link::Floor(floor) => value.max(floor),
        }
    }
}

impl Surrogate for Bundle<'_> {
    fn dim(&self) -> usize {
        self.parts[0].dim()
    }
    fn outputs(&self) -> usize {
        self.parts.len()
    }
    fn runs(&self) -> usize {
        self.parts[0].runs()
    }
    fn range(&self) -> (&[f64], &[f64]) {
        self.parts[0].range()
    }
    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        out.write_str("a bundle")
    }
    fn scratch_words(&self) -> usize {
        self.parts.iter().map(Surrogate::scratch_words).max().unwrap()
    }
    fn joint_words(&self, points: usize) -> usize {
        self.parts.iter().map(|part| part.joint_words(points)).max().unwrap()
    }
    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.predict(work, Of::Function, x, mean, &mut vec![0.0; mean.len()])
    }
    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        means: &mut [f64],
        variances: &mut [f64],
    ) -> Result<()> {
        self.each(work, (of, x), |at, mean, variance| {
            let skewed = (mean + 0.5 * variance).exp();
            (means[at], variances[at]) = match self.link {
                Link::Exponential => (skewed, skewed * skewed * variance.exp_m1()),
                _ => (mean, variance),
            };
        })
    }
    fn quantile(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let z = emuq::math::normal::quantile(p);
        self.each(work, (of, x), |at, mean, var| out[at] = self.linked(mean + z * var.sqrt()))
    }
    fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let latent = |y: f64| if self.link == Link::Exponential { y.ln() } else { y };
        self.each(work, (Of::Run, x), |at, mean, var| out[at] = (latent(y[at]) - mean) / var.sqrt())
    }
    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        let mut own = vec![0.0; draws.len() / self.outputs()];
        for (output, part) in self.parts.iter().enumerate() {
            part.draw(work, x, stream, &mut own)?;
            let places = draws[output..].iter_mut().step_by(self.outputs());
            places.zip(&own).for_each(|(place, &value)| *place = self.linked(value));
        }
        Ok(())
    }
    fn covariance_of(
        &self,
        work: &mut Workspace<'_>,
        output: usize,
        x: &[f64],
        mean: &mut [f64],
        matrix: &mut [f64],
    ) -> Result<()> {
        if self.open {
            self.parts[output].covariance(work, x, mean, matrix)
        } else {
            self.covariance(work, x, mean, matrix)
        }
    }
}
