//! What a fit chose, and which inputs matter.

use super::features::Feature;
use super::{Gp, Kernel, Trend, gradient};
use crate::error::check_length;
use crate::{Level, Real, Result, Workspace};
use core::fmt;

/// An input with no more than this [`Gp::activity`] counts as inactive.
pub const ACTIVE: f64 = 1e-4;
/// A warp whose slope changes by less than a tenth is not worth mentioning.
const NOTABLE_BEND: f64 = 0.1;

/// The form that a fit took, beyond its kernel and trend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choices {
    /// The logarithm of the output transform's slope at the lowest run over that at the highest.
    /// It is 0 for none, and `ln(highest / lowest)` for the plain logarithm.
    pub bend: f64,
    /// Inputs whose warps change their slope by a tenth or more.
    pub warped: usize,
    /// Whether the kernel is a product with a factor for each input, and not radial.
    pub product: bool,
    /// Whether the kernel also sees a weighted sum of the inputs.
    pub ridge: bool,
    /// The factor on the posterior variance that allows for having chosen all this.
    pub inflation: f64,
}

impl<T: Real> Gp<'_, T> {
    /// What the fit chose.
    pub fn choices(&self) -> Choices {
        let (output, features) = (self.output(), self.parts.features.iter().map(Feature::read));
        let bend = |input: usize, Feature { warp, .. }: Feature<T>| {
            let span =
                (self.parts.upper[input] - self.parts.lower[input]) * self.parts.scale[input];
            if warp.bends() { (span / warp.gain).magnitude().wide() } else { 0.0 }
        };
        let inputs = features.clone().take(self.shape.dim).enumerate();
        Choices {
            bend: output.bend.wide(),
            warped: inputs.filter(|&(input, feature)| bend(input, feature) >= NOTABLE_BEND).count(),
            product: self.correlation().is_product(),
            ridge: features.clone().any(|feature| feature.ridge != T::ZERO),
            inflation: 1.0 + output.widening.wide(),
        }
    }
}

impl Gp<'_, f64> {
    /// Each input's share of the mean's squared slope at the runs, per span of that input and on
    /// the transformed scale of both. The shares sum to 1, or are all 0 for a constant mean.
    pub fn activity(&self, work: &mut Workspace<'_>, out: &mut [f64]) -> Result<()> {
        self.require_factor()?;
        check_length("activity", out.len(), self.shape.dim)?;
        let words = gradient::Scratch::<f64>::words(self.shape);
        self.find_activity(work.level, work.take(words)?, out);
        Ok(())
    }

    pub(super) fn find_activity(&self, level: Level, memory: &mut [u64], out: &mut [f64]) {
        out.fill(0.0);
        let unit = libm::sqrt(self.variance());
        self.slopes_at_runs(level, memory, |slopes| {
            out.iter_mut()
                .zip(slopes)
                .for_each(|(sum, slope)| *sum += (slope / unit) * (slope / unit));
        });
        let total: f64 = out.iter().sum();
        out.iter_mut().for_each(|share| *share = if total > 0.0 { *share / total } else { 0.0 });
    }
}

impl Kernel {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SquaredExponential => "squared-exponential",
            Self::Matern32 => "Matern 3/2",
            Self::Matern52 | Self::Automatic => "Matern 5/2",
            Self::Cauchy => "Cauchy",
        }
    }
}

impl Trend {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Zero => "zero",
            Self::Constant | Self::Automatic => "constant",
            Self::Linear => "linear",
        }
    }
}

/// Says in one line what the model is.
impl fmt::Display for Gp<'_, f64> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Choices { bend, warped, product, ridge, inflation } = self.choices();
        let (kernel, trend) = (self.kernel.name(), self.shape.trend.name());
        let product = if product { " product" } else { "" };
        let ridge = if ridge { " with a ridge" } else { "" };
        write!(out, "{kernel}{product} kernel{ridge}, {trend} trend")?;
        if bend != 0.0 {
            let output = self.output();
            let pole = output.centre - 1.0 / output.warp.rate;
            match (bend > 0.0, pole < 0.0) {
                (true, true) => write!(out, ", output log(y + {:.3e})", -pole),
                (true, false) => write!(out, ", output log(y - {pole:.3e})"),
                (false, _) => write!(out, ", output -log({pole:.3e} - y)"),
            }?;
        }
        let dim = self.shape.dim;
        let activities = self.parts.features.iter().map(|record| Feature::read(record).activity);
        if let active @ 1.. = activities.filter(|&activity| activity > ACTIVE).count() {
            write!(out, ", {active} of {dim} inputs active")?;
        }
        if warped > 0 {
            write!(out, ", {warped} warped")?;
        }
        write!(out, ", nugget {:.1e}", self.nugget())?;
        if self.ripple() > 0.0 {
            out.write_str(" taken for ripple")?;
        }
        if inflation > 1.0 {
            write!(out, ", intervals widened {:.2}-fold", libm::sqrt(inflation))?;
        }
        Ok(())
    }
}
