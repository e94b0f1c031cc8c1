//! The simulator's linear solver: Cholesky factors of five-point operators on a square grid.

/// `L D L'` for a symmetric positive definite matrix that is zero beyond `width` off its diagonal.
pub struct Banded {
    width: usize,
    pivots: Vec<f64>,
    /// For each unknown, the `width` entries of `L` below its diagonal, and those left of it.
    below: Vec<f64>,
    left: Vec<f64>,
}

impl Banded {
    /// Factorises the operator on `side × side` unknowns. `stencil(i, j)` gives the diagonal entry
    /// of unknown `j * side + i`, and then its couplings to `(i + 1, j)` and `(i, j + 1)`.
    pub fn new(side: usize, stencil: impl Fn(usize, usize) -> [f64; 3]) -> Self {
        let (count, width) = (side * side, side);
        let mut pivots = vec![0.0; count + width];
        let (mut below, mut left) =
            (vec![0.0; (count + width) * width], vec![0.0; (count + width) * width]);
        for at in 0..count {
            let ([own, across, up], column) =
                (stencil(at % side, at / side), &mut below[at * width..]);
            pivots[at] = own;
            column[0] += if at % side + 1 < side { across } else { 0.0 };
            column[width - 1] += if at + side < count { up } else { 0.0 };
        }
        for at in 0..count {
            let (column, later) = below[at * width..].split_at_mut(width);
            for (step, next) in later.chunks_exact_mut(width).take(width).enumerate() {
                let factor = column[step] / pivots[at];
                pivots[at + 1 + step] -= factor * column[step];
                subtract(next, factor, &column[step + 1..]);
                column[step] = factor;
                left[(at + 1 + step) * width + width - 1 - step] = factor;
            }
        }
        pivots.truncate(count);
        Self { width, pivots, below, left }
    }

    /// Replaces a right-hand side by the solution.
    pub fn solve(&self, values: &mut [f64]) {
        let width = self.width;
        for at in 0..values.len() {
            let (done, rest) = values.split_at_mut(at + 1);
            subtract(rest, done[at], &self.below[at * width..][..width]);
            done[at] /= self.pivots[at];
        }
        for at in (0..values.len()).rev() {
            let ((rest, done), reach) = (values.split_at_mut(at), at.min(width));
            subtract(&mut rest[at - reach..], done[0], &self.left[(at + 1) * width - reach..]);
        }
    }
}

fn subtract(from: &mut [f64], factor: f64, values: &[f64]) {
    from.iter_mut().zip(values).for_each(|(to, value)| *to -= factor * value);
}
