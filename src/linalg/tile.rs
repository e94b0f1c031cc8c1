//! Triangular solves and products on a tile. One register-blocked update does nearly all the
//! arithmetic of prediction, factorisation and inversion.
//!
//! Each call names the **lanes** that it needs, and works on those that [`covered`] gives. A lane's
//! result is the same whichever others are named.

use super::{Eight, PANEL, Row, TILE, panel_range};
use crate::simd::{Lanes, Pack, dispatch};
use crate::{Level, Real};
use core::ops::Range;

/// How many columns ahead the factor is fetched.
const AHEAD: usize = 32;

/// `lanes` widened to the narrowest strips of a level whose vectors have `len` lanes.
#[inline(always)]
pub(crate) fn covered(len: usize, lanes: &Range<usize>) -> Range<usize> {
    let strip = len.max(2);
    lanes.start / strip * strip..lanes.end.next_multiple_of(strip).min(TILE)
}

/// Runs `body` on each strip of the lanes: whole strips, and then single vectors. `zero` is
/// rebound to the strip's type. A scalar core has only the first kind, to save flash.
macro_rules! across {
    ($lanes:expr, |$zero:ident, $left:ident| $body:expr) => {
        let core::ops::Range { start: mut $left, end } =
            $crate::linalg::tile::covered($zero.len(), &$lanes);
        while $left + $zero.strip().len() <= end {
            let $zero = $zero.strip();
            $body;
            $left += $zero.len();
        }
        while $zero.len() > 1 && $left < end {
            $body;
            $left += $zero.len();
        }
    };
}
pub(crate) use across;

/// Runs `body` for each row of a block. It is written out because the compiler keeps the sums in
/// registers only if every index is a constant from the start.
macro_rules! each_row {
    (|$r:ident| $body:expr) => { each_row!([0 1 2 3 4 5 6 7], $r, $body) };
    ([$($index:literal)*], $r:ident, $body:expr) => {{$(
        let $r: usize = $index;
        if $r < S::ROWS {
            $body;
        }
    )*}};
}

/// `S::ROWS` strips, held in registers.
struct Block<S> {
    strips: [S; PANEL],
    /// The first of the tile's lanes that the block covers.
    left: usize,
}

impl<S: Copy> Block<S> {
    #[inline(always)]
    fn load<T: Real>(zero: S, rows: &[Row<T>], left: usize) -> Self
    where
        S: Lanes<T>,
    {
        // The limit changes nothing, but shows the compiler that no load can overrun its row.
        let (rows, left) = (&rows[..S::ROWS], left.min(TILE - S::LEN));
        let mut strips = [zero; PANEL];
        each_row!(|r| strips[r] = zero.load(&rows[r][left..]));
        Self { strips, left }
    }

    #[inline(always)]
    fn store<T: Real>(&self, rows: &mut [Row<T>])
    where
        S: Lanes<T>,
    {
        let rows = &mut rows[..S::ROWS];
        each_row!(|r| self.strips[r].store(&mut rows[r][self.left..]));
    }

    /// Takes `coefficient(r) * row` from each strip `r`.
    #[inline(always)]
    fn subtract<T: Real>(&mut self, row: &Row<T>, coefficient: impl Fn(usize) -> T)
    where
        S: Lanes<T>,
    {
        let values = -self.strips[0].load(&row[self.left..]);
        each_row!(|r| self.strips[r] = values.mul_add(values.splat(coefficient(r)), self.strips[r]));
    }

    /// Solves the block against its part of the diagonal, whose columns start at `diagonal[0]`.
    #[inline(always)]
    fn substitute<T: Real, const BACKWARD: bool>(&mut self, diagonal: &[Eight<T>], top: usize)
    where
        S: Lanes<T>,
    {
        let diagonal = &diagonal[..S::ROWS];
        each_row!(|step| {
            let r = if BACKWARD { S::ROWS - 1 - step } else { step };
            let solved = self.strips[r] * self.strips[r].splat(diagonal[r][top + r]);
            self.strips[r] = solved;
            each_row!(|s| if s != r && (s < r) == BACKWARD {
                let entry = diagonal[r.min(s)][top + r.max(s)];
                self.strips[s] = (-solved).mul_add(solved.splat(entry), self.strips[s]);
            });
        });
    }
}

/// Solves `L x = b` for the rows of `panels`, in place. Rows before panel `panels.start` are taken
/// to be zero, and are not read.
pub(crate) fn forward<T: Real>(
    level: Level,
    factor: &[Eight<T>],
    panels: Range<usize>,
    lanes: Range<usize>,
    tile: &mut [Row<T>],
) {
    let first = panels.start * PANEL;
    dispatch!(level, T, |zero| for index in panels {
        let panel = &factor[panel_range(index)];
        // The processor's own prefetcher stops at each page, which slows a factor too big to cache.
        let start = (panel_range(index).start + AHEAD).min(factor.len() - panel.len());
        let ahead = &factor[start..][..panel.len()];
        across!(lanes, |zero, left| forward_strip(zero, (panel, ahead), first, left, tile));
    });
}

#[inline(always)]
fn forward_strip<T: Real, S: Lanes<T>>(
    zero: S,
    (panel, ahead): (&[Eight<T>], &[Eight<T>]),
    first: usize,
    left: usize,
    tile: &mut [Row<T>],
) {
    for part in 0..PANEL / S::ROWS {
        let top = part * S::ROWS;
        let row = panel.len() - PANEL + top;
        let mut block = Block::load(zero, &tile[row..], left);
        let columns = panel[first..row].iter().zip(&ahead[first..row]);
        for ((column, ahead), solved) in columns.zip(&tile[first..row]) {
            zero.prefetch(ahead);
            block.subtract(solved, |r| column[top + r]);
        }
        block.substitute::<T, false>(&panel[row..], top);
        block.store(&mut tile[row..]);
    }
}

/// Solves `L' x = b` for the rows of `panels`, which must run to the end of the factor in use.
pub(crate) fn backward<T: Real>(
    level: Level,
    factor: &[Eight<T>],
    panels: Range<usize>,
    lanes: Range<usize>,
    tile: &mut [Row<T>],
) {
    dispatch!(level, T, |zero| for index in panels.clone().rev() {
        across!(lanes, |zero, left| backward_strip(zero, factor, index..panels.end, left, tile));
    });
}

/// Solves the first of `panels`, given the rest.
#[inline(always)]
fn backward_strip<T: Real, S: Lanes<T>>(
    zero: S,
    factor: &[Eight<T>],
    panels: Range<usize>,
    left: usize,
    tile: &mut [Row<T>],
) {
    for part in (0..PANEL / S::ROWS).rev() {
        let top = part * S::ROWS;
        let row = panels.start * PANEL + top;
        let mut block = Block::load(zero, &tile[row..], left);
        for below in panels.clone().rev() {
            let square = &factor[panel_range(below)][row..][..S::ROWS];
            let solved = &tile[below * PANEL..][..PANEL];
            let start = if below == panels.start { top + S::ROWS } else { 0 };
            for k in start..PANEL {
                block.subtract(&solved[k], |r| square[r][k]);
            }
        }
        block.substitute::<T, true>(&factor[panel_range(panels.start)][row..], top);
        block.store(&mut tile[row..]);
    }
}

/// `out -= A' B`, where `A` is the eight columns of `a` from `offset`, and `out` has eight rows.
pub(crate) fn subtract_product<T: Real>(
    level: Level,
    a: (&[Row<T>], usize),
    b: &[Row<T>],
    lanes: Range<usize>,
    out: &mut [Row<T>],
) {
    dispatch!(level, T, |zero| {
        across!(lanes, |zero, left| subtract_product_strip(zero, a, b, left, out));
    });
}

#[inline(always)]
fn subtract_product_strip<T: Real, S: Lanes<T>>(
    zero: S,
    (a, offset): (&[Row<T>], usize),
    b: &[Row<T>],
    left: usize,
    out: &mut [Row<T>],
) {
    for part in 0..PANEL / S::ROWS {
        let top = part * S::ROWS;
        let mut block = Block::load(zero, &out[top..], left);
        for (a, b) in a.iter().zip(b) {
            block.subtract(b, |r| a[offset.min(TILE - PANEL) + top + r]);
        }
        block.store(&mut out[top..]);
    }
}

/// The weighted sum of the rows, of which there are whole panels. Other lanes are zero.
pub(crate) fn combine<T: Real>(
    level: Level,
    weights: &[T],
    lanes: Range<usize>,
    tile: &[Row<T>],
) -> Row<T> {
    let mut total = [T::ZERO; TILE];
    dispatch!(level, T, |zero| {
        across!(lanes, |zero, left| {
            let mut sums = Pack([zero; 4]);
            for (weights, rows) in weights.as_chunks::<4>().0.iter().zip(tile.as_chunks::<4>().0) {
                for r in 0..4 {
                    let row = zero.load(&rows[r][left..]);
                    sums.0[r] = row.mul_add(zero.splat(weights[r]), sums.0[r]);
                }
            }
            sums.folded().store(&mut total[left..]);
        });
    });
    total
}

/// Takes each lane's sum of squares from `total`, a panel at a time. Rounding is monotone, so
/// stopping after any whole panel leaves a true upper bound on the final value.
pub(crate) fn subtract_squares<T: Real>(
    level: Level,
    lanes: Range<usize>,
    tile: &[Row<T>],
    total: &mut Row<T>,
) {
    dispatch!(level, T, |zero| {
        across!(lanes, |zero, left| {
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
        });
    });
}

/// Sets rows `first..` of the tile to columns `first..first + 24` of the identity.
pub(crate) fn set_identity<T: Real>(tile: &mut [Row<T>], first: usize) {
    tile[first..].fill([T::ZERO; TILE]);
    for (lane, row) in tile[first..].iter_mut().take(TILE).enumerate() {
        row[lane] = T::ONE;
    }
}

/// The lanes of the tile at `first` that hold columns of a matrix of order `n`, in whole panels.
pub(crate) fn lanes_at(first: usize, n: usize) -> Range<usize> {
    0..(super::padded(n) - first).min(TILE)
}
