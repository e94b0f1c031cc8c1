//! The particles that move together, held with a row for each component so that they fill lanes.

use crate::Level;
use crate::memory::layout;
use crate::simd::dispatch;

/// Particles in a tile. The rows of a small model then stay in the fastest cache.
pub(super) const TILE: usize = 256;
/// The spare vector keeps rows from sharing cache sets.
pub(super) type Row = [f64; TILE + 8];
/// Normals that are drawn at once for particles with their own intervals.
pub(super) const POOL: usize = 4 * TILE;
/// Intervals of fewer steps than this are sorted by counting.
pub(super) const BUCKETS: usize = 512;

layout! {
    pub(super) struct Scratch(shape: (usize, usize)) {
        x: Row = [shape.0],
        drift: Row = [shape.0],
        scale: Row = [shape.0],
        /// 1 for each component whose `scale` is in use.
        scaled: u32 = [shape.0],
        /// The intervals, and twice the log weights.
        carried: Row = [2],
        noise: f64 = [POOL],
        halves: f64 = [POOL / 2],
        buckets: u32 = [BUCKETS],
        /// A particle's steps, above its index.
        order: u64 = [shape.1],
    }
}

/// Some particles that are about to take a step, for which the caller gives the drift.
///
/// A drift that is never written is 0. The caller may also change the states, which is how a
/// switch is thrown. Particles come in no fixed order, so anything of a particle's own, such as its
/// clock, is a component without noise.
pub struct Tile<'a> {
    /// The time since the interval began.
    pub elapsed: f64,
    pub(super) level: Level,
    pub(super) count: usize,
    pub(super) x: &'a mut [Row],
    pub(super) drift: &'a mut [Row],
    pub(super) scale: &'a mut [Row],
    pub(super) scaled: &'a mut [u32],
}

impl Tile<'_> {
    /// Sets the drift of the first `DIM` components from their values, one particle at a time.
    /// A small `drift` is compiled into a vector loop for the workspace's level.
    ///
    /// # Panics
    /// If the state has fewer than `DIM` components.
    #[inline(always)]
    pub fn each<const DIM: usize>(&mut self, drift: impl Fn(&mut [f64; DIM]) -> [f64; DIM]) {
        let rows = self.x.first_chunk_mut().zip(self.drift.first_chunk_mut());
        let ((x, out), count) = (rows.expect("DIM is above the state's dimension"), self.count);
        dispatch!(self.level, f64, |_zero| apply(count, x, out, drift));
    }

    /// One component's value in each particle, and its drift.
    pub fn component(&mut self, index: usize) -> (&mut [f64], &mut [f64]) {
        (&mut self.x[index][..self.count], &mut self.drift[index][..self.count])
    }

    /// One component's value in each particle, and factors of its σ, which start as 1. They give
    /// noise that depends on the state, in Itô's sense. A steered component can have none.
    pub fn noise_scale(&mut self, index: usize) -> (&[f64], &mut [f64]) {
        if core::mem::replace(&mut self.scaled[index], 1) == 0 {
            self.scale[index].fill(1.0);
        }
        (&self.x[index][..self.count], &mut self.scale[index][..self.count])
    }
}

/// As arguments, the two sets of rows are known not to overlap.
#[inline(always)]
fn apply<const DIM: usize>(
    count: usize,
    x: &mut [Row; DIM],
    out: &mut [Row; DIM],
    drift: impl Fn(&mut [f64; DIM]) -> [f64; DIM],
) {
    for particle in 0..count.min(TILE) {
        let mut state = [0.0; DIM];
        for index in 0..DIM {
            state[index] = x[index][particle];
        }
        let slope = drift(&mut state);
        for index in 0..DIM {
            (x[index][particle], out[index][particle]) = (state[index], slope[index]);
        }
    }
}

/// Copies the chosen particles' columns into rows.
pub(super) fn gather(columns: &[f64], chosen: &[u64], rows: &mut [Row]) {
    let dim = rows.len();
    for (index, row) in rows.iter_mut().enumerate() {
        for (value, &key) in row.iter_mut().zip(chosen) {
            *value = columns[key as u32 as usize * dim + index];
        }
        pad(row, chosen.len());
    }
}

/// Undoes [`gather`].
pub(super) fn scatter(rows: &[Row], chosen: &[u64], columns: &mut [f64]) {
    for (index, row) in rows.iter().enumerate() {
        for (&value, &key) in row.iter().zip(chosen) {
            columns[key as u32 as usize * rows.len() + index] = value;
        }
    }
}

/// Clears the lanes past the last particle, where junk could be subnormal and slow.
pub(super) fn pad(row: &mut Row, count: usize) {
    row[count..count + 8].fill(0.0);
}
