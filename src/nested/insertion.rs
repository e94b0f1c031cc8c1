//! The check that new points rank uniformly among the live ones (Fowlie, Handley and Su, 2020).
//! They do not when candidates miss part of the region, or stay near where their chains began.

use super::block::MAX_COUNT;
use crate::math::normal;
use crate::memory::plain_record;

const BINS: usize = 32;

plain_record! {
    pub(super) struct Ranks {
        /// How many ranks fell in each equal part of their range.
        bins: [u64; BINS],
        /// The finished windows of consecutive ranks, and the ranks in the present one.
        windows: u64,
        filled: u64,
        /// The sum of the present window's ranks, each less a half.
        sum: f64,
        /// The most standard errors that any window's sum has been from 0.
        worst: f64,
    }
}

impl Ranks {
    /// Adds a rank, scaled to be uniform on (0, 1).
    pub fn add(&mut self, rank: f64, window: usize) {
        self.bins[((rank * BINS as f64) as usize).min(BINS - 1)] += 1;
        (self.filled, self.sum) = (self.filled + 1, self.sum + rank - 0.5);
        if self.filled >= window as u64 {
            self.worst = self.worst.max(self.sum.abs() * libm::sqrt(12.0 / self.filled as f64));
            (self.windows, self.filled, self.sum) = (self.windows + 1, 0, 0.0);
        }
    }

    /// A cautious p-value. Kolmogorov's test of the whole run finds a small and lasting fault, and
    /// the windows find a brief one.
    pub fn p_value(&self) -> f64 {
        let (all, mut below, mut gap) =
            (self.bins.iter().map(|&n| n as f64).sum::<f64>(), 0.0, 0.0);
        for (bin, &count) in self.bins.iter().enumerate() {
            below += count as f64;
            gap = f64::max(gap, (below - all * (bin + 1) as f64 / BINS as f64).abs());
        }
        let whole = 2.0 * libm::exp(-2.0 * gap * gap / all.max(1.0));
        let brief = 2.0 * normal::cdf(-self.worst) * self.windows.max(1) as f64;
        (2.0 * whole.min(brief)).min(1.0)
    }

    pub fn is_valid(self) -> bool {
        self.bins.iter().chain(&[self.windows, self.filled]).all(|&count| count < MAX_COUNT)
            && (self.sum + self.worst).is_finite()
    }
}
