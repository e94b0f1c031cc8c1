//! Elementary functions on lanes, good to a few units in the last place unless stated.
//!
//! The polynomials are Chebyshev fits on the reduced ranges, highest power first.

use super::Lanes;
use crate::{MICROCONTROLLER, Real};
use core::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, SQRT_2};

/// Evaluates the polynomial for the precision of `T`.
macro_rules! polynomial {
    ($x:expr, $double:expr, $single:expr) => {
        if T::DOUBLE { horner($x, $double) } else { horner($x, $single) }
    };
}

#[inline(always)]
fn horner<T: Real, V: Lanes<T>, const N: usize>(x: V, coefficients: [f64; N]) -> V {
    let mut value = x.constant(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = value.mul_add(x, x.constant(coefficient));
    }
    value
}

/// 2^mantissa plus the exponent's bias: adding an integer to it leaves a biased exponent in the
/// low bits.
#[inline(always)]
fn biased_carrier<T: Real>() -> f64 {
    (1_u64 << T::MANTISSA) as f64 + if T::DOUBLE { 1023.0 } else { 127.0 }
}

/// A microcontroller that uses doubles has `libm`'s functions anyway, and no room for two of each.
#[inline(always)]
fn borrows_from_libm<T: Real, V: Lanes<T>>() -> bool {
    MICROCONTROLLER && T::DOUBLE && V::LEN == 1
}

/// `e^x` for `x` from −∞ to the edge of overflow. A result that would be subnormal may be 0.
#[inline(always)]
pub(crate) fn exp<T: Real, V: Lanes<T>>(x: V) -> V {
    if borrows_from_libm::<T, V>() {
        return x.splat(T::of(libm::exp(x.sum().wide())));
    }
    // The leading part has trailing zeros, so its product with the exponent is exact.
    const LN_2_LEADING: f64 = 0.693_359_375;
    const LN_2_REST: f64 = -2.121_944_400_546_905_8e-4;
    let carrier = x.constant(biased_carrier::<T>());
    let shifted = x.mul_add(x.constant(LOG2_E), carrier);
    let exponent = shifted - carrier;
    let r = exponent.mul_add(x.constant(-LN_2_LEADING), x);
    let r = exponent.mul_add(x.constant(-LN_2_REST), r);
    let series = polynomial!(
        r,
        [
            2.510_037_583_256_123_4e-8,
            2.762_007_587_998_336_7e-7,
            2.755_726_848_031_002_4e-6,
            2.480_152_132_236_869_2e-5,
            1.984_126_986_304_054_5e-4,
            1.388_888_891_719_671_9e-3,
            8.333_333_333_330_065e-3,
            4.166_666_666_662_416_4e-2,
            0.166_666_666_666_666_69,
            0.500_000_000_000_000_1,
            1.0,
            1.0,
        ],
        [1.392_617_6e-3, 8.363_173e-3, 4.166_655_5e-2, 0.166_665_77, 0.5, 1.0, 1.0]
    );
    let underflow = x.constant(if T::DOUBLE { -708.0 } else { -87.0 });
    x.if_at_most(underflow, x.constant(0.0), series * shifted.mantissa_to_exponent())
}

/// `ln x` for positive, normal `x` below a quarter of the largest value.
#[inline(always)]
pub(crate) fn ln<T: Real, V: Lanes<T>>(x: V) -> V {
    logarithm::<T, V, false>(x)
}

/// [`ln`] to a relative 1e-11, which is ample for an argument of 32 bits.
#[inline(always)]
pub(crate) fn quick_ln<T: Real, V: Lanes<T>>(x: V) -> V {
    if MICROCONTROLLER { ln(x) } else { logarithm::<T, V, true>(x) }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn logarithm<T: Real, V: Lanes<T>, const QUICK: bool>(x: V) -> V {
    if borrows_from_libm::<T, V>() {
        return x.splat(x.sum().log());
    }
    let (carrier, one) = (x.constant(biased_carrier::<T>()), x.constant(1.0));
    // The exponent of √2 x leaves a mantissa between √½ and √2.
    let unbiased = x.constant((1_u64 << T::MANTISSA) as f64);
    let exponent = (x * x.constant(SQRT_2)).exponent_to_mantissa(unbiased) - carrier;
    let mantissa = x * (carrier - exponent).mantissa_to_exponent();
    let s = (mantissa - one) / (mantissa + one);
    let series = if QUICK && T::DOUBLE {
        horner(
            s * s,
            [
                0.23616359099145984,
                0.2853505103781631,
                0.4000038467237519,
                0.6666666524748752,
                2.0000000000083595,
            ],
        )
    } else {
        polynomial!(
            s * s,
            [
                0.146_164_496_850_434_06,
                0.153_317_216_005_560_42,
                0.181_828_891_252_617_23,
                0.222_222_111_347_950_8,
                0.285_714_286_259_754_87,
                0.399_999_999_998_995_05,
                0.666_666_666_666_667,
                2.0,
            ],
            [0.295_799_5, 0.399_887_8, 0.666_666_85, 2.0]
        )
    };
    exponent.mul_add(x.constant(LN_2), s * series)
}

/// The cosine and sine of `2π (u − ½)`, for `u` in [0, 1]. In `f64` the error is below
/// 5e-10, a third of the step between the 2³² angles that normals are made from.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn circle<T: Real, V: Lanes<T>>(u: V) -> (V, V) {
    let t = u - u.constant(0.5);
    let square = t * t;
    // A quarter of the angle needs no range reduction; two doublings restore it.
    let sine = t * polynomial!(
        square,
        [
            0.00015820630355647733,
            -0.004681266256726245,
            0.07969258272563062,
            -0.6459640961467954,
            1.5707963267881
        ],
        [-4.602_149e-3, 7.968_022e-2, -0.645_963_5, FRAC_PI_2]
    );
    let cosine = polynomial!(
        square,
        [
            0.0009036280663802505,
            -0.02086006950026408,
            0.2536692036551135,
            -1.2337005406331623,
            0.9999999999524894
        ],
        [9.036_281e-4, -2.086_007e-2, 0.253_669_2, -1.233_700_5, 1.0]
    );
    let (cosine, sine) = doubled(cosine, sine);
    doubled(cosine, sine)
}

#[inline(always)]
fn doubled<T: Real, V: Lanes<T>>(cosine: V, sine: V) -> (V, V) {
    let twice = sine + sine;
    ((-twice).mul_add(sine, sine.constant(1.0)), twice * cosine)
}

#[cfg(test)]
mod tests {
    use super::{Lanes, Real, circle, exp, ln, quick_ln};
    use crate::{Level, simd::dispatch};
    use core::f64::consts::TAU;

    /// `exp x`, `ln x` both ways, and the two halves of `circle x`.
    fn evaluate<T: Real>(level: Level, x: T) -> [f64; 5] {
        dispatch!(level, T, |zero| {
            let (x, mut out) = (zero.splat(x), [T::ZERO; 5]);
            let (cosine, sine) = circle(x);
            for (index, value) in [exp(x), ln(x), quick_ln(x), cosine, sine].into_iter().enumerate()
            {
                value.store_some(&mut out[index..=index]);
            }
            out.map(T::wide)
        })
    }

    fn grid<T: Real>(low: f64, high: f64) -> impl Iterator<Item = T> {
        (0..=4001).map(move |step| T::of(low + (high - low) * f64::from(step) / 4001.0))
    }

    fn agree_with_libm<T: Real>(range: f64) {
        let ulp = T::EPSILON.wide();
        for level in Level::available() {
            for x in grid::<T>(-range, range).chain(grid(-1.0, 1.0)) {
                let (found, expected) = (evaluate(level, x)[0], libm::exp(x.wide()));
                assert!((found - expected).abs() <= 2.0 * ulp * expected, "exp {x:?} {level:?}");
            }
            let wide = grid::<f64>(-range, range - 1.0).map(|log| T::of(libm::exp(log)));
            for x in wide.chain(grid(0.5, 2.0)).chain(grid(1.0 - 1e3 * ulp, 1.0)) {
                let ([_, full, quick, ..], exact) = (evaluate(level, x), libm::log(x.wide()));
                assert!((full - exact).abs() <= 3.0 * ulp * exact.abs(), "ln {x:?}");
                assert!((quick - exact).abs() <= (3.0 * ulp + 1e-11) * exact.abs(), "ln {x:?}");
            }
            for u in grid::<T>(0.0, 1.0) {
                let (sine, cosine) = libm::sincos(TAU * (u.wide() - 0.5));
                let [.., found_cosine, found_sine] = evaluate(level, u);
                let error = libm::hypot(found_cosine - cosine, found_sine - sine);
                assert!(
                    error <= 12.0 * ulp + 5e-10,
                    "circle {u:?} is out by {error:e} at {level:?}"
                );
            }
            for (x, expected) in [(0.0, 1.0), (-1e4, 0.0), (-1e30, 0.0), (f64::NEG_INFINITY, 0.0)] {
                assert_eq!(evaluate(level, T::of(x))[0], expected);
            }
        }
    }

    #[test]
    fn elementary_functions_agree_with_libm_at_every_level() {
        agree_with_libm::<f64>(707.9);
        agree_with_libm::<f32>(86.9);
    }
}
