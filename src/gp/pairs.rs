//! Walking over pairs of a run and a point, and building up each pair's total from its gaps.

use super::features::{Feature, Record};
use crate::Real;
use crate::linalg::{Eight, PANEL, Row, TILE};
use crate::simd::{Lanes, Pack, Scalar};

/// How the gaps in each feature build up a pair's total, from 0.
pub(super) trait Fold<T: Real>: Copy {
    fn step<V: Lanes<T>>(self, feature: usize, gap: V, total: V) -> V;
}

#[derive(Clone, Copy)]
pub(super) struct Squares;

impl<T: Real> Fold<T> for Squares {
    #[inline(always)]
    fn step<V: Lanes<T>>(self, _: usize, gap: V, total: V) -> V {
        gap.mul_add(gap, total)
    }
}

/// Carrying the product less its constant, and not the product, avoids cancellation.
impl<T: Real> Fold<T> for &[Record<T>] {
    #[inline(always)]
    fn step<V: Lanes<T>>(self, feature: usize, gap: V, total: V) -> V {
        let (Feature { share, rest, lead, .. }, one) =
            (Feature::read(&self[feature]), gap.splat(T::ONE));
        let cauchy = one / gap.mul_add(gap, one);
        total.mul_add(gap.splat(share), gap.splat(lead)).mul_add(cauchy, total * gap.splat(rest))
    }
}

/// Each run's total with one point, a panel at a time.
#[inline(always)]
pub(super) fn fold_panels<T: Real>(
    z: &[Eight<T>],
    point: &[T],
    rule: impl Fold<T>,
    out: &mut [Eight<T>],
) {
    for (panel, out) in out.iter_mut().enumerate() {
        let (mut totals, z) = ([T::ZERO; PANEL], &z[panel * point.len()..][..point.len()]);
        for feature in 0..point.len() {
            for run in 0..PANEL {
                let gap = Scalar(z[feature][run] - point[feature]);
                totals[run] = rule.step(feature, gap, Scalar(totals[run])).0;
            }
        }
        *out = totals;
    }
}

/// Pairs of a run and a point, in numbered vectors.
pub(super) trait Pairs<T: Real, V: Lanes<T>> {
    /// The totals in the `N` vectors from `first`.
    fn fold<const N: usize>(
        &self,
        zero: Pack<V, N>,
        first: usize,
        rule: impl Fold<T>,
    ) -> Pack<V, N>;
    fn store<const N: usize>(&mut self, first: usize, values: Pack<V, N>);
}

/// A vector for each run, of the points from lane `left`.
pub(super) struct Across<'a, T> {
    pub z: &'a [Eight<T>],
    pub points: &'a [Row<T>],
    pub left: usize,
    pub rows: &'a mut [Row<T>],
}

impl<T: Real, V: Lanes<T>> Pairs<T, V> for Across<'_, T> {
    #[inline(always)]
    fn fold<const N: usize>(
        &self,
        zero: Pack<V, N>,
        first: usize,
        rule: impl Fold<T>,
    ) -> Pack<V, N> {
        let (mut sums, left) = (zero, self.left.min(TILE - V::LEN));
        let features = self.z[first / PANEL * self.points.len()..].iter().zip(self.points);
        for (input, (runs, point)) in features.enumerate() {
            let point = zero.0[0].load(&point[left..]);
            for (sum, &run) in sums.0.iter_mut().zip(&runs[first % PANEL / N * N..][..N]) {
                let gap = point - point.splat(run);
                *sum = rule.step(input, gap, *sum);
            }
        }
        sums
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, first: usize, values: Pack<V, N>) {
        for (values, row) in values.0.iter().zip(&mut self.rows[first..][..N]) {
            values.store(&mut row[self.left.min(TILE - V::LEN)..]);
        }
    }
}

/// Vectors of consecutive runs, with one point. Those past the end repeat the last.
pub(super) struct Along<'a, T> {
    pub z: &'a [Eight<T>],
    pub point: &'a [T],
    pub out: &'a mut [T],
}

impl<T: Real, V: Lanes<T>> Pairs<T, V> for Along<'_, T> {
    #[inline(always)]
    fn fold<const N: usize>(
        &self,
        zero: Pack<V, N>,
        first: usize,
        rule: impl Fold<T>,
    ) -> Pack<V, N> {
        let (dim, mut places, mut sums) = (self.point.len(), [(self.z, 0); N], zero);
        for (index, place) in places.iter_mut().enumerate() {
            let run = ((first + index) * V::LEN).min(self.out.len() - V::LEN);
            *place = (&self.z[run / PANEL * dim..][..dim], run % PANEL / V::LEN * V::LEN);
        }
        for (input, &coordinate) in self.point.iter().enumerate() {
            for (sum, (runs, offset)) in sums.0.iter_mut().zip(places) {
                let gap = sum.load(&runs[input][offset..]) - sum.splat(coordinate);
                *sum = rule.step(input, gap, *sum);
            }
        }
        sums
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, first: usize, values: Pack<V, N>) {
        let last = self.out.len() - V::LEN;
        for (index, values) in values.0.iter().enumerate() {
            values.store(&mut self.out[((first + index) * V::LEN).min(last)..]);
        }
    }
}
