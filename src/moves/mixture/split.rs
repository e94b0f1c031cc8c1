//! Where to cut a set of points in two.

use super::Sample;
use crate::moves::Spread;

const BINS: usize = 32;
/// Rounds of the power method. Modes that are far apart make it converge at once.
const ROUNDS: usize = 8;

/// Tries planes across each axis and the first principal axis of the correlations, and writes the
/// one that puts the largest share of the variance between its sides (Otsu's rule). Returns that
/// share, and the value of `direction · (x − mean)` on the plane.
pub(super) fn best_plane(
    sample: Sample<'_>,
    members: &[u32],
    spread: &Spread<'_>,
    direction: &mut [f64],
    work: &mut [f64],
) -> Option<(f64, f64)> {
    let (mean, dim) = (spread.mean(), direction.len());
    principal_axis(spread, direction, &mut work[..2 * dim]);
    let mut best = (otsu(sample, members, |x| project(direction, mean, x)), None);
    for axis in 0..dim {
        let found = otsu(sample, members, |x| x[axis] - mean[axis]);
        if found.0 > best.0.0 {
            best = (found, Some(axis));
        }
    }
    let ((share, threshold), axis) = best;
    if let Some(axis) = axis {
        direction.fill(0.0);
        direction[axis] = 1.0;
    }
    (share > 0.0).then_some((share, threshold))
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

/// The largest share of the variance of some centred values that a threshold explains, and that
/// threshold, in the middle of any gap.
fn otsu(sample: Sample<'_>, members: &[u32], value: impl Fn(&[f64]) -> f64) -> (f64, f64) {
    let (mut low, mut high, mut squares, mut total) = (0.0_f64, 0.0_f64, 0.0, 0.0);
    for (x, weight) in sample.of(members) {
        let value = value(x);
        (low, high) = (low.min(value), high.max(value));
        (squares, total) = (squares + weight * value * value, total + weight);
    }
    let (density, mut bins) = (BINS as f64 / (high - low), [(0.0, 0.0); BINS]);
    for (x, weight) in sample.of(members) {
        let value = value(x);
        let bin = &mut bins[(((value - low) * density) as usize).min(BINS - 1)];
        *bin = (bin.0 + weight, bin.1 + weight * value);
    }
    let (mut below, mut sum, mut best, mut edges) = (0.0, 0.0, 0.0, (0, 0));
    for (index, bin) in bins[..BINS - 1].iter().enumerate() {
        (below, sum) = (below + bin.0, sum + bin.1);
        let share = (sum / below) * (sum / (total - below)) * total / squares;
        if share > best {
            (best, edges) = (share, (index + 1, index + 1));
        } else if share == best {
            edges.1 = index + 1;
        }
    }
    (best, low + 0.5 * (edges.0 + edges.1) as f64 / density)
}
