//! From log weights, which cannot underflow, to weights.

use super::CHUNK;
use crate::simd::{Lanes, Pack, Sweep, dispatch, exp, sweep};
use crate::{Level, Real};

/// The sums of some weights and of their squares.
#[derive(Clone, Copy)]
pub(crate) struct Totals<T> {
    pub sum: T,
    pub squares: T,
}

impl<T: Real> Totals<T> {
    /// The effective sample size.
    pub fn effective(self) -> T {
        self.sum * self.sum / self.squares
    }
}

/// The largest log weight, or `None` if any is NaN or +∞. With `update`, each log weight first
/// loses the offset and gains its increment.
pub(crate) fn add_and_find_largest<T: Real>(
    level: Level,
    log_weights: &mut [T],
    update: Option<(T, &[T])>,
) -> Option<T> {
    dispatch!(level, T, |zero| {
        let len = log_weights.len();
        let mut body = Largest { log_weights, update, top: zero.splat(-T::INFINITY), faults: zero };
        sweep(zero, len, &mut body);
        (body.faults.largest() == T::ZERO).then_some(body.top.largest())
    })
}

struct Largest<'a, T, V> {
    log_weights: &'a mut [T],
    update: Option<(T, &'a [T])>,
    top: V,
    faults: V,
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Largest<'_, T, V> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let part = &mut self.log_weights[at..][..count];
        let mut values = zero.load_some(part, -T::INFINITY);
        if let Some((offset, increments)) = self.update {
            values =
                values - zero.splat(offset) + zero.load_some(&increments[at..][..count], T::ZERO);
            values.store_some(part);
        }
        let highest_finite = zero.splat(T::with_bits(T::INFINITY.bits() - 1));
        let faults = values.if_at_most(highest_finite, zero, zero.splat(T::ONE));
        self.faults = self.faults + faults.folded();
        self.top = self.top.max(values.folded_max());
    }
}

/// Sets each weight to `exp(log weight − largest)`.
pub(crate) fn exponentiate<T: Real>(
    level: Level,
    log_weights: &[T],
    largest: T,
    weights: &mut [T],
) -> Totals<T> {
    dispatch!(level, T, |zero| {
        let mut totals = Totals { sum: T::ZERO, squares: T::ZERO };
        for (log_weights, weights) in log_weights.chunks(CHUNK).zip(weights.chunks_mut(CHUNK)) {
            let mut body = Exponentiate { log_weights, largest, weights, sum: zero, squares: zero };
            sweep(zero, log_weights.len(), &mut body);
            totals.sum += body.sum.sum();
            totals.squares += body.squares.sum();
        }
        totals
    })
}

struct Exponentiate<'a, T, V> {
    log_weights: &'a [T],
    largest: T,
    weights: &'a mut [T],
    sum: V,
    squares: V,
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Exponentiate<'_, T, V> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let logs = zero.load_some(&self.log_weights[at..][..count], -T::INFINITY);
        let weights = exp(logs - zero.splat(self.largest));
        weights.store_some(&mut self.weights[at..][..count]);
        self.sum = self.sum + weights.folded();
        self.squares = self.squares + (weights * weights).folded();
    }
}
