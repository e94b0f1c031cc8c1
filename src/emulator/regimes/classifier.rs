//! Probit classification: a run is on the positive side if the process, plus standard normal
//! noise, is above 0. Labels with no noise in them are the limit of a large variance.

use crate::emulator::latent::{Belief, Latent, Likelihood, Normal};
use crate::gp::{self, ESTIMATE};
use crate::math::normal;
use crate::{Result, Workspace};
use libm::{exp, sqrt};

/// The flat prior on the mean makes the evidence for separable labels grow as the standard
/// deviation does. This stops it at a variance near e¹⁰.
const LOG_VARIANCE: Normal = Normal { mean: 2.0, variance: 16.0 };
/// Noisy labels and separable ones can each have a peak of their own.
const STARTS: [f64; 2] = [10.0, 1e4];
/// With more runs than this, the first start is enough.
const MANY_RUNS: usize = 300;
/// The least share of a cavity's precision that a site adds, so that the cavity can be recovered.
const WEAKEST: f64 = 1e-7;
/// The prior standard deviation of the logarithm of [`sharpness`].
const SHARPNESS_SD: f64 = 0.3;

/// How to fit a classifier. Each hyperparameter is a value, or [`ESTIMATE`].
#[derive(Clone, Copy, Debug)]
pub struct ClassifierOptions<'a> {
    /// One length scale for each input, or one entry that applies to each.
    pub lengthscale: &'a [f64],
    /// The latent process's prior variance. The larger it is, the sharper the boundary.
    pub variance: f64,
}

impl Default for ClassifierOptions<'_> {
    fn default() -> Self {
        Self { lengthscale: &[ESTIMATE], variance: ESTIMATE }
    }
}

impl ClassifierOptions<'_> {
    pub(super) fn check(&self, dim: usize) -> Result<()> {
        let Self { lengthscale, variance } = *self;
        gp::Options { lengthscale, variance, ..Default::default() }.check(dim)
    }

    /// Fits a switch to runs whose `sides` are 1 or −1.
    pub(super) fn fit(
        &self,
        switch: &mut Latent<'_>,
        work: &mut Workspace<'_>,
        sides: &[f64],
    ) -> Result<()> {
        let Self { lengthscale, variance } = *self;
        let belief = Belief { lengthscale, variance, ..Belief::open(0.0, LOG_VARIANCE) };
        let usual = &STARTS[..if sides.len() > MANY_RUNS { 1 } else { 2 }];
        let starts = if variance == ESTIMATE { usual } else { &[variance] };
        switch.fit(work, &Sides(sides), belief, starts)?;
        if variance == ESTIMATE {
            switch.scale_mean(work, sharpness(switch, switch.gp()?.shape().dim, sides))?;
        }
        Ok(())
    }
}

/// The most probable factor on the probits, given how each run's side is predicted from the others.
///
/// Labels with no noise in them cut the prior off, and a normal posterior with the same moments
/// has a tail on the wrong side of each cut. That leaves too much doubt, so the factor is at least 1.
/// Hyperparameters flatter those predictions, so it is 1 unless each side has more runs than there
/// are of them.
fn sharpness(switch: &Latent<'_>, dim: usize, sides: &[f64]) -> f64 {
    let positive = sides.iter().filter(|&&side| side > 0.0).count();
    let trust = 1.0 - (dim + 1) as f64 / positive.min(sides.len() - positive) as f64;
    if trust <= 0.0 {
        return 1.0;
    }
    let log_posterior = |log_factor: f64| {
        let probits = sides.iter().enumerate().map(|(run, side)| side * probit(switch.cavity(run)));
        let prior = normal::log_density(log_factor / (trust * SHARPNESS_SD));
        prior + probits.map(|z| normal::log_cdf(exp(log_factor) * z)).sum::<f64>()
    };
    let trials = (0..=60).map(|step| 0.02 * f64::from(step)).map(|at| (log_posterior(at), at));
    exp(trials.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1))
}

/// The normal quantile of the probability of the positive side.
pub(super) fn probit(latent: Normal) -> f64 {
    latent.mean / sqrt(1.0 + latent.variance)
}

struct Sides<'a>(&'a [f64]);

impl Likelihood for Sides<'_> {
    fn site(&self, run: usize, cavity: Normal) -> (Normal, f64) {
        let (side, total) = (self.0[run], 1.0 + cavity.variance);
        let z = side * probit(cavity);
        let log_average = normal::log_cdf(z);
        let hazard = exp(normal::log_density(z) - log_average);
        let bend = (hazard * (z + hazard)).clamp(WEAKEST, 1.0);
        let mean = cavity.mean + side * sqrt(total) * hazard / bend;
        (Normal { mean, variance: 1.0 + total * (1.0 / bend - 1.0) }, log_average)
    }
}
