//! The instruction set in use.

use crate::error::coded;
use crate::{Result, error};

coded! {
    /// An instruction set that the kernels are compiled for.
    LevelName, "simd" {
        /// No vector instructions.
        Scalar = 1,
        /// 64-bit Arm.
        Neon = 2,
        /// x86-64 with AVX2 and FMA.
        Avx2 = 3,
        /// x86-64 with the AVX-512 of Ice Lake, Zen 4 and later.
        Avx512 = 4,
    }
}

/// Proof that this processor has an instruction set. Results repeat bit for bit within a level.
#[derive(Clone, Copy, Debug)]
pub struct Level(pub(crate) Isa);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    Scalar,
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

impl Level {
    /// The level that every processor has.
    pub const SCALAR: Self = Self(Isa::Scalar);

    /// The fastest level: found at run time with the `std` feature, and otherwise the build's.
    #[inline]
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::SCALAR)
    }

    /// Every level that this processor has, fastest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        let found = fearless_simd::Level::try_detect().unwrap_or(fearless_simd::Level::baseline());
        let levels = [
            #[cfg(target_arch = "x86_64")]
            found.as_avx512().map(Isa::Avx512),
            #[cfg(target_arch = "x86_64")]
            found.as_avx2().map(Isa::Avx2),
            #[cfg(target_arch = "aarch64")]
            found.as_neon().map(Isa::Neon),
            Some(Isa::Scalar),
        ];
        levels.into_iter().flatten().map(Self)
    }

    /// The level of this name, if the processor has it.
    pub fn named(name: LevelName) -> Result<Self> {
        Self::available()
            .find(|level| level.name() == name)
            .ok_or_else(|| error!(Value, "simd is {}, which this processor lacks", name as i64))
    }

    /// Which level this is.
    pub fn name(self) -> LevelName {
        match self.0 {
            Isa::Scalar => LevelName::Scalar,
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(_) => LevelName::Neon,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => LevelName::Avx2,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) => LevelName::Avx512,
        }
    }
}

/// Evaluates `body` with `zero` bound to a vector of zeros of the level's type for `T`.
/// Everything that `body` calls must be `#[inline(always)]` to be compiled for that level.
macro_rules! dispatch {
    ($level:expr, $real:ty, |$zero:ident| $body:expr) => {
        match $level.0 {
            $crate::simd::Isa::Scalar => {
                let $zero = $crate::simd::Scalar(<$real as $crate::Real>::ZERO);
                $body
            }
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon(isa) => $crate::simd::dispatch!(@wide isa, native, 3, $real, $zero, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2(isa) => $crate::simd::dispatch!(@wide isa, native, 2, $real, $zero, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512(isa) => $crate::simd::dispatch!(@wide isa, eight, 3, $real, $zero, $body),
        }
    };
    (@wide $isa:ident, $width:ident, $strip:literal, $real:ty, $zero:ident, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $isa,
            #[inline(always)]
            || {
                let $zero = $crate::simd::Wide::<_, (), $strip>::$width::<$real>($isa);
                $body
            },
        )
    };
}
pub(crate) use dispatch;

#[cfg(all(test, target_arch = "aarch64"))]
mod tests {
    use super::{Level, LevelName};
    use crate::simd::Lanes;

    #[test]
    fn neon_is_the_level_in_use() {
        assert_eq!(Level::best().name(), LevelName::Neon);
        assert_eq!(dispatch!(Level::best(), f32, |zero| zero.len()), 4);
    }
}
