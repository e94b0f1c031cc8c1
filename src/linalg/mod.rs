//! Dense linear algebra on a packed Cholesky factor, with plain products and an eigensolver.
//!
//! The factor is cut into **panels** of eight rows, each stored column by column up to the end of
//! its diagonal block. The diagonal holds reciprocals. Rows past the matrix's order are all zero,
//! so they solve to zero. The layout is the same at every SIMD level.
//!
//! A **tile** is 24 right-hand sides side by side, one in each lane.

mod cholesky;
pub(crate) mod column;
mod eigen;
mod product;
#[cfg(test)]
mod tests;
pub(crate) mod tile;
pub(crate) mod vector;

pub(crate) use cholesky::{
    append_row, factorise, invert_squares, log_determinant, multiply, multiply_by_rows,
};
pub(crate) use eigen::Eigen;
pub(crate) use product::{add_combinations, add_gram};

/// Rows in a panel.
pub(crate) const PANEL: usize = 8;
/// Columns in a tile.
pub(crate) const TILE: usize = 24;

/// One column of a panel, or eight consecutive entries of a vector.
pub(crate) type Eight<T> = [T; PANEL];
/// Eight columns of a panel.
pub(crate) type Square<T> = [Eight<T>; PANEL];
/// One row of a tile.
pub(crate) type Row<T> = [T; TILE];

/// The panels that cover `n` rows.
pub(crate) const fn panels(n: usize) -> usize {
    n.div_ceil(PANEL)
}

/// `n` rounded up to whole panels.
pub(crate) const fn padded(n: usize) -> usize {
    panels(n).saturating_mul(PANEL)
}

/// The columns in the first `count` panels of a factor.
pub(crate) const fn factor_len(count: usize) -> usize {
    count.saturating_mul(count + 1).saturating_mul(PANEL / 2)
}

/// Where panel `index` lies in the factor.
#[inline(always)]
const fn panel_range(index: usize) -> core::ops::Range<usize> {
    let start = index * (index + 1) * (PANEL / 2);
    start..start + (index + 1) * PANEL
}
