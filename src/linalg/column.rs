//! Triangular solves for one right-hand side, with lanes over the rows of a panel.

use super::{Eight, PANEL, Square, panel_range};
use crate::simd::{Lanes, dispatch};
use crate::{Level, Real};

/// Solves `L x = b` in place, for as many panels as `b` has.
///
/// Substitution is a long chain of dependent steps, so a panel whose diagonal square is among the
/// `inverses` multiplies by that instead. This is accurate enough for predictions, but what goes
/// back into the factor or the weights is solved without them.
pub(crate) fn forward<T: Real>(
    level: Level,
    factor: &[Eight<T>],
    inverses: &[Square<T>],
    b: &mut [Eight<T>],
) {
    dispatch!(level, T, |zero| for index in 0..b.len() {
        let (squares, _) = factor[panel_range(index)].as_chunks::<PANEL>();
        let (solved, rest) = b.split_at_mut(index);
        let mut sums = Sums::starting_at(zero, &rest[0]);
        for (square, solved) in squares.iter().zip(&*solved) {
            sums.add::<T, true>(square, solved);
        }
        sums.store(&mut rest[0]);
        match inverses.get(index) {
            Some(inverse) if T::DOUBLE => {
                let mut sums = Sums([zero; PANEL]);
                sums.add::<T, false>(inverse, &rest[0]);
                sums.store(&mut rest[0]);
            }
            _ => substitute(&squares[index], &mut rest[0]),
        }
    });
}

/// Eight sums, each in several chains, which hide the latency of a multiply-add. Narrow levels
/// need fewer chains, since they have several vectors in each column.
struct Sums<V>([V; PANEL]);

impl<V: Copy> Sums<V> {
    #[inline(always)]
    fn starting_at<T: Real>(zero: V, values: &Eight<T>) -> Self
    where
        V: Lanes<T>,
    {
        let mut sums = [zero; PANEL];
        for part in 0..PANEL / V::LEN {
            sums[part] = zero.load(&values[part * V::LEN..]);
        }
        Self(sums)
    }

    /// Adds `square × weights`, or its negative.
    #[inline(always)]
    fn add<T: Real, const NEGATE: bool>(&mut self, square: &Square<T>, weights: &Eight<T>)
    where
        V: Lanes<T>,
    {
        // Written out, because a build for size leaves a loop this long rolled up.
        self.add_column::<T, NEGATE>(square, weights, 0);
        self.add_column::<T, NEGATE>(square, weights, 1);
        self.add_column::<T, NEGATE>(square, weights, 2);
        self.add_column::<T, NEGATE>(square, weights, 3);
        self.add_column::<T, NEGATE>(square, weights, 4);
        self.add_column::<T, NEGATE>(square, weights, 5);
        self.add_column::<T, NEGATE>(square, weights, 6);
        self.add_column::<T, NEGATE>(square, weights, 7);
    }

    #[inline(always)]
    fn add_column<T: Real, const NEGATE: bool>(
        &mut self,
        square: &Square<T>,
        weights: &Eight<T>,
        k: usize,
    ) where
        V: Lanes<T>,
    {
        let (vectors, chains) = (PANEL / V::LEN, V::LEN.min(4));
        for part in 0..vectors {
            let sum = &mut self.0[k % chains * vectors + part];
            let entries = sum.load(&square[k][part * V::LEN..]);
            *sum = if NEGATE { -entries } else { entries }.mul_add(sum.splat(weights[k]), *sum);
        }
    }

    #[inline(always)]
    fn store<T: Real>(self, out: &mut Eight<T>)
    where
        V: Lanes<T>,
    {
        let vectors = PANEL / V::LEN;
        for part in 0..vectors {
            let [a, b, c, d] = [0, 1, 2, 3].map(|chain| chain * vectors + part);
            let total = match V::LEN {
                1 => self.0[a],
                2 => self.0[a] + self.0[b],
                _ => (self.0[a] + self.0[b]) + (self.0[c] + self.0[d]),
            };
            total.store(&mut out[part * V::LEN..]);
        }
    }
}

/// Solves against one diagonal square.
#[inline(always)]
pub(super) fn substitute<T: Real>(diagonal: &[Eight<T>], b: &mut Eight<T>) {
    let (diagonal, mut x) = (&diagonal[..PANEL], *b);
    for r in 0..PANEL {
        x[r] *= diagonal[r][r];
        for s in 0..PANEL {
            if s > r {
                x[s] -= diagonal[r][s] * x[r];
            }
        }
    }
    *b = x;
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
