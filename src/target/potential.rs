//! How a loss weighs a point.

use crate::memory::plain_record;

plain_record! {
    /// All that any target needs to know of a point.
    pub struct Score {
        /// The prior's log density up to a constant, in the coordinates that the point moves in.
        pub log_prior: f64,
        /// The loss: +∞ for a rejected point, and NaN for a failure.
        pub loss: f64,
    }
}

impl Score {
    /// A point outside the prior, which needs no evaluation.
    pub const OUTSIDE: Self = Self { log_prior: f64::NEG_INFINITY, loss: f64::INFINITY };
}

/// The factor by which a loss multiplies the prior. It is always zero for a loss of +∞ or NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Potential {
    /// `exp(−power × loss)`, for a power from 0 up.
    Tempered(f64),
    /// 1 where the loss is at most this level, and otherwise 0.
    Cut(f64),
}

impl Potential {
    /// Whether the factor is above zero.
    #[inline]
    pub fn admits(self, loss: f64) -> bool {
        loss < f64::INFINITY && !matches!(self, Self::Cut(level) if loss > level)
    }

    /// The log of the factor.
    #[inline]
    pub fn log_factor(self, loss: f64) -> f64 {
        match self {
            _ if !self.admits(loss) => f64::NEG_INFINITY,
            Self::Tempered(power) => -power * loss,
            Self::Cut(_) => 0.0,
        }
    }

    /// The log of the target's density at `to` over that at `from`. Losses are subtracted first, so
    /// a huge constant in them costs no more digits. It is −∞ if `to` has no density, and
    /// otherwise +∞ if `from` has none.
    #[inline]
    pub fn log_ratio(self, from: Score, to: Score) -> f64 {
        let possible = |at: Score| self.admits(at.loss) && at.log_prior > f64::NEG_INFINITY;
        match self {
            _ if !possible(to) => f64::NEG_INFINITY,
            _ if !possible(from) => f64::INFINITY,
            Self::Tempered(power) if power > 0.0 => {
                to.log_prior - from.log_prior - power * (to.loss - from.loss)
            }
            _ => to.log_prior - from.log_prior,
        }
    }
}
