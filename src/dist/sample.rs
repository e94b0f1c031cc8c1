//! Random draws.

use super::{Dist, Family};
use crate::protocol::Runs;
use crate::rng::{Purpose, Stream};
use crate::simd::dispatch;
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
            Family::Beta => crate::math::logistic(log_gamma_draw(a, rng) - log_gamma_draw(b, rng)),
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
        match self.family {
            Family::Uniform => {
                stream.uniforms(level, out);
                let (lower, width, upper) = (T::of(a), T::of(b - a), T::of(b));
                dispatch!(level, T, |_zero| for x in &mut *out {
                    *x = (lower + width * *x).smaller(upper);
                });
            }
            Family::Normal | Family::LogNormal => {
                stream.normals(level, out);
                let (mean, sd) = (T::of(a), T::of(b));
                out.iter_mut().for_each(|x| *x = mean + sd * *x);
                if self.family == Family::LogNormal {
                    out.iter_mut().for_each(|x| *x = T::of(self.confine(exp(x.wide()))));
                }
            }
            Family::TruncatedNormal => {
                let truncated = self.truncated();
                self.invert(level, stream, out, |p| a + b * truncated.quantile(p));
            }
            _ if self.has_direct_quantile() => {
                self.invert(level, stream, out, |p| self.direct_quantile(p));
            }
            _ => out.fill_with(|| T::of(self.sample(stream))),
        }
    }

    fn invert<T: Real>(
        &self,
        level: Level,
        stream: &mut Stream,
        out: &mut [T],
        quantile: impl Fn(f64) -> f64,
    ) {
        stream.uniforms(level, out);
        out.iter_mut().for_each(|x| *x = T::of(self.confine(quantile(x.wide()))));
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
    }
}
