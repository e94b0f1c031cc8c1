//! What the runs at a point say about the logarithm of the noise variance there.
//!
//! Their scatter is a scaled χ², and their average differs from what the other points predict by
//! a normal error, which is all that a lone run has. Using that likelihood, and not the logarithm
//! of a sample variance, avoids the logarithm's bias: a factor of 3.6 for two runs.

use super::Pool;
use crate::emulator::latent::{Latent, Likelihood, Normal};
use crate::math::normal;
use libm::{exp, log, sqrt};

/// The trapezium rule has this many nodes on each side of the mode, half a deviation apart.
const NODES: i32 = 16;
/// The furthest that a site lies from the posterior. It tames runs whose likelihood has no bend.
const FURTHEST: f64 = 10.0;
/// The prior of the log variance rises as this power of the variance, shared among the points.
/// Without replicates the likelihood is flat towards no noise, and a fit would slide there.
const LIFT: f64 = 1.0;

/// The posterior mean of a variance, given that of its logarithm. The correction is held to a
/// factor of e², or it would be all tail far from the runs.
pub(super) fn expected(log_noise: Normal) -> f64 {
    exp(log_noise.mean + 0.5 * log_noise.variance.min(4.0)).clamp(1e-280, 1e280)
}

pub(super) struct Scatter<'a, 'l> {
    pub pools: &'a [Pool],
    /// The process for the mean.
    pub signal: &'a Latent<'l>,
    /// No variance is taken to be below this.
    pub least: f64,
}

impl Scatter<'_, '_> {
    /// The log likelihood of a log variance up to a constant, its slope, and Fisher's information.
    fn at(&self, place: usize, log_noise: f64) -> [f64; 3] {
        let (Pool { count, mean, squares, .. }, others) =
            (self.pools[place], self.signal.cavity(place));
        let (noise, freedom) = (exp(log_noise), count - 1.0);
        let within = squares.max(freedom * self.least) / noise;
        let total = others.variance + (noise + self.least) / count;
        let (between, share) =
            ((mean - others.mean) * (mean - others.mean) / total, noise / count / total);
        let lift = LIFT / self.pools.len() as f64;
        [
            lift * log_noise - 0.5 * (freedom * log_noise + within + log(total) + between),
            lift + 0.5 * (within - freedom + share * (between - 1.0)),
            0.5 * (freedom + share * share),
        ]
    }
}

impl Likelihood for Scatter<'_, '_> {
    fn site(&self, place: usize, cavity: Normal) -> (Normal, f64) {
        let pull = |at: f64| (at - cavity.mean) / cavity.variance;
        let (mut mode, mut sd, mut reach, mut last) = (cavity.mean, 0.0, 2.0, 0.0);
        for _ in 0..60 {
            let [_, slope, information] = self.at(place, mode);
            sd = 1.0 / sqrt(information + 1.0 / cavity.variance);
            let step = sd * sd * (slope - pull(mode));
            reach *= if step * last < 0.0 { 0.5 } else { 1.0 };
            last = step.max(-reach).min(reach);
            mode += last;
            if last.abs() < 0.1 * sd {
                break;
            }
        }
        let height = |at: f64| self.at(place, at)[0] - 0.5 * pull(at) * (at - cavity.mean);
        let (top, mut sums) = (height(mode), [0.0; 3]);
        for node in -NODES..=NODES {
            let gap = 0.5 * sd * f64::from(node);
            let weight = exp((height(mode + gap) - top).min(500.0));
            sums = [sums[0] + weight, sums[1] + weight * gap, sums[2] + weight * gap * gap];
        }
        let shift = sums[1] / sums[0];
        let (mean, variance) =
            (mode + shift, (sums[2] / sums[0] - shift * shift).max(0.01 * sd * sd));
        let precision =
            (1.0 / variance - 1.0 / cavity.variance).max(pull(mean).abs() / FURTHEST).max(1e-3);
        let log_average =
            top + log(0.5 * sd * sums[0] / sqrt(cavity.variance)) - normal::LOG_ROOT_2PI;
        (Normal { mean: mean + pull(mean) / precision, variance: 1.0 / precision }, log_average)
    }
}
