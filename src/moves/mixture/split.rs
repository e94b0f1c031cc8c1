//! Where to cut a set of points in two.

use super::Sample;
use crate::moves::Spread;

const BINS: usize = 32;
/// Rounds of the power method. Modes that are far apart make it converge at once.
const ROUNDS: usize = 8;
/// The best cut explains 0.64 of a Gaussian's variance, and 0.75 of a uniform's.
const FEATURELESS: f64 = 0.7;

/// A place to cut along some direction.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The value of `direction · (x − mean)` there.
    pub threshold: f64,
    /// Above 1, it parts two clusters, by 1 plus the log-likelihood that a point gains. Otherwise it
    /// is the share of the variance that lies between its sides.
    merit: f64,
}

impl Cut {
    /// Whether later cuts may pay even if this one does not.
    pub fn is_promising(self) -> bool {
        self.merit >= FEATURELESS
    }
}

/// Tries each axis and the first principal axis of the correlations, and writes the best direction.
pub(super) fn best_cut(
    sample: Sample<'_>,
    members: &[u32],
    spread: &Spread<'_>,
    direction: &mut [f64],
    work: &mut [f64],
) -> Option<Cut> {
    let (mean, dim) = (spread.mean(), direction.len());
    principal_axis(spread, direction, &mut work[..2 * dim]);
    let mut best = (cut_along(sample, members, |x| project(direction, mean, x)), None);
    for axis in 0..dim {
        let found = cut_along(sample, members, |x| x[axis] - mean[axis]);
        if found.merit > best.0.merit {
            best = (found, Some(axis));
        }
    }
    if let Some(axis) = best.1 {
        direction.fill(0.0);
        direction[axis] = 1.0;
    }
    (best.0.merit > 0.0).then_some(best.0)
}

pub(super) fn project(direction: &[f64], mean: &[f64], x: &[f64]) -> f64 {
    direction.iter().zip(x.iter().zip(mean)).map(|(along, (x, mean))| along * (x - mean)).sum()
}

fn principal_axis(spread: &Spread<'_>, direction: &mut [f64], work: &mut [f64]) {
    let (variances, next) = work.split_at_mut(direction.len());
    for (i, (variance, entry)) in variances.iter_mut().zip(&mut *direction).enumerate() {
        *variance = spread.covariance(i, i).max(f64::MIN_POSITIVE);
        // Unequal entries, so that the start is not at right angles to a diagonal.
        *entry = 1.0 / ((i + 1) as f64 * libm::sqrt(*variance));
    }
    for _ in 0..ROUNDS {
        for (i, next) in next.iter_mut().enumerate() {
            let terms = direction.iter().enumerate().map(|(j, at)| spread.covariance(i, j) * at);
            *next = terms.sum::<f64>() / variances[i];
        }
        direction.copy_from_slice(next);
    }
}

/// The best cut of some centred values, in the middle of any gap. Where two Gaussians fit clearly
/// better than one, it is Kittler and Illingworth's, which finds small clusters. Otherwise it is
/// Otsu's, which halves a ridge.
fn cut_along(sample: Sample<'_>, members: &[u32], value: impl Fn(&[f64]) -> f64) -> Cut {
    let extend = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    let (low, high) = sample.of(members).map(|(x, _)| value(x)).fold((0.0, 0.0), extend);
    let (density, mut bins) = (BINS as f64 / (high - low), [0.0; BINS]);
    for (x, weight) in sample.of(members) {
        bins[(((value(x) - low) * density) as usize).min(BINS - 1)] += weight;
    }
    let add = |[weight, sum, squares]: [f64; 3], (at, bin): (usize, &f64)| {
        [weight + bin, sum + bin * at as f64, squares + bin * (at * at) as f64]
    };
    let variance = |[weight, sum, squares]: [f64; 3]| {
        (squares / weight - (sum / weight) * (sum / weight)).max(0.0) + 0.25
    };
    let all = bins.iter().enumerate().fold([0.0; 3], add);
    let chance_gain = 0.01 + 15.0 / members.len() as f64;
    let (mut below, mut best, mut edges) = ([0.0; 3], 0.0, (0, 0));
    for (index, bin) in bins[..BINS - 1].iter().enumerate() {
        below = add(below, (index, bin));
        let (mut gain, mut within) = (0.0, 0.0);
        for side in [below, [0, 1, 2].map(|at| all[at] - below[at])] {
            let (share, ratio) = (side[0] / all[0], variance(side) / variance(all));
            gain += 0.5 * share * libm::log(share * share / ratio);
            within += share * ratio;
        }
        let merit = if gain > chance_gain { 1.0 + gain } else { 1.0 - within };
        if merit > best {
            (best, edges) = (merit, (index + 1, index + 1));
        } else if merit == best {
            edges.1 = index + 1;
        }
    }
    Cut { threshold: low + 0.5 * (edges.0 + edges.1) as f64 / density, merit: best }
}
