//! Distribution functions and their inverses.

use super::{Dist, Family};
use crate::math::gamma::{Tail, beta_cdf, beta_quantile_logit, gamma_quantile, gamma_tail};
use crate::math::{log_ratio, logistic, normal};
use libm::{exp, expm1, floor, log, log1p};

impl Dist {
    /// The probability of a value at or below `x`.
    pub fn cdf(&self, x: f64) -> f64 {
        let ([a, b, ..], (lower, upper)) = (self.parameters, self.support());
        if x.is_nan() {
            return x;
        }
        if x >= upper || x < lower || (x == lower && self.family != Family::DiscreteUniform) {
            return f64::from(x >= upper);
        }
        match self.family {
            Family::Uniform => (x - a) / (b - a),
            Family::DiscreteUniform => (floor(x) - a + 1.0) / (b - a + 1.0),
            Family::LogUniform => log_ratio(x, a) / log_ratio(b, a),
            Family::Normal => normal::cdf((x - a) / b),
            Family::TruncatedNormal => self.truncated().cdf((x - a) / b),
            Family::LogNormal => normal::cdf((log(x) - a) / b),
            Family::Exponential => -expm1(-a * x),
            Family::Gamma => gamma_tail(a, b * x, Tail::Lower),
            Family::InverseGamma => gamma_tail(a, b / x, Tail::Upper),
            Family::Beta => beta_cdf(a, b, log(x) - log1p(-x)),
            Family::StudentT => {
                let tail = 0.5 * beta_cdf(0.5 * a, 0.5, self.student_logit(x));
                if x < b { tail } else { 1.0 - tail }
            }
        }
    }

    /// The smallest value whose [`Self::cdf`] reaches `p`; NaN unless `p` is in [0, 1].
    pub fn quantile(&self, p: f64) -> f64 {
        let [a, b, c, _] = self.parameters;
        if !(p > 0.0 && p < 1.0) {
            return match p {
                0.0 => self.support().0,
                1.0 => self.support().1,
                _ => f64::NAN,
            };
        }
        self.confine(match self.family {
            Family::Gamma => gamma_quantile(a, p, Tail::Lower) / b,
            Family::InverseGamma => b / gamma_quantile(a, p, Tail::Upper),
            Family::Beta => logistic(beta_quantile_logit(a, b, p)),
            Family::StudentT => {
                let logit = beta_quantile_logit(0.5 * a, 0.5, 2.0 * p.min(1.0 - p));
                b + exp(log(c) + 0.5 * (log(a) - logit)).copysign(p - 0.5)
            }
            _ => self.direct_quantile(p),
        })
    }

    /// The quantile, not yet confined, of a family that needs no search for it.
    pub(super) fn direct_quantile(&self, p: f64) -> f64 {
        let [a, b, ..] = self.parameters;
        match self.family {
            Family::DiscreteUniform => {
                // The product can round either way, so the division in `cdf` has the last word.
                let below = floor(p * (b - a + 1.0));
                a + below - f64::from(below / (b - a + 1.0) >= p)
            }
            Family::LogUniform => {
                // In two halves, because b / a can overflow.
                let half = exp(0.5 * p * log_ratio(b, a));
                a * half * half
            }
            Family::Normal => a + b * normal::quantile(p),
            Family::TruncatedNormal => a + b * self.truncated().inverse()(p),
            Family::LogNormal => exp(a + b * normal::quantile(p)),
            Family::Exponential => -log1p(-p) / a,
            _ => a + p * (b - a),
        }
    }
}
