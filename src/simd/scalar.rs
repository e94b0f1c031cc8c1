//! One lane, for processors without vector instructions.

use super::{Lanes, Pack};
use crate::Real;
use core::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Scalar<T>(pub T);

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Real> $name for Scalar<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<T: Real> Neg for Scalar<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<T: Real> Lanes<T> for Scalar<T> {
    const LEN: usize = 1;
    const ROWS: usize = 4;
    type Strip = Pack<Self, 2>;

    #[inline(always)]
    fn strip(self) -> Self::Strip {
        Pack([self; 2])
    }
    #[inline(always)]
    fn splat(self, value: T) -> Self {
        Self(value)
    }
    #[inline(always)]
    fn load(self, from: &[T]) -> Self {
        Self(from[0])
    }
    #[inline(always)]
    fn store(self, to: &mut [T]) {
        to[0] = self.0;
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.root())
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.larger(other.0))
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.smaller(other.0))
    }
    #[inline(always)]
    fn if_at_most(self, bound: Self, yes: Self, no: Self) -> Self {
        if self.0 <= bound.0 { yes } else { no }
    }
    #[inline(always)]
    fn mantissa_to_exponent(self) -> Self {
        Self(T::with_bits(self.0.bits() << T::MANTISSA))
    }
    #[inline(always)]
    fn exponent_to_mantissa(self, carrier: Self) -> Self {
        Self(T::with_bits(self.0.bits() >> T::MANTISSA | carrier.0.bits()))
    }
    #[inline(always)]
    fn bits_at_most(self, bound: Self) -> u64 {
        (self.0 <= bound.0).into()
    }
    #[inline(always)]
    fn zip(self, odd: Self) -> (Self, Self) {
        (self, odd)
    }
    #[inline(always)]
    fn sum(self) -> T {
        self.0
    }
    #[inline(always)]
    fn largest(self) -> T {
        self.0
    }
    #[inline(always)]
    fn load_some(self, from: &[T], filler: T) -> Self {
        Self(from.first().copied().unwrap_or(filler))
    }
    #[inline(always)]
    fn store_some(self, to: &mut [T]) {
        if let Some(first) = to.first_mut() {
            *first = self.0;
        }
    }
}
