//! The operations that kernels are written in.

use super::Pack;
use crate::Real;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A vector of reals. Holding one proves that its instructions exist, so new vectors are made
/// from an old one.
pub(crate) trait Lanes<T: Real>:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The number of lanes.
    const LEN: usize;
    /// How many strips fit in the registers: 4 or 8.
    const ROWS: usize;
    /// The vectors that are handled together across a row of a tile.
    type Strip: Lanes<T>;

    /// This vector in each place of a strip.
    fn strip(self) -> Self::Strip;
    fn splat(self, value: T) -> Self;
    /// Loads the first `LEN` values.
    fn load(self, from: &[T]) -> Self;
    /// Stores over the first `LEN` values.
    fn store(self, to: &mut [T]);
    /// `self * factor + addend`, fused where the level can.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Levels differ on NaN.
    fn max(self, other: Self) -> Self;
    /// Levels differ on NaN.
    fn min(self, other: Self) -> Self;
    /// `yes` where `self <= bound`, and `no` elsewhere.
    fn if_at_most(self, bound: Self, yes: Self, no: Self) -> Self;
    /// One bit for each lane, set where `self <= bound`.
    fn bits_at_most(self, bound: Self) -> u64;
    /// Shifts the low bits of the mantissa up into the exponent field.
    fn mantissa_to_exponent(self) -> Self;
    /// Shifts the exponent field down into the low bits of `carrier`.
    fn exponent_to_mantissa(self, carrier: Self) -> Self;
    /// The elements of `self` and `odd` in turn.
    fn zip(self, odd: Self) -> (Self, Self);
    fn sum(self) -> T;
    fn largest(self) -> T;

    /// `LEN`, for code that cannot name the type.
    #[inline(always)]
    fn len(self) -> usize {
        Self::LEN
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        self.splat(T::of(value))
    }

    /// Starts `value` on its way into the cache, on processors where that helps.
    #[inline(always)]
    fn prefetch<C>(self, _value: &C) {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
        safe_arch::prefetch_t0(_value);
    }

    /// Loads up to `LEN` values, with `filler` in the lanes left over.
    fn load_some(self, from: &[T], filler: T) -> Self;
    /// Stores as many lanes as `to` has room for.
    fn store_some(self, to: &mut [T]);
}

/// The body of a loop over arrays, for [`sweep`].
pub(crate) trait Sweep<T: Real, V: Lanes<T>> {
    /// Handles the `count` elements from `at`. `count` is `N * V::LEN`, except at the very end.
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize);
}

/// Covers `0..len` four vectors at a time, which hides the latency of long chains.
#[inline(always)]
pub(crate) fn sweep<T: Real, V: Lanes<T>>(zero: V, len: usize, body: &mut impl Sweep<T, V>) {
    let mut at = 0;
    // A scalar core gains nothing from the interleaving, and its flash is scarce.
    while V::LEN > 1 && at + 4 * V::LEN <= len {
        body.visit(Pack([zero; 4]), at, 4 * V::LEN);
        at += 4 * V::LEN;
    }
    while at < len {
        body.visit(Pack([zero]), at, V::LEN.min(len - at));
        at += V::LEN;
    }
}
