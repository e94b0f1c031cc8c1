//! Means and variances of any functionals, 24 at a time.

use super::functional::Rows;
use super::prior::check_smoothness;
use super::{Functionals, Informed, Shape};
use crate::error::check_length;
use crate::linalg::vector::{add_scaled, all_finite};
use crate::linalg::{Row, TILE, padded, panels, tile};
use crate::memory::layout;
use crate::{Level, Result, Workspace, ensure};

layout! {
    pub(super) struct Tile(shape: Shape) {
        /// A row for each input's `z`.
        points: Row<f64> = [shape.dim],
        /// A row for each that is known, and then for each coefficient.
        rows: Row<f64> = [shape.tile_rows()],
    }
}

impl Shape {
    /// Scratch for means and variances of any number of rows, and for leave-one-out errors.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Tile::words(self))
    }

    pub(super) const fn tile_rows(self) -> usize {
        padded(self.rows).saturating_add(self.coefficients())
    }
}

impl Informed<'_> {
    /// The mean of each row of `at`, in O(n) a row, and its variance if wanted, in O(n²). The
    /// variance includes the uncertainty in the coefficients, and no noise.
    pub fn predict(
        &self,
        work: &mut Workspace<'_>,
        at: &Functionals<'_>,
        mean: &mut [f64],
        mut variance: Option<&mut [f64]>,
    ) -> Result<()> {
        let (level, shape, prior) = (work.level, self.shape, self.prior());
        check_length("the predicted mean", mean.len(), self.check_targets(at)?)?;
        check_length("variance", variance.as_ref().map_or(mean.len(), |v| v.len()), mean.len())?;
        let Tile { points, rows } = Tile::carve(work.take(Tile::words(shape))?, shape);
        let mut lanes = at.iter();
        for (index, mean) in mean.chunks_mut(TILE).enumerate() {
            let count = mean.len();
            mean.copy_from_slice(
                &self.tile_mean(level, (lanes.clone(), count), points, rows)[..count],
            );
            let Some(variance) = &mut variance else {
                lanes.nth(count - 1);
                continue;
            };
            let mut relative = self.tile_solve(level, count, rows);
            tile::subtract_squares(level, 0..count, &rows[..padded(shape.rows)], &mut relative);
            let out = variance[index * TILE..][..count].iter_mut().zip(relative);
            for ((variance, relative), row) in out.zip(&mut lanes) {
                let own = match row.lone() {
                    Some(_) => prior.magnitude(row, &mut []),
                    None => prior.covariance(row, row, &mut []),
                };
                *variance = self.variance() * (own + relative).clamp(0.0, f64::INFINITY);
            }
        }
        check_overflow(level, mean)?;
        check_overflow(level, variance.unwrap_or_default())
    }

    /// The number of rows in `at`, if this emulator can predict them.
    pub(super) fn check_targets(&self, at: &Functionals<'_>) -> Result<usize> {
        let (dim, basis) = (self.shape.dim, self.shape.basis);
        ensure!(at.dim == dim, Shape, "dim is {}, but the emulator has {}", at.dim, dim);
        if at.rows() > 0 {
            let lacks = |given: &[f64], needed: bool| needed && given.is_empty();
            ensure!(
                !lacks(at.mean, self.has_mean()) && !lacks(at.basis, basis > 0),
                State,
                "this emulator was fitted with your own {}, so it needs its values where it predicts",
                if lacks(at.basis, basis > 0) { "basis" } else { "mean function" }
            );
        }
        at.check(basis)?;
        check_smoothness(self.kernel, at)?;
        let places = self.parts.centre.iter().zip(self.parts.scale);
        let near = |point: &[f64]| {
            point
                .iter()
                .zip(places.clone())
                .all(|(x, (centre, scale))| (x - centre).abs() * scale < 1e60)
        };
        ensure!(
            at.x.chunks_exact(dim).all(near),
            Value,
            "x holds a point too remote to predict at"
        );
        Ok(at.rows())
    }

    /// The means of `count` lanes. Leaves their covariances with the rows, then their basis.
    pub(super) fn tile_mean<'l>(
        &self,
        level: Level,
        (lanes, count): (impl Rows<'l>, usize),
        points: &mut [Row<f64>],
        rows: &mut [Row<f64>],
    ) -> Row<f64> {
        let (rows, basis) = rows.split_at_mut(padded(self.shape.rows));
        self.prior().tile(level, &self.placed(), (lanes.clone(), count), points, rows);
        let mut mean = tile::combine(level, self.weights(0), 0..count, rows);
        basis.fill([0.0; TILE]);
        for (lane, row) in (0..count).zip(lanes) {
            mean[lane] += row.mean();
            for (index, value) in self.shape.basis_of(row, self.parts.centre).enumerate() {
                basis[index][lane] = value;
                mean[lane] += self.parts.beta[index] * value;
            }
        }
        mean
    }

    /// After `tile_mean`: leaves `L⁻¹k`, then how far the rows fall short of reproducing each
    /// whitened basis function. Returns the sum of the squares of those gaps.
    pub(super) fn tile_solve(&self, level: Level, count: usize, rows: &mut [Row<f64>]) -> Row<f64> {
        let (rows, basis) = rows.split_at_mut(padded(self.shape.rows));
        let (terms, mut squares) = (basis.len(), [0.0; TILE]);
        for term in (0..terms).rev() {
            let mut gaps = tile::combine(level, self.weights(term + 1), 0..count, rows);
            for (entry, values) in self.parts.whitener[term * terms..].iter().zip(&basis[..=term]) {
                add_scaled(level, -entry, values, &mut gaps);
            }
            squares.iter_mut().zip(gaps).for_each(|(sum, gap)| *sum += gap * gap);
            basis[term] = gaps;
        }
        tile::forward(level, self.parts.factor, 0..panels(self.shape.rows), 0..count, rows);
        squares
    }
}

pub(super) fn check_overflow(level: Level, results: &[f64]) -> Result<()> {
    ensure!(all_finite(level, results), Numerical, "the prediction overflows; rescale its rows");
    Ok(())
}
