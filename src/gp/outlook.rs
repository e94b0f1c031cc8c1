//! A prediction as a rising function of one standard normal score, for integrals over it.

use super::Gp;
use super::output::Output;
use crate::simd::Scalar;
use crate::{Result, Workspace};
use libm::{exp, expm1, sqrt};

/// The distribution of one output at one point.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    output: Output<f64>,
    /// The latent mean.
    mean: f64,
    /// The latent standard deviation, which is positive.
    pub sd: f64,
    /// The standard deviation of a normal noise that is added in the user's units.
    pub noise: f64,
}

/// The output of a skewed [`Outlook`] at one score.
#[derive(Clone, Copy, Default)]
pub(crate) struct Station {
    /// The output, less the median.
    pub rise: f64,
    /// Its first derivative in the score.
    pub slope: f64,
    /// Its second.
    pub curvature: f64,
    /// The output's derivatives in the latent mean and standard deviation.
    pub shifts: [f64; 2],
    /// Those of `slope`.
    pub tilts: [f64; 2],
}

impl Outlook {
    /// A normal distribution.
    pub fn normal(mean: f64, variance: f64) -> Self {
        // A prediction is never better than its rounding.
        let sd = sqrt(variance).max(f64::EPSILON * mean.abs()).max(1e-150);
        Self { output: Output::default(), mean, sd, noise: 0.0 }
    }

    /// The same latent distribution, brought back with no enlargement about the median.
    pub fn unenlarged(self) -> Self {
        Self { output: Output { widening: 0.0, ..self.output }, ..self }
    }

    /// How fast the logarithm of the slope changes with the score, at most. 0 for a normal.
    pub fn skew(&self) -> f64 {
        let Output { warp, widening, .. } = self.output;
        if warp.bends() { self.sd / (warp.gain * (1.0 + widening)) } else { 0.0 }
    }

    pub fn median(&self) -> f64 {
        self.output.restore(self.mean)
    }

    /// The output at a score, without the noise.
    pub fn at(&self, score: f64) -> f64 {
        self.output.outcome(self.mean, self.sd * score)
    }

    /// The inverse of [`Self::at`].
    pub fn score_of(&self, y: f64) -> f64 {
        self.output.departure(self.mean, y) / self.sd
    }

    /// The mean and variance, with the noise.
    pub fn moments(&self) -> [f64; 2] {
        let [mut mean, mut variance] = [self.mean, self.sd * self.sd];
        if self.output.warp.bends() {
            [_, Scalar(mean), Scalar(variance)] =
                self.output.summarise(Scalar(mean), Scalar(variance));
        }
        [mean, variance + self.noise * self.noise]
    }

    /// For a skewed one: the station at any score, for the price of one exponential.
    pub fn stations(&self) -> impl Fn(f64) -> Station + Copy + use<> {
        let Output { warp, centre, knees: [near, far], widening, .. } = self.output;
        let (sd, skew, factor) = (self.sd, self.skew(), 1.0 + widening);
        let log = (self.mean - centre) / warp.gain;
        let within = log.max(near).min(far);
        let middle = exp(within) / (warp.rate * warp.gain);
        move |score| {
            let reach = skew * score + (log - within);
            let curved = reach.max(near - within).min(far - within);
            let growth = expm1(curved);
            let rise = growth * (reach - curved + 1.0) + (skew * score - curved);
            let steepness = middle * (1.0 + growth);
            let bending = if curved == reach { steepness * skew } else { 0.0 };
            Station {
                rise: rise * middle * warp.gain * factor,
                slope: steepness * sd,
                curvature: bending * sd,
                shifts: [middle * (1.0 + factor * growth), steepness * score],
                tilts: [bending * factor, steepness + bending * score],
            }
        }
    }
}

impl Gp<'_, f64> {
    /// The prediction that has these latent moments.
    pub(crate) fn outlook(&self, mean: f64, variance: f64) -> Outlook {
        Outlook { output: self.output(), ..Outlook::normal(mean, variance) }
    }

    /// Shows `visit` the prediction at each column of `x`, of a run if `noisy`.
    pub(crate) fn outlooks(
        &self,
        work: &mut Workspace<'_>,
        noisy: bool,
        x: &[f64],
        visit: &mut dyn FnMut(usize, Outlook),
    ) -> Result<()> {
        let (noise, count) = (if noisy { self.noise() } else { 0.0 }, x.len() / self.shape.dim);
        self.latent_moments(work, x, ("x", count), true, |first, means, variances| {
            for (point, (&mean, &variance)) in (first..).zip(means.iter().zip(&*variances)) {
                visit(point, self.outlook(mean, variance + noise));
            }
        })
    }
}
