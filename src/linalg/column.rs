//! Triangular solves for one right-hand side, with lanes over the rows of a panel.

use super::{Eight, PANEL, panel_range};
use crate::simd::{Lanes, dispatch};
use crate::{Level, Real};

/// Solves `L x = b` in place, for as many panels as `b` has.
pub(crate) fn forward<T: Real>(level: Level, factor: &[Eight<T>], b: &mut [Eight<T>]) {
    dispatch!(level, T, |zero| forward_lanes(zero, factor, b));
}

#[inline(always)]
fn forward_lanes<T: Real, V: Lanes<T>>(zero: V, factor: &[Eight<T>], b: &mut [Eight<T>]) {
    // Independent chains hide the latency of a multiply-add; narrow levels get them from the
    // several vectors in each column.
    let vectors = PANEL / V::LEN;
    let chains = V::LEN;
    for index in 0..b.len() {
        let (squares, _) = factor[panel_range(index)].as_chunks::<PANEL>();
        let mut sums = [zero; PANEL];
        for (square, solved) in squares.iter().zip(&b[..index]) {
            for k in 0..PANEL {
                for part in 0..vectors {
                    let sum = &mut sums[k % chains * vectors + part];
                    let entries = zero.load(&square[k][part * V::LEN..]);
                    *sum = entries.mul_add(zero.splat(solved[k]), *sum);
                }
            }
        }
        let mut x = b[index];
        for part in 0..vectors {
            let mut rest = zero.load(&x[part * V::LEN..]);
            for chain in 0..chains {
                rest = rest - sums[chain * vectors + part];
            }
            rest.store(&mut x[part * V::LEN..]);
        }
        let diagonal = &squares[index];
        for r in 0..PANEL {
            x[r] *= diagonal[r][r];
            for s in 0..PANEL {
                if s > r {
                    x[s] -= diagonal[r][s] * x[r];
                }
            }
        }
        b[index] = x;
    }
}

/// Solves `L' x = b` in place, for as many panels as `b` has.
pub(crate) fn backward<T: Real>(level: Level, factor: &[Eight<T>], b: &mut [Eight<T>]) {
    dispatch!(level, T, |zero| backward_lanes(zero, factor, b));
}

#[inline(always)]
fn backward_lanes<T: Real, V: Lanes<T>>(zero: V, factor: &[Eight<T>], b: &mut [Eight<T>]) {
    for index in (0..b.len()).rev() {
        let square = |panel: usize| &factor[panel_range(panel)].as_chunks::<PANEL>().0[index];
        let mut sums = [zero; PANEL];
        for below in (index + 1..b.len()).rev() {
            for part in (0..PANEL).step_by(V::LEN) {
                let solved = zero.load(&b[below][part..]);
                for (sum, column) in sums.iter_mut().zip(square(below)) {
                    *sum = zero.load(&column[part..]).mul_add(solved, *sum);
                }
            }
        }
        let (diagonal, x) = (square(index), &mut b[index]);
        for r in (0..PANEL).rev() {
            let known: T = (r + 1..PANEL).map(|s| diagonal[r][s] * x[s]).sum();
            x[r] = (x[r] - sums[r].sum() - known) * diagonal[r][r];
        }
    }
}
