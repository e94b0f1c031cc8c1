//! Putting the most informative runs first, so that a few rows of the factor already bound the
//! variance tightly. Screening relies on this for its speed, not for its answers.

use super::Kernel;
use super::block::Parts;
use super::kernel::Correlation;
use super::predict::Tile;
use crate::Level;
use crate::linalg::vector::add_scaled;
use crate::linalg::{PANEL, TILE, padded};

/// The runs chosen. One more column of the tile's memory holds what is left of each variance.
const PIVOTS: usize = TILE - 1;

impl Parts<'_, f64> {
    /// Reorders the runs by the first steps of a pivoted Cholesky factorisation.
    pub fn pivot(&mut self, level: Level, kernel: Kernel, tile: &mut Tile<'_, f64>) {
        let (runs, dim) = (self.runs(), self.width());
        let stride = padded(runs);
        let (left, columns) = tile.rows.as_flattened_mut().split_at_mut(stride);
        let point = &mut tile.points.as_flattened_mut()[..dim];
        left.fill(1.0);
        for step in 0..PIVOTS.min(runs) {
            let best = (step..runs)
                .fold(step, |best, row| if left[row] > left[best] { row } else { best });
            if left[best] < 1e-10 {
                break;
            }
            let (earlier, rest) = columns.split_at_mut(step * stride);
            self.order.swap(step, best);
            left.swap(step, best);
            earlier.chunks_exact_mut(stride).for_each(|column| column.swap(step, best));
            for (input, coordinate) in point.iter_mut().enumerate() {
                let place = |row: usize| (row / PANEL * dim + input) * PANEL + row % PANEL;
                self.z.as_flattened_mut().swap(place(step), place(best));
                *coordinate = self.z.as_flattened()[place(step)];
            }
            let column = &mut rest[..stride];
            Correlation::new(kernel, self.features).value().column(
                level,
                self.z,
                point,
                column.as_chunks_mut().0,
            );
            for earlier in earlier.chunks_exact(stride) {
                add_scaled(level, -earlier[step], earlier, column);
            }
            let reciprocal = 1.0 / libm::sqrt(left[step]);
            for (entry, left) in column.iter_mut().zip(&mut *left) {
                *entry *= reciprocal;
                *left -= *entry * *entry;
            }
        }
    }
}
