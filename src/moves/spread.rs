//! The mean and covariance of some points, and the factor that shapes a move by them.

use crate::Level;
use crate::linalg::{self, PANEL, Row, TILE, column, factor_len, padded, panels, tile};

/// The running weighted mean and covariance of points, in the caller's memory. All zero is empty.
pub struct Spread<'m> {
    weight: &'m mut f64,
    mean: &'m mut [f64],
    gap: &'m mut [f64],
    /// The lower triangle, by rows of the full width.
    scatter: &'m mut [f64],
}

impl<'m> Spread<'m> {
    /// The values that it takes.
    pub const fn values(dim: usize) -> usize {
        dim.saturating_mul(dim.saturating_add(2)).saturating_add(1)
    }

    /// The spread in memory of [`Self::values`].
    pub fn view(memory: &'m mut [f64], dim: usize) -> Self {
        let (weight, rest) = memory.split_at_mut(1);
        let (mean, rest) = rest.split_at_mut(dim);
        let (gap, scatter) = rest.split_at_mut(dim);
        Self { weight: &mut weight[0], mean, gap, scatter: &mut scatter[..dim * dim] }
    }

    /// Forgets every point.
    pub fn clear(&mut self) {
        *self.weight = 0.0;
        self.mean.fill(0.0);
        self.scatter.fill(0.0);
    }

    /// Adds a point of positive weight by Welford's update, in O(dim²).
    pub fn add(&mut self, x: &[f64], weight: f64) {
        let (before, dim) = (*self.weight, self.mean.len());
        *self.weight += weight;
        let share = weight / *self.weight;
        for ((gap, mean), x) in self.gap.iter_mut().zip(&mut *self.mean).zip(x) {
            *gap = x - *mean;
            *mean += share * *gap;
        }
        for (i, row) in self.scatter.chunks_exact_mut(dim).enumerate() {
            let scaled = before * share * self.gap[i];
            row[..=i].iter_mut().zip(&*self.gap).for_each(|(entry, gap)| *entry += scaled * gap);
        }
    }

    /// The sum of the weights.
    pub fn weight(&self) -> f64 {
        *self.weight
    }

    /// The mean.
    pub fn mean(&self) -> &[f64] {
        self.mean
    }

    /// One entry of the covariance, divided by the whole weight.
    pub fn covariance(&self, i: usize, j: usize) -> f64 {
        self.scatter[i.max(j) * self.mean.len() + i.min(j)] / *self.weight
    }

    /// Writes the [`Factor`] of the covariance, with its correlations shrunk by a share from 0 to
    /// 1. See [`Factor::build`].
    pub fn factorise(&self, level: Level, shrink: f64, work: &mut [f64], out: &mut [f64]) -> bool {
        let entry = |i, j| self.covariance(i, j) * if i == j { 1.0 } else { 1.0 - shrink };
        Factor::build(level, self.mean.len(), &entry, work, out)
    }
}

/// A covariance as `S L Lᵀ S`, where `S` holds the standard deviations. Keeping them apart lets
/// parameters differ in scale by any amount.
#[derive(Clone, Copy)]
pub struct Factor<'m> {
    scales: &'m [f64],
    packed: &'m [[f64; PANEL]],
}

impl<'m> Factor<'m> {
    /// The values that it takes.
    pub const fn values(dim: usize) -> usize {
        factor_len(panels(dim)).saturating_mul(PANEL).saturating_add(dim)
    }

    /// The values of work space that building one takes, which is also enough to use one.
    pub const fn work_values(dim: usize) -> usize {
        padded(dim).saturating_mul(TILE).saturating_add(Self::values(dim))
    }

    /// Writes the factor of the covariance with these entries. If that is singular, or a variance
    /// is not positive and finite, it returns `false` and leaves `out` as it was.
    pub fn build(
        level: Level,
        dim: usize,
        entry: &dyn Fn(usize, usize) -> f64,
        work: &mut [f64],
        out: &mut [f64],
    ) -> bool {
        let (built, rows) = work.split_at_mut(Self::values(dim));
        let (scales, packed) = built.split_at_mut(dim);
        scales.iter_mut().enumerate().for_each(|(i, scale)| *scale = libm::sqrt(entry(i, i)));
        let (packed, rows) = (packed.as_chunks_mut().0, rows.as_chunks_mut().0);
        let sound = scales.iter().all(|scale| scale.is_normal())
            && linalg::factorise(level, dim, 1e-14, packed, rows, |first, rows| {
                rows.fill([0.0; TILE]);
                for (i, row) in rows.iter_mut().enumerate().take(dim) {
                    for (lane, j) in row.iter_mut().zip(first..dim) {
                        *lane = entry(i, j) / scales[i] / scales[j];
                    }
                }
            });
        if sound {
            out[..built.len()].copy_from_slice(built);
        }
        sound
    }

    /// Writes the factor of independent parameters with these standard deviations.
    pub fn diagonal(scales: &[f64], out: &mut [f64]) {
        let out = &mut out[..Self::values(scales.len())];
        out.fill(0.0);
        let (front, packed) = out.split_at_mut(scales.len());
        (0..front.len())
            .for_each(|row| linalg::append_row(packed.as_chunks_mut().0, &front[..row], 1.0));
        front.copy_from_slice(scales);
    }

    /// Multiplies the standard deviations of a built factor.
    pub fn stretch(memory: &mut [f64], dim: usize, by: f64) {
        memory[..dim].iter_mut().for_each(|scale| *scale *= by);
    }

    /// The factor in memory of [`Self::values`].
    pub fn view(memory: &'m [f64], dim: usize) -> Self {
        let (scales, packed) = memory[..Self::values(dim)].split_at(dim);
        Self { scales, packed: packed.as_chunks().0 }
    }

    /// The standard deviations.
    pub fn scales(self) -> &'m [f64] {
        self.scales
    }

    /// Gives independent standard normals this covariance. A unit vector becomes a direction of
    /// one standard deviation.
    pub fn colour(self, level: Level, z: &mut [f64]) {
        linalg::multiply(level, self.packed, z);
        z.iter_mut().zip(self.scales).for_each(|(z, scale)| *z *= scale);
    }

    /// Writes the square matrix that [`Self::colour`] applies, by columns.
    pub fn write_columns(self, level: Level, out: &mut [f64]) {
        out.fill(0.0);
        for (index, column) in out.chunks_exact_mut(self.scales.len()).enumerate() {
            column[index] = 1.0;
            self.colour(level, column);
        }
    }

    /// As [`Self::colour`], but quicker in few dimensions.
    #[inline]
    pub(crate) fn colour_by_rows(self, z: &mut [f64]) {
        linalg::multiply_by_rows(self.packed, z);
        z.iter_mut().zip(self.scales).for_each(|(z, scale)| *z *= scale);
    }

    /// The squared Mahalanobis distances of up to a tile of points from a centre.
    pub(crate) fn squared_distances(
        self,
        level: Level,
        (x, centre): (&[f64], &[f64]),
        work: &mut [Row<f64>],
    ) -> Row<f64> {
        let (dim, mut total) = (centre.len(), [0.0; TILE]);
        let rows = &mut work[..padded(dim)];
        rows.fill(total);
        for (axis, (row, (centre, scale))) in
            rows.iter_mut().zip(centre.iter().zip(self.scales)).enumerate()
        {
            let (values, precision) = (x[axis..].iter().step_by(dim), 1.0 / scale);
            row.iter_mut().zip(values).for_each(|(gap, x)| *gap = (x - centre) * precision);
        }
        tile::forward(level, self.packed, 0..panels(dim), 0..TILE, rows);
        tile::subtract_squares(level, 0..TILE, rows, &mut total);
        total.map(|total| -total)
    }

    /// The inverse of [`Self::colour`] applied to `x − centre`, in the front of `work`.
    pub fn whiten<'w>(
        self,
        level: Level,
        (x, centre): (&[f64], &[f64]),
        work: &'w mut [f64],
    ) -> &'w mut [f64] {
        let (dim, work) = (x.len(), &mut work[..padded(x.len())]);
        work[dim..].fill(0.0);
        for ((gap, scale), (x, centre)) in
            work.iter_mut().zip(self.scales).zip(x.iter().zip(centre))
        {
            *gap = (x - centre) / scale;
        }
        column::forward(level, self.packed, &[], work.as_chunks_mut().0);
        &mut work[..dim]
    }

    /// Half the log determinant of the covariance.
    pub fn log_volume(self) -> f64 {
        let scales: f64 = self.scales.iter().map(|&scale| libm::log(scale)).sum();
        scales + 0.5 * linalg::log_determinant(self.packed, self.scales.len())
    }
}
