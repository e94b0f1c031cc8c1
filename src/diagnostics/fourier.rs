//! Every lagged product of some series at once, by the fast Fourier transform.

use super::Scratch;
use crate::Level;
use crate::simd::dispatch;
use core::f64::consts::PI;

/// The arrays in a transform's room: cosines, sines, real parts, imaginary parts and powers.
pub(super) const ARRAYS: usize = 5;

impl Scratch<'_> {
    /// Marks the cosines and sines as not yet found. Most chains never need them.
    pub(super) fn forget_turns(&mut self) {
        self.spectrum.iter_mut().take(1).for_each(|mark| *mark = 0.0);
    }
}

/// The sums, over an even number of series of this `length`, of `x[t] * x[t + lag]` at each lag.
/// The length of each array in `room` is a power of two, and at least twice that of a series.
pub(super) fn lagged_products<'r>(
    level: Level,
    series: &[f64],
    length: usize,
    room: &'r mut [f64],
) -> &'r [f64] {
    let size = room.len() / ARRAYS;
    let (turns, rest) = room.split_at_mut(2 * size);
    let ((cosines, sines), (real, rest)) = (turns.split_at_mut(size), rest.split_at_mut(size));
    let (imaginary, power) = rest.split_at_mut(size);
    if cosines[0] == 0.0 {
        find_turns(cosines, sines);
    }
    power.fill(0.0);
    // The real part of the lagged product of a + ib is that of a plus that of b.
    for pair in series.chunks_exact(2 * length) {
        for (part, values) in [&mut *real, imaginary].into_iter().zip(pair.chunks_exact(length)) {
            part[..length].copy_from_slice(values);
            part[length..].fill(0.0);
        }
        for span in (0..size.ilog2()).rev() {
            butterflies::<true>(level, 1 << span, (cosines, sines), real, imaginary);
        }
        for ((power, real), imaginary) in power.iter_mut().zip(&*real).zip(&*imaginary) {
            *power += (real * real + imaginary * imaginary) / size as f64;
        }
    }
    // The powers are in bit-reversed order, which is what the way back takes.
    imaginary.fill(0.0);
    for span in 0..size.ilog2() {
        butterflies::<false>(level, 1 << span, (cosines, sines), power, imaginary);
    }
    &power[..length]
}

/// Entry `span + k` is at the angle `π k / span`, for each power of two `span`.
fn find_turns(cosines: &mut [f64], sines: &mut [f64]) {
    let widest = cosines.len() / 2;
    for k in 0..widest {
        (sines[widest + k], cosines[widest + k]) = libm::sincos(PI * k as f64 / widest as f64);
    }
    for at in (1..widest).rev() {
        (sines[at], cosines[at]) = (sines[2 * at], cosines[2 * at]);
    }
    cosines[0] = 1.0;
}

/// One pass of the transform, or of its inverse, over pairs that are `span` apart.
fn butterflies<const FORWARD: bool>(
    level: Level,
    span: usize,
    (cosines, sines): (&[f64], &[f64]),
    real: &mut [f64],
    imaginary: &mut [f64],
) {
    let (cosines, sines) = (&cosines[span..][..span], &sines[span..][..span]);
    let groups = real.chunks_exact_mut(2 * span).zip(imaginary.chunks_exact_mut(2 * span));
    dispatch!(level, f64, |_zero| for (real, imaginary) in groups {
        let ((a, c), (b, d)) = (real.split_at_mut(span), imaginary.split_at_mut(span));
        for k in 0..span {
            let (cos, sin) = (cosines[k], sines[k]);
            (a[k], b[k], c[k], d[k]) = if FORWARD {
                let (x, y) = (a[k] - c[k], b[k] - d[k]);
                (a[k] + c[k], b[k] + d[k], x * cos + y * sin, y * cos - x * sin)
            } else {
                let (x, y) = (c[k] * cos - d[k] * sin, d[k] * cos + c[k] * sin);
                (a[k] + x, b[k] + y, a[k] - x, b[k] - y)
            };
        }
    });
}
