//! Weighted moments and quantiles. A particle of zero weight is ignored, whatever its state.

use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};
use crate::{Level, Real};

/// The weighted mean and variance of each row of `x`, which has one column for each weight.
pub(crate) fn moments<T: Real>(
    level: Level,
    (weights, total): (&[T], T),
    x: &[T],
    mean: &mut [T],
    variance: &mut [T],
) {
    // Measuring from a live particle keeps the digits of a state that is far from zero.
    let (dim, live) = (mean.len(), weights.iter().position(|&weight| weight > T::ZERO));
    mean.copy_from_slice(&x[live.unwrap_or_default() * dim..][..dim]);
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
    dispatch!(level, T, |zero| if let [centre] = *centre {
        let mut body = Deviations::<T, _, SQUARED> { weights, x, centre, total: zero };
        sweep(zero, weights.len(), &mut body);
        sums[0] = body.total.sum();
    } else {
        for (&weight, state) in weights.iter().zip(x.chunks_exact(centre.len())) {
            if weight > T::ZERO {
                for ((sum, &value), &centre) in sums.iter_mut().zip(state).zip(centre) {
                    *sum +=
                        weight * (value - centre) * if SQUARED { value - centre } else { T::ONE };
                }
            }
        }
    });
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
        let terms = if SQUARED { weights * gaps * gaps } else { weights * gaps };
        self.total = self.total + weights.if_at_most(zero, zero, terms).folded();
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
