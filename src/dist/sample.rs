//! Random draws.

use super::{Dist, Family, gamma::CHUNK};
use crate::math::{log_ratio, logistic};
use crate::rng::Stream;
use crate::simd::{self, Lanes, Pack, Sweep, dispatch, sweep};
use crate::{Level, MICROCONTROLLER, Real};
use libm::{exp, log, sqrt};
use rand_core::Rng;
use rand_distr::{Distribution, Gamma, StandardNormal};

/// The logarithm of a gamma draw with unit scale. Small shapes underflow on the plain scale.
fn log_gamma_draw<R: Rng + ?Sized>(shape: f64, rng: &mut R) -> f64 {
    let boosted = if shape <= 1.0 { shape + 1.0 } else { shape };
    let draw = Gamma::new(boosted, 1.0).map_or(f64::NAN, |gamma| log(gamma.sample(rng)));
    if shape <= 1.0 { draw + log(f64::unit(rng.next_u64())) / shape } else { draw }
}

impl Dist {
    /// One draw, from any generator.
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        let [a, b, c, _] = self.parameters;
        self.confine(match self.family {
            Family::Gamma => exp(log_gamma_draw(a, rng)) / b,
            Family::InverseGamma => b * exp(-log_gamma_draw(a, rng)),
            Family::Beta => logistic(log_gamma_draw(a, rng) - log_gamma_draw(b, rng)),
            Family::StudentT => {
                let z: f64 = StandardNormal.sample(rng);
                b + c * z * sqrt(0.5 * a) * exp(-0.5 * log_gamma_draw(0.5 * a, rng))
            }
            _ => self.direct_quantile(f64::unit(rng.next_u64())),
        })
    }

    /// One draw on the real line of [`Self::to_real`], if its shape is so small that a plain draw
    /// may round to a limit.
    pub(crate) fn real_sample_near_limit(&self, stream: &mut Stream) -> Option<f64> {
        let [a, b, ..] = self.parameters;
        Some(match self.family {
            Family::Gamma if a < 1.0 => log_gamma_draw(a, stream) - log(b),
            Family::InverseGamma if a < 1.0 => log(b) - log_gamma_draw(a, stream),
            Family::Beta if a.min(b) < 1.0 => log_gamma_draw(a, stream) - log_gamma_draw(b, stream),
            _ => return None,
        })
    }

    /// The next draws from a stream, in SIMD where the family allows. Each takes one position of
    /// the stream, so splitting a call changes nothing.
    pub fn samples<T: Real>(&self, level: Level, stream: &mut Stream, out: &mut [T]) {
        let [a, b, ..] = self.parameters;
        match self.family {
            Family::Uniform | Family::LogUniform => stream.uniforms(level, out),
            Family::Normal | Family::LogNormal => stream.normals(level, out),
            Family::Exponential => stream.exponentials(level, out),
            _ => self.samples_through_doubles(level, stream, out),
        }
        let line = match self.family {
            Family::Uniform => [a, b - a],
            Family::LogUniform => [log(a), log_ratio(b, a)],
            Family::Normal | Family::LogNormal => [a, b],
            Family::Exponential => [0.0, 1.0 / a],
            _ => [0.0, 1.0],
        };
        let (lower, upper) = self.limits();
        let limits =
            if T::DOUBLE { [lower, upper] } else { [single_above(lower), -single_above(-upper)] };
        let logarithmic = matches!(self.family, Family::LogUniform | Family::LogNormal);
        stretch(level, line.map(T::of), logarithmic, limits.map(T::of), out);
    }

    /// For the families that single precision would distort. Never inlined, so that the others do
    /// without its stack.
    #[inline(never)]
    fn samples_through_doubles<T: Real>(&self, level: Level, stream: &mut Stream, out: &mut [T]) {
        let [a, b, ..] = self.parameters;
        let truncated =
            (self.family == Family::TruncatedNormal).then(|| self.truncated().inverse());
        for out in out.chunks_mut(CHUNK) {
            let draws = &mut [0.0; CHUNK][..out.len()];
            if let Some(quantile) = &truncated {
                wide_uniforms(level, stream, draws);
                draws.iter_mut().for_each(|x| *x = a + b * quantile(*x));
            } else if self.family == Family::DiscreteUniform {
                wide_uniforms(level, stream, draws);
                draws.iter_mut().for_each(|x| *x = a + (*x * (b - a + 1.0)) as i64 as f64);
            } else {
                self.gamma_family_draws::<T>(level, *stream, draws);
                *stream = stream.skip(out.len() as u64);
            }
            out.iter_mut().zip(&*draws).for_each(|(out, &x)| *out = T::of(x));
        }
    }
}

/// Drawn one at a time they are the same, and a microcontroller links no second batch generator.
fn wide_uniforms(level: Level, stream: &mut Stream, out: &mut [f64]) {
    if MICROCONTROLLER { out.fill_with(|| stream.uniform()) } else { stream.uniforms(level, out) }
}

/// Turns each `x` into `line[0] + line[1] x`, or the exponential of that, within the limits.
pub(super) fn stretch<T: Real>(
    level: Level,
    line: [T; 2],
    logarithmic: bool,
    limits: [T; 2],
    values: &mut [T],
) {
    let len = values.len();
    dispatch!(level, T, |zero| sweep(
        zero,
        len,
        &mut Stretch { values, line, logarithmic, limits }
    ));
}

/// The least `f32` that is at or above `x`.
fn single_above(x: f64) -> f64 {
    let nearest = x as f32;
    f64::from(if f64::from(nearest) < x { nearest.next_up() } else { nearest })
}

struct Stretch<'a, T> {
    values: &'a mut [T],
    line: [T; 2],
    logarithmic: bool,
    limits: [T; 2],
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Stretch<'_, T> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let (part, [offset, slope]) = (&mut self.values[at..][..count], self.line);
        let mut x = zero.load_some(part, T::ZERO).mul_add(zero.splat(slope), zero.splat(offset));
        if self.logarithmic {
            x = simd::exp(x.min(zero.constant(if T::DOUBLE { 710.0 } else { 89.0 })));
        }
        x.max(zero.splat(self.limits[0])).min(zero.splat(self.limits[1])).store_some(part);
    }
}
