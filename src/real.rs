//! The two floating-point types, behind one trait.

use crate::error::{Fact, Result};
use crate::{ensure, error};
use bytemuck::Pod;
use fearless_simd::{Simd, SimdFloat, SimdFloatElement, f32x8, f64x8};

/// `f64`, or `f32` for small devices.
pub trait Real: SimdFloatElement + Pod + Into<Fact> + Into<f64> + Send + Sync {
    /// A vector of eight, the widest that the kernels use.
    type Eight<S: Simd>: SimdFloat<S, Element = Self>;

    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// Not a number.
    const NAN: Self;
    /// The gap between 1 and the next value.
    const EPSILON: Self;
    /// Stored bits of the mantissa.
    const MANTISSA: u32;
    /// Whether this is `f64`.
    const DOUBLE: bool = Self::MANTISSA == 52;

    /// The nearest value to `x`. For a constant this costs nothing at run time.
    fn of(x: f64) -> Self;
    /// The nearest value to a count.
    fn count(n: usize) -> Self;
    /// This value as an `f64`.
    #[inline(always)]
    fn wide(self) -> f64 {
        self.into()
    }
    /// The square root.
    fn root(self) -> Self;
    /// The natural logarithm.
    fn log(self) -> Self;
    /// The absolute value.
    fn magnitude(self) -> Self;
    /// Whether this is neither NaN nor infinite.
    #[inline(always)]
    fn finite(self) -> bool {
        self.magnitude() < Self::INFINITY
    }
    /// The larger of the two; `other` if either is NaN.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
    /// The smaller of the two; `other` if either is NaN.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
    /// The bit pattern.
    fn bits(self) -> u64;
    /// The value with this bit pattern, of which `f32` takes the low half.
    fn with_bits(bits: u64) -> Self;
    /// A uniform draw strictly inside (0, 1), from the top bits of a random word.
    #[inline(always)]
    fn unit(word: u64) -> Self {
        let one_to_two = Self::with_bits(word >> (64 - Self::MANTISSA) | Self::ONE.bits());
        one_to_two - (Self::ONE - Self::EPSILON * Self::of(0.5))
    }
}

impl Real for f64 {
    type Eight<S: Simd> = f64x8<S>;
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITY: Self = f64::INFINITY;
    const NAN: Self = f64::NAN;
    const EPSILON: Self = f64::EPSILON;
    const MANTISSA: u32 = 52;

    #[inline(always)]
    fn of(x: f64) -> Self {
        x
    }
    #[inline(always)]
    fn count(n: usize) -> Self {
        n as f64
    }
    #[inline(always)]
    fn root(self) -> Self {
        libm::sqrt(self)
    }
    #[inline(always)]
    fn log(self) -> Self {
        libm::log(self)
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits()
    }
    #[inline(always)]
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }
}

impl Real for f32 {
    type Eight<S: Simd> = f32x8<S>;
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITY: Self = f32::INFINITY;
    const NAN: Self = f32::NAN;
    const EPSILON: Self = f32::EPSILON;
    const MANTISSA: u32 = 23;

    #[inline(always)]
    fn of(x: f64) -> Self {
        x as f32
    }
    #[inline(always)]
    fn count(n: usize) -> Self {
        n as f32
    }
    #[inline(always)]
    #[cfg(not(all(target_arch = "arm", target_abi = "eabihf")))]
    fn root(self) -> Self {
        libm::sqrtf(self)
    }
    #[inline(always)]
    #[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
    #[allow(unsafe_code, reason = "libm takes this root in software, though the chip has one")]
    fn root(mut self) -> Self {
        // SAFETY: every hard-float Arm target has these instructions, which touch no memory.
        // The value goes by way of `reg`, because `sreg` needs a unit with double precision.
        unsafe {
            core::arch::asm!(
                "vmov s15, {0}", "vsqrt.f32 s15, s15", "vmov {0}, s15",
                inout(reg) self, out("s15") _, options(pure, nomem, nostack),
            );
        }
        self
    }
    #[inline(always)]
    fn log(self) -> Self {
        libm::logf(self)
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }
    #[inline(always)]
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }
}

/// Refuses the first value that `good` does not accept. `template` quotes name, position, value.
pub(crate) fn check_each<T: Real>(
    name: &'static str,
    values: &[T],
    template: &'static str,
    good: impl Fn(T) -> bool,
) -> Result<()> {
    // The fold has no early exit, so it vectorises.
    if values.iter().fold(true, |all, &value| all & good(value)) {
        return Ok(());
    }
    let index = values.iter().position(|&value| !good(value)).unwrap_or_default();
    let value: Fact = values[index].into();
    Err(error!(Value, template, name, Fact::Index(index), value))
}

/// Refuses an array that holds NaN or an infinity.
pub fn check_finite<T: Real>(name: &'static str, values: &[T]) -> Result<()> {
    check_each(name, values, "{}[{}] is {}, but must be finite", T::finite)
}

/// Refuses an array that holds anything but finite values above zero.
pub fn check_positive<T: Real>(name: &'static str, values: &[T]) -> Result<()> {
    let template = "{}[{}] is {}, but must be finite and above 0";
    check_each(name, values, template, |value| value > T::ZERO && value.finite())
}

/// Refuses an array that holds anything but finite values from zero up.
pub fn check_not_negative<T: Real>(name: &'static str, values: &[T]) -> Result<()> {
    let template = "{}[{}] is {}, but must be finite and at least 0";
    check_each(name, values, template, |value| value >= T::ZERO && value.finite())
}

/// Refuses an option unless `holds`. `rule` completes "must be".
pub fn check_option<T: Real>(
    name: &'static str,
    value: T,
    holds: bool,
    rule: &'static str,
) -> Result<()> {
    ensure!(holds, Value, "{} is {}, but must be {}", name, Into::<Fact>::into(value), rule);
    Ok(())
}
