//! What an output should match.

use crate::Result;
use crate::memory::plain_record;
use crate::real::check_option;

plain_record! {
    /// A value, an interval or a bound for one output, and how far a match may miss it.
    pub struct Goal {
        /// The least value that hits the target, or −∞.
        pub lower: f64,
        /// The greatest, or +∞.
        pub upper: f64,
        /// The standard deviation of the observation's error.
        pub sd: f64,
        /// The standard deviation of the simulator's discrepancy from reality.
        pub discrepancy: f64,
    }
}

impl Goal {
    /// For an output that is recorded, but need not match anything.
    pub const NONE: Self = Self::interval(f64::NEG_INFINITY, f64::INFINITY);

    /// A measurement with a standard deviation.
    pub const fn value(value: f64, sd: f64) -> Self {
        Self { sd, ..Self::interval(value, value) }
    }

    /// Anything from `lower` to `upper`.
    pub const fn interval(lower: f64, upper: f64) -> Self {
        Self { lower, upper, sd: 0.0, discrepancy: 0.0 }
    }

    /// Anything from `lower` up.
    pub const fn at_least(lower: f64) -> Self {
        Self::interval(lower, f64::INFINITY)
    }

    /// Anything up to `upper`.
    pub const fn at_most(upper: f64) -> Self {
        Self::interval(f64::NEG_INFINITY, upper)
    }

    /// Refuses limits that hold no number, and a standard deviation that is negative.
    pub fn check(&self) -> Result<()> {
        let Self { lower, upper, sd, discrepancy } = *self;
        check_option("a target's lower limit", lower, lower < f64::INFINITY, "a number below inf")?;
        let ordered = upper >= lower && upper > f64::NEG_INFINITY;
        check_option("a target's upper limit", upper, ordered, "a number, and at least the lower")?;
        [("a target's sd", sd), ("a target's discrepancy", discrepancy)].into_iter().try_for_each(
            |(name, sd)| check_option(name, sd, (0.0..=1e150).contains(&sd), "from 0 to 1e150"),
        )
    }

    /// The lowest and highest output that match.
    pub fn band(&self, cutoff: f64) -> [f64; 2] {
        self.widened(cutoff * self.tolerance(0.0))
    }

    /// Whether any value misses it.
    pub fn is_set(&self) -> bool {
        self.lower.is_finite() || self.upper.is_finite()
    }

    pub(super) fn widened(&self, margin: f64) -> [f64; 2] {
        [self.lower - margin, self.upper + margin]
    }

    /// The standard deviation of all but the emulator's error, given that of a run's `noise`.
    pub(crate) fn tolerance(&self, noise: f64) -> f64 {
        libm::hypot(libm::hypot(self.sd, self.discrepancy), noise)
    }

    /// What must be added to `y` to hit the target.
    pub(super) fn shortfall(&self, y: f64) -> f64 {
        y.max(self.lower).min(self.upper) - y
    }
}

/// A gap in standard deviations. No gap scores 0, even if nothing is uncertain.
pub(super) fn in_sds(gap: f64, sd: f64) -> f64 {
    if gap == 0.0 { 0.0 } else { gap.abs() / sd }
}
