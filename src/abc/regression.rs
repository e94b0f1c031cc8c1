//! Weighted linear regression on the principal components of standardised inputs. Constant inputs
//! and components with no variance are left out, so repeated or collinear inputs do no harm.

use super::summaries::ROUNDING;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{Eigen, add_gram};
use crate::memory::layout;
use crate::{Level, Result, Workspace};

/// A component with less than this share of the largest variance is taken for rounding.
const COLLINEAR: f64 = 1e-10;
/// Ridge penalties run from 1e-6 to 1e3 in steps of √10.
const PENALTIES: i32 = 19;

/// The runs, inputs and outputs.
pub(super) type Size = (usize, usize, usize);

layout! {
    struct Parts(size: Size) {
        columns: f64 = [size.1 + size.2, size.0],
        roots: f64 = [size.0],
        gram: f64 = [size.1 + size.2, size.1 + size.2],
        mean: f64 = [size.1 + size.2],
        spread: f64 = [size.1 + size.2],
        basis: f64 = [size.1, size.1],
        shares: f64 = [size.1],
        slopes: f64 = [size.1],
    }
}

/// What a regression found for one output.
pub(super) struct Line<'a> {
    /// In the units of the data.
    pub slopes: &'a [f64],
    /// The inputs' means, through which it passes at `level`.
    pub centre: &'a [f64],
    pub level: f64,
    /// The output's standard deviation, which is 0 if it is constant.
    pub spread: f64,
    /// The share of the output's variance in the residuals.
    pub left: f64,
    /// Multiplies that to undo the shrinking of residuals by the fit.
    pub inflation: f64,
}

pub(super) struct Regression<'m> {
    parts: Parts<'m>,
    /// The variance of each component in use, largest first.
    variances: &'m [f64],
    effective: f64,
    level: Level,
}

impl<'m> Regression<'m> {
    pub const fn words(size: Size) -> usize {
        Workspace::padded(Parts::words(size).saturating_add(Eigen::words((size.1, size.1))))
    }

    /// `fill` writes a variable's finite value in each run; the inputs come first.
    pub fn fit(
        work: &'m mut Workspace<'_>,
        size @ (runs, inputs, _): Size,
        weights: Option<&[f64]>,
        fill: &mut dyn FnMut(usize, &mut [f64]),
    ) -> Result<Self> {
        let (level, own) = (work.level, Parts::words(size));
        let (own, rest) = work.take(own + Eigen::words((inputs, inputs)))?.split_at_mut(own);
        let (parts, mut eigen) = (Parts::carve(own, size), Eigen::carve(rest, (inputs, inputs)));
        let effective = root_weights(level, weights, parts.roots);
        for (index, column) in parts.columns.chunks_exact_mut(runs).enumerate() {
            fill(index, column);
            (parts.mean[index], parts.spread[index]) = standardise(level, parts.roots, column);
        }
        parts.gram.fill(0.0);
        add_gram(level, (parts.columns, runs), parts.gram);
        let rows = parts.gram.chunks_exact(parts.mean.len());
        for (to, from) in eigen.matrix.chunks_exact_mut(inputs).zip(rows) {
            to.copy_from_slice(&from[..inputs]);
        }
        eigen.decompose(level)?;
        let least = COLLINEAR * eigen.values[0].max(1.0);
        let rank = eigen.values.iter().take_while(|&&value| value > least).count();
        if rank > 0 {
            eigen.find_vectors(level, rank);
        }
        for (index, axis) in parts.basis.chunks_exact_mut(inputs).take(rank).enumerate() {
            let root = libm::sqrt(eigen.values[index]);
            axis.iter_mut().zip(eigen.vector(index)).for_each(|(to, entry)| *to = entry / root);
        }
        Ok(Self { parts, variances: &eigen.values[..rank], effective, level })
    }

    /// The number of independent inputs.
    pub fn rank(&self) -> usize {
        self.variances.len()
    }

    /// The effective number of runs.
    pub fn effective(&self) -> f64 {
        self.effective
    }

    /// Weights on the inputs that give a component with unit variance.
    pub fn axis(&self, index: usize) -> impl Iterator<Item = f64> {
        let inputs = self.parts.slopes.len();
        let axis = self.parts.basis[index * inputs..][..inputs].iter().zip(&*self.parts.spread);
        axis.map(|(entry, &spread)| if spread > 0.0 { entry / spread } else { 0.0 })
    }

    /// The Mahalanobis distance of a point from the inputs' mean.
    pub fn offset(&self, point: &[f64]) -> f64 {
        let gaps = || point.iter().zip(&*self.parts.mean).map(|(value, mean)| value - mean);
        let along = |index| self.axis(index).zip(gaps()).map(|(a, gap)| a * gap).sum();
        (0..self.rank()).map(along).fold(0.0, libm::hypot)
    }

    /// Least squares, or with `ridge` the penalty with the least generalised cross-validation
    /// error. Either way it spends at most half of the degrees of freedom.
    pub fn line(&mut self, output: usize, ridge: bool) -> Line<'_> {
        let (level, parts, variances) = (self.level, &mut self.parts, self.variances);
        let (inputs, freedom) = (parts.slopes.len(), self.effective - 1.0);
        let products = &parts.gram[(inputs + output) * parts.mean.len()..][..inputs];
        let shares = &mut parts.shares[..variances.len()];
        for (share, axis) in shares.iter_mut().zip(parts.basis.chunks_exact(inputs)) {
            *share = dot(level, axis, products);
        }
        // The penalty, its error, the variance left, and the degrees of freedom that residuals lose.
        let mut best = (f64::INFINITY, if ridge { 1.0 } else { f64::INFINITY }, 1.0, 0.0);
        for step in 0..=PENALTIES {
            let penalty = if step == 0 { 0.0 } else { libm::exp10(0.5 * f64::from(step - 13)) };
            let (mut left, mut spent, mut lost) = (1.0, 0.0, 0.0);
            for (share, variance) in shares.iter().zip(variances) {
                let kept = variance / (variance + penalty);
                let taken = kept * (2.0 - kept);
                (left, spent, lost) = (left - taken * share * share, spent + kept, lost + taken);
            }
            let error = left.max(0.0) / ((1.0 - spent / freedom) * (1.0 - spent / freedom));
            if 2.0 * spent <= freedom && error < best.1 {
                best = (penalty, error, left.max(0.0), lost);
                if step == 0 && !ridge {
                    break;
                }
            }
        }
        let ((penalty, _, left, lost), spread) = (best, parts.spread[inputs + output]);
        parts.slopes.fill(0.0);
        for (index, axis) in parts.basis.chunks_exact(inputs).take(shares.len()).enumerate() {
            let kept = variances[index] / (variances[index] + penalty);
            add_scaled(level, kept * shares[index], axis, parts.slopes);
        }
        for (slope, &own) in parts.slopes.iter_mut().zip(&*parts.spread) {
            *slope = if own > 0.0 { *slope * (spread / own) } else { 0.0 };
        }
        let inflation = if lost > 0.0 { freedom / (freedom - lost) } else { 1.0 };
        let (centre, level) = (&parts.mean[..inputs], parts.mean[inputs + output]);
        Line { slopes: parts.slopes, centre, level, spread, left, inflation }
    }
}

/// Writes the roots of weights that sum to 1, and returns their effective number.
fn root_weights(level: Level, weights: Option<&[f64]>, roots: &mut [f64]) -> f64 {
    let Some(weights) = weights else {
        roots.fill(libm::sqrt(1.0 / roots.len() as f64));
        return roots.len() as f64;
    };
    let largest = weights.iter().copied().fold(0.0, f64::max);
    roots.iter_mut().zip(weights).for_each(|(root, weight)| *root = weight / largest);
    let (total, squares) = (roots.iter().sum::<f64>(), dot(level, roots, roots));
    roots.iter_mut().for_each(|root| *root = libm::sqrt(*root / total));
    total * total / squares
}

/// Makes a column's weighted deviations a unit vector, or zero if it is constant. Returns its mean
/// and standard deviation.
fn standardise(level: Level, roots: &[f64], column: &mut [f64]) -> (f64, f64) {
    // Measuring from one of the values keeps the digits of a variable that is far from zero.
    let origin = column[roots.iter().position(|&root| root > 0.0).unwrap_or_default()];
    column.iter_mut().zip(roots).for_each(|(value, root)| *value = (*value - origin) * root);
    let shift = dot(level, column, roots);
    add_scaled(level, -shift, roots, column);
    let largest = f64::from_bits(column.iter().fold(0, |top, gap| gap.abs().to_bits().max(top)));
    // Scaling first keeps the squares in range.
    let shrink = 1.0 / largest.max(f64::MIN_POSITIVE);
    column.iter_mut().for_each(|value| *value *= shrink);
    let (mean, length) = (origin + shift, libm::sqrt(dot(level, column, column)));
    let spread = length / shrink;
    if !(spread > ROUNDING * mean.abs() && spread.is_finite()) {
        column.fill(0.0);
        return (mean, 0.0);
    }
    let unit = 1.0 / length;
    column.iter_mut().for_each(|value| *value *= unit);
    (mean, spread)
}
