//! A smooth map between the support and the whole real line, for samplers and optimisers.

use super::{Dist, Family};
use crate::math::{log_logistic, logistic};
use libm::{exp, floor, log};

impl Dist {
    /// The interval that is mapped: that of the logarithm for the log-uniform, and widened by a
    /// half for the discrete uniform, so that each integer owns a unit of it.
    fn interval(&self) -> (f64, f64) {
        let (lower, upper) = self.support();
        match self.family {
            Family::LogUniform => (log(lower), log(upper)),
            Family::DiscreteUniform => (lower - 0.5, upper + 0.5),
            _ => (lower, upper),
        }
    }

    /// Maps `x` to the real line: by log odds between two limits, by a logarithm beside one, and
    /// not at all with none. NaN outside the support.
    pub fn to_real(&self, x: f64) -> f64 {
        let (lower, upper) = self.interval();
        let x = if self.family == Family::LogUniform { log(x) } else { x };
        match (lower.is_finite(), upper.is_finite()) {
            (true, true) => log(x - lower) - log(upper - x),
            (true, false) => log(x - lower),
            (false, true) => -log(upper - x),
            (false, false) => x,
        }
    }

    /// The inverse of [`Self::to_real`], and the log of its slope. Adding that to the log density
    /// at the point gives the log density of `z`.
    pub fn from_real(&self, z: f64) -> (f64, f64) {
        let (lower, upper) = self.interval();
        let (x, log_slope) = match (lower.is_finite(), upper.is_finite()) {
            _ if z.is_nan() => return (z, z),
            (true, true) => {
                let from_end = (upper - lower) * logistic(-z.abs());
                let x = if z < 0.0 { lower + from_end } else { upper - from_end };
                (x, log(upper - lower) + log_logistic(z) + log_logistic(-z))
            }
            (true, false) => (lower + exp(z), z),
            (false, true) => (upper - exp(-z), -z),
            (false, false) => (z, 0.0),
        };
        match self.family {
            Family::LogUniform => (self.confine(exp(x)), log_slope + x),
            Family::DiscreteUniform => (self.confine(floor(x + 0.5)), log_slope),
            _ => (self.confine(x), log_slope),
        }
    }
}
