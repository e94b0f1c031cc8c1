//! One cluster's points, held axis by axis so that every operation runs across them in SIMD.

use super::bound::Ellipsoid;
use super::{Shape, bends};
use crate::Level;
use crate::linalg::vector::dot;
use crate::linalg::{add_combinations, add_gram};
use crate::memory::layout;
use crate::moves::Factor;

layout! {
    pub(super) struct Room(shape: Shape) {
        mean: f64 = [shape.dim],
        centred: f64 = [shape.dim, shape.live],
        whitened: f64 = [shape.dim, shape.live],
        /// One figure for each point.
        each: f64 = [shape.live],
        polynomials: f64 = [bends::DEGREE + 1, shape.guides()],
        matrix: f64 = [shape.dim, shape.dim],
        vector: f64 = [shape.dim],
        work: f64 = [Factor::work_values(shape.dim)],
    }
}

/// Some of the anchors, less their mean.
pub(super) struct Cloud<'a> {
    level: Level,
    anchors: &'a [f64],
    count: usize,
    room: Room<'a>,
}

impl<'a> Cloud<'a> {
    pub fn new(level: Level, anchors: &'a [f64], room: Room<'a>) -> Self {
        Self { level, anchors, count: 0, room }
    }

    pub fn dim(&self) -> usize {
        self.room.mean.len()
    }

    /// Takes these anchors, and writes their mean as an ellipsoid's centre.
    pub fn gather(&mut self, members: &[u32], ellipsoid: &mut [f64]) {
        let (dim, n, Room { mean, centred, each, .. }) =
            (self.dim(), members.len(), &mut self.room);
        self.count = n;
        each[..n].fill(1.0 / n as f64);
        for ((axis, row), mean) in centred.chunks_exact_mut(n).enumerate().zip(&mut **mean) {
            // Measuring from the first keeps the digits of a cluster that is small.
            let origin = self.anchors[members[0] as usize * dim + axis];
            let values = members.iter().map(|&at| self.anchors[at as usize * dim + axis] - origin);
            row.iter_mut().zip(values).for_each(|(to, value)| *to = value);
            let shift = dot(self.level, row, each);
            row.iter_mut().for_each(|value| *value -= shift);
            *mean = origin + shift;
        }
        ellipsoid[Ellipsoid::HEAD..][..dim].copy_from_slice(mean);
    }

    /// Writes the factor of the covariance as an ellipsoid's, unless it is singular.
    pub fn factorise(&mut self, ellipsoid: &mut [f64]) -> bool {
        let (dim, n, Room { centred, matrix, work, .. }) = (self.dim(), self.count, &mut self.room);
        matrix.fill(0.0);
        add_gram(self.level, (&centred[..dim * n], n), matrix);
        [1.0, 1.0 - 1e-12].iter().any(|&shrunk| {
            let entry = |i: usize, j: usize| {
                matrix[i.max(j) * dim + i.min(j)] / n as f64 * if i == j { 1.0 } else { shrunk }
            };
            Factor::build(self.level, dim, &entry, work, &mut ellipsoid[Ellipsoid::HEAD + dim..])
        })
    }

    /// Fits each parameter's curve to the points, whose mean is an ellipsoid's centre.
    pub fn fit_curves(&mut self, ellipsoid: &[f64], curves: &mut [f64]) {
        let (dim, Room { centred, polynomials, .. }) = (self.dim(), &mut self.room);
        let mean = Ellipsoid::view(ellipsoid, dim).centre;
        bends::fit(self.level, &centred[..dim * self.count], mean, polynomials, curves);
    }

    /// Whitens the points by an ellipsoid's factor, and returns the largest squared length.
    pub fn whiten(&mut self, ellipsoid: &[f64]) -> f64 {
        let (level, dim, n) = (self.level, self.dim(), self.count);
        let Room { centred, whitened, each, matrix, vector, work, .. } = &mut self.room;
        let (factor, origin) = (Ellipsoid::view(ellipsoid, dim).factor, &mut whitened[..dim]);
        origin.fill(0.0);
        for axis in 0..dim {
            vector.fill(0.0);
            vector[axis] = 1.0;
            let column = factor.whiten(level, (vector, origin), work);
            matrix[axis..].iter_mut().step_by(dim).zip(column).for_each(|(to, from)| *to = *from);
        }
        let whitened = &mut whitened[..dim * n];
        whitened.fill(0.0);
        add_combinations::<false>(level, (&centred[..dim * n], n), matrix, whitened);
        farthest(level, whitened, vector, &mut each[..n]).1
    }

    /// After [`Self::whiten`]: the largest squared lengths, with the least of them first.
    pub fn outermost(&mut self, count: usize) -> &[f64] {
        let (squares, first) = (&mut self.room.each[..self.count], self.count - count);
        squares.select_nth_unstable_by(first, f64::total_cmp);
        &squares[first..]
    }

    /// Two-means, from the point farthest from the mean. Sets each point's side to 1 or 0, and
    /// returns the number of ones.
    pub fn halve(&mut self, white: bool, sides: &mut [f64]) -> usize {
        let (level, dim, n) = (self.level, self.dim(), self.count);
        let Room { centred, whitened, each, vector, .. } = &mut self.room;
        let (rows, each) = (&if white { whitened } else { centred }[..dim * n], &mut each[..n]);
        let mut part = 1;
        sides.fill(0.0);
        sides[farthest(level, rows, vector, each).0] = 1.0;
        for _ in 0..10 {
            // This is the mean of one side, and the other's is opposite to it.
            for (mean, row) in vector.iter_mut().zip(rows.chunks_exact(n)) {
                *mean = dot(level, row, sides) / part as f64;
            }
            let middle = 0.5 * (1.0 - part as f64 / (n - part) as f64) * dot(level, vector, vector);
            each.fill(0.0);
            add_combinations::<false>(level, (rows, n), vector, each);
            sides
                .iter_mut()
                .zip(&*each)
                .for_each(|(side, &along)| *side = f64::from(along > middle));
            let before = core::mem::replace(&mut part, dot(level, sides, sides) as usize);
            if [0, n, before].contains(&part) {
                break;
            }
        }
        part
    }
}

/// The point that is farthest from the origin, and its squared length.
fn farthest(level: Level, rows: &[f64], ones: &mut [f64], squares: &mut [f64]) -> (usize, f64) {
    ones.fill(1.0);
    squares.fill(0.0);
    add_combinations::<true>(level, (rows, squares.len()), ones, squares);
    let pairs = squares.iter().copied().enumerate();
    pairs.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
}
