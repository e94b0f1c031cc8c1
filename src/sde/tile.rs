//! The particles that move together, held with a row for each component so that they fill lanes.

use crate::Level;
use crate::memory::layout;
use crate::simd::dispatch;

/// Particles in a tile. The rows of a small model then stay in the fastest cache.
pub(super) const TILE: usize = 256;
/// The spare vector keeps rows from sharing cache sets.
pub(super) type Row = [f64; TILE + 8];
/// The most normals that are drawn at once.
pub(super) const POOL: usize = 2 * TILE;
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
        normals: f64 = [POOL],
        pairs: f64 = [TILE + 32],
        buckets: u32 = [BUCKETS],
        /// A particle's steps, above its index.
        order: u64 = [shape.1],
    }
}

/// Some particles that are about to take a step, for which the caller gives the drift.
///
/// A drift starts as 0, and stays as it was last written. The caller may also change the states, which is how a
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
    /// The most particles in a tile.
    pub const MOST: usize = TILE;

    /// Sets the drift of the first `DIM` components from their values, one particle at a time.
    /// A small `drift` is compiled into a vector loop for the workspace's level.
    ///
    /// # Panics
    /// If the state has fewer than `DIM` components.
    #[inline(always)]
    pub fn each<const DIM: usize>(&mut self, drift: impl Fn(&mut [f64; DIM]) -> [f64; DIM]) {
        self.each_with([], move |x, []| drift(x));
    }

    /// As [`Self::each`], with values that were found beforehand for each particle, in the order of
    /// [`Self::component`]. Looking them up inside `drift` would keep it from vectorising.
    ///
    /// # Panics
    /// If the state has fewer than `DIM` components, or a slice is too short.
    #[inline(always)]
    pub fn each_with<const DIM: usize, const GIVEN: usize>(
        &mut self,
        given: [&[f64]; GIVEN],
        drift: impl Fn(&mut [f64; DIM], [f64; GIVEN]) -> [f64; DIM],
    ) {
        let rows = self.x.first_chunk_mut().zip(self.drift.first_chunk_mut());
        let ((x, out), count) = (rows.expect("DIM is above the state's dimension"), self.count);
        dispatch!(self.level, f64, |_zero| apply(count, (x, given), out, drift));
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

#[inline(always)]
fn apply<const DIM: usize, const GIVEN: usize>(
    count: usize,
    (x, mut given): (&mut [Row; DIM], [&[f64]; GIVEN]),
    out: &mut [Row; DIM],
    drift: impl Fn(&mut [f64; DIM], [f64; GIVEN]) -> [f64; DIM],
) {
    let count = count.min(TILE);
    for row in &mut given {
        *row = &row[..count];
    }
    for particle in 0..count {
        let (mut state, mut own) = ([0.0; DIM], [0.0; GIVEN]);
        for index in 0..DIM {
            state[index] = x[index][particle];
        }
        for index in 0..GIVEN {
            own[index] = given[index][particle];
        }
        let slope = drift(&mut state, own);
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
