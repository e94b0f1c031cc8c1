//! Several vectors treated as one, so that their instructions interleave.

use super::Lanes;
use crate::Real;
use core::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Pack<V, const N: usize>(pub [V; N]);

/// Replaces each vector of a pack. A plain loop, because a closure might not be inlined.
macro_rules! each {
    ($pack:expr, |$index:ident| $value:expr) => {{
        let mut result = $pack;
        for $index in 0..N {
            result.0[$index] = $value;
        }
        result
    }};
}

macro_rules! lanewise {
    ($($method:ident($($argument:ident),*)),* $(,)?) => {$(
        #[inline(always)]
        fn $method(self $(, $argument: Self)*) -> Self {
            each!(self, |index| self.0[index].$method($($argument.0[index]),*))
        }
    )*};
}

macro_rules! operators {
    ($($name:ident $method:ident($($argument:ident)?)),*) => {$(
        impl<V: Copy + $name<Output = V>, const N: usize> $name for Pack<V, N> {
            type Output = Self;
            lanewise!($method($($argument)?));
        }
    )*};
}
operators!(Add add(other), Sub sub(other), Mul mul(other), Div div(other), Neg neg());

impl<T: Real, V: Lanes<T>, const N: usize> Lanes<T> for Pack<V, N> {
    const LEN: usize = N * V::LEN;
    const ROWS: usize = V::ROWS;
    type Strip = Self;

    #[inline(always)]
    fn strip(self) -> Self::Strip {
        self
    }

    lanewise! {
        mul_add(factor, addend), sqrt(), max(other), min(other), if_at_most(bound, yes, no),
        mantissa_to_exponent(), exponent_to_mantissa(carrier),
    }

    #[inline(always)]
    fn splat(self, value: T) -> Self {
        Self([self.0[0].splat(value); N])
    }
    #[inline(always)]
    fn load(self, from: &[T]) -> Self {
        let from = &from[..N * V::LEN];
        each!(self, |index| self.0[0].load(&from[index * V::LEN..]))
    }
    #[inline(always)]
    fn store(self, to: &mut [T]) {
        let to = &mut to[..N * V::LEN];
        for index in 0..N {
            self.0[index].store(&mut to[index * V::LEN..]);
        }
    }
    #[inline(always)]
    fn bits_at_most(self, bound: Self) -> u64 {
        let mut bits = 0;
        for index in 0..N {
            bits |= self.0[index].bits_at_most(bound.0[index]) << (index * V::LEN);
        }
        bits
    }
    #[inline(always)]
    fn zip(self, odd: Self) -> (Self, Self) {
        let mut both = [self.0; 2];
        for (index, pair) in both.as_flattened_mut().chunks_exact_mut(2).enumerate() {
            (pair[0], pair[1]) = self.0[index].zip(odd.0[index]);
        }
        (Self(both[0]), Self(both[1]))
    }
    #[inline(always)]
    fn sum(self) -> T {
        self.folded().sum()
    }
    #[inline(always)]
    fn largest(self) -> T {
        self.folded_max().largest()
    }
    #[inline(always)]
    fn load_some(self, from: &[T], filler: T) -> Self {
        each!(self, |index| {
            self.0[0].load_some(from.get(index * V::LEN..).unwrap_or_default(), filler)
        })
    }
    #[inline(always)]
    fn store_some(self, to: &mut [T]) {
        for index in 0..N {
            self.0[index].store_some(to.get_mut(index * V::LEN..).unwrap_or_default());
        }
    }
}

impl<V: Copy, const N: usize> Pack<V, N> {
    /// The lane-wise sum of the vectors.
    #[inline(always)]
    pub fn folded<T: Real>(self) -> V
    where
        V: Lanes<T>,
    {
        let mut total = self.0[0];
        for &vector in &self.0[1..] {
            total = total + vector;
        }
        total
    }

    /// The lane-wise maximum of the vectors.
    #[inline(always)]
    pub fn folded_max<T: Real>(self) -> V
    where
        V: Lanes<T>,
    {
        let mut top = self.0[0];
        for &vector in &self.0[1..] {
            top = top.max(vector);
        }
        top
    }
}
