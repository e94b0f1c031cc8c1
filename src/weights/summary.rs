//! Weighted moments and quantiles. A particle of zero weight is ignored, whatever its state.

use super::CHUNK;
use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};
use crate::{Level, Real};

/// The weighted mean and variance of each row of `x`, which has one column for each weight.
/// The largest weight is 1.
pub(crate) fn moments<T: Real>(
    level: Level,
    (weights, total): (&[T], T),
    x: &[T],
    mean: &mut [T],
    variance: &mut [T],
) {
    // Measuring from the heaviest particle keeps the digits of a state that is far from zero.
    let (dim, heaviest) = (mean.len(), weights.iter().position(|&weight| weight >= T::ONE));
    mean.copy_from_slice(&x[heaviest.unwrap_or_default() * dim..][..dim]);
    weighted_sums::<T, false>(level, weights, x, mean, variance);
    mean.iter_mut().zip(&*variance).for_each(|(mean, &shift)| *mean += shift / total);
    weighted_sums::<T, true>(level, weights, x, mean, variance);
    variance.iter_mut().for_each(|variance| *variance /= total);
}

/// Each row's weighted sum of deviations from `centre`, or of their squares.
fn weighted_sums<T: Real, const SQUARED: bool>(
    level: Level,
    weights: &[T],
    x: &[T],
    centre: &[T],
    sums: &mut [T],
) {
    sums.fill(T::ZERO);
    let dim = centre.len();
    for (index, weights) in weights.chunks(CHUNK).enumerate() {
        let x = &x[index * CHUNK * dim..];
        dispatch!(level, T, |zero| if zero.len() > 1 && dim == 1 {
            let mut body =
                Deviations::<T, _, SQUARED> { weights, x, centre: centre[0], total: zero };
            sweep(zero, weights.len(), &mut body);
            sums[0] += body.total.sum();
        } else {
            for row in (0..dim).step_by(zero.len()) {
                // Lanes past the last row read the next particle, and are never stored.
                let (centre, mut total) = (zero.load_some(&centre[row..], T::ZERO), zero);
                for (particle, &weight) in weights.iter().enumerate() {
                    let gaps = zero.load_some(&x[particle * dim + row..], T::ZERO) - centre;
                    total = total + term::<T, _, SQUARED>(zero, zero.splat(weight), gaps);
                }
                (zero.load_some(&sums[row..], T::ZERO) + total).store_some(&mut sums[row..]);
            }
        });
    }
}

#[inline(always)]
fn term<T: Real, V: Lanes<T>, const SQUARED: bool>(zero: V, weights: V, gaps: V) -> V {
    weights.if_at_most(zero, zero, if SQUARED { weights * gaps * gaps } else { weights * gaps })
}

struct Deviations<'a, T, V, const SQUARED: bool> {
    weights: &'a [T],
    x: &'a [T],
    centre: T,
    total: V,
}

impl<T: Real, V: Lanes<T>, const SQUARED: bool> Sweep<T, V> for Deviations<'_, T, V, SQUARED> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let weights = zero.load_some(&self.weights[at..][..count], T::ZERO);
        let gaps = zero.load_some(&self.x[at..][..count], T::ZERO) - zero.splat(self.centre);
        self.total = self.total + term::<T, _, SQUARED>(zero, weights, gaps).folded();
    }
}

/// Pairs a row's values with their weights, and returns the number and total of those above 0.
#[inline(always)]
pub(crate) fn gather<T: Real>(
    weights: &[T],
    values: &[T],
    (row, dim): (usize, usize),
    pairs: &mut [[T; 2]],
) -> (usize, f64) {
    let (mut live, mut total) = (0, 0.0);
    for (&value, &weight) in values[row..].iter().step_by(dim).zip(weights) {
        pairs[live] = [value, weight];
        (live, total) = (live + usize::from(weight > T::ZERO), total + weight.wide());
    }
    (live, total)
}

/// Weighted quantiles of each of the `dim` rows of `values`, with a column for each probability.
#[inline(always)]
pub(crate) fn quantiles<T: Real>(
    weights: &[T],
    (values, dim): (&[T], usize),
    probabilities: &[T],
    pairs: &mut [[T; 2]],
    out: &mut [T],
) {
    for row in 0..dim {
        let (live, total) = gather(weights, values, (row, dim), pairs);
        for (out, &p) in out[row..].iter_mut().step_by(dim).zip(probabilities) {
            // 0.07 × 100 rounds to just above 7, yet the seventh of 100 equal weights reaches it.
            let share = (p * (T::ONE - T::EPSILON)).wide();
            let goal = if p == T::ONE { f64::INFINITY } else { share * total };
            *out = quantile(&mut pairs[..live.max(1)], goal);
        }
    }
}

/// The smallest value whose cumulative weight reaches `goal`, among `(value, weight)` pairs, which
/// are reordered. Each round halves them, so the cost is O(n).
pub(crate) fn quantile<T: Real>(mut pairs: &mut [[T; 2]], mut goal: f64) -> T {
    while pairs.len() > 1 {
        let half = pairs.len() / 2;
        let by_value =
            |a: &[T; 2], b: &[T; 2]| a[0].partial_cmp(&b[0]).unwrap_or(core::cmp::Ordering::Equal);
        pairs.select_nth_unstable_by(half, by_value);
        let (below, above) = pairs.split_at_mut(half);
        let weight: f64 = below.iter().map(|pair| pair[1].wide()).sum();
        (pairs, goal) = if weight >= goal { (below, goal) } else { (above, goal - weight) };
    }
    pairs[0][0]
}
