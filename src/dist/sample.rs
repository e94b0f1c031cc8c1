//! Random draws.

use super::{Dist, Family};
use crate::math::{log_ratio, logistic};
use crate::protocol::Runs;
use crate::rng::{Purpose, Stream};
use crate::simd::{self, Lanes, Pack, Sweep, dispatch, sweep};
use crate::{Level, Real};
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

    /// The next draws from a stream, in SIMD where the family allows.
    pub fn samples<T: Real>(&self, level: Level, stream: &mut Stream, out: &mut [T]) {
        let [a, b, ..] = self.parameters;
        let (offset, slope) = match self.family {
            Family::Uniform => (a, b - a),
            Family::LogUniform => (log(a), log_ratio(b, a)),
            Family::Normal | Family::LogNormal => (a, b),
            Family::Exponential => (0.0, 1.0 / a),
            _ => (0.0, 1.0),
        };
        match self.family {
            Family::Uniform | Family::LogUniform => stream.uniforms(level, out),
            Family::Normal | Family::LogNormal => stream.normals(level, out),
            Family::Exponential => stream.exponentials(level, out),
            Family::TruncatedNormal => {
                let truncated = self.truncated();
                stream.uniforms(level, out);
                out.iter_mut().for_each(|x| *x = T::of(a + b * truncated.quantile(x.wide())));
            }
            Family::DiscreteUniform => {
                // Single precision has too few bits to give each of many integers an equal chance.
                out.fill_with(|| T::of(a + stream.below_wide((b - a) as u64 + 1) as f64));
            }
            _ => out.fill_with(|| T::of(self.sample(stream))),
        }
        self.finish(level, offset, slope, out);
    }

    /// Turns each `x` into `offset + slope x`, or its exponential for the logarithmic families,
    /// and brings it within the limits.
    fn finish<T: Real>(&self, level: Level, offset: f64, slope: f64, values: &mut [T]) {
        let (lower, upper) = self.limits();
        let limits =
            if T::DOUBLE { [lower, upper] } else { [single_above(lower), -single_above(-upper)] };
        let logarithmic = matches!(self.family, Family::LogUniform | Family::LogNormal);
        let (len, line, limits) = (values.len(), [offset, slope].map(T::of), limits.map(T::of));
        let body = &mut Finish { values, line, logarithmic, limits };
        dispatch!(level, T, |zero| sweep(zero, len, body));
    }

    /// One draw of parameter number `parameter` for each run, whatever batch the run is in.
    pub(crate) fn for_runs<T: Real>(
        &self,
        level: Level,
        runs: Runs,
        parameter: u64,
        out: &mut [T],
    ) {
        if self.has_direct_quantile() {
            return self.samples(level, &mut runs.across(Purpose::Prior, parameter), out);
        }
        // Rejection sampling uses an unknown number of words, so each draw has a stretch of its own.
        for (index, x) in out.iter_mut().enumerate() {
            let stream = Stream::keyed(runs.seed, Purpose::PriorRejection, runs.skip(index).first);
            *x = T::of(self.sample(&mut stream.skip(parameter << 32)));
        }
        self.finish(level, 0.0, 1.0, out);
    }
}

/// The least `f32` that is at or above `x`.
fn single_above(x: f64) -> f64 {
    let nearest = x as f32;
    f64::from(if f64::from(nearest) < x { nearest.next_up() } else { nearest })
}

struct Finish<'a, T> {
    values: &'a mut [T],
    line: [T; 2],
    logarithmic: bool,
    limits: [T; 2],
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Finish<'_, T> {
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
