//! Quantiles and their inverse, which are exact however the output is transformed.

use super::Gp;
use crate::error::check_length;
use crate::math::normal;
use crate::real::{check_finite, check_option};
use crate::{Result, Workspace};

/// An exact prediction scores 0, even with no variance.
pub(crate) fn standardise(value: f64, mean: f64, sd: f64) -> f64 {
    if value == mean { 0.0 } else { (value - mean) / sd }
}

impl Gp<'_, f64> {
    /// The quantile at probability `p` of the function at each column of `x`. The median costs
    /// O(nd) a point, and any other O(n²).
    pub fn quantile(
        &self,
        work: &mut Workspace<'_>,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        self.quantile_with(work, 0.0, p, x, out)
    }

    /// [`Self::quantile`] for a new run, noise included.
    pub fn run_quantile(
        &self,
        work: &mut Workspace<'_>,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        self.quantile_with(work, self.noise(), p, x, out)
    }

    fn quantile_with(
        &self,
        work: &mut Workspace<'_>,
        noise: f64,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        check_option("p", p, p > 0.0 && p < 1.0, "inside (0, 1)")?;
        let (z, output) = (normal::quantile(p), self.output());
        self.latent_moments(work, x, ("quantile", out.len()), p != 0.5, |first, mean, variance| {
            for ((out, mean), variance) in out[first..].iter_mut().zip(mean).zip(variance) {
                *out = output.outcome(*mean, z * libm::sqrt(*variance + noise));
            }
        })
    }

    /// Where new runs `y` fall in their predictive distributions, as quantiles of a standard normal.
    pub fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        check_length("y", y.len(), scores.len())?;
        check_finite("y", y)?;
        let (noise, output) = (self.noise(), self.output());
        self.latent_moments(work, x, ("scores", y.len()), true, |first, mean, variance| {
            for (point, (mean, variance)) in (first..).zip(mean.iter().zip(variance)) {
                scores[point] = standardise(
                    output.departure(*mean, y[point]),
                    0.0,
                    libm::sqrt(*variance + noise),
                );
            }
        })
    }
}
