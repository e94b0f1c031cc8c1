//! Correlation functions, and the SIMD loops that evaluate them.

use crate::error::coded;
use crate::linalg::{Eight, PANEL, Row, TILE};
use crate::simd::{Lanes, Pack, Sweep, dispatch, exp, sweep};
use crate::{Level, Real};

coded! {
    /// A correlation as a function of `r`, where `r² = Σ ((xⱼ − x'ⱼ) / lⱼ)²`.
    Kernel, "kernel" {
        /// `exp(−r²/2)`.
        SquaredExponential = 1,
        /// `(1 + √3 r) exp(−√3 r)`.
        Matern32 = 2,
        /// `(1 + √5 r + 5r²/3) exp(−√5 r)`.
        Matern52 = 3,
    }
}

/// `(c₀ + c₁ s + c₂ s²) e⁻ˢ`, where `s` is the distance in `z`, or its square.
#[derive(Clone, Copy)]
pub(super) struct Profile<T> {
    takes_root: bool,
    coefficients: [T; 3],
}

impl Kernel {
    /// `z` is `x` times this over the length scale.
    pub(super) fn stretch(self) -> f64 {
        libm::sqrt(match self {
            Self::SquaredExponential => 0.5,
            Self::Matern32 => 3.0,
            Self::Matern52 => 5.0,
        })
    }

    /// The correlation.
    pub(super) fn value<T: Real>(self) -> Profile<T> {
        self.profile(match self {
            Self::SquaredExponential => [T::ONE, T::ZERO, T::ZERO],
            Self::Matern32 => [T::ONE, T::ONE, T::ZERO],
            Self::Matern52 => [T::ONE, T::ONE, T::of(1.0 / 3.0)],
        })
    }

    /// −2 times the correlation's derivative in squared distance. Times `Δzⱼ²` it is the derivative
    /// in `ln lⱼ`, and times `−Δzⱼ` the derivative in `zⱼ`.
    pub(super) fn slope<T: Real>(self) -> Profile<T> {
        self.profile(match self {
            Self::SquaredExponential => [T::of(2.0), T::ZERO, T::ZERO],
            Self::Matern32 => [T::ONE, T::ZERO, T::ZERO],
            Self::Matern52 => [T::of(1.0 / 3.0), T::of(1.0 / 3.0), T::ZERO],
        })
    }

    fn profile<T>(self, coefficients: [T; 3]) -> Profile<T> {
        Profile { takes_root: self != Self::SquaredExponential, coefficients }
    }
}

impl<T: Real> Profile<T> {
    /// Evaluates between each run of `z` (a row each) and each of the `points` (a lane each).
    pub fn tile(self, level: Level, z: &[Eight<T>], points: &[Row<T>], rows: &mut [Row<T>]) {
        dispatch!(level, T, |zero| {
            // Both passes over a few panels run while those are in the first-level cache.
            for (z, rows) in z.chunks(4 * points.len()).zip(rows.chunks_mut(4 * PANEL)) {
                tile_distances(zero, z, points, rows);
                self.apply(zero, rows.as_flattened_mut());
            }
        });
    }

    /// Evaluates between each run of `z` and one point, with lanes over the runs.
    pub fn column(self, level: Level, z: &[Eight<T>], point: &[T], out: &mut [Eight<T>]) {
        dispatch!(level, T, |zero| {
            column_distances(zero, z, point, out);
            self.apply(zero, out.as_flattened_mut());
        });
    }

    #[inline(always)]
    fn apply<V: Lanes<T>>(self, zero: V, squares: &mut [T]) {
        sweep(zero, squares.len(), &mut Apply { profile: self, squares });
    }
}

/// Squared distances come from differences: expanding the square would cancel for close points.
#[inline(always)]
fn tile_distances<T: Real, V: Lanes<T>>(
    zero: V,
    z: &[Eight<T>],
    points: &[Row<T>],
    rows: &mut [Row<T>],
) {
    let zero = Pack([zero; 3]);
    for (z, rows) in z.chunks_exact(points.len()).zip(rows.as_chunks_mut::<PANEL>().0) {
        for left in (0..TILE).step_by(3 * V::LEN) {
            for top in (0..PANEL).step_by(V::ROWS / 2) {
                let mut sums = [zero; PANEL / 2];
                for (runs, point) in z.iter().zip(points) {
                    let point = zero.load(&point[left..]);
                    for (sum, &run) in sums.iter_mut().zip(&runs[top..][..V::ROWS / 2]) {
                        let gap = point - zero.splat(run);
                        *sum = gap.mul_add(gap, *sum);
                    }
                }
                for (sum, row) in sums.iter().zip(&mut rows[top..][..V::ROWS / 2]) {
                    sum.store(&mut row[left..]);
                }
            }
        }
    }
}

#[inline(always)]
fn column_distances<T: Real, V: Lanes<T>>(
    zero: V,
    z: &[Eight<T>],
    point: &[T],
    out: &mut [Eight<T>],
) {
    for (z, out) in z.chunks_exact(point.len()).zip(out) {
        let mut sums = [zero; PANEL];
        for (runs, &coordinate) in z.iter().zip(point) {
            for (part, sum) in sums[..PANEL / V::LEN].iter_mut().enumerate() {
                let gap = zero.load(&runs[part * V::LEN..]) - zero.splat(coordinate);
                *sum = gap.mul_add(gap, *sum);
            }
        }
        for (part, sum) in sums[..PANEL / V::LEN].iter().enumerate() {
            sum.store(&mut out[part * V::LEN..]);
        }
    }
}

/// Replaces squared distances, of which there are whole vectors, by the profile's values.
struct Apply<'a, T> {
    profile: Profile<T>,
    squares: &'a mut [T],
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Apply<'_, T> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, _: usize) {
        let [c0, c1, c2] = self.profile.coefficients;
        // The cap keeps an overflowed distance from making ∞ × 0.
        let square = zero.load(&self.squares[at..]).min(zero.constant(1e6));
        let s = if self.profile.takes_root { square.sqrt() } else { square };
        let factor = s.mul_add(zero.splat(c2), zero.splat(c1)).mul_add(s, zero.splat(c0));
        (factor * exp(-s)).store(&mut self.squares[at..]);
    }
}

/// Copies runs `first..first + 24` of `z` into lanes, as if they were points to predict at.
pub(super) fn runs_to_lanes<T: Real>(z: &[Eight<T>], first: usize, points: &mut [Row<T>]) {
    let dim = points.len();
    for (input, row) in points.iter_mut().enumerate() {
        for (panel, lanes) in row.as_chunks_mut().0.iter_mut().enumerate() {
            *lanes = z.get((first / PANEL + panel) * dim + input).copied().unwrap_or_default();
        }
    }
}

/// Puts `x` in place `run` of `z`.
pub(super) fn place_run<T: Real>(
    z: &mut [Eight<T>],
    run: usize,
    x: &[T],
    centre: &[T],
    scale: &[T],
) {
    let inputs = x.iter().zip(centre).zip(scale);
    for (runs, ((&x, &centre), &scale)) in z[run / PANEL * x.len()..].iter_mut().zip(inputs) {
        runs[run % PANEL] = (x - centre) * scale;
    }
}
