//! The joint posterior at several points: covariances and draws.

use super::features::place_points;
use super::output::ORDERS;
use super::{Gp, MAX_RUNS, Shape, Tile};
use crate::error::{check_columns, check_count, check_length};
use crate::linalg::{self, Eight, PANEL, Row, TILE, factor_len, padded, panels, tile, vector};
use crate::memory::layout;
use crate::rng::Stream;
use crate::{Level, Result, Workspace, ensure};

/// Rows kept for each tile of points: their `z`, then `L⁻¹k`, then the trend's gaps.
const fn rows_kept(shape: Shape) -> usize {
    shape.features().saturating_add(padded(shape.capacity)).saturating_add(shape.terms())
}

layout! {
    struct Scratch(size: (Shape, usize)) {
        z: Eight<f64> = [panels(size.1), size.0.features()],
        kept: Row<f64> = [size.1.div_ceil(TILE), rows_kept(size.0)],
        mean: f64 = [size.1],
        variance: f64 = [size.1],
        expansions: [f64; ORDERS] = [size.0.if_flexible(size.1)],
        rows: Row<f64> = [padded(size.1)],
        factor: Eight<f64> = [factor_len(panels(size.1))],
    }
}

impl Shape {
    /// Scratch for the covariance of, or draws at, this many points.
    pub const fn joint_words(self, points: usize) -> usize {
        Workspace::padded(Scratch::words((self, points)))
    }
}

/// Points that have been solved against the runs.
struct Solved<'a> {
    gp: &'a Gp<'a>,
    level: Level,
    count: usize,
    z: &'a [Eight<f64>],
    kept: &'a [Row<f64>],
}

impl Solved<'_> {
    /// The points, solutions and trend gaps of the tile that holds `point`.
    fn tile(&self, point: usize) -> [&[Row<f64>]; 3] {
        let shape = self.gp.shape;
        let kept = &self.kept[point / TILE * rows_kept(shape)..][..rows_kept(shape)];
        let (points, rest) = kept.split_at(shape.features());
        [points, &rest[..padded(self.gp.runs)], &rest[padded(shape.capacity)..]]
    }

    /// Columns `first..first + 24` of the covariance, over the process variance.
    fn columns(&self, first: usize, rows: &mut [Row<f64>]) {
        let [points, solved, gaps] = self.tile(first);
        let lanes = 0..(self.count - first).min(TILE);
        // A factorisation reads whole panels, so the lanes left over must be finite.
        rows.fill([0.0; TILE]);
        self.gp.correlation().value().tile(self.level, self.z, points, lanes.clone(), rows);
        for (index, rows) in rows.chunks_exact_mut(PANEL).enumerate() {
            let ([_, other_solved, other_gaps], lane) =
                (self.tile(index * PANEL), index * PANEL % TILE);
            tile::subtract_product(self.level, (other_solved, lane), solved, lanes.clone(), rows);
            for (gaps, other_gaps) in gaps.iter().zip(other_gaps) {
                for (row, &gap) in rows.iter_mut().zip(&other_gaps[lane..]) {
                    vector::add_scaled(self.level, gap, gaps, row);
                }
            }
        }
    }
}

impl Gp<'_, f64> {
    /// The mean at the `m` columns of `x`, and their `m × m` covariance, in O(mn² + m²n). Its
    /// diagonal is the variance that [`Self::predict`] gives for a batch.
    pub fn covariance(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        let (level, m) = (work.level, self.check_joint(x)?);
        check_length("mean", mean.len(), m)?;
        check_length("covariance", covariance.len(), m.saturating_mul(m))?;
        let scratch = self.solve_all(work, x, m)?;
        let solved = Solved { gp: self, level, count: m, z: scratch.z, kept: scratch.kept };
        let (output, process) = (self.output(), self.widened_variance());
        let latent = scratch.mean.iter().zip(&*scratch.variance);
        for (expansion, (&mean, &variance)) in scratch.expansions.iter_mut().zip(latent) {
            *expansion = output.expansion(mean, variance);
        }
        for first in (0..m).step_by(TILE) {
            let rows = &mut scratch.rows[..padded(m).min(first + TILE)];
            solved.columns(first, rows);
            for j in first..m.min(first + TILE) {
                for (i, row) in rows[..j].iter().enumerate() {
                    let mut value = process * row[j - first];
                    if output.warp.bends() {
                        let sds = libm::sqrt(scratch.variance[i]) * libm::sqrt(scratch.variance[j]);
                        let rho = if sds > 0.0 { (value / sds).clamp(-1.0, 1.0) } else { 0.0 };
                        let terms = scratch.expansions[i].iter().zip(&scratch.expansions[j]);
                        value = terms.rfold(0.0, |sum, (a, b)| (sum + a * b) * rho);
                    }
                    (covariance[i * m + j], covariance[j * m + i]) = (value, value);
                }
            }
        }
        self.restore_moments(level, 0.0, scratch.mean, scratch.variance);
        covariance
            .iter_mut()
            .step_by(m + 1)
            .zip(&*scratch.variance)
            .for_each(|(to, from)| *to = *from);
        mean.copy_from_slice(scratch.mean);
        Ok(())
    }

    /// Fills each column of `draws` with a joint draw of the function at the columns of `x`.
    /// Returns the variance added to each point to make the covariance invertible, which is
    /// usually 10⁻¹⁴ of the process variance.
    pub fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<f64> {
        let (level, m) = (work.level, self.check_joint(x)?);
        check_columns("draws", draws.len(), m)?;
        let scratch = self.solve_all(work, x, m)?;
        let solved = Solved { gp: self, level, count: m, z: scratch.z, kept: scratch.kept };
        let (output, process) = (self.output(), self.widened_variance());
        let widest = scratch.variance.iter().fold(1.0, |top, v| (v / process).max(top));
        let (mut jitter, ripple) = (1e-14 * widest, self.ripple() / process);
        while !linalg::factorise(
            level,
            m,
            0.25 * jitter,
            scratch.factor,
            scratch.rows,
            |first, rows| {
                solved.columns(first, rows);
                let diagonal = rows[first..].iter_mut().enumerate();
                diagonal.for_each(|(lane, row)| row[lane] += jitter + ripple);
            },
        ) {
            jitter *= 10.0;
            ensure!(jitter < 1e-4 * widest, Numerical, "the covariance at x is lost to rounding");
        }
        stream.normals(level, draws);
        let sd = libm::sqrt(process);
        for draw in draws.chunks_exact_mut(m) {
            linalg::multiply(level, scratch.factor, draw);
            draw.iter_mut()
                .zip(&*scratch.mean)
                .for_each(|(value, mean)| *value = output.outcome(*mean, sd * *value));
        }
        Ok(jitter * process)
    }

    fn check_joint(&self, x: &[f64]) -> Result<usize> {
        self.require_factor()?;
        let m = check_count("the number of points", self.check_points(x)? as u64, 1, MAX_RUNS)?;
        let bounded =
            x.chunks_exact(self.shape.dim).all(|point| self.scaled(point).all(f64::is_finite));
        ensure!(bounded, Value, "x holds a point so remote that its distance overflows");
        self.check_reach(x).map(|()| m)
    }

    fn solve_all<'s>(
        &self,
        work: &'s mut Workspace<'_>,
        x: &[f64],
        m: usize,
    ) -> Result<Scratch<'s>> {
        let (level, shape) = (work.level, self.shape);
        let scratch = Scratch::carve(work.take(Scratch::words((shape, m)))?, (shape, m));
        let mapping = (self.parts.centre, self.parts.scale, self.parts.features);
        place_points(level, mapping, x.chunks_exact(shape.dim), scratch.z);
        let tiles = x.chunks(TILE * shape.dim).zip(scratch.kept.chunks_exact_mut(rows_kept(shape)));
        let outputs = scratch.mean.chunks_mut(TILE).zip(scratch.variance.chunks_mut(TILE));
        for ((x, kept), (mean, variance)) in tiles.zip(outputs) {
            let (points, rest) = kept.split_at_mut(shape.features());
            let (rows, gaps) = rest.split_at_mut(padded(shape.capacity));
            let (mut tile, count) = (Tile { points, rows }, mean.len());
            // Products read eight lanes at a time, which may be more than the points fill.
            tile.rows.fill([0.0; TILE]);
            mean.copy_from_slice(
                &self.tile_mean(level, &mut tile, x.chunks_exact(shape.dim))[..count],
            );
            for (term, gaps) in gaps.iter_mut().enumerate() {
                *gaps = self.tile_trend_gap(level, &tile, count, term);
            }
            variance
                .copy_from_slice(&self.tile_variance(level, &mut tile, count, self.runs)[..count]);
        }
        Ok(scratch)
    }
}
