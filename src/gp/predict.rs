//! Means and variances: in tiles with a point in each lane, or alone with a run in each lane.

use super::features::{reach, transform_point, transform_rows};
use super::{Gp, Shape, Trend};
use crate::error::check_length;
use crate::linalg::vector::dot;
use crate::linalg::{Eight, PANEL, Row, TILE, column, padded, panels, tile};
use crate::memory::layout;
use crate::{Level, MICROCONTROLLER, Real, Result, Workspace, ensure};

layout! {
    /// Scratch for 24 points at a time.
    pub(crate) struct Tile<T>(shape: Shape) {
        /// A row for each feature's `z`.
        points: Row<T> = [shape.features()],
        /// A row for each run.
        rows: Row<T> = [padded(shape.capacity)],
    }
}

layout! {
    /// Scratch for one point.
    pub(super) struct Column<T>(shape: Shape) {
        point: T = [shape.features()],
        /// An entry for each run.
        values: Eight<T> = [panels(shape.capacity)],
    }
}

impl Shape {
    /// Scratch for means, variances and gradients at any number of points, and for every other
    /// call that has no query of its own.
    pub const fn scratch_words<T: Real>(self) -> usize {
        Workspace::padded(Tile::<T>::words(self))
    }

    /// Scratch for the mean and variance at one point a call: about a twentieth as much.
    pub const fn point_words<T: Real>(self) -> usize {
        Workspace::padded(Column::<T>::words(self))
    }

    /// What a prediction at many points takes from scratch.
    pub(crate) const fn batch_words<T: Real>(self) -> usize {
        if MICROCONTROLLER { Column::<T>::words(self) } else { Tile::<T>::words(self) }
    }
}

impl<T: Real> Gp<'_, T> {
    /// The mean at each column of `x`, in O(nd) a point. That of a skewed emulator depends on the
    /// variance, so it costs as much as [`Self::predict`], and a mean-only export gives the median.
    pub fn mean(&self, work: &mut Workspace<'_>, x: &[T], mean: &mut [T]) -> Result<()> {
        self.moments(work, T::ZERO, x, mean, None)
    }

    /// The mean and variance of the function at each column of `x`, in O(n²) a point. The variance
    /// includes the uncertainty in the trend, and of the nugget only [`Self::ripple`].
    ///
    /// A lone point takes a faster path, which agrees with a batch to rounding. Within batches,
    /// a point's result does not depend on its neighbours.
    pub fn predict(
        &self,
        work: &mut Workspace<'_>,
        x: &[T],
        mean: &mut [T],
        variance: &mut [T],
    ) -> Result<()> {
        self.moments(work, T::ZERO, x, mean, Some(variance))
    }

    /// [`Self::predict`] for a new run, noise included.
    pub fn predict_run(
        &self,
        work: &mut Workspace<'_>,
        x: &[T],
        mean: &mut [T],
        variance: &mut [T],
    ) -> Result<()> {
        self.moments(work, self.noise(), x, mean, Some(variance))
    }

    /// The moments with `noise` added to the latent variance.
    pub(crate) fn moments(
        &self,
        work: &mut Workspace<'_>,
        noise: T,
        x: &[T],
        mean: &mut [T],
        mut variance: Option<&mut [T]>,
    ) -> Result<()> {
        if let Some(variance) = &variance {
            check_length("variance", variance.len(), mean.len())?;
        }
        let (level, spread) = (work.level, variance.is_some() || self.mean_needs_variance());
        self.latent_moments(work, x, ("mean", mean.len()), spread, |first, means, variances| {
            self.restore_moments(level, noise, means, variances);
            mean[first..][..means.len()].copy_from_slice(means);
            if let Some(variance) = &mut variance {
                variance[first..][..means.len()].copy_from_slice(variances);
            }
        })
    }

    #[inline(always)]
    pub(super) fn mean_needs_variance(&self) -> bool {
        self.is_skewed() && self.shape.contents == super::Contents::Full
    }

    /// Hands `take` the latent means and variances of the points from `first`, a few at a time.
    /// Without `spread` the variances are 0. `result` names an array and gives its length.
    #[inline(always)]
    pub(super) fn latent_moments(
        &self,
        work: &mut Workspace<'_>,
        x: &[T],
        result: (&'static str, usize),
        spread: bool,
        mut take: impl FnMut(usize, &mut [T], &mut [T]),
    ) -> Result<()> {
        let (level, shape, count) = (work.level, self.shape, result.1);
        if spread {
            self.require_factor()?;
        }
        check_length(result.0, count, self.check_points(x)?)?;
        self.check_reach(x)?;
        if MICROCONTROLLER || count == 1 {
            let mut column = Column::carve(work.take(Column::<T>::words(shape))?, shape);
            for index in 0..count {
                let mean =
                    self.column_mean(level, &mut column, &x[index * shape.dim..][..shape.dim]);
                let variance =
                    if spread { self.column_variance(level, &mut column) } else { T::ZERO };
                take(index, &mut [mean], &mut [variance]);
            }
            return Ok(());
        }
        let mut tile = Tile::carve(work.take(Tile::<T>::words(shape))?, shape);
        for (first, x) in (0..).step_by(TILE).zip(x.chunks(TILE * shape.dim)) {
            let count = (count - first).min(TILE);
            let mut mean = self.tile_mean(level, &mut tile, x.chunks_exact(shape.dim));
            let mut variance = match spread {
                true => self.tile_variance(level, &mut tile, count, self.runs),
                false => [T::ZERO; TILE],
            };
            take(first, &mut mean[..count], &mut variance[..count]);
        }
        Ok(())
    }

    /// Refuses a point so remote that a linear trend would overflow there.
    pub(crate) fn check_reach(&self, x: &[T]) -> Result<()> {
        if self.shape.trend == Trend::Linear {
            let limit = reach::<T>();
            for point in x.chunks_exact(self.shape.dim) {
                let near = self.scaled(point).all(|z| z.magnitude() < limit);
                ensure!(
                    near,
                    Value,
                    "x holds a point too remote for the linear trend to be computed"
                );
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn scaled(&self, point: &[T]) -> impl Iterator<Item = T> {
        let inputs = point.iter().zip(self.parts.centre).zip(self.parts.scale);
        inputs.map(|((&x, &centre), &scale)| (x - centre) * scale)
    }

    /// Writes a point's features.
    #[inline(always)]
    pub(super) fn place_point(&self, x: &[T], point: &mut [T]) {
        point.iter_mut().zip(self.scaled(x)).for_each(|(slot, z)| *slot = z);
        transform_point(self.parts.features, point);
    }

    /// The latent means at up to 24 points. Leaves their correlations with the runs in the tile.
    pub(crate) fn tile_mean<'x>(
        &self,
        level: Level,
        tile: &mut Tile<'_, T>,
        points: impl ExactSizeIterator<Item = &'x [T]>,
    ) -> Row<T> {
        let (lanes, rows) =
            (&mut tile.points[..self.shape.features()], &mut tile.rows[..padded(self.runs)]);
        let count = points.len();
        if count < TILE {
            lanes.fill([T::ZERO; TILE]);
        }
        for (lane, point) in (0..TILE).zip(points) {
            lanes.iter_mut().zip(self.scaled(point)).for_each(|(row, z)| row[lane] = z);
        }
        transform_rows(level, self.parts.features, lanes);
        self.correlation().value().tile(level, self.parts.z, lanes, 0..count, rows);
        let mut mean = tile::combine(level, self.weights(0), 0..count, rows);
        add_basis(T::ONE, self.parts.beta, lanes, &mut mean);
        mean
    }

    /// After `tile_mean` on `count` points: their latent variances given at least the first `runs` runs.
    /// With fewer than all, each is an upper bound on the true variance, rounding included.
    pub(crate) fn tile_variance(
        &self,
        level: Level,
        tile: &mut Tile<'_, T>,
        count: usize,
        runs: usize,
    ) -> Row<T> {
        let mut relative = [T::ONE; TILE];
        for term in 0..self.shape.terms() {
            let gaps = self.tile_trend_gap(level, tile, count, term);
            relative.iter_mut().zip(gaps).for_each(|(sum, gap)| *sum += gap * gap);
        }
        let used = panels(runs.min(self.runs));
        tile::forward(level, self.parts.factor, 0..used, 0..count, tile.rows);
        tile::subtract_squares(level, 0..count, &tile.rows[..used * PANEL], &mut relative);
        relative.map(self.latent_variance())
    }

    /// After `tile_mean`: how far the runs fall short of reproducing one whitened trend term.
    pub(super) fn tile_trend_gap(
        &self,
        level: Level,
        tile: &Tile<'_, T>,
        count: usize,
        term: usize,
    ) -> Row<T> {
        let mut gaps = tile::combine(level, self.weights(term + 1), 0..count, tile.rows);
        add_basis(-T::ONE, self.whitener(term), tile.points, &mut gaps);
        gaps
    }

    /// The latent mean at one point. Leaves its correlations with the runs in the column.
    pub(super) fn column_mean(&self, level: Level, column: &mut Column<'_, T>, x: &[T]) -> T {
        self.place_point(x, column.point);
        let values = &mut column.values[..panels(self.runs)];
        self.correlation().value().column(level, self.parts.z, column.point, values);
        dot(level, self.weights(0), values.as_flattened()) + basis(self.parts.beta, column.point)
    }

    /// After `column_mean`: the latent variance.
    pub(super) fn column_variance(&self, level: Level, column: &mut Column<'_, T>) -> T {
        let mut relative = T::ONE;
        for term in 0..self.shape.terms() {
            let gap = self.column_trend_gap(level, column, term);
            relative += gap * gap;
        }
        let values = &mut column.values[..panels(self.runs)];
        column::forward(level, self.parts.factor, self.parts.inverses, values);
        let values = values.as_flattened();
        self.latent_variance()(relative - dot(level, values, values))
    }

    pub(super) fn column_trend_gap(&self, level: Level, column: &Column<'_, T>, term: usize) -> T {
        let reproduced = dot(level, self.weights(term + 1), column.values.as_flattened());
        reproduced - basis(self.whitener(term), column.point)
    }
}

/// The combination of `(1, z₁, z₂, …)` with these leading coefficients.
fn basis<T: Real>(coefficients: &[T], z: &[T]) -> T {
    coefficients.split_first().map_or(T::ZERO, |(&constant, slopes)| {
        slopes.iter().zip(z).fold(constant, |sum, (&slope, &z)| sum + slope * z)
    })
}

/// Adds `sign` times [`basis`] to each lane.
fn add_basis<T: Real>(sign: T, coefficients: &[T], points: &[Row<T>], sums: &mut Row<T>) {
    if let Some((&constant, slopes)) = coefficients.split_first() {
        sums.iter_mut().for_each(|sum| *sum += sign * constant);
        for (&slope, row) in slopes.iter().zip(points) {
            sums.iter_mut().zip(row).for_each(|(sum, &z)| *sum += sign * slope * z);
        }
    }
}
