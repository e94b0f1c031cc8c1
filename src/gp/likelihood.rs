//! What needs the inverse of the correlation matrix: the marginal likelihood's gradient, and
//! leave-one-out predictions. The inverse is made and used a tile at a time, and never stored.
//!
//! With the trend integrated out, the precision of the outputs is `P = C⁻¹ − Σ GᶜGᶜ'`.

use super::kernel::runs_to_lanes;
use super::output::Output;
use super::{Gp, Shape, Tile, standardise, sweep};
use crate::error::{Fact, check_length};
use crate::linalg::{Eight, PANEL, Row, TILE, padded, panels, tile};
use crate::math::normal::LOG_ROOT_2PI;
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};
use crate::{Level, Result, Workspace, ensure};

layout! {
    pub(super) struct Scratch(shape: Shape) {
        tile: u64 = [Tile::<f64>::words(shape)],
        slopes: Row<f64> = [CHUNK],
        sweep: u64 = [sweep::Scratch::words(shape)],
    }
}

/// Rows of the inverse that are weighed while they are in the first-level cache.
pub(super) const CHUNK: usize = 4 * PANEL;

impl Shape {
    /// Scratch for [`Gp::log_marginal_gradient`].
    pub const fn likelihood_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }
}

impl Gp<'_, f64> {
    /// The log marginal likelihood, with a prior of density 1 on the trend's coefficients.
    /// It is the density of the user's outputs, so it includes any transform's Jacobian.
    pub fn log_marginal(&self) -> f64 {
        self.log_marginal_at(self.variance())
    }

    /// Runs left once the trend has been estimated.
    pub(super) fn freedom(&self) -> f64 {
        (self.runs - self.shape.terms()) as f64
    }

    pub(super) fn log_marginal_at(&self, variance: f64) -> f64 {
        let summary = self.parts.summary[0];
        -0.5 * (summary.quadratic / variance + summary.log_determinant)
            - self.freedom() * (0.5 * libm::log(variance) + LOG_ROOT_2PI)
    }

    /// The slopes of [`Self::log_marginal`] in the logarithm of each length scale, then of the
    /// variance, then of the nugget: `dim + 2` values, in O(n³).
    pub fn log_marginal_gradient(&self, work: &mut Workspace<'_>, out: &mut [f64]) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        self.require_factor()?;
        check_length("gradient", out.len(), shape.dim + 2)?;
        let mut scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        let (variance, relative) = (self.variance(), self.nugget() / self.variance());
        if self.correlation().is_product() {
            let mut sweep = sweep::Scratch::carve(scratch.sweep, shape);
            self.sweep(level, (scratch.tile, &mut sweep), variance, relative);
            out.copy_from_slice(&sweep.slopes[..out.len()]);
        } else {
            self.slopes_at(level, &mut scratch, variance, relative, out);
        }
        Ok(())
    }

    /// A slope is `½ Σᵢⱼ (αᵢαⱼ / variance − Pᵢⱼ) ∂Cᵢⱼ`.
    pub(super) fn slopes_at(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        variance: f64,
        relative_nugget: f64,
        out: &mut [f64],
    ) {
        let (dim, end) = (self.shape.dim, padded(self.runs));
        let Tile { points, rows } = Tile::carve(scratch.tile, self.shape);
        let (rows, mut trace) = (&mut rows[..end], 0.0);
        out.fill(0.0);
        for first in (0..self.runs).step_by(TILE) {
            let lanes = tile::lanes_at(first, end);
            self.invert_tile(level, first, rows);
            runs_to_lanes(self.parts.z, first, points);
            // Rows level with the tile hold both triangles; those below also stand for their mirror.
            let below = (first + TILE..end).step_by(CHUNK).map(|top| (top, CHUNK, 1.0));
            for (top, height, share) in [(first, TILE, 0.5)].into_iter().chain(below) {
                let rows = &mut rows[top..end.min(top + height)];
                for index in 0..=self.shape.terms() {
                    let weight = if index == 0 { 1.0 / variance } else { 1.0 };
                    subtract_outer(level, weight, self.weights(index), (top, first), rows);
                }
                if top == first {
                    trace += rows.iter().enumerate().map(|(lane, row)| row[lane]).sum::<f64>();
                }
                let (z, slopes) = (
                    &self.parts.z[top / PANEL * points.len()..],
                    &mut scratch.slopes[..rows.len()],
                );
                self.correlation().slope().tile(level, z, points, lanes.clone(), slopes);
                dispatch!(level, f64, |zero| {
                    tile::across!(lanes, |zero, left| {
                        for (slope, entry) in slopes.iter_mut().zip(&*rows) {
                            let product = zero.load(&slope[left..]) * zero.load(&entry[left..]);
                            product.store(&mut slope[left..]);
                        }
                        for (input, sum) in out[..dim].iter_mut().enumerate() {
                            *sum -= share * weigh(zero, z, points, (input, left), slopes).sum();
                        }
                    });
                });
            }
        }
        self.variance_slopes(variance, relative_nugget * trace, &mut out[dim..]);
    }

    /// Columns `first..first + 24` of the inverse, from row `first` down.
    pub(super) fn invert_tile(&self, level: Level, first: usize, rows: &mut [Row<f64>]) {
        let (lanes, below) = (tile::lanes_at(first, rows.len()), first / PANEL..panels(self.runs));
        tile::set_identity(rows, first);
        tile::forward(level, self.parts.factor, below.clone(), lanes.clone(), rows);
        tile::backward(level, self.parts.factor, below, lanes, rows);
    }

    /// The slopes in the log variance and log nugget, given the nugget's part of `Σ (Pᵢⱼ − …) Cᵢⱼ`.
    pub(super) fn variance_slopes(&self, variance: f64, nugget_part: f64, out: &mut [f64]) {
        out[1] = -0.5 * nugget_part;
        out[0] = 0.5 * (self.parts.summary[0].quadratic / variance - self.freedom()) - out[1];
    }

    /// The mean and variance of each run's output given all the others, in O(n³). The trend is
    /// estimated afresh for each, and the variance includes the nugget. It is not widened, as the
    /// hyperparameters were fitted to these same runs.
    pub fn leave_one_out(
        &self,
        work: &mut Workspace<'_>,
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        self.score_left_out(work, mean, variance, &mut [])
    }

    /// [`Self::leave_one_out`], which also fills as much as there is of the runs' normal `scores`.
    pub(crate) fn score_left_out(
        &self,
        work: &mut Workspace<'_>,
        mean: &mut [f64],
        variance: &mut [f64],
        scores: &mut [f64],
    ) -> Result<()> {
        let (level, output) = (work.level, self.output());
        self.require_factor()?;
        check_length("mean", mean.len(), self.runs)?;
        check_length("variance", variance.len(), self.runs)?;
        self.left_out(level, work.take(Tile::<f64>::words(self.shape))?, |run, centre, spread| {
            (mean[run], variance[run]) = (centre, spread);
            if let Some(score) = scores.get_mut(run) {
                *score = standardise(output.latent(self.parts.y[run]), centre, libm::sqrt(spread));
            }
        })?;
        if output.warp.bends() {
            Output { widening: 0.0, ..output }.summarise_all(level, &mut [], mean, variance);
        }
        Ok(())
    }

    /// Calls `visit(run, mean, variance)` with each run's latent moments given the others.
    pub(crate) fn left_out(
        &self,
        level: Level,
        tile: &mut [u64],
        mut visit: impl FnMut(usize, f64, f64),
    ) -> Result<()> {
        let (shape, end, output) = (self.shape, padded(self.runs), self.output());
        let rows = &mut Tile::carve(tile, shape).rows[..end];
        for first in (0..self.runs).step_by(TILE) {
            let lanes = tile::lanes_at(first, end);
            tile::set_identity(rows, first);
            tile::forward(
                level,
                self.parts.factor,
                first / PANEL..panels(end),
                lanes.clone(),
                rows,
            );
            let mut negated = [0.0; TILE];
            tile::subtract_squares(level, lanes, &rows[first..], &mut negated);
            for (row, inverse) in (first..self.runs).zip(negated.map(|value| -value)) {
                let trend = (1..=shape.terms()).map(|index| self.weights(index)[row]);
                let (precision, run) =
                    (trend.fold(inverse, |p, g| p - g * g), self.parts.order[row] as usize);
                ensure!(
                    precision > 1e-13 * inverse,
                    Numerical,
                    "without run {} the others do not determine the trend",
                    Fact::Index(run)
                );
                let mean = output.latent(self.parts.y[run]) - self.weights(0)[row] / precision;
                visit(run, mean, self.variance() / precision);
            }
        }
        Ok(())
    }
}

/// Takes `weight vᵢvⱼ` from a block whose rows start at `top` and whose lanes start at `first`.
pub(super) fn subtract_outer(
    level: Level,
    weight: f64,
    v: &[f64],
    (top, first): (usize, usize),
    rows: &mut [Row<f64>],
) {
    let mut lanes = [0.0; TILE];
    lanes.iter_mut().zip(&v[first..]).for_each(|(lane, value)| *lane = weight * value);
    dispatch!(level, f64, |_zero| for (row, value) in rows.iter_mut().zip(&v[top..]) {
        for lane in 0..TILE {
            row[lane] -= value * lanes[lane];
        }
    });
}

/// `Σ weight × Δz²` down the rows, for one input and the strip of points at `left`.
#[inline(always)]
pub(super) fn weigh<S: Lanes<f64>>(
    zero: S,
    z: &[Eight<f64>],
    points: &[Row<f64>],
    (input, left): (usize, usize),
    weights: &[Row<f64>],
) -> S {
    let (point, mut totals) = (zero.load(&points[input][left..]), [zero; 2]);
    for (panel, rows) in weights.as_chunks::<PANEL>().0.iter().enumerate() {
        let runs = &z[panel * points.len() + input];
        for r in 0..PANEL {
            let gap = point - zero.splat(runs[r]);
            totals[r % 2] = (zero.load(&rows[r][left..]) * gap).mul_add(gap, totals[r % 2]);
        }
    }
    totals[0] + totals[1]
}
