//! The average information matrix, which stands in for the marginal
//! likelihood's curvature. It costs O(n²d), next to the gradient's O(n³).
//!
//! With `uᵢ = ∂ᵢC α`, its entries are `uᵢ'P uⱼ / (2 variance)`.

use super::kernel::runs_to_lanes;
use super::likelihood::{self, CHUNK, weigh};
use super::{Gp, Shape, Tile};
use crate::Level;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{Eight, PANEL, TILE, column, padded, panels, tile};
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};

layout! {
    pub(super) struct Scratch(shape: Shape) {
        /// `u` for each length scale, then for the nugget.
        changes: Eight<f64> = [shape.dim.saturating_add(1), panels(shape.capacity)],
        products: f64 = [shape.dim.saturating_add(2)],
    }
}

impl Gp<'_, f64> {
    /// Writes the information on the logarithms of each length scale, of the variance and nugget
    /// together, and of the nugget.
    pub(super) fn information(
        &self,
        level: Level,
        (tiles, scratch): (&mut likelihood::Scratch<'_>, &mut Scratch<'_>),
        variance: f64,
        relative_nugget: f64,
        out: &mut [f64],
    ) {
        let (dim, used, alpha) = (self.shape.dim, panels(self.runs), self.weights(0));
        let changes = &mut scratch.changes[..(dim + 1) * used];
        changes.fill([0.0; PANEL]);
        self.add_length_changes(level, tiles, changes.as_flattened_mut());
        add_scaled(level, relative_nugget, alpha, changes[dim * used..].as_flattened_mut());
        self.inform(level, changes, scratch.products, variance, out);
    }

    /// The information, from a `u` for every variable but the variance. It overwrites them.
    pub(super) fn inform(
        &self,
        level: Level,
        changes: &mut [Eight<f64>],
        products: &mut [f64],
        variance: f64,
        out: &mut [f64],
    ) {
        let (dim, used, size) = (self.shape.dim, panels(self.runs), products.len());
        let (changes, place) =
            (&mut changes[..(size - 1) * used], |index: usize| index + usize::from(index >= dim));
        out.fill(0.0);
        // Scaling all of C has `P u = α`, so its entries need no solve.
        out[dim * size + dim] = self.parts.summary[0].quadratic;
        for index in 0..=self.shape.terms() {
            products[dim] = 0.0;
            for (i, change) in changes.chunks_exact(used).enumerate() {
                products[place(i)] = dot(level, self.weights(index), change.as_flattened());
            }
            for (row, &product) in out.chunks_exact_mut(size).zip(&*products) {
                match index {
                    0 => row[dim] += product,
                    _ => add_scaled(level, -product, products, row),
                }
            }
            if index == 0 {
                add_scaled(level, 1.0, products, &mut out[dim * size..]);
            }
        }
        let moves = |change: &[Eight<f64>]| change.as_flattened().iter().any(|&entry| entry != 0.0);
        for change in changes.chunks_exact_mut(used).filter(|change| moves(change)) {
            column::forward(level, self.parts.factor, &[], change);
        }
        for (i, a) in changes.chunks_exact(used).enumerate().filter(|(_, a)| moves(a)) {
            for (j, b) in changes.chunks_exact(used).enumerate().take(i + 1) {
                let (lower, upper) = (place(i) * size + place(j), place(j) * size + place(i));
                out[lower] += dot(level, a.as_flattened(), b.as_flattened());
                out[upper] = out[lower];
            }
        }
        out.iter_mut().for_each(|entry| *entry *= 0.5 / variance);
    }

    fn add_length_changes(
        &self,
        level: Level,
        tiles: &mut likelihood::Scratch<'_>,
        out: &mut [f64],
    ) {
        let (dim, end, alpha) = (self.shape.dim, padded(self.runs), self.weights(0));
        let points = Tile::carve(tiles.tile, self.shape).points;
        for first in (0..end).step_by(TILE) {
            let lanes = tile::lanes_at(first, end);
            runs_to_lanes(self.parts.z, first, points);
            for (alpha, z) in
                alpha.chunks(CHUNK).zip(self.parts.z.chunks(CHUNK / PANEL * points.len()))
            {
                let slopes = &mut tiles.slopes[..alpha.len()];
                self.correlation().slope().tile(level, z, points, lanes.clone(), slopes);
                dispatch!(level, f64, |zero| {
                    tile::across!(lanes, |zero, left| {
                        for (slope, &weight) in slopes.iter_mut().zip(alpha) {
                            (zero.load(&slope[left..]) * zero.splat(weight))
                                .store(&mut slope[left..]);
                        }
                        for (input, change) in out.chunks_exact_mut(end).take(dim).enumerate() {
                            let sums = &mut change[first + left..];
                            (zero.load(sums) + weigh(zero, z, points, (input, left), slopes))
                                .store(sums);
                        }
                    });
                });
            }
        }
    }
}
