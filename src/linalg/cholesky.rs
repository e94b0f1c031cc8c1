//! Building and reading the packed factor.

use super::{Eight, PANEL, Row, Square, TILE, padded, panel_range, panels, tile};
use crate::simd::dispatch;
use crate::{Level, Real};

/// Factorises a symmetric matrix of order `n` in n³/3 operations, without ever storing it.
///
/// `columns(first, rows)` writes columns `first..first + 24` into `rows`, which stop just below
/// their diagonal; only the lanes of [`tile::lanes_at`] count, and entries past `n` may be anything
/// finite. Each such tile is solved against the
/// factor so far, as a prediction is. Returns `false` if a squared pivot is not above `least`.
pub(crate) fn factorise<T: Real>(
    level: Level,
    n: usize,
    least: T,
    factor: &mut [Eight<T>],
    rows: &mut [Row<T>],
    mut columns: impl FnMut(usize, &mut [Row<T>]),
) -> bool {
    for first in (0..n).step_by(TILE) {
        let rows = &mut rows[..padded(n).min(first + TILE)];
        columns(first, rows);
        let width = tile::lanes_at(first, n).end;
        tile::forward(level, factor, 0..first / PANEL, 0..width, rows);
        for index in first / PANEL..panels(rows.len()) {
            let (top, lane) = (index * PANEL, index * PANEL - first);
            let (solved, below) = rows.split_at_mut(top);
            tile::subtract_product(level, (solved, lane), solved, lane..width, below);
            let (left, diagonal) = factor[panel_range(index)].split_at_mut(top);
            let used = (n - top).min(PANEL);
            for (column, row) in left.iter_mut().chain(&mut *diagonal).zip(&*rows) {
                column.copy_from_slice(&row[lane..lane + PANEL]);
                if used < PANEL {
                    column[used..].fill(T::ZERO);
                }
            }
            if !dispatch!(level, T, |_zero| factorise_square(diagonal, used, least)) {
                return false;
            }
            tile::forward(level, factor, index..index + 1, lane + PANEL..width, rows);
        }
    }
    true
}

#[inline(always)]
fn factorise_square<T: Real>(square: &mut [Eight<T>], used: usize, least: T) -> bool {
    let square = &mut square[..PANEL];
    square[used..].fill([T::ZERO; PANEL]);
    for k in 0..used {
        let pivot = square[k][k];
        if pivot <= least || !pivot.finite() {
            return false;
        }
        let reciprocal = T::ONE / pivot.root();
        let mut column = square[k];
        for (r, entry) in column.iter_mut().enumerate() {
            *entry = if r > k { *entry * reciprocal } else { T::ZERO };
        }
        for later in k + 1..used {
            for r in 0..PANEL {
                square[later][r] -= column[r] * column[later];
            }
        }
        square[k] = column;
        square[k][k] = reciprocal;
    }
    true
}

/// Grows a factor by one row: `solved` is `L⁻¹` times the new column, and `pivot` is what that
/// leaves of the new diagonal entry. The new row's storage must be zero.
pub(crate) fn append_row<T: Real>(factor: &mut [Eight<T>], solved: &[T], pivot: T) {
    let n = solved.len();
    let panel = &mut factor[panel_range(n / PANEL)];
    for (column, &value) in panel.iter_mut().zip(solved) {
        column[n % PANEL] = value;
    }
    panel[n][n % PANEL] = T::ONE / pivot.root();
}

/// Writes the inverse of each panel's diagonal square, by columns, for [`super::column::forward`].
pub(crate) fn invert_squares<T: Real>(factor: &[Eight<T>], inverses: &mut [Square<T>]) {
    for (index, inverse) in inverses.iter_mut().enumerate() {
        let diagonal = &factor[panel_range(index)][index * PANEL..];
        for (k, column) in inverse.iter_mut().enumerate() {
            *column = core::array::from_fn(|r| if r == k { T::ONE } else { T::ZERO });
            super::column::substitute(diagonal, column);
        }
    }
}

/// The log determinant of the matrix of order `n` that was factorised.
pub(crate) fn log_determinant(factor: &[Eight<f64>], n: usize) -> f64 {
    // One logarithm a panel: a product of eight reciprocal pivots cannot overflow.
    let panel_product = |index: usize| {
        let diagonal = &factor[panel_range(index)][index * PANEL..];
        (0..PANEL.min(n - index * PANEL)).map(|r| diagonal[r][r]).product::<f64>()
    };
    -2.0 * (0..panels(n)).map(|index| libm::log(panel_product(index))).sum::<f64>()
}

/// As [`multiply`] without vectors, which is quicker for a few rows.
#[inline]
pub(crate) fn multiply_by_rows(factor: &[Eight<f64>], z: &mut [f64]) {
    for row in (0..z.len()).rev() {
        let (panel, lane) = (&factor[panel_range(row / PANEL)], row % PANEL);
        let earlier: f64 = panel.iter().zip(&z[..row]).map(|(column, z)| column[lane] * z).sum();
        z[row] = earlier + z[row] / panel[row][lane];
    }
}

/// Replaces `z` by `L z`.
pub(crate) fn multiply<T: Real>(level: Level, factor: &[Eight<T>], z: &mut [T]) {
    dispatch!(level, T, |_zero| for index in (0..panels(z.len())).rev() {
        let (top, panel) = (index * PANEL, &factor[panel_range(index)]);
        let mut sums = [T::ZERO; PANEL];
        for (k, (column, &value)) in panel.iter().zip(&*z).enumerate() {
            let mut column = *column;
            if k >= top {
                column[k - top] = T::ONE / column[k - top];
            }
            for r in 0..PANEL {
                sums[r] += column[r] * value;
            }
        }
        for (value, sum) in z[top..].iter_mut().zip(sums) {
            *value = sum;
        }
    });
}
