//! Householder reduction to tridiagonal form, from the last row up.
//!
//! Row `i` ends up holding a vector `v` of length `i`, whose reflection is `I − vv'`.

use crate::Level;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{Row, TILE, tile::across};
use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};

/// Reduces the lower triangle of `matrix`, whose entries are at most 1.
///
/// A step's update `A −= vw' + wv'` waits for the next step's product, so that each step reads the
/// matrix once.
pub(super) fn reduce(level: Level, matrix: &mut [f64], tridiagonal: &mut [f64], spare: &mut [f64]) {
    let order = tridiagonal.len() / 2;
    let (diagonal, couplings) = tridiagonal.split_at_mut(order);
    spare.fill(0.0);
    let (last, rest) = spare.split_at_mut(order);
    let (mut pending, mut product) = rest.split_at_mut(order);
    couplings.fill(0.0);
    for i in (0..order).rev() {
        let (above, row) = matrix.split_at_mut(i * order);
        let row = &mut row[..=i];
        add_scaled(level, -last[i], pending, row);
        add_scaled(level, -pending[i], last, row);
        diagonal[i] = row[i];
        if i == 0 {
            break;
        }
        let v = &mut row[..i];
        couplings[i - 1] = make_reflector(level, v);
        product.fill(0.0);
        dispatch!(level, f64, |zero| for (j, row) in above.chunks_exact_mut(order).enumerate() {
            row[j] -= 2.0 * last[j] * pending[j];
            let own = [-last[j], -pending[j], v[j]];
            let mut pass = Pass { row, last, pending, v, product, own, total: zero };
            sweep(zero, j, &mut pass);
            let total = pass.total.sum();
            product[j] += total + row[j] * v[j];
        });
        add_scaled(level, -0.5 * dot(level, v, product), v, product);
        last[..i].copy_from_slice(v);
        core::mem::swap(&mut pending, &mut product);
    }
}

/// Turns `x` into the vector that reflects it onto its last axis, and returns where it lands.
fn make_reflector(level: Level, x: &mut [f64]) -> f64 {
    let end = x.len() - 1;
    let (rest, pivot) = (dot(level, &x[..end], &x[..end]), x[end]);
    if rest < 1e-200 {
        x.fill(0.0);
        return pivot;
    }
    let length = libm::sqrt(rest + pivot * pivot).copysign(pivot);
    x[end] += length;
    let scale = 1.0 / libm::sqrt(length * x[end]);
    x.iter_mut().for_each(|entry| *entry *= scale);
    -length
}

/// Updates a row left of its diagonal, and adds it and its mirror image to the product with `v`.
struct Pass<'a, V> {
    row: &'a mut [f64],
    last: &'a [f64],
    pending: &'a [f64],
    v: &'a [f64],
    product: &'a mut [f64],
    /// This row's entries of `−last`, `−pending` and `v`.
    own: [f64; 3],
    total: V,
}

impl<V: Lanes<f64>> Sweep<f64, V> for Pass<'_, V> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let (row, product) = (&mut self.row[at..][..count], &mut self.product[at..][..count]);
        let last = zero.load_some(&self.last[at..][..count], 0.0);
        let pending = zero.load_some(&self.pending[at..][..count], 0.0);
        let entries = pending.mul_add(zero.splat(self.own[0]), zero.load_some(row, 0.0));
        let entries = last.mul_add(zero.splat(self.own[1]), entries);
        entries.store_some(row);
        entries.mul_add(zero.splat(self.own[2]), zero.load_some(product, 0.0)).store_some(product);
        self.total = self.total + (entries * zero.load_some(&self.v[at..][..count], 0.0)).folded();
    }
}

/// Takes a tile of the tridiagonal matrix's eigenvectors to those of the original.
pub(super) fn undo(level: Level, matrix: &[f64], tile: &mut [Row<f64>]) {
    let order = tile.len();
    dispatch!(level, f64, |zero| for (i, v) in matrix.chunks_exact(order).enumerate() {
        across!(0..TILE, |zero, left| {
            let mut along = zero;
            for (&v, row) in v[..i].iter().zip(&*tile) {
                along = zero.load(&row[left..]).mul_add(zero.splat(-v), along);
            }
            for (&v, row) in v[..i].iter().zip(&mut *tile) {
                along.mul_add(zero.splat(v), zero.load(&row[left..])).store(&mut row[left..]);
            }
        });
    });
}
