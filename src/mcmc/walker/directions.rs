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
    }
}

const fn order(dim: usize, points: usize) -> usize {
    if dim <= points.saturating_mul(2) { dim } else { 2 * points }
}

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

impl Algebra<'_> {
    /// Writes the inner products of some columns, with `ridge` times their mean square added.
    fn gram(&self, columns: &[f64], ridge: f64, out: &mut [f64]) {
        let order = self.order;
        out.fill(0.0);
        add_gram(self.level, (columns, columns.len() / order), out);
        let ridge = ridge * out.iter().step_by(order + 1).sum::<f64>() / order as f64;
        for i in 0..order {
            out[i * order + i] += ridge;
            (0..i).for_each(|j| out[j * order + i] = out[i * order + j]);
        }
    }

    fn decompose(&mut self, matrix: &[f64]) -> Option<()> {
        all_finite(self.level, matrix).then_some(())?;
        self.eigen.matrix.copy_from_slice(matrix);
        self.eigen.decompose(self.level).ok()?;
        self.eigen.find_vectors(self.level, self.order);
        let least = f64::EPSILON * self.eigen.values[0];
        self.eigen.values.iter_mut().for_each(|value| *value = value.max(least));
        least.is_normal().then_some(())
    }

    /// Writes a power of the matrix that was last decomposed.
    fn power(&mut self, power: f64, out: &mut [f64]) {
        for (index, &value) in self.eigen.values.iter().enumerate() {
            let root = pow(value, 0.5 * power);
            let slots = self.spare[index..].iter_mut().step_by(self.order);
            slots.zip(self.eigen.vector(index)).for_each(|(slot, entry)| *slot = root * entry);
        }
        self.gram(self.spare, 0.0, out);
    }

    /// Replaces `inner` by `outer × inner × outer`.
    fn sandwich(&mut self, outer: &[f64], inner: &mut [f64]) {
        self.spare.fill(0.0);
        add_combinations::<false>(self.level, (outer, self.order), inner, self.spare);
        inner.fill(0.0);
        add_combinations::<false>(self.level, (self.spare, self.order), outer, inner);
    }
}

/// Writes the directions and then their stretches, and returns the number of groups.
pub(super) fn fit(
    level: Level,
    shape: Shape,
    (window, scale): (&[f64], &[f64]),
    scratch: &mut [u64],
    out: &mut [f64],
) -> u64 {
    let (dim, n) = (scale.len(), window.len() / (2 * scale.len()));
    if n < FEWEST {
        return 0;
    }
    let order = order(dim, n);
    let (own, rest) = scratch.split_at_mut(Room::words((dim, n, order)));
    let Room { points, coordinates, basis, matrices } = Room::carve(own, (dim, n, order));
    let (spare, matrices) = matrices.split_at_mut(order * order);
    let mut algebra = Algebra { level, order, eigen: Eigen::carve(rest, (order, order)), spare };
    centre(level, window, scale, points);
    let solved = project(&mut algebra, (points, dim), basis, coordinates)
        .and_then(|()| solve(&mut algebra, coordinates, n > dim + 2, matrices));
    if solved.is_none() {
        return 0;
    }

    // Few points in many dimensions show directions that are not there, unless they are Gaussian.
    let threshold =
        if shape.metric == Metric::Dense { 0.0 } else { log(if n > 2 * dim { 2.0 } else { 4.0 }) };
    let (values, width) = (&*algebra.eigen.values, padded(dim));
    let (mut wide, mut narrow) = (0, order);
    while wide < narrow && wide + order - narrow < GROUP * shape.groups() {
        match (log(values[wide]), -log(values[narrow - 1])) {
            (above, below) if above.max(below) < threshold => break,
            (above, below) if above > below => wide += 1,
            _ => narrow -= 1,
        }
    }
    let groups = (wide + order - narrow).div_ceil(GROUP);
    out.fill(0.0);
    let (directions, stretches) = out.split_at_mut(GROUP * groups * width);
    let slots = directions.chunks_exact_mut(width).zip(stretches);
    for (index, (direction, stretch)) in (0..wide).chain(narrow..order).zip(slots) {
        let direction = &mut direction[..dim];
        if order == dim {
            direction.iter_mut().zip(algebra.eigen.vector(index)).for_each(|(to, from)| *to = from);
        } else {
            let weights = &mut matrices[..order];
            weights.fill(0.0);
            for (axis, entry) in basis.chunks_exact(order).zip(algebra.eigen.vector(index)) {
                add_scaled(level, entry, axis, weights);
            }
            add_combinations::<false>(level, (points, dim), weights, direction);
        }
        // An axis that the points do not span has no length, and must have no stretch.
        let whole = (dot(level, direction, direction) - 1.0).abs() < 1e-3;
        *stretch = if whole { sqrt(values[index]) - 1.0 } else { 0.0 };
    }
    groups as u64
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

/// Finds an orthonormal basis for the points, and their coordinates in it.
fn project(
    algebra: &mut Algebra<'_>,
    (points, dim): (&[f64], usize),
    basis: &mut [f64],
    coordinates: &mut [f64],
) -> Option<()> {
    let (order, n) = (algebra.order, points.len() / (2 * dim));
    let mut set = |point: usize, axis: usize, value| {
        coordinates[(point / n * order + axis) * n + point % n] = value;
    };
    if order == dim {
        for (point, values) in points.chunks_exact(dim).enumerate() {
            values.iter().enumerate().for_each(|(axis, &value)| set(point, axis, value));
        }
        return Some(());
    }
    algebra.gram(points, 0.0, basis);
    algebra.decompose(basis)?;
    for (axis, weights) in basis.chunks_exact_mut(order).enumerate() {
        let value = algebra.eigen.values[axis];
        let length = if value > 1e-9 * algebra.eigen.values[0] { sqrt(value) } else { 0.0 };
        for (point, (weight, entry)) in
            weights.iter_mut().zip(algebra.eigen.vector(axis)).enumerate()
        {
            *weight = if length > 0.0 { entry / length } else { 0.0 };
            set(point, axis, entry * length);
        }
    }
    Some(())
}

/// Leaves `Σ = F^-½ (F^½ C F^½)^½ F^-½` decomposed. The ridge makes it 1 where nothing was seen.
fn solve(
    algebra: &mut Algebra<'_>,
    coordinates: &[f64],
    spanned: bool,
    matrices: &mut [f64],
) -> Option<()> {
    let ((positions, gradients), size) =
        (coordinates.split_at(coordinates.len() / 2), algebra.spare.len());
    let (answer, rest) = matrices.split_at_mut(size);
    let ((root, inverse_root), ridge) =
        (rest.split_at_mut(size), if spanned { 1e-13 } else { 1e-5 });
    algebra.gram(gradients, ridge, root);
    algebra.decompose(root)?;
    algebra.power(0.5, root);
    algebra.power(-0.5, inverse_root);
    algebra.gram(positions, ridge, answer);
    algebra.sandwich(root, answer);
    algebra.decompose(answer)?;
    algebra.power(0.5, answer);
    algebra.sandwich(inverse_root, answer);
    algebra.decompose(answer)
}
