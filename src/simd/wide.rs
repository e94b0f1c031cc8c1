//! Hardware vectors, through `fearless_simd`.

use super::{Lanes, Pack};
use crate::Real;
use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Neg, Sub};
use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdMask};

/// A strip is three vectors where there are 32 registers. With 16 it is two: 4 × 3 sums would
/// need every register, and the compiler then spills one in the innermost loop.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S, N, const STRIP: usize>(N, PhantomData<S>);

impl<S: Simd, const STRIP: usize> Wide<S, (), STRIP> {
    /// Zeros, a register wide.
    #[inline(always)]
    pub fn native<T: Real>(isa: S) -> Wide<S, T::Native<S>, STRIP> {
        Wide::new(SimdBase::splat(isa, T::ZERO))
    }

    /// Eight zeros. Sixteen `f32` lanes would be wider than a panel of the factor.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn eight<T: Real>(isa: S) -> Wide<S, T::Eight<S>, STRIP> {
        Wide::new(SimdBase::splat(isa, T::ZERO))
    }
}

impl<S, N, const STRIP: usize> Wide<S, N, STRIP> {
    #[inline(always)]
    fn new(vector: N) -> Self {
        Self(vector, PhantomData)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd, N: SimdFloat<S>, const STRIP: usize> $name for Wide<S, N, STRIP> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, N: SimdFloat<S>, const STRIP: usize> Neg for Wide<S, N, STRIP> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.0)
    }
}

impl<T: Real, S: Simd, N: SimdFloat<S, Element = T>, const STRIP: usize> Lanes<T>
    for Wide<S, N, STRIP>
{
    const LEN: usize = N::LEN;
    const ROWS: usize = if STRIP == 3 { 8 } else { 4 };
    type Strip = Pack<Self, STRIP>;

    #[inline(always)]
    fn strip(self) -> Self::Strip {
        Pack([self; STRIP])
    }
    #[inline(always)]
    fn splat(self, value: T) -> Self {
        Self::new(N::splat(self.0.token(), value))
    }
    #[inline(always)]
    fn load(self, from: &[T]) -> Self {
        Self::new(N::from_slice(self.0.token(), &from[..N::LEN]))
    }
    #[inline(always)]
    fn store(self, to: &mut [T]) {
        self.0.store_slice(&mut to[..N::LEN]);
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self::new(self.0.mul_add(factor.0, addend.0))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::new(self.0.sqrt())
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::new(self.0.max(other.0))
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::new(self.0.min(other.0))
    }
    #[inline(always)]
    fn if_at_most(self, bound: Self, yes: Self, no: Self) -> Self {
        Self::new(self.0.simd_le(bound.0).select(yes.0, no.0))
    }
    #[inline(always)]
    fn mantissa_to_exponent(self) -> Self {
        Self::new(N::from_bits(self.0.to_bits() << T::MANTISSA))
    }
    #[inline(always)]
    fn exponent_to_mantissa(self, carrier: Self) -> Self {
        Self::new(N::from_bits(self.0.to_bits() >> T::MANTISSA | carrier.0.to_bits()))
    }
    #[inline(always)]
    fn bits_at_most(self, bound: Self) -> u64 {
        self.0.simd_le(bound.0).to_bitmask()
    }
    #[inline(always)]
    fn zip(self, odd: Self) -> (Self, Self) {
        let (first, second) = self.0.interleave(odd.0);
        (Self::new(first), Self::new(second))
    }
    #[inline(always)]
    fn sum(self) -> T {
        self.0.reduce_sum()
    }
    #[inline(always)]
    fn largest(self) -> T {
        self.0.reduce_max()
    }
    #[inline(always)]
    fn load_some(self, from: &[T], filler: T) -> Self {
        if from.len() >= N::LEN {
            return self.load(from);
        }
        let mut lanes = [filler; 8];
        for (index, lane) in lanes.iter_mut().enumerate() {
            *lane = from.get(index).copied().unwrap_or(filler);
        }
        self.load(&lanes)
    }
    #[inline(always)]
    fn store_some(self, to: &mut [T]) {
        if to.len() >= N::LEN {
            return self.store(to);
        }
        let mut lanes = [T::ZERO; 8];
        self.store(&mut lanes);
        for (index, lane) in lanes.into_iter().enumerate() {
            if let Some(slot) = to.get_mut(index) {
                *slot = lane;
            }
        }
    }
}

impl<S: Simd, N: SimdFloat<S>, const STRIP: usize> Wide<S, N, STRIP> {
    /// The proof of the instruction set.
    #[inline(always)]
    pub(super) fn token(self) -> S {
        self.0.token()
    }
}
