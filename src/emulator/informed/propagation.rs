//! Expectation propagation for a normal distribution that is cut to a box.
//!
//! Each inequality is replaced by a normal **site**, chosen so that its row has the mean and
//! variance that the true limits would give it, with every other inequality replaced likewise.

use super::block::Knowledge;
use crate::Level;
use crate::dist::truncated::log_mass;
use crate::linalg::vector::add_scaled;
use crate::math::normal::{self, LOG_ROOT_2PI};
use crate::memory::layout;
use libm::{exp, log, sqrt};

const MAX_SWEEPS: usize = 300;
/// A sweep that moves no mean by this many standard deviations, and no variance by this share,
/// is the last. Where rounding prevents that, `ROUGHLY` will do.
const SETTLED: f64 = 1e-5;
const ROUGHLY: f64 = 1e-2;
/// The most that a site may divide its row's variance by. More could not be taken out again.
const STRONGEST: f64 = 1e7;

layout! {
    /// The inequalities' rows. The caller sets `mean` and `covariance`, before any site.
    pub(super) struct Propagation(bounds: usize) {
        mean: f64 = [bounds],
        covariance: f64 = [bounds, bounds],
        /// Each row's variance before any site.
        widest: f64 = [bounds],
        column: f64 = [bounds],
    }
}

impl Propagation<'_> {
    /// Improves the sites of the `count` inequalities until they settle. Returns what the log
    /// marginal likelihood gains when the true limits replace them, or nothing if they never do.
    pub fn run(&mut self, level: Level, count: usize, knowledge: &mut [Knowledge]) -> Option<f64> {
        (0..count).for_each(|row| self.widest[row] = self.covariance[row * (count + 1)]);
        for (row, known) in knowledge.iter_mut().filter(|known| known.is_bound()).enumerate() {
            known.precision = known.precision.min(STRONGEST / self.widest[row]);
            let (mean, variance) = self.marginal(count, row);
            let kept = 1.0 / (1.0 + known.precision * variance);
            self.shift(level, (count, row), (known.site - mean) * (1.0 - kept), kept);
        }
        let mut last = None;
        for _ in 0..MAX_SWEEPS {
            let (mut change, mut gain) = (0.0_f64, 0.0);
            for (row, known) in knowledge.iter_mut().filter(|known| known.is_bound()).enumerate() {
                let (moved, own) = self.update(level, (count, row), known);
                (change, gain) = (change.max(moved), gain + own);
            }
            last = (change < ROUGHLY && gain.is_finite()).then_some(gain);
            if change < SETTLED || !gain.is_finite() {
                break;
            }
        }
        last
    }

    fn marginal(&self, count: usize, row: usize) -> (f64, f64) {
        (self.mean[row], self.covariance[row * (count + 1)])
    }

    /// Refits one site. Returns how far that moved its row, and its share of the gain.
    fn update(
        &mut self,
        level: Level,
        (count, row): (usize, usize),
        known: &mut Knowledge,
    ) -> (f64, f64) {
        let (mean, variance) = self.marginal(count, row);
        // The row's distribution without its own site.
        let spread = 1.0 / (1.0 / variance - known.precision).max(1.0 / self.widest[row]);
        let (centre, sd) = (mean + known.precision * spread * (mean - known.site), sqrt(spread));
        let (lower, upper) = ((known.low - centre) / sd, (known.high - centre) / sd);
        let (shift, share) = truncated_moments(lower, upper);
        let strength = (1.0 / share - 1.0).min(STRONGEST * spread / self.widest[row]);
        let (strength, shift) = if strength > 1e-12 { (strength, shift) } else { (0.0, 0.0) };
        let (step, kept) = (centre + sd * shift - mean, spread / (1.0 + strength) / variance);
        let moved = (step.abs() / sqrt(variance)).max((kept - 1.0).abs());
        // Most sites settle long before the last, and an update costs O(count²).
        if moved > 0.3 * SETTLED {
            known.precision = strength / spread;
            known.site =
                if strength > 0.0 { centre + sd * shift * (1.0 + 1.0 / strength) } else { 0.0 };
            self.shift(level, (count, row), step, kept);
        }
        let mut gain = log_mass(lower, upper);
        if known.precision > 0.0 {
            let (total, gap) = (spread + 1.0 / known.precision, known.site - centre);
            gain += 0.5 * (gap * gap / total + log(total)) + LOG_ROOT_2PI;
        }
        (moved, gain)
    }

    /// Moves one row's mean by `step` and multiplies its variance by `kept`; the others follow.
    fn shift(&mut self, level: Level, (count, row): (usize, usize), step: f64, kept: f64) {
        let column = &mut self.column[..count];
        column.copy_from_slice(&self.covariance[row * count..][..count]);
        add_scaled(level, step / column[row], column, self.mean);
        if (kept - 1.0).abs() > 1e-14 {
            for (entries, own) in self.covariance.chunks_exact_mut(count).zip(&*column) {
                add_scaled(level, (kept - 1.0) * (own / column[row]), column, entries);
            }
        }
    }
}

/// The mean and variance of a standard normal between two limits.
fn truncated_moments(lower: f64, upper: f64) -> (f64, f64) {
    let (sign, near, far) =
        if lower < -upper { (-1.0, -upper, -lower) } else { (1.0, lower, upper) };
    let width = far - near;
    if near < -9.0 {
        return (0.0, 1.0);
    }
    if width * far.max(1.0) < 1e-2 {
        let variance = width * width / 12.0;
        return (sign * (near + 0.5 * width) * (1.0 - variance), variance);
    }
    // The tail beyond `near`, less the part beyond `far`.
    let (mut first, mut second) = excess(near);
    let cut = exp(normal::log_cdf(-far) - normal::log_cdf(-near));
    if cut > 0.0 {
        let beyond = excess(far);
        first = (first - cut * (width + beyond.0)) / (1.0 - cut);
        second = (second - cut * (beyond.1 + width * (width + 2.0 * beyond.0))) / (1.0 - cut);
    }
    (sign * (near + first), second - first * first)
}

/// The mean and mean square of how far a standard normal is past `limit`, given that it is.
fn excess(limit: f64) -> (f64, f64) {
    if limit < 6.0 {
        let mean = exp(normal::log_density(limit) - normal::log_cdf(-limit)) - limit;
        return (mean, 1.0 - limit * mean);
    }
    // Both differences cancel out here, and Laplace's continued fraction has neither.
    let rest = (2..=24).rev().fold(0.0, |rest, k| f64::from(k) / (limit + rest));
    (1.0 / (limit + rest), rest / (limit + rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncated_moments_match_quadrature_in_the_middle_the_tails_and_slivers() {
        for near in [-5.0_f64, -0.5, 0.0, 2.0, 5.9, 6.1, 40.0, 3000.0] {
            for width in [1e-7, 3e-3, 0.02, 1.0, f64::INFINITY] {
                let (step, mut sums) = (width.min(40.0 / near.max(2.0)) / 2e4, [0.0; 3]);
                for past in (0..20_000).map(|node| (f64::from(node) + 0.5) * step) {
                    let density = exp(-past * (near + 0.5 * past));
                    sums = [
                        sums[0] + density,
                        sums[1] + density * past,
                        sums[2] + density * past * past,
                    ];
                }
                let mean = sums[1] / sums[0];
                let variance = sums[2] / sums[0] - mean * mean;
                let found = truncated_moments(near, near + width);
                assert!((found.0 - near - mean).abs() < 1e-4 * sqrt(variance), "{near} {width}");
                assert!((found.1 / variance - 1.0).abs() < 1e-4, "{near} {width}");
                assert_eq!(truncated_moments(-near - width, -near), (-found.0, found.1));
            }
        }
    }
}
