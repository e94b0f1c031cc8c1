//! Square roots of covariances. A root has a row for each variable, which holds its coefficients on
//! independent standard normals.

use crate::Level;
use crate::linalg::Eigen;
use crate::linalg::vector::dot_lanes;
use crate::simd::dispatch;

/// Writes a root of `covariance`, and says whether it is singular; `None` if it is no covariance.
/// It works on the correlations, so that each variable keeps its digits whatever its units.
pub(super) fn factor(
    level: Level,
    (covariance, order): (&[f64], usize),
    spare: &mut [u64],
    root: &mut [f64],
) -> Option<bool> {
    let sd = |i: usize| libm::sqrt(covariance[i * order + i]);
    let (mut diagonal, mut singular) = (true, false);
    root.fill(0.0);
    for i in 0..order {
        (root[i * order + i], singular) = (sd(i), singular || sd(i) == 0.0);
        for j in 0..=i {
            let (entry, twin) = (covariance[i * order + j], covariance[j * order + i]);
            let bound = root[i * order + i] * root[j * order + j];
            ((entry - twin).abs() <= 1e-8 * bound && entry.abs() <= 1.01 * bound).then_some(())?;
            diagonal &= i == j || entry == 0.0;
        }
    }
    if diagonal {
        return Some(singular);
    }
    let mut eigen = Eigen::carve(spare, (order, order));
    for (i, j) in (0..order).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let entry = covariance[i * order + j];
        eigen.matrix[i * order + j] =
            if entry == 0.0 { 0.0 } else { entry / root[i * order + i] / root[j * order + j] };
    }
    eigen.decompose(level).ok()?;
    (eigen.values[order - 1] >= -1e-8 * eigen.values[0]).then_some(())?;
    eigen.find_vectors(level, order);
    let rounding = 2.0 * order as f64 * f64::EPSILON * eigen.values[0];
    for (j, &value) in eigen.values.iter().enumerate() {
        let length = if value > rounding { libm::sqrt(value) } else { 0.0 };
        for (i, entry) in eigen.vector(j).enumerate() {
            root[i * order + j] = sd(i) * entry * length;
        }
    }
    Some(eigen.values[order - 1] <= rounding)
}

/// Changes the normals from number `pivot` on, so that the first of `rows` uses only that one.
/// Swapping its largest coefficient to the front keeps the digits of small ones beside a vague prior.
pub(super) fn reflect(level: Level, rows: &mut [f64], width: usize, pivot: usize) {
    let (first, rest) = rows.split_at_mut(width);
    let first = &mut first[pivot..];
    let top =
        (1..first.len()).fold(0, |top, j| if first[j].abs() > first[top].abs() { j } else { top });
    first.swap(0, top);
    let head = first[0];
    // Anything smaller is no use, and has no reciprocal.
    if head.abs() < f64::MIN_POSITIVE {
        return first.fill(0.0);
    }
    dispatch!(level, f64, |zero| {
        let scale = 1.0 / head;
        first.iter_mut().for_each(|value| *value *= scale);
        let length = libm::sqrt(dot_lanes(zero, first, first));
        first[0] += length;
        let strength = 1.0 / (length * first[0]);
        for row in rest.chunks_exact_mut(width) {
            let row = &mut row[pivot..];
            row.swap(0, top);
            let share = strength * dot_lanes(zero, row, first);
            row.iter_mut().zip(&*first).for_each(|(value, along)| *value -= share * along);
        }
        first.fill(0.0);
        first[0] = -head * length;
    });
}

/// Reflects by each of the first `order.len()` rows, so that they use only as many normals from `pivot`
/// on. Taking the largest first keeps a vague variable's normals out of the others' rounding.
/// A row that is shorter than its floor is taken for zero.
pub(super) fn condense(
    level: Level,
    (rows, width): (&mut [f64], usize),
    pivot: usize,
    (order, floors): (&mut [u32], &mut [f64]),
) {
    let swap = |rows: &mut [f64], row: usize, later: usize| {
        if let Ok([a, b]) =
            rows.get_disjoint_mut([row, later].map(|row| row * width..(row + 1) * width))
        {
            a.swap_with_slice(b);
        }
    };
    for (row, pivot) in (0..order.len()).zip(pivot..) {
        let mut best = (row, 0.0);
        if row + 1 < order.len() || floors[row] > 0.0 {
            dispatch!(level, f64, |zero| for other in row..order.len() {
                let entries = &mut rows[other * width..][pivot..width];
                match dot_lanes(zero, entries, entries) {
                    size if size < floors[other] * floors[other] => entries.fill(0.0),
                    size if size > best.1 => best = (other, size),
                    _ => {}
                }
            });
        }
        order[row] = best.0 as u32;
        swap(rows, row, best.0);
        floors.swap(row, best.0);
        reflect(level, &mut rows[row * width..], width, pivot);
    }
    order.iter().enumerate().rev().for_each(|(row, &later)| swap(rows, row, later as usize));
}

/// Adds to row `i` of `out` the sum over `j` of `matrix[i * down + j * across]` times row `j` of `rows`.
pub(super) fn add_product(
    level: Level,
    (matrix, [down, across]): (&[f64], [usize; 2]),
    (rows, width): (&[f64], usize),
    (out, out_width): (&mut [f64], usize),
) {
    dispatch!(level, f64, |_zero| for (i, out) in out.chunks_exact_mut(out_width).enumerate() {
        for (j, row) in rows.chunks_exact(width).enumerate() {
            let factor = matrix[i * down + j * across];
            if factor != 0.0 {
                out.iter_mut().zip(row).for_each(|(out, value)| *out += factor * value);
            }
        }
    });
}

/// Writes the covariance of a root's `rows`, unless `out` is empty.
pub(super) fn square(level: Level, (rows, width): (&[f64], usize), out: &mut [f64]) {
    if !out.is_empty() {
        let order = rows.len() / width;
        out.fill(0.0);
        crate::linalg::add_gram(level, (rows, width), out);
        for (i, j) in (0..order).flat_map(|i| (0..i).map(move |j| (i, j))) {
            out[j * order + i] = out[i * order + j];
        }
    }
}

/// Copies each row of `from`, from its column `start`, to `to` at `to_start`, as far as fits.
pub(super) fn copy_rows(
    (from, width, start): (&[f64], usize, usize),
    (to, to_width, to_start): (&mut [f64], usize, usize),
) {
    let count = (width - start).min(to_width - to_start);
    for (to, from) in to.chunks_exact_mut(to_width).zip(from.chunks_exact(width)) {
        to[to_start..][..count].copy_from_slice(&from[start..][..count]);
    }
}

/// Makes `rows` an identity matrix, followed by zeros.
pub(super) fn set_identity(rows: &mut [f64], width: usize) {
    rows.fill(0.0);
    rows.iter_mut().step_by(width + 1).for_each(|entry| *entry = 1.0);
}
