//! Quasi-Newton minimisation in a box, for a few variables and a costly function.
//!
//! This is BFGS with Bertsekas's two-metric projection: variables pressed against a bound are
//! held, and the rest take the quasi-Newton step, clipped to the box.

use crate::memory::layout;
use nalgebra::{DMatrixViewMut, DVectorView, DVectorViewMut};

/// A function to minimise.
pub(crate) trait Objective {
    /// What else an evaluation finds out, which is handed back for the minimum.
    type Detail: Copy;
    /// The value at `x`; +∞ where there is none.
    fn value(&mut self, x: &[f64]) -> (f64, Self::Detail);
    /// The gradient at the point last given to `value`. Rejected steps never pay for it.
    fn gradient(&mut self, out: &mut [f64]);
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
        inverse_hessian: f64 = [n, n],
    }
}

/// How a search ended.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub value: f64,
    /// False if it ran out of iterations.
    pub converged: bool,
}

const MAX_ITERATIONS: usize = 300;
const MAX_BACKTRACKS: usize = 12;
/// No variable moves further in one step. They are logarithms, so this is a factor of 20.
const MAX_STEP: f64 = 3.0;
const SUFFICIENT_DECREASE: f64 = 1e-4;

fn view(values: &[f64]) -> DVectorView<'_, f64> {
    DVectorView::from_slice(values, values.len())
}

fn view_mut(values: &mut [f64]) -> DVectorViewMut<'_, f64> {
    let n = values.len();
    DVectorViewMut::from_slice(values, n)
}

impl Search<'_> {
    /// Drops the curvature learnt so far.
    pub fn forget(&mut self) {
        self.inverse_hessian.fill(0.0);
    }

    /// Multiplies the curvature learnt so far, ready for a similar but steeper function.
    pub fn steepen(&mut self, factor: f64) {
        self.inverse_hessian.iter_mut().for_each(|entry| *entry /= factor);
    }

    /// Moves `x` downhill until a step gains, and the next promises, less than `tolerance`.
    pub fn minimise<O: Objective>(
        &mut self,
        objective: &mut O,
        tolerance: f64,
    ) -> (Found, O::Detail) {
        self.step.fill(0.0);
        self.place_trial(0.0);
        self.x.copy_from_slice(self.trial);
        let (mut value, mut detail) = objective.value(self.x);
        if !value.is_finite() {
            return (Found { value, converged: false }, detail);
        }
        objective.gradient(self.gradient);
        let mut gain = f64::INFINITY;
        for _ in 0..MAX_ITERATIONS {
            let learnt = self.inverse_hessian[0] > 0.0;
            let promise = self.choose_step(learnt);
            if promise <= 0.0 || promise.max(gain) < tolerance {
                return (Found { value, converged: true }, detail);
            }
            let Some((lower, lower_detail)) = self.backtrack(objective, value, tolerance) else {
                // Only rounding error is left, unless stale curvature chose a poor direction.
                if !learnt || promise < 10.0 * tolerance {
                    return (Found { value, converged: true }, detail);
                }
                self.forget();
                continue;
            };
            (gain, value, detail) = (value - lower, lower, lower_detail);
            objective.gradient(self.product);
            self.accept(learnt);
        }
        (Found { value, converged: false }, detail)
    }

    fn is_held(&self, index: usize) -> bool {
        let (x, slope) = (self.x[index], self.gradient[index]);
        (x <= self.lower[index] && slope > 0.0) || (x >= self.upper[index] && slope < 0.0)
    }

    /// Sets `step`, and returns the decrease that the slope predicts for it.
    fn choose_step(&mut self, learnt: bool) -> f64 {
        let n = self.x.len();
        for index in 0..n {
            self.change[index] = if self.is_held(index) { 0.0 } else { self.gradient[index] };
        }
        if learnt {
            let inverse = DMatrixViewMut::from_slice(self.inverse_hessian, n, n);
            view_mut(self.step).gemv(-1.0, &inverse, &view(self.change), 0.0);
        } else {
            let scale = view(self.change).amax().max(1.0);
            view_mut(self.step).axpy(-1.0 / scale, &view(self.change), 0.0);
        }
        for index in 0..n {
            let (x, step) = (self.x[index], self.step[index]);
            let blocked = if step < 0.0 { x <= self.lower[index] } else { x >= self.upper[index] };
            if blocked || self.is_held(index) {
                self.step[index] = 0.0;
            }
        }
        -view(self.step).dot(&view(self.gradient))
    }

    /// Sets `trial`, and returns the change in value that the slope predicts there.
    fn place_trial(&mut self, length: f64) -> f64 {
        let mut predicted = 0.0;
        for index in 0..self.x.len() {
            let moved = self.x[index] + length * self.step[index];
            self.trial[index] = moved.min(self.upper[index]).max(self.lower[index]);
            predicted += (self.trial[index] - self.x[index]) * self.gradient[index];
        }
        predicted
    }

    /// Shortens the step until it gains enough, and returns the value at `trial`.
    fn backtrack<O: Objective>(
        &mut self,
        objective: &mut O,
        from: f64,
        tolerance: f64,
    ) -> Option<(f64, O::Detail)> {
        let mut length = (MAX_STEP / view(self.step).amax()).min(1.0);
        for _ in 0..MAX_BACKTRACKS {
            let predicted = self.place_trial(length);
            if predicted >= 0.0 {
                // Clipping has turned the step uphill.
                length *= 0.25;
                continue;
            }
            let (value, detail) = objective.value(self.trial);
            if value <= from + SUFFICIENT_DECREASE * predicted {
                return Some((value, detail));
            }
            if -predicted < 0.1 * tolerance {
                break;
            }
            // The minimum of the parabola through what is known, kept within safe limits.
            let parabola = -0.5 * predicted / (value - from - predicted);
            length *= if parabola > 0.1 { parabola.min(0.5) } else { 0.1 };
        }
        None
    }

    /// Moves to `trial`, whose gradient is in `product`, and learns from the step.
    fn accept(&mut self, learnt: bool) {
        let n = self.x.len();
        for index in 0..n {
            self.step[index] = self.trial[index] - self.x[index];
            let moved = self.step[index] != 0.0;
            self.change[index] =
                if moved { self.product[index] - self.gradient[index] } else { 0.0 };
        }
        self.x.copy_from_slice(self.trial);
        self.gradient.copy_from_slice(self.product);

        let (step, change) = (view(self.step), view(self.change));
        let mut inverse = DMatrixViewMut::from_slice(self.inverse_hessian, n, n);
        let curvature = step.dot(&change);
        if curvature <= 1e-10 * step.norm() * change.norm() {
            // The slope is not easing, so longer steps are in order.
            inverse *= 2.0;
            return;
        }
        if !learnt {
            inverse.fill_diagonal(curvature / change.norm_squared());
        }
        let mut product = view_mut(self.product);
        product.gemv(1.0, &inverse, &change, 0.0);
        // BFGS shrinks an estimate that is too large quickly, but grows one slowly, so help it.
        let growth = (curvature / product.dot(&change)).max(1.0);
        inverse *= growth;
        product *= growth;
        inverse.ger((1.0 + product.dot(&change) / curvature) / curvature, &step, &step, 1.0);
        inverse.ger(-1.0 / curvature, &step, &product, 1.0);
        inverse.ger(-1.0 / curvature, &product, &step, 1.0);
    }
}
