//! The marginal likelihood's slopes in every variable of a flexible emulator, in one pass over the
//! pairs of runs. The same pass finds each `∂C α`, for the information matrix.

use super::features::Feature;
use super::kernel::runs_to_lanes;
use super::likelihood::subtract_outer;
use super::{Gp, Shape, Tile};
use crate::Level;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{Eight, PANEL, Row, TILE, padded, panels, tile};
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};

/// Where each variable stands. The first `dim + 2` are those of a plain emulator.
#[derive(Clone, Copy)]
pub(super) struct Places(pub usize);

impl Places {
    pub const fn nugget(self) -> usize {
        self.0 + 1
    }

    /// Of the output's warp.
    pub const fn bend(self) -> usize {
        self.0 + 2
    }

    /// Of an input's warp.
    pub const fn warp(self, input: usize) -> usize {
        self.0 + 3 + input
    }

    /// The ridge's change over an input's span, in length scales.
    pub const fn ridge(self, input: usize) -> usize {
        2 * self.0 + 3 + input
    }

    /// The log odds of a feature's share.
    pub const fn share(self, feature: usize) -> usize {
        3 * self.0 + 3 + feature
    }

    /// How many variables a flexible shape has, or 0.
    pub const fn count(shape: Shape) -> usize {
        shape.if_flexible(shape.dim.saturating_add(1).saturating_mul(4))
    }
}

layout! {
    pub(super) struct Scratch(shape: Shape) {
        /// The product kernel's values or the radial one's slopes, for a tile.
        bases: Row<f64> = [shape.if_flexible(padded(shape.capacity))],
        /// The correlations' derivatives in the ridge, for a tile.
        pulls: Row<f64> = [shape.if_flexible(padded(shape.capacity))],
        /// The derivative of each `z` in its warp's bend.
        bends: Eight<f64> = [shape.if_flexible(panels(shape.capacity)), shape.features()],
        /// `∂C α` for each variable but the variance.
        changes: Eight<f64> = [Places::count(shape), panels(shape.capacity)],
        slopes: f64 = [Places::count(shape)],
    }
}

/// One vector of runs, against all the runs.
struct Pairs<'a> {
    z: &'a [Eight<f64>],
    bends: &'a [Eight<f64>],
    alpha: &'a [f64],
    /// Each pair's weight in a slope.
    weights: &'a [Row<f64>],
    bases: &'a [Row<f64>],
    pulls: &'a mut [Row<f64>],
    width: usize,
    /// The first run of the vector.
    run: usize,
}

impl Pairs<'_> {
    /// The sums of `∂C` against the weights and against `α`, for one feature's log length scale,
    /// bend, weight in the ridge and share. The ridge must come first, as it fills `pulls`.
    #[inline(always)]
    fn sum<V: Lanes<f64>, const PRODUCT: bool>(
        &mut self,
        zero: V,
        (index, feature): (usize, Feature<f64>),
        lift: f64,
    ) -> [[V; 2]; 4] {
        let (left, own) =
            ((self.run % TILE).min(TILE - V::LEN), self.run / PANEL * self.width + index);
        let (z, bend) = (
            zero.load(&self.z[own][self.run % PANEL..]),
            zero.load(&self.bends[own][self.run % PANEL..]),
        );
        let (one, ridge) = (zero.splat(1.0), zero.splat(feature.ridge));
        let (lift, whole) = (zero.splat(lift), zero.splat(-(1.0 + lift) * feature.share));
        let (is_ridge, mut sums) = (index + 1 == self.width, [[zero; 2]; 4]);
        let rows =
            self.weights.as_chunks::<PANEL>().0.iter().zip(self.bases.as_chunks::<PANEL>().0);
        let rows =
            rows.zip(self.pulls.as_chunks_mut::<PANEL>().0).zip(self.alpha.as_chunks::<PANEL>().0);
        for (panel, (((weights, bases), pulls), alpha)) in rows.enumerate() {
            let (runs, bends) =
                (&self.z[panel * self.width + index], &self.bends[panel * self.width + index]);
            for r in 0..PANEL {
                let (gap, base) = (zero.splat(runs[r]) - z, zero.load(&bases[r][left..]));
                let (pull, of_share) = if PRODUCT {
                    let half = feature.half_slope(base + lift, gap);
                    ((half + half) * gap, half.mul_add(gap.mul_add(gap, one), whole * base))
                } else {
                    (base * gap, zero)
                };
                if is_ridge {
                    pull.store(&mut pulls[r][left..]);
                }
                let along = zero.load(&pulls[r][left..]);
                let of_bend = along.mul_add(ridge, pull) * (bend - zero.splat(bends[r]));
                let (weight, alpha) = (zero.load(&weights[r][left..]), zero.splat(alpha[r]));
                let changes = [pull * gap, of_bend, -along * gap, of_share];
                for kind in 0..3 + usize::from(PRODUCT) {
                    sums[kind] = [
                        changes[kind].mul_add(weight, sums[kind][0]),
                        changes[kind].mul_add(alpha, sums[kind][1]),
                    ];
                }
            }
        }
        sums
    }
}

impl Gp<'_, f64> {
    /// Fills `scratch.slopes` with the log marginal likelihood's slopes, the first `dim + 2` as
    /// [`Self::log_marginal_gradient`] has them, and `scratch.changes` with columns of the runs in use.
    pub(super) fn sweep(
        &self,
        level: Level,
        (tile, scratch): (&mut [u64], &mut Scratch<'_>),
        variance: f64,
        relative_nugget: f64,
    ) {
        let (dim, width, end) = (self.shape.dim, self.shape.features(), padded(self.runs));
        let (places, correlation, alpha) = (Places(dim), self.correlation(), self.weights(0));
        let Tile { points, rows } = Tile::carve(tile, self.shape);
        let (rows, bases, mut trace) = (&mut rows[..end], &mut scratch.bases[..end], 0.0);
        let (changes, slopes) = (scratch.changes.as_flattened_mut(), &mut *scratch.slopes);
        let column = |place: usize| (place - usize::from(place > dim)) * end;
        changes[..slopes.len() * end].fill(0.0);
        slopes.fill(0.0);
        self.find_bends(scratch.bends);
        for first in (0..self.runs).step_by(TILE) {
            let lanes = tile::lanes_at(first, end);
            self.invert_tile(level, first, rows);
            for index in 0..=self.shape.terms() {
                let weight = if index == 0 { 1.0 / variance } else { 1.0 };
                subtract_outer(
                    level,
                    weight,
                    self.weights(index),
                    (first, first),
                    &mut rows[first..],
                );
            }
            // Rows level with the tile hold both triangles; those below also stand for their mirror.
            rows[..first].fill([0.0; TILE]);
            for (lane, row) in rows[first..].iter_mut().take(TILE).enumerate() {
                trace += row[lane];
                row.iter_mut().for_each(|entry| *entry *= 0.5);
            }
            runs_to_lanes(self.parts.z, first, points);
            correlation.slope().tile(level, self.parts.z, points, lanes.clone(), bases);
            let (z, bends, pulls) = (self.parts.z, &*scratch.bends, &mut scratch.pulls[..end]);
            let mut pairs = Pairs { z, bends, alpha, weights: rows, bases, pulls, width, run: 0 };
            dispatch!(
                level,
                f64,
                |zero| for run in (first..first + lanes.end).step_by(zero.len()) {
                    pairs.run = run;
                    for feature in self.parts.features.iter().map(Feature::read).enumerate().rev() {
                        let (index, sums) = match correlation.is_product() {
                            true => {
                                (feature.0, pairs.sum::<_, true>(zero, feature, correlation.lift()))
                            }
                            false => (feature.0, pairs.sum::<_, false>(zero, feature, 0.0)),
                        };
                        let targets =
                            [index, places.warp(index), places.ridge(index), places.share(index)];
                        for kind in if index == dim { 3..4 } else { 0..4 } {
                            slopes[targets[kind]] -= sums[kind][0].sum();
                            sums[kind][1].store(&mut changes[column(targets[kind]) + run..]);
                        }
                    }
                }
            );
        }
        for input in 0..dim {
            let (place, factor) =
                (places.ridge(input), self.kernel.stretch() / self.scaled_span(input));
            slopes[place] *= factor;
            changes[column(place)..][..end].iter_mut().for_each(|change| *change *= factor);
        }
        self.variance_slopes(variance, relative_nugget * trace, &mut slopes[dim..]);
        add_scaled(level, relative_nugget, alpha, &mut changes[column(places.nugget())..]);
        let change = &mut changes[column(places.bend())..][..end];
        slopes[places.bend()] = self.bend_changes(change) - dot(level, alpha, change) / variance;
        // Raising the outputs by δ leaves the same residual as lowering `C α` by δ, and an output
        // carries twice the information.
        change.iter_mut().for_each(|change| *change *= -core::f64::consts::SQRT_2);
    }

    /// An input's span in `z`, or 1 if it never varies.
    pub(super) fn scaled_span(&self, input: usize) -> f64 {
        let span = self.parts.upper[input] - self.parts.lower[input];
        if span > 0.0 { span * self.parts.scale[input] } else { 1.0 }
    }

    fn find_bends(&self, bends: &mut [Eight<f64>]) {
        let (dim, width) = (self.shape.dim, self.shape.features());
        bends.fill([0.0; PANEL]);
        for input in 0..dim {
            let (warp, half) =
                (Feature::read(&self.parts.features[input]).warp, 0.5 * self.scaled_span(input));
            for (row, &run) in self.parts.order[..self.runs].iter().enumerate() {
                let x = (self.parts.x[run as usize * dim + input] - self.parts.centre[input])
                    * self.parts.scale[input];
                let place = row / PANEL * width + input;
                bends[place][row % PANEL] =
                    warp.changes(half, x, self.parts.z[place][row % PANEL]).0;
            }
        }
    }

    /// Writes each latent output's derivative in the bend, and returns the log Jacobian's.
    fn bend_changes(&self, out: &mut [f64]) -> f64 {
        let (output, mut jacobian) = (self.output(), 0.0);
        let half = if output.half > 0.0 { output.half } else { return 0.0 };
        for (out, &run) in out.iter_mut().zip(&self.parts.order[..self.runs]) {
            let y = self.parts.y[run as usize] - output.centre;
            let (of_value, of_slope) = output.warp.changes(half, y, output.warp.at(y));
            (*out, jacobian) = (of_value, jacobian + of_slope);
        }
        jacobian
    }
}
