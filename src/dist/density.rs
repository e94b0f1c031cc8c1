//! Densities.

use super::{Dist, Family};
use crate::math::gamma::log_beta;
use crate::math::normal::LOG_ROOT_2PI;
use crate::math::{log_logistic, log_ratio, log1p};
use libm::{exp, lgamma, log};

/// `power * log_base`, with 0⁰ = 1.
fn log_power(power: f64, log_base: f64) -> f64 {
    if power == 0.0 { 0.0 } else { power * log_base }
}

impl Dist {
    /// The log density, or log mass for the discrete family. It is −∞ outside the support.
    pub fn log_density(&self, x: f64) -> f64 {
        self.log_kernel(x) - self.log_normaliser()
    }

    /// [`Self::log_density`] at each point, finding the constant once.
    pub fn log_densities(&self, x: &[f64], out: &mut [f64]) {
        let constant = self.log_normaliser();
        out.iter_mut().zip(x).for_each(|(out, &x)| *out = self.log_kernel(x) - constant);
    }

    /// The part of the log density that depends on `x`.
    pub(crate) fn log_kernel(&self, x: f64) -> f64 {
        let ([a, b, ..], (lower, upper)) = (self.parameters, self.support());
        if x.is_nan() {
            return x;
        }
        if x < lower || x > upper || x.is_infinite() {
            return f64::NEG_INFINITY;
        }
        let half_square = |z: f64| 0.5 * z * z;
        match self.family {
            Family::Uniform => 0.0,
            Family::DiscreteUniform if libm::trunc(x) == x => 0.0,
            Family::DiscreteUniform => f64::NEG_INFINITY,
            Family::LogNormal | Family::InverseGamma if x == 0.0 => f64::NEG_INFINITY,
            Family::LogUniform => -log(x),
            Family::Normal | Family::TruncatedNormal => -half_square((x - a) / b),
            Family::LogNormal => -half_square((log(x) - a) / b) - log(x),
            Family::Exponential => -a * x,
            Family::Gamma => log_power(a - 1.0, log(x)) - b * x,
            Family::InverseGamma => -(a + 1.0) * log(x) - b / x,
            Family::Beta => log_power(a - 1.0, log(x)) + log_power(b - 1.0, log1p(-x)),
            Family::StudentT => 0.5 * (a + 1.0) * log_logistic(self.student_logit(x)),
        }
    }

    /// `ln(df / t²)`, which is the log odds of a Beta(df/2, 1/2) variable.
    pub(super) fn student_logit(&self, x: f64) -> f64 {
        let [df, location, scale, _] = self.parameters;
        log(df) + 2.0 * (log(scale) - log((x - location).abs()))
    }

    pub(crate) fn log_normaliser(&self) -> f64 {
        let [a, b, c, _] = self.parameters;
        match self.family {
            Family::Uniform => log(b - a),
            Family::DiscreteUniform => log(b - a + 1.0),
            Family::LogUniform => log(log_ratio(b, a)),
            Family::Normal | Family::LogNormal => LOG_ROOT_2PI + log(b),
            Family::TruncatedNormal => LOG_ROOT_2PI + log(b) + self.truncated().log_mass,
            Family::Exponential => -log(a),
            Family::Gamma | Family::InverseGamma => lgamma(a) - a * log(b),
            Family::Beta => log_beta(a, b),
            Family::StudentT => log_beta(0.5 * a, 0.5) + 0.5 * log(a) + log(c),
        }
    }

    /// A point where the density is highest. It may be infinite there.
    pub fn mode(&self) -> f64 {
        let [a, b, c, d] = self.parameters;
        match self.family {
            Family::Uniform | Family::DiscreteUniform | Family::LogUniform | Family::Normal => a,
            Family::TruncatedNormal => a.max(c).min(d),
            Family::LogNormal => self.confine(exp(a - b * b)),
            Family::Exponential => 0.0,
            Family::Gamma => (a - 1.0).max(0.0) / b,
            Family::InverseGamma => b / (a + 1.0),
            Family::Beta if a > 1.0 && b > 1.0 => (a - 1.0) / (a + b - 2.0),
            Family::Beta => f64::from(a > b),
            Family::StudentT => b,
        }
    }
}
