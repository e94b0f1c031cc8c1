//! The directions in which a diagonal metric misleads, from a window of points and gradients.
//!
//! With `C` and `F` the covariances of the scaled positions and gradients, the best covariance is
//! the `Σ` with `Σ F Σ = C`. For a Gaussian that is exact, however badly the chain has mixed, once
//! the points span the space. If they are too few, the problem is solved within their span.

use crate::Level;
use crate::linalg::vector::{add_scaled, all_finite, dot};
use crate::linalg::{Eigen, add_combinations, add_gram, padded};
use crate::mcmc::{Metric, Shape};
use crate::memory::layout;
use crate::moves::nuts::GROUP;
use libm::{log, pow, sqrt};

/// The fewest points to fit from.
const FEWEST: usize = 4;

layout! {
    /// For `size.0` parameters, `size.1` points, and matrices of order `size.2`.
    struct Room(size: (usize, usize, usize)) {
        /// The centred and scaled positions, then the gradients.
        points: f64 = [2, size.1, size.0],
        /// The same in the basis, with a column for each of its axes.
        coordinates: f64 = [2, size.1, size.2],
        /// Each axis of the basis, as a combination of the points.
        basis: f64 = [size.2, size.2],
        matrices: f64 = [4, size.2, size.2],
        along: f64 = [size.1],
    }
}

const fn order(dim: usize, points: usize) -> usize {
    if dim <= points.saturating_mul(2) { dim } else { 2 * points }
}

#[inline(always)]
pub(super) const fn words(shape: Shape) -> usize {
    let (dim, points) = (shape.parameters, shape.window());
    let order = order(dim, points);
    if order == 0 {
        0
    } else {
        Room::words((dim, points, order)).saturating_add(Eigen::words((order, order)))
    }
}

/// Symmetric matrices of one order, stored whole.
struct Algebra<'m> {
    level: Level,
    order: usize,
    eigen: Eigen<'m>,
    spare: &'m mut [f64],
}

impl<'m> Algebra<'m> {
    fn new(level: Level, order: usize, memory: &'m mut [u64], spare: &'m mut [f64]) -> Self {
        let (eigen, spare) = (Eigen::carve(memory, (order, order)), &mut spare[..order * order]);
        Self { level, order, eigen, spare }
    }

    /// Writes the inner products of some columns.
    fn gram(&self, columns: &[f64], out: &mut [f64]) {
        let order = self.order;
        out.fill(0.0);
        add_gram(self.level, (columns, columns.len() / order), out);
        (0..order).for_each(|i| (0..i).for_each(|j| out[j * order + i] = out[i * order + j]));
    }

    /// Writes the scatter of some coordinates, with `ridge` times its median eigenvalue added, and
    /// returns that median. It leaves the result decomposed, but for its vectors.
    fn scatter(&mut self, coordinates: &[f64], ridge: f64, out: &mut [f64]) -> Option<f64> {
        self.gram(coordinates, out);
        self.find_values(out)?;
        let (values, rank) =
            (&mut *self.eigen.values, self.order.min(coordinates.len() / self.order - 1));
        let median = sqrt(values[(rank - 1) / 2] * values[rank / 2]);
        let ridge = (ridge * median).max(1e-14 * values[0]);
        out.iter_mut().step_by(self.order + 1).chain(values).for_each(|value| *value += ridge);
        Some(median)
    }

    fn find_values(&mut self, matrix: &[f64]) -> Option<()> {
        all_finite(self.level, matrix).then_some(())?;
        self.eigen.matrix.copy_from_slice(matrix);
        self.eigen.decompose(self.level).ok()?;
        let least = f64::EPSILON * self.eigen.values[0];
        self.eigen.values.iter_mut().for_each(|value| *value = value.max(least));
        least.is_normal().then_some(())
    }

    fn decompose(&mut self, matrix: &[f64]) -> Option<()> {
        self.find_values(matrix).map(|()| self.eigen.find_vectors(self.level, self.order))
    }

    /// Writes a power of the matrix that was last decomposed.
    fn power(&mut self, power: f64, out: &mut [f64]) {
        for (index, &value) in self.eigen.values.iter().enumerate() {
            let root = pow(value, 0.5 * power);
            let slots = self.spare[index..].iter_mut().step_by(self.order);
            slots.zip(self.eigen.vector(index)).for_each(|(slot, entry)| *slot = root * entry);
        }
        self.gram(self.spare, out);
    }

    /// Replaces `inner` by `outer × inner × outer`.
    fn sandwich(&mut self, outer: &[f64], inner: &mut [f64]) {
        self.spare.fill(0.0);
        add_combinations::<false>(self.level, (outer, self.order), inner, self.spare);
        inner.fill(0.0);
        add_combinations::<false>(self.level, (self.spare, self.order), outer, inner);
    }
}

/// Writes the directions and then their stretches, and returns the number of groups. It may also
/// multiply every scale by one factor.
pub(super) fn fit(
    level: Level,
    shape: Shape,
    (window, scale): (&[f64], &mut [f64]),
    scratch: &mut [u64],
    out: &mut [f64],
) -> Option<u64> {
    let (dim, n) = (scale.len(), window.len() / (2 * scale.len()));
    (n >= FEWEST).then_some(())?;
    let (whole, mut order) = (order(dim, n) == dim, order(dim, n));
    let (own, rest) = scratch.split_at_mut(Room::words((dim, n, order)));
    let Room { points, coordinates, basis, matrices, along } = Room::carve(own, (dim, n, order));
    let (spare, matrices) = matrices.split_at_mut(order * order);
    centre(level, window, scale, points);
    if whole {
        for (point, values) in points.chunks_exact(dim).enumerate() {
            for (axis, &value) in values.iter().enumerate() {
                coordinates[place((n, dim), point, axis)] = value;
            }
        }
    } else {
        order = project(Algebra::new(level, order, rest, spare), points, basis, coordinates)?;
    }
    let mut algebra = Algebra::new(level, order, rest, spare);
    // Few points in many dimensions show directions that are not there, unless they are Gaussian.
    let (ridge, cutoff) = if n > 2 * dim { (0.0, 2.0) } else { (0.05, 4.0) };
    let cutoff = if shape.metric == Metric::Dense && n > 2 * dim { 1.0 } else { cutoff };
    let coordinates = &coordinates[..2 * n * order];
    let median = solve(&mut algebra, coordinates, ridge, matrices)?;

    // One stiff direction narrows every scale, which would leave all the others to be stretched.
    let values = &*algebra.eigen.values;
    let usual = if n >= 4 * FEWEST && log(median).abs() > log(2.0) { median } else { 1.0 };
    scale.iter_mut().for_each(|scale| *scale *= sqrt(usual));
    let (mut wide, mut narrow) = (0, order);
    while wide < narrow && wide + order - narrow < GROUP * shape.groups() {
        match (values[wide] / usual, usual / values[narrow - 1]) {
            (above, below) if above.max(below) < cutoff => break,
            (above, below) if above > below => wide += 1,
            _ => narrow -= 1,
        }
    }
    let (groups, width) = ((wide + order - narrow).div_ceil(GROUP), padded(dim));
    out.fill(0.0);
    let (directions, stretches) = out.split_at_mut(GROUP * groups * width);
    let slots = directions.chunks_exact_mut(width).zip(stretches);
    for (index, (direction, stretch)) in (0..wide).chain(narrow..order).zip(slots) {
        let (direction, entries) = (&mut direction[..dim], algebra.eigen.vector(index));
        // Measured along its own direction, a stretch is free of the ridge.
        let [position, gradient] = [0, 1].map(|half| {
            along.fill(0.0);
            for (axis, entry) in
                coordinates[half * n * order..].chunks_exact(n).zip(entries.clone())
            {
                add_scaled(level, entry, axis, along);
            }
            dot(level, along, along)
        });
        let measured = sqrt(position / gradient);
        *stretch = sqrt(if measured.is_normal() { measured } else { values[index] } / usual) - 1.0;
        if whole {
            direction.iter_mut().zip(entries).for_each(|(to, from)| *to = from);
            continue;
        }
        let weights = &mut matrices[..2 * n];
        weights.fill(0.0);
        for (axis, entry) in basis.chunks_exact(2 * n).zip(entries) {
            add_scaled(level, entry, axis, weights);
        }
        add_combinations::<false>(level, (points, dim), weights, direction);
    }
    Some(groups as u64)
}

/// Centres and scales the window, and gives its two halves the same size.
fn centre(level: Level, window: &[f64], scale: &[f64], points: &mut [f64]) {
    let (dim, n) = (scale.len(), window.len() / (2 * scale.len()));
    for (half, points) in points.chunks_exact_mut(n * dim).enumerate() {
        for (index, &scale) in scale.iter().enumerate() {
            let column = window[half * dim + index..].iter().step_by(2 * dim);
            let first = window[half * dim + index];
            let mean = column.clone().map(|value| value - first).sum::<f64>() / n as f64;
            let factor = if half == 0 { 1.0 / scale } else { scale };
            let slots = points[index..].iter_mut().step_by(dim);
            slots.zip(column).for_each(|(slot, value)| *slot = (value - first - mean) * factor);
        }
        let size = sqrt(dot(level, points, points));
        points.iter_mut().for_each(|value| *value /= size);
    }
}

/// Where one coordinate of a point is kept, for halves of `n` points and this many axes.
fn place((n, axes): (usize, usize), point: usize, axis: usize) -> usize {
    (point / n * axes + axis) * n + point % n
}

/// Finds an orthonormal basis for the points and their coordinates in it, and returns its size.
fn project(
    mut algebra: Algebra<'_>,
    points: &[f64],
    basis: &mut [f64],
    coordinates: &mut [f64],
) -> Option<usize> {
    algebra.gram(points, basis);
    algebra.decompose(basis)?;
    let (count, values) = (algebra.order, &*algebra.eigen.values);
    let axes = values.partition_point(|&value| value > 1e-9 * values[0]);
    for (axis, weights) in basis.chunks_exact_mut(count).enumerate().take(axes) {
        let length = sqrt(values[axis]);
        for (point, entry) in algebra.eigen.vector(axis).enumerate() {
            weights[point] = entry / length;
            coordinates[place((count / 2, axes), point, axis)] = entry * length;
        }
    }
    Some(axes)
}

/// Leaves `Σ = F^-½ (F^½ C F^½)^½ F^-½` decomposed. Returns its usual eigenvalue, which the
/// ridge also gives to any direction that was not seen.
fn solve(
    algebra: &mut Algebra<'_>,
    coordinates: &[f64],
    ridge: f64,
    matrices: &mut [f64],
) -> Option<f64> {
    let ((positions, gradients), size) =
        (coordinates.split_at(coordinates.len() / 2), algebra.spare.len());
    let (answer, rest) = matrices.split_at_mut(size);
    let (root, inverse_root) = rest[..2 * size].split_at_mut(size);
    let of_gradients = algebra.scatter(gradients, ridge, root)?;
    algebra.eigen.find_vectors(algebra.level, algebra.order);
    algebra.power(0.5, root);
    algebra.power(-0.5, inverse_root);
    let of_positions = algebra.scatter(positions, ridge, answer)?;
    algebra.sandwich(root, answer);
    algebra.decompose(answer)?;
    algebra.power(0.5, answer);
    algebra.sandwich(inverse_root, answer);
    algebra.decompose(answer).map(|()| sqrt(of_positions / of_gradients))
}
