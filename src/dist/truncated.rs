//! A standard normal between two limits, kept in logarithms so that far tails work.

use super::Dist;
use crate::MICROCONTROLLER;
use crate::math::{expm1, log_add, normal};
use core::f64::consts::FRAC_1_SQRT_2;
use libm::{erf, exp, log};

pub(crate) struct Truncated {
    pub lower: f64,
    pub upper: f64,
    pub log_mass: f64,
}

/// The log probability that a standard normal lies in `[lower, upper]`.
pub(crate) fn log_mass(lower: f64, upper: f64) -> f64 {
    // Mirrored to the left, where the distribution function is small and so has all its digits.
    let (lower, upper) = if lower > -upper { (-upper, -lower) } else { (lower, upper) };
    let (width, middle) = (upper - lower, 0.5 * (lower + upper));
    if width * middle.abs().max(1.0) < 1e-5 {
        return normal::log_density(middle) + log(width);
    }
    // The general form keeps ten digits here, which is enough to spare a device `erf`.
    if upper > 0.0 && !MICROCONTROLLER {
        return log(0.5 * (erf(upper * FRAC_1_SQRT_2) - erf(lower * FRAC_1_SQRT_2)));
    }
    let top = normal::log_cdf(upper);
    top + log(-expm1(normal::log_cdf(lower) - top))
}

impl Dist {
    pub(super) fn truncated(&self) -> Truncated {
        let [mean, sd, lower, upper] = self.parameters;
        let (lower, upper) = ((lower - mean) / sd, (upper - mean) / sd);
        Truncated { lower, upper, log_mass: log_mass(lower, upper) }
    }
}

impl Truncated {
    pub fn cdf(&self, z: f64) -> f64 {
        exp(log_mass(self.lower, z) - self.log_mass).min(1.0)
    }

    /// The quantile function, with the work that its calls share done once.
    pub fn inverse(self) -> impl Fn(f64) -> f64 {
        let (below, above) = (normal::cdf(self.lower), normal::cdf(-self.upper));
        let mass = exp(self.log_mass);
        move |p| {
            let (left, right) = (below + p * mass, above + (1.0 - p) * mass);
            match left.min(right) {
                tail if tail < 1e-290 || self.is_sliver() => self.extreme_quantile(p),
                tail => normal::quantile(tail).copysign(left - right),
            }
        }
    }

    fn is_sliver(&self) -> bool {
        self.upper - self.lower < 1e-8
    }

    fn extreme_quantile(&self, p: f64) -> f64 {
        if self.is_sliver() {
            // The density is flat here, and the distribution function has too few digits.
            return self.lower + p * (self.upper - self.lower);
        }
        let beyond =
            |edge: f64, share: f64| log_add(normal::log_cdf(edge), log(share) + self.log_mass);
        let log_below = beyond(self.lower, p);
        if log_below < -core::f64::consts::LN_2 {
            normal::quantile_from_log(log_below)
        } else {
            -normal::quantile_from_log(beyond(-self.upper, 1.0 - p))
        }
    }
}
