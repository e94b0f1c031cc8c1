//! Dual numbers, which give a model written in Rust its exact gradient.
//!
//! ```
//! use emuq::dual::{Dual, gradient};
//!
//! let model = |[a, b]: [Dual<2>; 2]| a * a * b + b.ln();
//! let mut slopes = [0.0; 2];
//! assert_eq!(gradient(model, &[3.0, 1.0], &mut slopes)?, 9.0);
//! assert_eq!(slopes, [6.0, 10.0]);
//! # Ok::<(), emuq::Error>(())
//! ```

use crate::Result;
use crate::error::check_length;
use crate::math;
use core::cmp::Ordering;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// A value with its derivatives in `N` parameters. Comparisons look at the value alone.
#[derive(Clone, Copy, Debug)]
pub struct Dual<const N: usize> {
    /// The value.
    pub value: f64,
    /// Its derivative in each parameter.
    pub slopes: [f64; N],
}

/// Returns `model` at `x`, and writes its gradient. It costs about `N` evaluations.
pub fn gradient<const N: usize>(
    model: impl FnOnce([Dual<N>; N]) -> Dual<N>,
    x: &[f64],
    gradient: &mut [f64],
) -> Result<f64> {
    check_length("x", x.len(), N)?;
    check_length("gradient", gradient.len(), N)?;
    let result = model(core::array::from_fn(|index| Dual {
        value: x[index],
        slopes: core::array::from_fn(|other| f64::from(other == index)),
    }));
    gradient.copy_from_slice(&result.slopes);
    Ok(result.value)
}

/// Declares functions from their value `y` at `x`, and their derivative.
macro_rules! functions {
    (|$x:ident, $y:ident| $($(#[$doc:meta])* $name:ident($($argument:ident: $kind:ty)?) = $value:expr, $slope:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self $(, $argument: $kind)?) -> Self {
            let $x = self.value;
            let $y = $value;
            self.chain($y, $slope)
        }
    )*};
}

impl<const N: usize> Dual<N> {
    /// Any other function of one variable, given its value and its derivative here.
    #[must_use]
    pub fn chain(self, value: f64, slope: f64) -> Self {
        // An infinite slope, such as a square root's at 0, must not spoil the other parameters.
        Self { value, slopes: self.slopes.map(|own| if own == 0.0 { 0.0 } else { own * slope }) }
    }

    functions! { |x, y|
        /// `eˣ`.
        exp() = libm::exp(x), y;
        /// `eˣ − 1`.
        exp_m1() = math::expm1(x), libm::exp(x);
        /// The natural logarithm.
        ln() = libm::log(x), 1.0 / x;
        /// `ln(1 + x)`.
        ln_1p() = math::log1p(x), 1.0 / (1.0 + x);
        /// The square root.
        sqrt() = libm::sqrt(x), 0.5 / y;
        /// The cube root.
        cbrt() = libm::cbrt(x), 1.0 / (3.0 * y * y);
        /// A real power.
        powf(power: f64) = libm::pow(x, power),
            if power == 0.0 { 0.0 } else { power * libm::pow(x, power - 1.0) };
        /// The absolute value.
        abs() = x.abs(), x.signum();
        /// The sine.
        sin() = libm::sin(x), libm::cos(x);
        /// The cosine.
        cos() = libm::cos(x), -libm::sin(x);
        /// The tangent.
        tan() = libm::tan(x), 1.0 + y * y;
        /// The inverse sine.
        asin() = libm::asin(x), 1.0 / libm::sqrt((1.0 - x) * (1.0 + x));
        /// The inverse cosine.
        acos() = libm::acos(x), -1.0 / libm::sqrt((1.0 - x) * (1.0 + x));
        /// The inverse tangent.
        atan() = libm::atan(x), 1.0 / (1.0 + x * x);
        /// The hyperbolic tangent.
        tanh() = libm::tanh(x), 1.0 / (libm::cosh(x) * libm::cosh(x));
        /// `ln(1 / (1 + e⁻ˣ))`, without overflow.
        log_logistic() = math::log_logistic(x), math::logistic(-x);
    }

    /// An integer power.
    #[must_use]
    pub fn powi(self, power: i32) -> Self {
        self.powf(power.into())
    }

    /// `ln(eˣ + eʸ)`, without overflow, as a mixture needs.
    #[must_use]
    pub fn log_add(self, other: Self) -> Self {
        let gap = self.value - other.value;
        self.blend(
            math::log_add(self.value, other.value),
            math::logistic(gap),
            other,
            math::logistic(-gap),
        )
    }

    fn blend(self, value: f64, weight: f64, other: Self, other_weight: f64) -> Self {
        let slope = |index: usize| weight * self.slopes[index] + other_weight * other.slopes[index];
        Self { value, slopes: core::array::from_fn(slope) }
    }
}

impl<const N: usize> From<f64> for Dual<N> {
    fn from(value: f64) -> Self {
        Self { value, slopes: [0.0; N] }
    }
}

/// Declares an operator from its derivatives in `a` and in `b`.
macro_rules! operators {
    (|$a:ident, $b:ident| $($name:ident $method:ident $assign:ident $assign_method:ident: $left:expr, $right:expr;)*) => {$(
        impl<const N: usize> $name for Dual<N> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.value, other.value);
                self.blend($a.$method($b), $left, other, $right)
            }
        }

        impl<const N: usize> $name<f64> for Dual<N> {
            type Output = Self;
            fn $method(self, $b: f64) -> Self {
                Self { value: self.value.$method($b), slopes: self.slopes.map(|own| own.mul($left)) }
            }
        }

        impl<const N: usize> $name<Dual<N>> for f64 {
            type Output = Dual<N>;
            fn $method(self, other: Dual<N>) -> Dual<N> {
                let ($a, $b) = (self, other.value);
                Dual { value: $a.$method($b), slopes: other.slopes.map(|own| own.mul($right)) }
            }
        }

        impl<const N: usize, T> $assign<T> for Dual<N>
        where
            Self: $name<T, Output = Self>,
        {
            fn $assign_method(&mut self, other: T) {
                *self = $name::$method(*self, other);
            }
        }
    )*};
}

operators! { |a, b|
    Add add AddAssign add_assign: 1.0, 1.0;
    Sub sub SubAssign sub_assign: 1.0, -1.0;
    Mul mul MulAssign mul_assign: b, a;
    Div div DivAssign div_assign: b.recip(), (-a).div(b).div(b);
}

impl<const N: usize> Neg for Dual<N> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const N: usize> Sum for Dual<N> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(0.0.into(), Add::add)
    }
}

impl<const N: usize, T: Copy + Into<Self>> PartialEq<T> for Dual<N> {
    fn eq(&self, other: &T) -> bool {
        self.value == (*other).into().value
    }
}

impl<const N: usize, T: Copy + Into<Self>> PartialOrd<T> for Dual<N> {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        self.value.partial_cmp(&(*other).into().value)
    }
}
