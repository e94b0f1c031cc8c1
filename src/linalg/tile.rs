//! Triangular solves and products on a tile. One register-blocked update does nearly all the
//! arithmetic of prediction, factorisation and inversion.

use super::{Eight, PANEL, Row, TILE, panel_range};
use crate::simd::{Lanes, Pack, dispatch};
use crate::{Level, Real};
use core::ops::Range;

/// Three vectors across a row.
type Strip<V> = Pack<V, 3>;

/// The first `V::ROWS` strips of a block, held in registers.
struct Block<V> {
    strips: [Strip<V>; PANEL],
    /// The first of the tile's columns that the block covers.
    left: usize,
}

impl<V: Copy> Block<V> {
    #[inline(always)]
    fn load<T: Real>(zero: V, rows: &[Row<T>], left: usize) -> Self
    where
        V: Lanes<T>,
    {
        let mut strips = [Pack([zero; 3]); PANEL];
        for (strip, row) in strips.iter_mut().zip(&rows[..V::ROWS]) {
            *strip = strip.load(&row[left..]);
        }
        Self { strips, left }
    }

    #[inline(always)]
    fn store<T: Real>(&self, rows: &mut [Row<T>])
    where
        V: Lanes<T>,
    {
        for (strip, row) in self.strips.iter().zip(&mut rows[..V::ROWS]) {
            strip.store(&mut row[self.left..]);
        }
    }

    /// Takes `coefficients[r * STRIDE] * row` from each strip `r`.
    #[inline(always)]
    fn subtract<T: Real, const STRIDE: usize>(&mut self, coefficients: &[T], row: &Row<T>)
    where
        V: Lanes<T>,
    {
        let values = self.strips[0].load(&row[self.left..]);
        let coefficients = &coefficients[..=(V::ROWS - 1) * STRIDE];
        for r in 0..V::ROWS {
            self.eliminate(r, coefficients[r * STRIDE], values);
        }
    }

    #[inline(always)]
    fn eliminate<T: Real>(&mut self, r: usize, coefficient: T, values: Strip<V>)
    where
        V: Lanes<T>,
    {
        self.strips[r] = (-values).mul_add(values.splat(coefficient), self.strips[r]);
    }

    /// Solves the block against its part of the diagonal, whose columns start at `diagonal[0]`.
    #[inline(always)]
    fn substitute<T: Real, const BACKWARD: bool>(&mut self, diagonal: &[Eight<T>], top: usize)
    where
        V: Lanes<T>,
    {
        let diagonal = &diagonal[..V::ROWS];
        for step in 0..V::ROWS {
            let r = if BACKWARD { V::ROWS - 1 - step } else { step };
            let solved = self.strips[r] * self.strips[r].splat(diagonal[r][top + r]);
            self.strips[r] = solved;
            // A fixed trip count lets the compiler unroll both loops and keep the registers.
            for s in 0..V::ROWS {
                if BACKWARD && s < r {
                    self.eliminate(s, diagonal[s][top + r], solved);
                } else if !BACKWARD && s > r {
                    self.eliminate(s, diagonal[r][top + s], solved);
                }
            }
        }
    }
}

/// Solves `L x = b` for the rows of `panels`, in place. Rows before panel `panels.start` are taken
/// to be zero, and are not read.
pub(crate) fn forward<T: Real>(
    level: Level,
    factor: &[Eight<T>],
    panels: Range<usize>,
    tile: &mut [Row<T>],
) {
    dispatch!(level, T, |zero| forward_lanes(zero, factor, panels, tile));
}

#[inline(always)]
fn forward_lanes<T: Real, V: Lanes<T>>(
    zero: V,
    factor: &[Eight<T>],
    panels: Range<usize>,
    tile: &mut [Row<T>],
) {
    let first = panels.start * PANEL;
    for index in panels {
        let panel = &factor[panel_range(index)];
        for left in (0..TILE).step_by(3 * V::LEN) {
            for top in (0..PANEL).step_by(V::ROWS) {
                let row = index * PANEL + top;
                let mut block = Block::load(zero, &tile[row..], left);
                for (column, solved) in panel[first..row].iter().zip(&tile[first..row]) {
                    block.subtract::<T, 1>(&column[top..], solved);
                }
                block.substitute::<T, false>(&panel[row..], top);
                block.store(&mut tile[row..]);
            }
        }
    }
}

/// Solves `L' x = b` for the rows of `panels`, which must run to the end of the factor in use.
pub(crate) fn backward<T: Real>(
    level: Level,
    factor: &[Eight<T>],
    panels: Range<usize>,
    tile: &mut [Row<T>],
) {
    dispatch!(level, T, |zero| backward_lanes(zero, factor, panels, tile));
}

#[inline(always)]
fn backward_lanes<T: Real, V: Lanes<T>>(
    zero: V,
    factor: &[Eight<T>],
    panels: Range<usize>,
    tile: &mut [Row<T>],
) {
    for index in panels.clone().rev() {
        for left in (0..TILE).step_by(3 * V::LEN) {
            for top in (0..PANEL).step_by(V::ROWS).rev() {
                let row = index * PANEL + top;
                let mut block = Block::load(zero, &tile[row..], left);
                for below in (index..panels.end).rev() {
                    let square = factor[panel_range(below)][row..][..V::ROWS].as_flattened();
                    let solved = &tile[below * PANEL..][..PANEL];
                    let start = if below == index { top + V::ROWS } else { 0 };
                    for k in start..PANEL {
                        block.subtract::<T, PANEL>(&square[k..], &solved[k]);
                    }
                }
                block.substitute::<T, true>(&factor[panel_range(index)][row..], top);
                block.store(&mut tile[row..]);
            }
        }
    }
}

/// `out -= A' B`, where `A` is the eight columns of `a` from `offset`, and `out` has eight rows.
pub(crate) fn subtract_product<T: Real>(
    level: Level,
    (a, offset): (&[Row<T>], usize),
    b: &[Row<T>],
    out: &mut [Row<T>],
) {
    dispatch!(level, T, |zero| subtract_product_lanes(zero, (a, offset), b, out));
}

#[inline(always)]
fn subtract_product_lanes<T: Real, V: Lanes<T>>(
    zero: V,
    (a, offset): (&[Row<T>], usize),
    b: &[Row<T>],
    out: &mut [Row<T>],
) {
    for left in (0..TILE).step_by(3 * V::LEN) {
        for top in (0..PANEL).step_by(V::ROWS) {
            let mut block = Block::load(zero, &out[top..], left);
            for (a, b) in a.iter().zip(b) {
                block.subtract::<T, 1>(&a[offset + top..], b);
            }
            block.store(&mut out[top..]);
        }
    }
}

/// The weighted sum of the rows. There are whole panels of them.
pub(crate) fn combine<T: Real>(level: Level, weights: &[T], tile: &[Row<T>]) -> Row<T> {
    dispatch!(level, T, |zero| combine_lanes(zero, weights, tile))
}

#[inline(always)]
fn combine_lanes<T: Real, V: Lanes<T>>(zero: V, weights: &[T], tile: &[Row<T>]) -> Row<T> {
    let (zero, mut total) = (Pack([zero; 3]), [T::ZERO; TILE]);
    for left in (0..TILE).step_by(3 * V::LEN) {
        let mut sums = Pack([zero; 4]);
        for (weights, rows) in weights.as_chunks::<4>().0.iter().zip(tile.as_chunks::<4>().0) {
            for r in 0..4 {
                sums.0[r] = zero.load(&rows[r][left..]).mul_add(zero.splat(weights[r]), sums.0[r]);
            }
        }
        sums.folded().store(&mut total[left..]);
    }
    total
}

/// Takes each column's sum of squares from `total`, a panel at a time. Rounding is monotone, so
/// stopping after any whole panel leaves a true upper bound on the final value.
pub(crate) fn subtract_squares<T: Real>(level: Level, tile: &[Row<T>], total: &mut Row<T>) {
    dispatch!(level, T, |zero| subtract_squares_lanes(zero, tile, total));
}

#[inline(always)]
fn subtract_squares_lanes<T: Real, V: Lanes<T>>(zero: V, tile: &[Row<T>], total: &mut Row<T>) {
    let zero = Pack([zero; 3]);
    for left in (0..TILE).step_by(3 * V::LEN) {
        let mut remaining = zero.load(&total[left..]);
        for panel in tile.as_chunks::<PANEL>().0 {
            let mut squares = zero;
            for row in panel {
                let values = zero.load(&row[left..]);
                squares = values.mul_add(values, squares);
            }
            remaining = remaining - squares;
        }
        remaining.store(&mut total[left..]);
    }
}

/// Sets rows `first..` of the tile to columns `first..first + 24` of the identity.
pub(crate) fn set_identity<T: Real>(tile: &mut [Row<T>], first: usize) {
    tile[first..].fill([T::ZERO; TILE]);
    for (lane, row) in tile[first..].iter_mut().take(TILE).enumerate() {
        row[lane] = T::ONE;
    }
}
