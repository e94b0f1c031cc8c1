//! Levenberg-Marquardt steps, for variables that are too strongly coupled for coordinate descent.

use super::{Found, Objective, Search};
use crate::Level;
use crate::linalg::{self, Eight, PANEL, Row, column, factor_len, padded, panels};
use crate::memory::layout;

/// Damping that keeps a variable with no curvature from moving much further than this in a step.
const STRIDE: f64 = 3.0;
const MAX_REJECTIONS: usize = 6;
/// Steps before a search can be judged hopeless, and the further steps that it is then credited with.
const LEAST_STEPS: usize = 7;
const HORIZON: f64 = 20.0;

/// When a search stops.
pub(crate) struct Limits {
    pub steps: usize,
    /// When two steps in turn gain less than this.
    pub tolerance: f64,
    /// When at its recent pace it could not get below this.
    pub rival: f64,
}

layout! {
    /// The curvature's factor, on top of a [`Search`].
    pub(crate) struct Damped(n: usize) {
        factor: Eight<f64> = [factor_len(panels(n))],
        rows: Row<f64> = [padded(n)],
        column: Eight<f64> = [panels(n)],
        /// 1 for each variable that may move, and 0 for one held by a bound.
        free: f64 = [n],
    }
}

impl Damped<'_> {
    /// Moves `search.x` downhill until one of the limits is met.
    pub fn minimise<O: Objective>(
        &mut self,
        level: Level,
        search: &mut Search<'_>,
        objective: &mut O,
        Limits { steps, tolerance, rival }: Limits,
    ) -> (Found, O::Detail) {
        search.confine();
        search.step.fill(0.0);
        let (mut value, mut detail) = objective.value(search.x);
        let (mut damping, mut stalls, mut pace) = (1.0, 0, 0.0_f64);
        for step in 0..steps {
            if !value.is_finite() {
                break;
            }
            search.change.copy_from_slice(search.gradient);
            objective.slopes(search.gradient, search.curvature);
            search.match_last_step();
            for (index, free) in self.free.iter_mut().enumerate() {
                let bound =
                    if search.gradient[index] > 0.0 { &search.lower } else { &search.upper };
                *free = f64::from(search.x[index] != bound[index]);
            }
            let mut lower = None;
            for _ in 0..MAX_REJECTIONS {
                let promise = self.propose(level, search, damping);
                if (0.0..0.1 * tolerance).contains(&promise) {
                    break;
                }
                let trial = (promise > 0.0).then(|| objective.value(search.trial));
                let gain = trial.map_or(-1.0, |trial| (value - trial.0) / promise);
                damping = match gain {
                    0.6.. => damping * 0.3,
                    0.25.. => damping,
                    0.0.. => 2.0 * damping + 0.1,
                    _ => 4.0 * damping + search.mean_bend() * 0.5,
                };
                if gain > 0.0 {
                    lower = trial;
                    break;
                }
            }
            let Some(lower) = lower else { return (Found { value, converged: true }, detail) };
            let gain = value - lower.0;
            (stalls, pace) = (if gain < tolerance { stalls + 1 } else { 0 }, gain.max(0.5 * pace));
            (value, detail) = lower;
            search.x.copy_from_slice(search.trial);
            if stalls == 2 || (step >= LEAST_STEPS && value - HORIZON * pace > rival) {
                return (Found { value, converged: true }, detail);
            }
        }
        (Found { value, converged: false }, detail)
    }

    /// Factorises the free variables' curvature, with `extra(index)` added to its diagonal.
    fn factorise(&mut self, level: Level, curvature: &[f64], extra: impl Fn(usize) -> f64) -> bool {
        let (n, free) = (self.free.len(), &*self.free);
        linalg::factorise(level, n, 0.0, self.factor, self.rows, |first, rows| {
            rows.fill([0.0; _]);
            for (i, (row, entries)) in rows.iter_mut().zip(curvature.chunks_exact(n)).enumerate() {
                for (lane, (entry, other)) in
                    row.iter_mut().zip(entries[first..].iter().zip(&free[first..]))
                {
                    *lane = entry * free[i] * other;
                }
                if let Some(diagonal) = i.checked_sub(first).map(|lane| &mut row[lane]) {
                    *diagonal += 1e-12 * *diagonal + (1.0 - free[i]) + extra(i);
                }
            }
        })
    }

    /// Sets `step` and `trial`, and returns the decrease that the quadratic model promises, or a
    /// negative number if more damping is needed.
    fn propose(&mut self, level: Level, search: &mut Search<'_>, damping: f64) -> f64 {
        let extra = |index: usize| damping + search.gradient[index].abs() / STRIDE;
        if !self.factorise(level, search.curvature, extra) {
            return -1.0;
        }
        self.column.fill([0.0; PANEL]);
        let slopes = search.gradient.iter().zip(&*self.free);
        self.column
            .as_flattened_mut()
            .iter_mut()
            .zip(slopes)
            .for_each(|(b, (slope, free))| *b = -slope * free);
        column::forward(level, self.factor, &[], self.column);
        column::backward(level, self.factor, self.column);
        for (index, step) in self.column.as_flattened()[..self.free.len()].iter().enumerate() {
            search.trial[index] =
                (search.x[index] + step).min(search.upper[index]).max(search.lower[index]);
            search.step[index] = search.trial[index] - search.x[index];
        }
        -linalg::vector::dot(level, search.step, search.gradient) - 0.5 * search.bend_along_step()
    }

    /// After `minimise`: calls `visit(index, variance)` for each free variable, with its entry on
    /// the diagonal of the inverse curvature.
    pub fn variances(
        &mut self,
        level: Level,
        search: &Search<'_>,
        mut visit: impl FnMut(usize, f64),
    ) {
        let factorised = self.factorise(level, search.curvature, |_| 1e-6);
        for index in (0..self.free.len()).filter(|&index| self.free[index] > 0.0) {
            self.column.fill([0.0; PANEL]);
            if factorised {
                self.column.as_flattened_mut()[index] = 1.0;
                column::forward(level, self.factor, &[], self.column);
            }
            let solved = self.column.as_flattened();
            visit(index, linalg::vector::dot(level, solved, solved));
        }
    }
}

impl Search<'_> {
    /// The curvature's quadratic form in `step`.
    fn bend_along_step(&self) -> f64 {
        let rows = self.curvature.chunks_exact(self.step.len()).zip(&*self.step);
        rows.map(|(row, step)| step * super::dot(row, self.step)).sum()
    }

    /// The curvature in the direction of `step`.
    fn mean_bend(&self) -> f64 {
        (self.bend_along_step() / super::dot(self.step, self.step)).max(0.0)
    }
}
