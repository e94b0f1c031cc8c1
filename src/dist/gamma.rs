//! Batches of draws from the families that are built on the gamma distribution.

use super::{Dist, Family};
use crate::rng::Stream;
use crate::simd::{Lanes, Pack, Sweep, dispatch, ln, sweep};
use crate::{Level, MICROCONTROLLER, Real};
use libm::{log, sqrt};

/// The most draws made at once, which is fewer where the stack is small.
pub(super) const CHUNK: usize = if usize::BITS == 64 { 256 } else { 8 };

impl Dist {
    /// Up to [`CHUNK`] draws, each of which depends only on its position in the stream.
    pub(super) fn gamma_family_draws<T: Real>(
        &self,
        level: Level,
        stream: Stream,
        out: &mut [f64],
    ) {
        let [a, b, c, _] = self.parameters;
        let shape = if self.family == Family::StudentT { 0.5 * a } else { a };
        log_gammas::<T>(level, shape, stream.branch(0), out);
        let other = &mut [0.0; CHUNK][..out.len()];
        let (offset, slope) = match self.family {
            Family::Gamma => (-log(b), 1.0),
            Family::InverseGamma => (log(b), -1.0),
            Family::StudentT => (log(c) + 0.5 * log(shape), -0.5),
            _ => {
                log_gammas::<T>(level, b, stream.branch(1), other);
                out.iter_mut().zip(&*other).for_each(|(x, other)| *x -= other);
                (0.0, -1.0)
            }
        };
        super::sample::stretch(level, [offset, slope], true, [0.0, f64::MAX], out);
        if self.family == Family::StudentT {
            noise::<T>(level, stream.branch(1), Noise::Normal, other);
            out.iter_mut().zip(&*other).for_each(|(x, z)| *x = b + z * *x);
        } else if self.family == Family::Beta {
            out.iter_mut().for_each(|odds_against| *odds_against = 1.0 / (1.0 + *odds_against));
        }
    }
}

#[derive(Clone, Copy)]
enum Noise {
    Normal,
    Exponential,
}

impl Noise {
    fn fill<T: Real>(self, level: Level, mut stream: Stream, out: &mut [T]) {
        match self {
            Self::Normal => stream.normals(level, out),
            Self::Exponential => stream.exponentials(level, out),
        }
    }
}

/// Noise for draws that will be rounded to `T`. A microcontroller makes it in that precision, and
/// so links only one generator.
fn noise<T: Real>(level: Level, stream: Stream, law: Noise, out: &mut [f64]) {
    if !MICROCONTROLLER {
        return law.fill(level, stream, out);
    }
    let narrow = &mut [T::ZERO; CHUNK][..out.len()];
    law.fill(level, stream, narrow);
    (0..out.len()).for_each(|index| out[index] = narrow[index].wide());
}

/// The logarithms of gamma draws with unit scale, by Marsaglia and Tsang's method (2000).
fn log_gammas<T: Real>(level: Level, shape: f64, stream: Stream, out: &mut [f64]) {
    let d = if shape < 1.0 { shape + 1.0 } else { shape } - 1.0 / 3.0;
    let spare = &mut [0.0; CHUNK][..out.len()];
    attempt::<T>(level, d, stream.branch(1), spare, out);
    // At least 19 attempts in 20 succeed. Each retry has a branch of its own.
    for (index, x) in out.chunks_exact_mut(1).enumerate() {
        let mut branch = 1;
        while x[0].is_nan() && branch < 100 {
            branch += 1;
            attempt::<T>(Level::SCALAR, d, stream.branch(branch).skip(index as u64), &mut [0.0], x);
        }
    }
    let log_d = log(d);
    if shape < 1.0 {
        noise::<T>(level, stream.branch(0), Noise::Exponential, spare);
        out.iter_mut().zip(&*spare).for_each(|(x, exponential)| *x -= exponential / shape);
    }
    out.iter_mut().for_each(|x| *x += log_d);
}

/// Writes the logarithm of each draw over `d`, or NaN where it is rejected.
fn attempt<T: Real>(level: Level, d: f64, stream: Stream, limits: &mut [f64], out: &mut [f64]) {
    noise::<T>(level, stream, Noise::Normal, out);
    noise::<T>(level, stream, Noise::Exponential, limits);
    let (len, slope) = (out.len(), 1.0 / sqrt(9.0 * d));
    dispatch!(level, f64, |zero| sweep(zero, len, &mut Attempt { d, slope, limits, out }));
}

struct Attempt<'a> {
    d: f64,
    slope: f64,
    limits: &'a [f64],
    out: &'a mut [f64],
}

impl<V: Lanes<f64>> Sweep<f64, V> for Attempt<'_> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let (part, one) = (&mut self.out[at..][..count], zero.splat(1.0));
        let z = zero.load_some(part, 0.0);
        // A root at or below zero gets a loss that no limit reaches.
        let root = z.mul_add(zero.splat(self.slope), one).max(zero.splat(1e-300));
        let log_cube = zero.splat(3.0) * ln(root);
        let loss =
            zero.splat(self.d) * (root * root * root - one - log_cube) - zero.splat(0.5) * z * z;
        let limits = zero.load_some(&self.limits[at..][..count], 0.0);
        loss.if_at_most(limits, log_cube, zero.splat(f64::NAN)).store_some(part);
    }
}
