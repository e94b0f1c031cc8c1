//! Vectors of 64-bit integers, for generators. Left to itself, the compiler turns some of their
//! loops into gathers and scatters.

use super::Scalar;
use core::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

/// As with `Lanes`, new vectors are made from an old one.
pub(crate) trait Words:
    Copy
    + BitXor<Output = Self>
    + BitXor<u64, Output = Self>
    + BitAnd<u64, Output = Self>
    + BitOr<u64, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const LEN: usize;

    fn splat(self, value: u64) -> Self;
    /// `start`, `start + 1`, and so on.
    fn ramp(self, start: u64) -> Self;
    /// The whole product of each lane's low half with `factor`.
    fn widening_mul(self, factor: u32) -> Self;
    /// Stores over the first `LEN` values.
    fn store(self, to: &mut [u64]);
}

/// Lanes of reals, whose instruction set has words too.
pub(crate) trait HasWords {
    type Words: Words;

    /// Zeros, a register wide.
    fn words(self) -> Self::Words;
}

impl Words for u64 {
    const LEN: usize = 1;

    #[inline(always)]
    fn splat(self, value: u64) -> Self {
        value
    }
    #[inline(always)]
    fn ramp(self, start: u64) -> Self {
        start
    }
    #[inline(always)]
    fn widening_mul(self, factor: u32) -> Self {
        u64::from(self as u32) * u64::from(factor)
    }
    #[inline(always)]
    fn store(self, to: &mut [u64]) {
        to[0] = self;
    }
}

impl<T> HasWords for Scalar<T> {
    type Words = u64;

    #[inline(always)]
    fn words(self) -> u64 {
        0
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod hardware {
    use super::{HasWords, Words};
    use crate::simd::Wide;
    use fearless_simd::{ExtractToken, Simd, SimdBase, SimdFloat};

    macro_rules! vector {
        ($vector:ident<$isa:ident>, $len:literal, |$words:ident, $factor:ident| $product:expr) => {
            impl Words for fearless_simd::$vector<fearless_simd::$isa> {
                const LEN: usize = $len;

                #[inline(always)]
                fn splat(self, value: u64) -> Self {
                    SimdBase::splat(self.token(), value)
                }
                #[inline(always)]
                fn ramp(self, start: u64) -> Self {
                    Self::from_slice(self.token(), &[0, 1, 2, 3, 4, 5, 6, 7][..$len]) + start
                }
                #[inline(always)]
                fn widening_mul(self, factor: u32) -> Self {
                    let ($words, $factor) = (self, Words::splat(self, factor.into()));
                    $product
                }
                #[inline(always)]
                fn store(self, to: &mut [u64]) {
                    self.store_slice(&mut to[..$len]);
                }
            }
        };
    }

    #[cfg(target_arch = "aarch64")]
    vector!(u64x2<Neon>, 2, |words, factor| (words & 0xFFFF_FFFF_u64) * factor);
    #[cfg(target_arch = "x86_64")]
    vector!(u64x8<Avx512>, 8, |words, factor| (words & 0xFFFF_FFFF_u64) * factor);
    // The portable product takes three multiplies here.
    #[cfg(target_arch = "x86_64")]
    vector!(u64x4<Avx2>, 4, |words, factor| {
        use core::arch::x86_64::{__m256i, _mm256_mul_epu32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn product(_isa: Avx2, a: __m256i, b: __m256i) -> __m256i {
                _mm256_mul_epu32(a, b)
            }
        );
        let isa = words.token();
        fearless_simd::SimdInto::simd_into(product(isa, words.into(), factor.into()), isa)
    });

    impl<S: Simd<u64s: Words>, N: SimdFloat<S>, const STRIP: usize> HasWords for Wide<S, N, STRIP> {
        type Words = S::u64s;

        #[inline(always)]
        fn words(self) -> S::u64s {
            SimdBase::splat(self.token(), 0_u64)
        }
    }
}
