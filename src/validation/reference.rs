//! The distribution of a mean of squared scores.

use crate::math::gamma::{
    MAX_SHAPE, Tail, beta_cdf, beta_quantile_logit, gamma_quantile, gamma_tail,
};

/// The F distribution, or χ² over its degrees of freedom when the variance is known.
#[derive(Clone, Copy)]
pub(super) struct MeanSquare {
    /// Half of each number of degrees of freedom.
    above: f64,
    below: Option<f64>,
}

impl MeanSquare {
    pub fn new(scores: f64, variance_freedom: Option<f64>) -> Self {
        let half = |freedom: f64| (0.5 * freedom).clamp(0.5, MAX_SHAPE);
        Self { above: half(scores), below: variance_freedom.map(half) }
    }

    pub fn cdf(self, value: f64) -> f64 {
        match self.below {
            _ if value <= 0.0 => 0.0,
            Some(below) => beta_cdf(self.above, below, libm::log(value * self.above / below)),
            None => gamma_tail(self.above, value * self.above, Tail::Lower),
        }
    }

    pub fn quantile(self, p: f64) -> f64 {
        let scaled = match self.below {
            Some(below) => below * libm::exp(beta_quantile_logit(self.above, below, p)),
            None => gamma_quantile(self.above, p, Tail::Lower),
        };
        scaled / self.above
    }
}
