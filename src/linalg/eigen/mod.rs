//! Every eigenvalue of a symmetric matrix, and as many leading eigenvectors as are wanted.
//!
//! Householder reflections make the matrix tridiagonal in 4n³/3 operations, and implicit QL steps
//! make that diagonal. An eigenvector is a unit vector taken back through those rotations and
//! reflections, in about 7n² operations. So the vectors are orthogonal to rounding however close
//! their values are, and those that are not wanted cost nothing.

mod reflect;
mod rotate;
#[cfg(test)]
mod tests;

use super::{Row, TILE};
use crate::memory::layout;
use crate::{Level, Result, ensure};
use rotate::Rotation;

/// Rotations that are kept at a time, of about n² in all. The steps are run again for each lot.
const fn log_len(order: usize) -> usize {
    let square = order.saturating_mul(order);
    if square <= 1 << 14 {
        2 * square
    } else if square <= 1 << 18 {
        1 << 15
    } else {
        square / 8
    }
}

layout! {
    /// For a matrix of order `size.0`, and up to `size.1` vectors.
    pub(crate) struct Eigen(size: (usize, usize)) {
        /// The caller sets entry `i * order + j` for each `j <= i`. They must be finite.
        matrix: f64 = [size.0, size.0],
        /// Largest first.
        values: f64 = [size.0],
        /// Where on the final diagonal each value lies.
        places: u32 = [size.0],
        /// The diagonal, then what couples each entry to the next.
        tridiagonal: f64 = [2, size.0],
        spare: f64 = [3, size.0],
        log: Rotation = [log_len(size.0)],
        vectors: Row<f64> = [size.1.div_ceil(TILE), size.0],
    }
}

impl Eigen<'_> {
    /// Finds `values`, each to within a few roundings of the largest. It overwrites the matrix.
    pub fn decompose(&mut self, level: Level) -> Result<()> {
        let order = self.values.len();
        let rows = self.matrix.chunks_exact(order).enumerate();
        let largest = rows.flat_map(|(i, row)| &row[..=i]).fold(0.0, |top, a| a.abs().max(top));
        // A power of two changes no digit, and keeps every square in range.
        let exponent = libm::frexp(largest).1.clamp(-1000, 1000);
        let shrink = libm::ldexp(1.0, -exponent);
        for (i, row) in self.matrix.chunks_exact_mut(order).enumerate() {
            row[..=i].iter_mut().for_each(|entry| *entry *= shrink);
        }
        reflect::reduce(level, self.matrix, self.tridiagonal, self.spare);
        let converged = rotate::diagonalise(self.tridiagonal, self.spare, |_| true);
        ensure!(converged, Numerical, "the search for eigenvalues did not converge");
        let found = &self.spare[..order];
        self.places.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        self.places.sort_unstable_by(|&a, &b| {
            found[b as usize].total_cmp(&found[a as usize]).then(a.cmp(&b))
        });
        for (value, &place) in self.values.iter_mut().zip(&*self.places) {
            *value = libm::ldexp(found[place as usize], exponent);
        }
        Ok(())
    }

    /// After [`Self::decompose`]: finds the first `count` vectors.
    pub fn find_vectors(&mut self, level: Level, count: usize) {
        let order = self.values.len();
        let tiles = &mut self.vectors[..count.div_ceil(TILE) * order];
        tiles.fill([0.0; TILE]);
        for (index, &place) in self.places[..count].iter().enumerate() {
            tiles[index / TILE * order + place as usize][index % TILE] = 1.0;
        }
        // The first run counts the rotations and keeps the last lot. Each later one stops sooner.
        let (lot, mut end) = (self.log.len(), usize::MAX);
        while end > 0 {
            let mut made = 0;
            let mut slot = 0;
            rotate::diagonalise(self.tridiagonal, self.spare, |rotation| {
                self.log[slot] = rotation;
                (made, slot) = (made + 1, if slot + 1 == lot { 0 } else { slot + 1 });
                made < end
            });
            end = made.saturating_sub(1) / lot * lot;
            for tile in tiles.chunks_exact_mut(order) {
                rotate::undo(level, &self.log[..made - end], tile);
            }
        }
        for tile in tiles.chunks_exact_mut(order) {
            reflect::undo(level, self.matrix, tile);
        }
    }

    /// After [`Self::find_vectors`]: the entries of one.
    pub fn vector(&self, index: usize) -> impl Iterator<Item = f64> + Clone {
        let order = self.values.len();
        self.vectors[index / TILE * order..][..order].iter().map(move |row| row[index % TILE])
    }
}
