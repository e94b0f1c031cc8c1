//! The running evidence, with its error and the information.
//!
//! Write A for the prior mean of the likelihood capped at the floor, which ends as the evidence.
//! Everything is held relative to the floor or to A, so the likelihood's scale costs no digits.

use super::block::MAX_COUNT;
use crate::math::{expm1, log_add};
use crate::memory::plain_record;
use libm::{exp, log};

plain_record! {
    pub(super) struct Tally {
        pub deaths: u64,
        /// The log-likelihood of the latest point to die.
        pub floor: f64,
        /// The log of the prior volume above the floor.
        pub log_volume: f64,
        /// The log of A, less the floor.
        pub log_total: f64,
        /// The mean of the floor less the capped log-likelihood, over A.
        depth: f64,
        /// An error in the log of one shrinkage changes log A by the share of A gained since. These
        /// are the sums of each one's variance times that share to the powers 0, 1 and 2.
        spread: [f64; 3],
    }
}

impl Tally {
    pub const START: Self = Self {
        deaths: 0,
        floor: f64::NEG_INFINITY,
        log_volume: 0.0,
        log_total: 0.0,
        depth: 0.0,
        spread: [0.0; 3],
    };

    /// Raises the floor to `height`, if that is above it.
    pub fn raise(&mut self, height: f64) {
        if height <= self.floor {
            return;
        }
        let rise = height - self.floor;
        let log_total = log_add(self.log_total - rise, self.log_volume + log(-expm1(-rise)));
        let kept = exp(self.log_total - rise - log_total);
        let (gained, [all, once, twice]) = (1.0 - kept, self.spread);
        let dead = -expm1(self.log_volume - self.log_total);
        self.depth = if kept > 0.0 { kept * (self.depth + dead * rise) } else { 0.0 };
        self.spread[1] = gained * all + kept * once;
        self.spread[2] = gained * (gained * all + 2.0 * kept * once) + kept * kept * twice;
        (self.floor, self.log_total) = (height, log_total);
    }

    /// Gives a point at the floor the volume that is lost when its log falls by `drop`, an estimate
    /// with this variance. Returns the point's log weight.
    pub fn shrink(&mut self, drop: f64, variance: f64) -> f64 {
        let log_width = self.log_volume + log(-expm1(-drop));
        self.spread[0] += variance;
        self.log_volume = (self.log_volume - drop).max(f64::MIN);
        self.deaths += 1;
        self.floor + log_width
    }

    /// The log of the share of A that the volume left would hold, at this log-likelihood.
    pub fn log_share_left(&self, height: f64) -> f64 {
        height - self.floor + self.log_volume - self.log_total
    }

    /// The standard error of log A.
    pub fn error(&self) -> f64 {
        libm::sqrt(self.spread[2])
    }

    /// The divergence of the posterior from the prior.
    pub fn information(&self) -> f64 {
        (-self.depth - self.log_total).max(0.0)
    }

    pub fn is_valid(self) -> bool {
        self.deaths < MAX_COUNT
            && self.floor < f64::INFINITY
            && [self.log_volume, self.log_total, self.depth]
                .iter()
                .chain(&self.spread)
                .all(|x| x.is_finite())
    }
}
