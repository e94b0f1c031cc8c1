//! Quasi-Newton minimisation in a box, for a few variables and a costly function.
//!
//! The objective gives an estimate of its curvature, and a BFGS update makes that agree with the
//! last step. Each step minimises the resulting quadratic within the box.
//!
//! The variables are logarithms of quantities that act linearly when they are small. The function
//! is then flat for low values, where a search in logarithms would stop. So a long step up is taken
//! in the quantity itself, and leaves the flat at once.

mod damped;

pub(crate) use damped::{Damped, Limits};

use crate::Level;
use crate::linalg::vector;
use crate::memory::layout;
use libm::{exp, log};

/// A function to minimise.
pub(crate) trait Objective {
    /// What else an evaluation finds out, which is handed back for the minimum.
    type Detail: Copy;
    /// The value at `x`; +∞ where there is none.
    fn value(&mut self, x: &[f64]) -> (f64, Self::Detail);
    /// The gradient, and a positive semi-definite estimate of the Hessian, at the point last given
    /// to `value`. Rejected steps never pay for them.
    fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]);
}

layout! {
    /// A search. The caller sets `x`, `lower` and `upper`.
    pub(crate) struct Search(n: usize) {
        x: f64 = [n],
        lower: f64 = [n],
        upper: f64 = [n],
        gradient: f64 = [n],
        trial: f64 = [n],
        step: f64 = [n],
        change: f64 = [n],
        product: f64 = [n],
        curvature: f64 = [n, n],
    }
}

/// How a search ended.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub value: f64,
    /// False if it ran out of iterations, or of finite values.
    pub converged: bool,
}

const MAX_ITERATIONS: usize = 200;
const MAX_BACKTRACKS: usize = 12;
const MAX_SWEEPS: usize = 200;
/// No variable falls further in one step: a factor of 20.
const MAX_FALL: f64 = 3.0;
/// A longer step says little about the curvature at its end.
const MAX_SECANT: f64 = 2.0;
const SUFFICIENT_DECREASE: f64 = 1e-4;

/// These vectors are too short for SIMD to pay.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    vector::dot(Level::SCALAR, a, b)
}

/// How far a variable moves for a step of the quadratic model.
fn distance(step: f64) -> f64 {
    if step > 1.0 { 1.0 + log(step) } else { step }
}

/// The inverse of [`distance`].
fn step_for(distance: f64) -> f64 {
    if distance > 1.0 { exp(distance - 1.0) } else { distance }
}

impl Search<'_> {
    /// Moves `x` into the box.
    pub fn confine(&mut self) {
        let bounds = self.lower.iter().zip(&*self.upper);
        self.x.iter_mut().zip(bounds).for_each(|(x, (&low, &high))| *x = x.min(high).max(low));
    }

    /// Moves `x` downhill until the next step promises less than `tolerance`, or the last two have
    /// each gained less.
    pub fn minimise<O: Objective>(
        &mut self,
        objective: &mut O,
        tolerance: f64,
    ) -> (Found, O::Detail) {
        self.confine();
        self.step.fill(0.0);
        let (mut value, mut detail) = objective.value(self.x);
        if !value.is_finite() {
            return (Found { value, converged: false }, detail);
        }
        let mut stalls = 0;
        for _ in 0..MAX_ITERATIONS {
            self.change.copy_from_slice(self.gradient);
            objective.slopes(self.gradient, self.curvature);
            self.match_last_step();
            let promise = self.choose_step();
            let lower = (promise >= tolerance).then(|| self.backtrack(objective, value, tolerance));
            // Where no step gains, only rounding error is left.
            let Some(Some(lower)) = lower else {
                return (Found { value, converged: promise.is_finite() }, detail);
            };
            stalls = if value - lower.0 < tolerance { stalls + 1 } else { 0 };
            (value, detail) = lower;
            for index in 0..self.x.len() {
                self.step[index] = self.trial[index] - self.x[index];
            }
            self.x.copy_from_slice(self.trial);
            if stalls == 2 {
                return (Found { value, converged: true }, detail);
            }
        }
        (Found { value, converged: false }, detail)
    }

    /// Corrects the curvature along the last step, given the gradient before it in `change`.
    fn match_last_step(&mut self) {
        let n = self.x.len();
        let length = self.step.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        if length == 0.0 || length > MAX_SECANT {
            return;
        }
        for index in 0..n {
            let moved = self.step[index] != 0.0;
            self.change[index] =
                if moved { self.gradient[index] - self.change[index] } else { 0.0 };
        }
        for (product, column) in self.product.iter_mut().zip(self.curvature.chunks(n)) {
            *product = dot(column, self.step);
        }
        let (found, expected) = (dot(self.step, self.change), dot(self.step, self.product));
        if expected > 0.0 && found > 0.1 * expected {
            for (at, column) in self.curvature.chunks_mut(n).enumerate() {
                let (gain, loss) = (self.change[at] / found, self.product[at] / expected);
                vector::add_scaled(Level::SCALAR, gain, self.change, column);
                vector::add_scaled(Level::SCALAR, -loss, self.product, column);
            }
        }
    }

    /// Sets `step` by coordinate descent on the quadratic model, and returns the model's decrease.
    fn choose_step(&mut self) -> f64 {
        let (n, mut promise) = (self.x.len(), 0.0);
        self.step.fill(0.0);
        // The model's gradient at `step`, and the highest step allowed.
        let (slopes, highest) = (&mut *self.product, &mut *self.change);
        slopes.copy_from_slice(self.gradient);
        for (index, highest) in highest.iter_mut().enumerate() {
            *highest = step_for(self.upper[index] - self.x[index]);
        }
        for _ in 0..MAX_SWEEPS {
            let mut gain = 0.0;
            for (index, row) in self.curvature.chunks_exact(n).enumerate() {
                let (bend, slope) = (row[index].max(1e-100), slopes[index]);
                let lowest = (self.lower[index] - self.x[index]).max(-MAX_FALL);
                let best = (self.step[index] - slope / bend).min(highest[index]).max(lowest);
                let shift = best - core::mem::replace(&mut self.step[index], best);
                gain -= shift * (slope + 0.5 * shift * bend);
                slopes.iter_mut().zip(row).for_each(|(slope, entry)| *slope += shift * entry);
            }
            promise += gain;
            if gain <= 1e-4 * promise {
                break;
            }
        }
        promise
    }

    fn place_trial(&mut self, length: f64) {
        for index in 0..self.x.len() {
            let moved = self.x[index] + distance(length * self.step[index]);
            self.trial[index] = moved.min(self.upper[index]).max(self.lower[index]);
        }
    }

    /// Shortens the step until it gains enough, and returns the value at `trial`.
    fn backtrack<O: Objective>(
        &mut self,
        objective: &mut O,
        from: f64,
        tolerance: f64,
    ) -> Option<(f64, O::Detail)> {
        let (slope, mut length) = (dot(self.step, self.gradient), 1.0);
        for _ in 0..MAX_BACKTRACKS {
            self.place_trial(length);
            let (predicted, (value, detail)) = (length * slope, objective.value(self.trial));
            if value <= from + SUFFICIENT_DECREASE * predicted {
                return Some((value, detail));
            }
            if -predicted < tolerance {
                break;
            }
            // The minimum of the parabola through what is known, kept within safe limits.
            let parabola = -0.5 * predicted / (value - from - predicted);
            length *= if parabola > 0.1 { parabola.min(0.5) } else { 0.1 };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two residuals and their Jacobian's rows, at a point.
    type Residuals = fn([f64; 2]) -> ([f64; 2], [[f64; 2]; 2]);

    /// Half the sum of squares, with the Gauss-Newton curvature.
    struct Squares(Residuals, [f64; 2]);

    impl Objective for Squares {
        type Detail = [f64; 2];

        fn value(&mut self, x: &[f64]) -> (f64, [f64; 2]) {
            self.1 = [x[0], x[1]];
            let [a, b] = self.0(self.1).0;
            (0.5 * (a * a + b * b), self.1)
        }

        fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]) {
            let (residuals, [a, b]) = self.0(self.1);
            for i in 0..2 {
                gradient[i] = residuals[0] * a[i] + residuals[1] * b[i];
                (0..2).for_each(|j| curvature[2 * i + j] = a[i] * a[j] + b[i] * b[j]);
            }
        }
    }

    fn assert_finds(residuals: Residuals, start: [f64; 2], upper: [f64; 2], minimum: [f64; 2]) {
        let mut memory = [u64::MAX; Search::words(2)];
        let mut search = Search::carve(&mut memory, 2);
        search.x.copy_from_slice(&start);
        search.lower.fill(-40.0);
        search.upper.copy_from_slice(&upper);
        let (found, at) = search.minimise(&mut Squares(residuals, start), 1e-10);
        assert!(found.converged && at == search.x);
        assert!((0..2).all(|i| (at[i] - minimum[i]).abs() < 1e-3), "{at:?}");
    }

    #[test]
    fn a_curved_valley_is_followed_to_its_end_or_to_the_box() {
        let valley: Residuals =
            |[x, y]| ([10.0 * (y - x * x), 1.0 - x], [[-20.0 * x, 10.0], [-1.0, 0.0]]);
        assert_finds(valley, [-1.2, 1.0], [5.0, 5.0], [1.0, 1.0]);
        assert_finds(valley, [3.0, -2.0], [0.5, 5.0], [0.5, 0.25]);
    }

    #[test]
    fn a_start_far_out_on_the_flat_still_finds_the_minimum() {
        let linear: Residuals = |[x, y]| ([exp(x) - 1.0, y], [[exp(x), 0.0], [0.0, 1.0]]);
        assert_finds(linear, [-35.0, 0.0], [5.0, 5.0], [0.0, 0.0]);
    }
}
