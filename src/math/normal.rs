//! The standard normal distribution.

use super::{expm1, log1p};
use crate::simd::{Lanes, Pack, Sweep, dispatch, ln, sweep};
use crate::{Level, MICROCONTROLLER};
use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

/// ln √(2π).
pub const LOG_ROOT_2PI: f64 = 0.918_938_533_204_672_8;

/// The log density.
pub fn log_density(z: f64) -> f64 {
    -0.5 * z * z - LOG_ROOT_2PI
}

/// The distribution function.
pub fn cdf(z: f64) -> f64 {
    if MICROCONTROLLER { compact_cdf(z) } else { 0.5 * libm::erfc(-z * FRAC_1_SQRT_2) }
}

/// Good to 13 digits, in a sixth of `erfc`'s flash.
fn compact_cdf(z: f64) -> f64 {
    let density = libm::exp(log_density(z));
    if z.abs() < 2.5 {
        let series = (1..30).rev().fold(z, |sum, k| z + sum * z * z / f64::from(2 * k + 1));
        return 0.5 + density * series;
    }
    let tail = density / hazard(z.abs(), 60);
    if z < 0.0 { tail } else { 1.0 - tail }
}

/// Laplace's continued fraction for the ratio of density to tail.
fn hazard(z: f64, terms: i32) -> f64 {
    (1..terms + 1).rev().fold(z, |tail, k| z + f64::from(k) / tail)
}

/// The logarithm of the distribution function, which stays finite where that underflows.
pub fn log_cdf(z: f64) -> f64 {
    if z > 0.0 {
        log1p(-cdf(-z))
    } else if z > -30.0 {
        libm::log(cdf(z))
    } else {
        log_density(z) - libm::log(hazard(-z, 10))
    }
}

/// The quantile, by Wichura's rational approximations (1988, algorithm AS 241).
pub fn quantile(p: f64) -> f64 {
    let centred = p - 0.5;
    if centred.abs() <= 0.425 {
        centred * ratio(0.180_625 - centred * centred, &CENTRE)
    } else {
        lower_tail(libm::log(p.min(1.0 - p))).copysign(centred)
    }
}

/// Replaces each probability, strictly between 0 and 1, by its [`quantile`].
pub(crate) fn quantiles(level: Level, values: &mut [f64]) {
    dispatch!(level, f64, |zero| sweep(zero, values.len(), &mut Quantiles(values)));
}

struct Quantiles<'a>(&'a mut [f64]);

impl<V: Lanes<f64>> Sweep<f64, V> for Quantiles<'_> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let part = &mut self.0[at..][..count];
        let p = zero.load_some(part, 0.5);
        let (centred, tail) = (p - zero.splat(0.5), p.min(zero.splat(1.0) - p));
        if tail.bits_at_most(zero.splat(1.4e-11)) != 0 {
            return part.iter_mut().for_each(|p| *p = quantile(*p));
        }
        let centre = polynomials(zero.splat(0.180_625) - centred * centred, &CENTRE);
        let shoulder = polynomials((-ln(tail)).sqrt() - zero.splat(1.6), &SHOULDER);
        let (edge, signed) = (zero.splat(0.075), centred.if_at_most(zero, -shoulder.0, shoulder.0));
        let above = tail.if_at_most(edge, signed, centred * centre.0);
        (above / tail.if_at_most(edge, shoulder.1, centre.1)).store_some(part);
    }
}

/// The two sides of [`ratio`].
#[inline(always)]
fn polynomials<V: Lanes<f64>>(x: V, coefficients: &[(f64, f64); 8]) -> (V, V) {
    let (mut above, mut below) = (x.splat(coefficients[0].0), x.splat(coefficients[0].1));
    for &(a, b) in &coefficients[1..] {
        (above, below) = (above.mul_add(x, x.splat(a)), below.mul_add(x, x.splat(b)));
    }
    (above, below)
}

/// The quantile at probability `e^log_p`.
pub fn quantile_from_log(log_p: f64) -> f64 {
    if log_p > -LN_2 {
        -quantile(-expm1(log_p))
    } else if log_p > -700.0 || log_p.is_infinite() {
        quantile(libm::exp(log_p))
    } else {
        // Past the range of the approximation. Out here the slope of `log_cdf` is −z − 1/z.
        let start = -libm::sqrt(-2.0 * log_p);
        (0..5).fold(start, |z, _| z + (log_cdf(z) - log_p) / (z + 1.0 / z))
    }
}

fn lower_tail(log_p: f64) -> f64 {
    match libm::sqrt(-log_p) {
        r if r <= 5.0 => -ratio(r - 1.6, &SHOULDER),
        r if r.is_infinite() => -r,
        r => -ratio(r - 5.0, &TAIL),
    }
}

/// A ratio of polynomials, given as pairs of coefficients from the highest power down.
fn ratio(x: f64, coefficients: &[(f64, f64); 8]) -> f64 {
    let step = |(above, below): (f64, f64), &(a, b): &(f64, f64)| (above * x + a, below * x + b);
    let (above, below) = coefficients.iter().fold((0.0, 0.0), step);
    above / below
}

const CENTRE: [(f64, f64); 8] = [
    (2509.0809287301227, 5226.495278852854),
    (33430.57558358813, 28729.085735721943),
    (67265.7709270087, 39307.89580009271),
    (45921.95393154987, 21213.794301586597),
    (13731.69376550946, 5394.196021424751),
    (1971.5909503065513, 687.1870074920579),
    (133.14166789178438, 42.31333070160091),
    (3.3871328727963665, 1.0),
];
const SHOULDER: [(f64, f64); 8] = [
    (0.0007745450142783414, 1.0507500716444169e-09),
    (0.022723844989269184, 0.0005475938084995345),
    (0.2417807251774506, 0.015198666563616457),
    (1.2704582524523684, 0.14810397642748008),
    (3.6478483247632045, 0.6897673349851),
    (5.769497221460691, 1.6763848301838038),
    (4.630337846156546, 2.053191626637759),
    (1.4234371107496835, 1.0),
];
const TAIL: [(f64, f64); 8] = [
    (2.0103343992922881e-07, 2.0442631033899397e-15),
    (2.7115555687434876e-05, 1.421511758316446e-07),
    (0.0012426609473880784, 1.8463183175100548e-05),
    (0.026532189526576124, 0.0007868691311456133),
    (0.29656057182850487, 0.014875361290850615),
    (1.7848265399172913, 0.1369298809227358),
    (5.463784911164114, 0.599832206555888),
    (6.657904643501103, 1.0),
];

#[cfg(test)]
mod tests {
    use super::{Level, cdf, compact_cdf, quantile, quantiles};

    #[test]
    fn quantiles_in_vectors_agree_with_single_ones() {
        let p: [f64; 1603] = core::array::from_fn(|step| cdf((step as f64 - 800.5) / 100.0));
        for level in Level::available() {
            let mut z = p;
            quantiles(level, &mut z);
            assert!(z.iter().zip(p).all(|(z, p)| (z / quantile(p) - 1.0).abs() < 1e-14));
        }
    }

    #[test]
    fn the_compact_distribution_function_agrees_with_erfc() {
        for z in (-3700..900).map(|step| f64::from(step) / 100.0) {
            // Far out, rounding the argument costs both of them z² units in the last place.
            let tolerance = 1e-13 + 2.0 * z * z * f64::EPSILON;
            assert!((compact_cdf(z) / cdf(z) - 1.0).abs() <= tolerance, "{z}");
        }
        assert_eq!([f64::NEG_INFINITY, f64::INFINITY].map(compact_cdf), [0.0, 1.0]);
        assert!(compact_cdf(f64::NAN).is_nan());
    }
}
