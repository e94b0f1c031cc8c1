//! The estimators. Each statistic is a function of the means, over rows, of a few terms.
//!
//! An output's terms are its level and square, and then those of each factor.

use super::{Method, Shape};

/// A spread below this share of the mean is only rounding.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Some rows of one output.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    /// Every output of every run.
    pub y: &'a [f64],
    pub output: usize,
    pub origin: f64,
    /// Morris steps, with `stride` between rows.
    pub steps: &'a [f64],
    pub stride: usize,
}

/// One output's sums over rows of this total weight.
pub(super) struct Sums<F> {
    pub weight: f64,
    pub origin: f64,
    pub of_term: F,
}

impl Shape {
    const fn factor_terms(self) -> usize {
        if matches!(self.method, Method::MainEffects) { self.points } else { 3 }
    }

    pub(super) const fn factor_statistics(self) -> usize {
        if matches!(self.method, Method::Sobol) { 2 } else { self.factor_terms() }
    }

    pub(super) const fn output_terms(self) -> usize {
        self.factors().saturating_mul(self.factor_terms()).saturating_add(2)
    }

    /// The terms of every output, after one for the weight.
    pub(super) const fn terms(self) -> usize {
        self.outputs.saturating_mul(self.output_terms()).saturating_add(1)
    }

    /// Shows `visit` each row's number and its value of one term.
    #[inline(always)]
    pub(super) fn each_term(self, term: usize, rows: Rows<'_>, mut visit: impl FnMut(usize, f64)) {
        let own = term.saturating_sub(2);
        let (factor, kind) = (own / self.factor_terms(), own % self.factor_terms());
        let changed = self.base_runs() + if self.factor_runs() == 1 { factor } else { own };
        let places = [0, self.base_runs() - 1, changed].map(|run| run * self.outputs + rows.output);
        for (row, y) in rows.y.chunks_exact(self.row_runs() * self.outputs).enumerate() {
            let (a, b) = (y[places[0]] - rows.origin, y[places[1]] - rows.origin);
            let change = y[places[2]] - y[places[0]];
            let slope = || change / rows.steps[row * rows.stride + factor];
            let value = match (term, self.method, kind) {
                (0, ..) => 0.5 * (a + b),
                (1, ..) => 0.5 * (a * a + b * b),
                (_, Method::MainEffects, _) | (_, Method::Sobol, 0) => change,
                (_, Method::Sobol, 1) => b * change,
                (_, Method::Sobol, _) => 0.5 * change * change,
                (_, Method::Morris, 0) => slope(),
                (_, Method::Morris, 1) => slope().abs(),
                (_, Method::Morris, _) => slope() * slope(),
            };
            visit(row, value);
        }
    }
}

impl<F: Fn(usize) -> f64> Sums<F> {
    fn mean_of(&self, term: usize) -> f64 {
        (self.of_term)(term) / self.weight
    }

    /// The output's mean and variance. The variance of a constant is exactly 0.
    pub fn moments(&self) -> (f64, f64) {
        let level = self.mean_of(0);
        let (mean, variance) = (self.origin + level, self.mean_of(1) - level * level);
        (mean, if variance > (ROUNDING * mean) * (ROUNDING * mean) { variance } else { 0.0 })
    }

    /// One of a factor's statistics. The first-order index is Saltelli's estimator, centred, and
    /// the total is Jansen's.
    pub fn statistic(&self, shape: Shape, factor: usize, which: usize) -> f64 {
        let own = |term| self.mean_of(2 + factor * shape.factor_terms() + term);
        match (shape.method, which) {
            (Method::Sobol, _) => match self.moments().1 {
                0.0 => 0.0,
                variance if which == 0 => (own(1) - self.mean_of(0) * own(0)) / variance,
                variance => own(2) / variance,
            },
            (Method::Morris, 2) => {
                let spread = (own(2) - own(0) * own(0)).max(0.0);
                libm::sqrt(spread * self.weight / (self.weight - 1.0))
            }
            _ => own(which),
        }
    }
}
