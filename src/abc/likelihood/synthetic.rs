//! The synthetic likelihood, with the correlation matrix `R` shrunk to `(1 − λ) R + λ I`.
//!
//! On the eigenvectors of `R`, leaving out a run is a change of rank one. That gives both the
//! cross-validation that chooses λ, and the jackknife variance, in O(runs × summaries).

use super::{Comparison, Estimate, Replication};
use crate::Level;
use crate::abc::GAVE_UP;
use crate::linalg::{Eigen, add_combinations, add_gram, vector::dot};
use crate::memory::layout;
use libm::{exp, log, sqrt};

/// The fewest runs that leave a variance when one is left out.
pub(super) const FEWEST: usize = 3;
/// Keeps summaries that are exact combinations of others from dividing by zero.
const LEAST_SHRINKAGE: f64 = 1e-10;
/// Values that agree to this share of their size are the same.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// A point may fit the data if no observed summary is more standard deviations out than this.
const NEAR: f64 = 4.0;
/// Left-out runs are scored as Student's t, so that one outlier does not choose the shrinkage.
const FREEDOM: f64 = 30.0;

layout! {
    pub(super) struct Scratch(shape: Replication) {
        sound: u32 = [shape.replicates],
        /// A column of standardised runs for each summary that varies.
        columns: f64 = [shape.summaries, shape.replicates],
        /// The same for each eigenvector.
        turned: f64 = [shape.summaries, shape.replicates],
        axes: f64 = [shape.summaries, shape.summaries],
        /// The observation, standardised, and then on the eigenvectors.
        gaps: f64 = [2, shape.summaries],
        weights: f64 = [shape.summaries],
        leverages: f64 = [shape.replicates],
        pulls: f64 = [shape.replicates],
        eigen: u64 = [Eigen::words((shape.summaries, shape.summaries))],
    }
}

/// The runs on the eigenvectors of their correlation matrix.
struct Spectrum<'a> {
    level: Level,
    values: &'a [f64],
    turned: &'a [f64],
    gaps: &'a [f64],
    weights: &'a mut [f64],
    leverages: &'a mut [f64],
}

impl Scratch<'_> {
    pub fn estimate(mut self, level: Level, against: &Comparison<'_>, outputs: &[f64]) -> Estimate {
        let (all, mut runs) = (self.sound.len(), 0);
        for (run, output) in (0..).zip(outputs.chunks_exact(against.observed.len())) {
            self.sound[runs] = run;
            runs += usize::from(output.iter().all(|value| value.abs() < GAVE_UP));
        }
        let impossible = Estimate::new(f64::NEG_INFINITY, 0.0, all - runs);
        let Some((order, log_scale)) = self.standardise(level, against.observed, outputs, runs)
        else {
            return impossible;
        };
        let near = self.gaps[..order].iter().all(|gap| gap.abs() <= NEAR);
        let Some((density, variance, shrinkage)) = self.density(level, against, order, runs) else {
            return impossible;
        };
        let (share, doubt) = (runs as f64 / all as f64, 1.0 / runs as f64 - 1.0 / all as f64);
        let found = Estimate::new(density - log_scale + log(share), variance + doubt, all - runs);
        Estimate { shrinkage, varying: near.then_some(order), ..found }
    }

    /// Returns how many summaries vary, and the sum of the logs of their standard deviations. A
    /// constant one is certain if it is what was observed, and otherwise impossible.
    fn standardise(
        &mut self,
        level: Level,
        observed: &[f64],
        outputs: &[f64],
        runs: usize,
    ) -> Option<(usize, f64)> {
        let (sound, mut order, mut log_scale) = (&self.sound[..runs], 0, 0.0);
        (runs >= FEWEST).then_some(())?;
        for (summary, &seen) in observed.iter().enumerate() {
            let value = |run: u32| outputs[run as usize * observed.len() + summary];
            let (column, origin) = (&mut self.columns[order * runs..][..runs], value(sound[0]));
            column.iter_mut().zip(sound).for_each(|(slot, &run)| *slot = value(run) - origin);
            let reach = column.iter().fold(0.0, |top, x| if x.abs() > top { x.abs() } else { top });
            let noise = (ROUNDING * origin.abs()).max(f64::MIN_POSITIVE);
            if reach <= noise {
                ((seen - origin).abs() <= 2.0 * noise).then_some(())?;
                continue;
            }
            // In units of the reach, no square overflows or underflows.
            let unit = 1.0 / reach;
            let mean = column.iter().map(|x| x * unit).sum::<f64>() / runs as f64;
            column.iter_mut().for_each(|x| *x = *x * unit - mean);
            let precision = sqrt((runs - 1) as f64 / dot(level, column, column));
            precision.is_finite().then_some(())?;
            column.iter_mut().for_each(|x| *x *= precision);
            self.gaps[order] = ((seen - origin) * unit - mean) * precision;
            (order, log_scale) = (order + 1, log_scale + log(reach) - log(precision));
        }
        Some((order, log_scale))
    }

    /// The log density of the standardised observation, its variance, and the shrinkage.
    fn density(
        self,
        level: Level,
        against: &Comparison<'_>,
        order: usize,
        runs: usize,
    ) -> Option<(f64, f64, f64)> {
        if order == 0 {
            return Some((0.0, 0.0, 0.0));
        }
        let (columns, turned) = (&self.columns[..order * runs], &mut self.turned[..order * runs]);
        let mut eigen = Eigen::carve(self.eigen, (order, order));
        eigen.matrix.fill(0.0);
        add_gram(level, (columns, runs), eigen.matrix);
        eigen.decompose(level).ok()?;
        eigen.find_vectors(level, order);
        let (axes, (plain, gaps)) =
            (&mut self.axes[..order * order], self.gaps.split_at_mut(order));
        for (index, axis) in axes.chunks_exact_mut(order).enumerate() {
            axis.iter_mut().zip(eigen.vector(index)).for_each(|(slot, entry)| *slot = entry);
            gaps[index] = dot(level, axis, plain);
        }
        turned.fill(0.0);
        add_combinations::<false>(level, (columns, runs), axes, turned);
        eigen.values.iter_mut().for_each(|value| *value = value.max(0.0) / (runs - 1) as f64);

        let (weights, leverages) = (&mut self.weights[..order], &mut self.leverages[..runs]);
        let (values, gaps) = (&*eigen.values, &gaps[..order]);
        let mut spectrum = Spectrum { level, values, turned, gaps, weights, leverages };
        let chosen = || if order == 1 { 0.0 } else { spectrum.best_shrinkage() };
        let shrinkage = against.shrinkage.unwrap_or_else(chosen).max(LEAST_SHRINKAGE);
        let terms = values.iter().zip(gaps).map(|(value, gap)| {
            let variance = (1.0 - shrinkage) * value + shrinkage;
            log(core::f64::consts::TAU * variance) + gap * gap / variance
        });
        let density = -0.5 * terms.sum::<f64>();
        let pulls = &mut self.pulls[..runs];
        let variance = spectrum.jackknife(shrinkage, (axes, columns), plain, pulls);
        Some((density, variance, shrinkage))
    }
}

impl Spectrum<'_> {
    /// Without run `z`, the covariance is a diagonal matrix `B` less `c z z'`. This puts `B⁻¹` in
    /// `weights` and each `z'B⁻¹z` in `leverages`, and returns `c`.
    fn leave_out(&mut self, shrinkage: f64) -> f64 {
        let (runs, n) = (self.leverages.len(), self.leverages.len() as f64);
        let kept = (1.0 - shrinkage) * (n - 1.0) / (n - 2.0);
        for (weight, value) in self.weights.iter_mut().zip(self.values) {
            *weight = 1.0 / (kept * value + shrinkage);
        }
        self.leverages.fill(0.0);
        add_combinations::<true>(self.level, (self.turned, runs), self.weights, self.leverages);
        kept * n / ((n - 1.0) * (n - 1.0))
    }

    /// Minus twice the log density of each run given the others, summed, up to a constant.
    fn surprise(&mut self, shrinkage: f64) -> f64 {
        let (c, n) = (self.leave_out(shrinkage), self.leverages.len() as f64);
        let (stretch, power) =
            (n * n / ((n - 1.0) * (n - 1.0)), FREEDOM + self.values.len() as f64);
        // Sixteen factors cannot overflow, and share a logarithm.
        let sums = self.leverages.chunks(16).map(|leverages| {
            let (volume, tail) = leverages.iter().fold((1.0, 1.0), |(volume, tail), h| {
                let left = remainder(c, *h);
                (volume * left, tail * (left + stretch / FREEDOM * h))
            });
            (1.0 - power) * log(volume) + power * log(tail)
        });
        sums.sum::<f64>() - n * self.weights.iter().map(|&weight| log(weight)).sum::<f64>()
    }

    /// By golden sections of its logarithm.
    fn best_shrinkage(&mut self) -> f64 {
        const SECTION: f64 = 0.381_966_011_250_105;
        let (mut near, mut far) = (log(LEAST_SHRINKAGE), 0.0);
        let mut best = near + SECTION * (far - near);
        let mut least = self.surprise(exp(best));
        for _ in 0..13 {
            let trial = best + SECTION * (far - best);
            let found = self.surprise(exp(trial));
            if found < least {
                (near, best, least) = (best, trial, found);
            } else {
                (far, near) = (near, trial);
            }
        }
        exp(best)
    }

    /// The variance of the log density, from how it changes as each run is left out.
    fn jackknife(
        &mut self,
        shrinkage: f64,
        (axes, columns): (&[f64], &[f64]),
        slopes: &mut [f64],
        pulls: &mut [f64],
    ) -> f64 {
        let (c, n) = (self.leave_out(shrinkage), pulls.len() as f64);
        // A run also moves the variances that the matrix is shrunk to, here to first order.
        for (summary, slope) in slopes.iter_mut().enumerate() {
            let entries = axes[summary..].iter().step_by(self.gaps.len());
            let (mut precision, mut solved) = (0.0, 0.0);
            for ((entry, weight), gap) in entries.zip(&*self.weights).zip(self.gaps) {
                precision += entry * entry * weight;
                solved += entry * weight * gap;
            }
            *slope = 0.5 * shrinkage / (n - 2.0) * (precision - solved * solved);
        }
        self.weights.iter_mut().zip(self.gaps).for_each(|(weight, gap)| *weight *= gap);
        pulls.fill(0.0);
        add_combinations::<false>(self.level, (self.turned, pulls.len()), self.weights, pulls);
        for (pull, &h) in pulls.iter_mut().zip(&*self.leverages) {
            let (shift, left) = (1.0 / (n - 1.0), remainder(c, h));
            let along = *pull + shift * h;
            *pull = -0.5 * (log(left) + shift * (*pull + along) + c * along * along / left);
        }
        add_combinations::<true>(self.level, (columns, pulls.len()), slopes, pulls);
        let mean = pulls.iter().sum::<f64>() / n;
        (n - 1.0) / n * pulls.iter().map(|pull| (pull - mean) * (pull - mean)).sum::<f64>()
    }
}

/// The share of the determinant that is left without a run.
fn remainder(c: f64, leverage: f64) -> f64 {
    (1.0 - c * leverage).max(1e-14)
}
