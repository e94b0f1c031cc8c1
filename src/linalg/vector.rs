//! Operations on plain arrays. Sums run in a fixed order that does not depend on the address.

use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};
use crate::{Level, MICROCONTROLLER, Real};

/// The inner product.
pub(crate) fn dot<T: Real>(level: Level, a: &[T], b: &[T]) -> T {
    if MICROCONTROLLER {
        // The same sum, in half the instructions.
        let ((whole, rest), mut sum) = (a.as_chunks::<8>(), T::ZERO);
        for (a, b) in whole.iter().zip(b.as_chunks::<8>().0) {
            for index in 0..8 {
                sum += a[index] * b[index];
            }
        }
        return (a.len() - rest.len()..a.len()).fold(sum, |sum, index| sum + a[index] * b[index]);
    }
    dispatch!(level, T, |zero| dot_lanes(zero, a, b))
}

#[inline(always)]
pub(crate) fn dot_lanes<T: Real, V: Lanes<T>>(zero: V, a: &[T], b: &[T]) -> T {
    let mut body = Dot { a, b: &b[..a.len()], total: zero };
    sweep(zero, a.len(), &mut body);
    body.total.sum()
}

struct Dot<'a, T, V> {
    a: &'a [T],
    b: &'a [T],
    total: V,
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Dot<'_, T, V> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let a = zero.load_some(&self.a[at..][..count], T::ZERO);
        self.total = self.total + (a * zero.load_some(&self.b[at..][..count], T::ZERO)).folded();
    }
}

/// `y += scale * x`.
pub(crate) fn add_scaled<T: Real>(level: Level, scale: T, x: &[T], y: &mut [T]) {
    dispatch!(level, T, |_zero| for (y, &x) in y.iter_mut().zip(x) {
        *y += scale * x;
    });
}

/// Whether no value is NaN or infinite.
pub(crate) fn all_finite<T: Real>(level: Level, values: &[T]) -> bool {
    dispatch!(level, T, |_zero| {
        let mut all = true;
        for value in values {
            all &= value.finite();
        }
        all
    })
}
