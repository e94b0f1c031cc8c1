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
        switch.fit(work, &Sides(sides), belief, starts)
    }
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
