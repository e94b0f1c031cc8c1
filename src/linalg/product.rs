//! Products of plain matrices, stored by columns, with no copying.

use crate::Level;
use crate::simd::{Lanes, Pack, dispatch};

/// Rows that stay in the cache while every result takes its turn.
const ROWS: usize = 240;

/// Adds `columns × weights` to `out`. `columns` and `out` both have `rows` rows. With `SQUARE`, each
/// entry of `columns` is squared first, which carries independent variances through the product.
pub(crate) fn add_combinations<const SQUARE: bool>(
    level: Level,
    (columns, rows): (&[f64], usize),
    weights: &[f64],
    out: &mut [f64],
) {
    let terms = columns.len() / rows;
    dispatch!(level, f64, |zero| for top in (0..rows).step_by(ROWS) {
        let span = (top, rows.min(top + ROWS), rows);
        for (weights, out) in weights.chunks(4 * terms).zip(out.chunks_mut(4 * rows)) {
            if out.len() == 4 * rows {
                combine_span::<_, 4, SQUARE>(zero, span, columns, weights, out);
                continue;
            }
            for (weights, out) in weights.chunks_exact(terms).zip(out.chunks_exact_mut(rows)) {
                combine_span::<_, 1, SQUARE>(zero, span, columns, weights, out);
            }
        }
    });
}

/// Rows `at..end` of `N` results.
#[inline(always)]
fn combine_span<V: Lanes<f64>, const N: usize, const SQUARE: bool>(
    zero: V,
    (mut at, end, rows): (usize, usize, usize),
    columns: &[f64],
    weights: &[f64],
    out: &mut [f64],
) {
    let whole = V::Strip::LEN;
    while at + whole <= end {
        combine::<_, N, SQUARE>(zero.strip(), (at, whole, rows), columns, weights, out);
        at += whole;
    }
    while at < end {
        combine::<_, N, SQUARE>(zero, (at, V::LEN.min(end - at), rows), columns, weights, out);
        at += V::LEN;
    }
}

#[inline(always)]
fn combine<S: Lanes<f64>, const N: usize, const SQUARE: bool>(
    zero: S,
    (at, count, rows): (usize, usize, usize),
    columns: &[f64],
    weights: &[f64],
    out: &mut [f64],
) {
    let (terms, mut sums) = (weights.len() / N, [zero; N]);
    for term in 0..terms {
        let values = zero.load_some(&columns[term * rows + at..][..count], 0.0);
        let values = if SQUARE { values * values } else { values };
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = values.mul_add(zero.splat(weights[index * terms + term]), *sum);
        }
    }
    for (index, sum) in sums.into_iter().enumerate() {
        let out = &mut out[index * rows + at..][..count];
        (zero.load_some(out, 0.0) + sum).store_some(out);
    }
}

/// Adds the inner product of columns `i` and `j` to `out[i * count + j]`, for each `j <= i`.
pub(crate) fn add_gram(level: Level, (columns, rows): (&[f64], usize), out: &mut [f64]) {
    const SIDE: usize = 3;
    let count = columns.len() / rows;
    let group = |first: usize| -> [&[f64]; SIDE] {
        core::array::from_fn(|index| &columns[(first + index).min(count - 1) * rows..][..rows])
    };
    dispatch!(level, f64, |zero| for top in (0..count).step_by(SIDE) {
        for left in (0..=top).step_by(SIDE) {
            let (pair, mut sums) = ((group(top), group(left)), [Pack([zero; SIDE]); SIDE]);
            let whole = rows / zero.len() * zero.len();
            for at in (0..whole).step_by(zero.len()) {
                accumulate(&mut sums, pair, at, zero.len());
            }
            if whole < rows {
                accumulate(&mut sums, pair, whole, rows - whole);
            }
            for (i, sums) in (top..count).zip(sums) {
                for (j, sum) in (left..=i).zip(sums.0) {
                    out[i * count + j] += sum.sum();
                }
            }
        }
    });
}

#[inline(always)]
fn accumulate<V: Lanes<f64>, const N: usize>(
    sums: &mut [Pack<V, N>; N],
    (own, others): ([&[f64]; N], [&[f64]; N]),
    at: usize,
    count: usize,
) {
    let mut values = sums[0];
    for (value, column) in values.0.iter_mut().zip(others) {
        *value = value.load_some(&column[at..][..count], 0.0);
    }
    for (sum, column) in sums.iter_mut().zip(own) {
        *sum = values.mul_add(Pack([values.0[0].load_some(&column[at..][..count], 0.0); N]), *sum);
    }
}
