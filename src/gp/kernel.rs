//! Correlation functions, and the SIMD loops that evaluate them.

use super::features::{Feature, Record};
use super::pairs::{Across, Along, Pairs, Squares, fold_panels};
use crate::error::coded;
use crate::linalg::{Eight, PANEL, Row, tile::covered};
use crate::simd::{Lanes, Pack, Scalar, dispatch, exp};
use crate::{Level, MICROCONTROLLER, Real};
use core::ops::Range;

coded! {
    /// A correlation as a function of `r`, where `r² = Σ ((xⱼ − x'ⱼ) / lⱼ)²`.
    Kernel, "kernel" {
        /// `exp(−r²/2)`.
        SquaredExponential = 1,
        /// `(1 + √3 r) exp(−√3 r)`.
        Matern32 = 2,
        /// `(1 + √5 r + 5r²/3) exp(−√5 r)`.
        Matern52 = 3,
        /// `1 / (1 + r²/2)`: as smooth as the squared exponential, but a mix of every length scale.
        Cauchy = 4,
    } or
    /// Left to the fit.
    Automatic = 5
}

/// What `s` is in a [`Profile`].
#[derive(Clone, Copy, PartialEq)]
enum Argument {
    Square,
    Distance,
    /// One over one plus the square. There is then no exponential.
    Reciprocal,
}

/// `(c₀ + c₁ s + c₂ s²) e⁻ˢ`, where `s` comes from the distance in `z`; or the product kernel.
#[derive(Clone, Copy)]
pub(crate) struct Profile<'a, T> {
    argument: Argument,
    coefficients: [T; 3],
    /// Empty for a radial kernel.
    factors: &'a [Record<T>],
}

impl Kernel {
    /// `z` is `x` times this over the length scale.
    pub(crate) fn stretch(self) -> f64 {
        libm::sqrt(match self {
            Self::SquaredExponential | Self::Cauchy => 0.5,
            Self::Matern32 => 3.0,
            Self::Matern52 | Self::Automatic => 5.0,
        })
    }
}

/// A radial kernel, or the product of Cauchy factors `Π (restⱼ + shareⱼ / (1 + Δzⱼ²))`, less its
/// constant and scaled to 1. Small shares make that additive, and large ones fully interacting.
#[derive(Clone, Copy)]
pub(crate) struct Correlation<'a, T> {
    kernel: Kernel,
    factors: &'a [Record<T>],
}

impl<'a, T: Real> Correlation<'a, T> {
    #[inline(always)]
    pub fn new(kernel: Kernel, features: &'a [Record<T>]) -> Self {
        let product = features.first().is_some_and(|first| Feature::read(first).rest > T::ZERO);
        Self { kernel, factors: if product { features } else { &[] } }
    }

    pub fn is_product(self) -> bool {
        !self.factors.is_empty()
    }

    /// The constant that was taken from the product kernel, on the scale of what is left.
    pub fn lift(self) -> T {
        let factors = self.factors.iter().map(Feature::read);
        let (constant, first) = (
            factors.clone().fold(T::ONE, |all, f| all * f.rest),
            factors.clone().find(|f| f.share > T::ZERO),
        );
        first.map_or(T::ZERO, |first| constant * first.lead / first.share)
    }

    /// The correlation.
    #[inline(always)]
    pub fn value(self) -> Profile<'a, T> {
        self.profile(match self.kernel {
            Kernel::SquaredExponential => [T::ONE, T::ZERO, T::ZERO],
            Kernel::Matern32 => [T::ONE, T::ONE, T::ZERO],
            Kernel::Matern52 | Kernel::Automatic => [T::ONE, T::ONE, T::of(1.0 / 3.0)],
            Kernel::Cauchy => [T::ZERO, T::ONE, T::ZERO],
        })
    }

    /// −2 times the correlation's derivative in squared distance. Times `Δzⱼ²` it is the derivative
    /// in `ln lⱼ`, and times `−Δzⱼ` the derivative in `zⱼ`. The product kernel has a slope for each
    /// feature, so this gives its value, from which those follow.
    pub fn slope(self) -> Profile<'a, T> {
        self.profile(match self.kernel {
            Kernel::SquaredExponential => [T::of(2.0), T::ZERO, T::ZERO],
            Kernel::Matern32 => [T::ONE, T::ZERO, T::ZERO],
            Kernel::Matern52 | Kernel::Automatic => [T::of(1.0 / 3.0), T::of(1.0 / 3.0), T::ZERO],
            Kernel::Cauchy => [T::ZERO, T::ZERO, T::of(2.0)],
        })
    }

    #[inline(always)]
    fn profile(self, coefficients: [T; 3]) -> Profile<'a, T> {
        let argument = match self.kernel {
            Kernel::SquaredExponential => Argument::Square,
            Kernel::Cauchy => Argument::Reciprocal,
            _ => Argument::Distance,
        };
        Profile { argument, coefficients, factors: self.factors }
    }
}

impl<T: Real> Profile<'_, T> {
    /// Evaluates between each run of `z` (a row each) and each of the `points` (a lane each).
    ///
    /// Squared distances come from differences: expanding the square would cancel for close points.
    pub fn tile(
        self,
        level: Level,
        z: &[Eight<T>],
        points: &[Row<T>],
        lanes: Range<usize>,
        rows: &mut [Row<T>],
    ) {
        dispatch!(level, T, |zero| for left in covered(zero.len(), &lanes).step_by(zero.len()) {
            let vectors = rows.len();
            self.evaluate(zero, vectors, Across { z, points, left, rows });
        });
    }

    /// Evaluates between each run of `z` and one point, with lanes over the runs.
    pub fn column(self, level: Level, z: &[Eight<T>], point: &[T], out: &mut [Eight<T>]) {
        if MICROCONTROLLER {
            return self.column_in_two_passes(z, point, out);
        }
        let out = out.as_flattened_mut();
        dispatch!(level, T, |zero| {
            self.evaluate(zero, out.len() / zero.len(), Along { z, point, out });
        });
    }

    /// The same values in the fewest instructions, for a core that cannot overlap them.
    #[inline(never)]
    fn column_in_two_passes(self, z: &[Eight<T>], point: &[T], out: &mut [Eight<T>]) {
        if !self.factors.is_empty() {
            return fold_panels(z, point, self.factors, out);
        }
        fold_panels(z, point, Squares, out);
        let values = out.as_flattened_mut().iter_mut();
        if self.argument == Argument::Reciprocal {
            values.for_each(|value| *value = self.rational(Scalar(*value)).0);
        } else {
            for value in values {
                *value = self.decaying(self.exponent(Scalar(*value))).0;
            }
        }
    }

    /// `s`, from a squared distance. The cap keeps an overflowed one from making ∞ × 0.
    #[inline(always)]
    pub fn exponent<V: Lanes<T>>(self, square: V) -> V {
        let square = square.min(square.constant(1e6));
        if self.argument == Argument::Distance { square.sqrt() } else { square }
    }

    #[inline(always)]
    pub fn decaying<V: Lanes<T>>(self, s: V) -> V {
        let ([c0, c1, c2], decay) = (self.coefficients, exp(-s));
        s.mul_add(s.splat(c2), s.splat(c1)).mul_add(s, s.splat(c0)) * decay
    }

    #[inline(always)]
    pub fn rational<V: Lanes<T>>(self, square: V) -> V {
        let ([_, c1, c2], one) = (self.coefficients, square.splat(T::ONE));
        let s = one / (one + square);
        s.mul_add(s.splat(c2), s.splat(c1)) * s
    }

    #[inline(always)]
    fn evaluate<V: Lanes<T>>(self, zero: V, vectors: usize, pairs: impl Pairs<T, V>) {
        // A scalar core gains nothing from interleaving, and its flash is scarce.
        if V::LEN == 1 {
            self.pipeline(Pack([zero]), vectors, pairs);
        } else {
            self.pipeline(Pack([zero; 4]), vectors, pairs);
        }
    }

    /// Starts each group's square roots before the last group's exponentials, so that the divider
    /// and the multipliers work at once.
    #[inline(always)]
    fn pipeline<V: Lanes<T>, const N: usize>(
        self,
        zero: Pack<V, N>,
        vectors: usize,
        mut pairs: impl Pairs<T, V>,
    ) {
        if self.argument == Argument::Reciprocal {
            for first in (0..vectors).step_by(N) {
                let values = if self.factors.is_empty() {
                    self.rational(pairs.fold(zero, first, Squares))
                } else {
                    pairs.fold(zero, first, self.factors)
                };
                pairs.store(first, values);
            }
            return;
        }
        let (groups, mut next) = (vectors.div_ceil(N), zero);
        for group in 0..groups + 1 {
            let s = next;
            if group < groups {
                next = self.exponent(pairs.fold(zero, group * N, Squares));
            }
            if group > 0 {
                pairs.store((group - 1) * N, self.decaying(s));
            }
        }
    }
}

/// Copies runs `first..first + 24` of `z` into lanes, as if they were points to predict at.
pub(crate) fn runs_to_lanes<T: Real>(z: &[Eight<T>], first: usize, points: &mut [Row<T>]) {
    let dim = points.len();
    for (input, row) in points.iter_mut().enumerate() {
        for (panel, lanes) in row.as_chunks_mut().0.iter_mut().enumerate() {
            *lanes = z.get((first / PANEL + panel) * dim + input).copied().unwrap_or_default();
        }
    }
}

/// Puts a point's features in place `run` of `z`, which has `width` of them a panel.
pub(super) fn place_run<T>(
    z: &mut [Eight<T>],
    width: usize,
    run: usize,
    point: impl Iterator<Item = T>,
) {
    z[run / PANEL * width..].iter_mut().zip(point).for_each(|(runs, z)| runs[run % PANEL] = z);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{linalg::TILE, rng::Stream, simd::LevelName};

    const DIM: usize = 3;
    const RUNS: usize = 7 * PANEL;

    fn check<T: Real>(level: Level, kernel: Kernel, spread: f64) {
        let mut stream = Stream::new(1, 0);
        let mut draw = |_| T::of(spread * stream.uniform::<f64>());
        let z: [Eight<T>; 7 * DIM] = core::array::from_fn(|_| core::array::from_fn(&mut draw));
        let points: [Row<T>; DIM] = core::array::from_fn(|_| core::array::from_fn(&mut draw));
        let (mut rows, mut column) = ([[T::NAN; TILE]; RUNS], [[T::NAN; PANEL]; 7]);
        Correlation::new(kernel, &[]).value().tile(level, &z, &points, 0..TILE, &mut rows);
        for lane in 0..TILE {
            let (point, column) = (points.map(|row| row[lane]), &mut column[..1 + lane % 7]);
            let profile = Correlation::new(kernel, &[]).value();
            profile.column(level, &z, &point, column);
            if level.name() == LevelName::Scalar {
                let other = &mut [[T::NAN; PANEL]; 7][..column.len()];
                profile.column_in_two_passes(&z, &point, other);
                assert!(other == column);
            }
            for (run, alone) in column.as_flattened().iter().enumerate() {
                let gap = |j: usize| point[j].wide() - z[run / PANEL * DIM + j][run % PANEL].wide();
                let s = libm::sqrt((0..DIM).map(|j| gap(j) * gap(j)).sum());
                let exact = match kernel {
                    Kernel::SquaredExponential => libm::exp(-s * s),
                    Kernel::Matern32 => (1.0 + s) * libm::exp(-s),
                    Kernel::Cauchy => 1.0 / (1.0 + s * s),
                    _ => (1.0 + s + s * s / 3.0) * libm::exp(-s),
                };
                assert!((alone.wide() - exact).abs() <= 3.0 * T::EPSILON.wide());
                assert!(*alone == rows[run][lane]);
            }
        }
    }

    #[test]
    fn correlations_match_their_formulas_near_and_far() {
        for (level, &kernel) in
            Level::available().flat_map(|l| Kernel::ALL.iter().map(move |k| (l, k)))
        {
            for spread in [0.0, 1e-4, 1.0, 10.0, 2000.0] {
                check::<f64>(level, kernel, spread);
                check::<f32>(level, kernel, spread);
            }
        }
    }
}
