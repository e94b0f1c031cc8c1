//! How the errors at held-out runs relate to each other, from a subset of the runs.

use super::Pivoted;
use super::report::{Dependence, bounded};
use crate::emulator::Surrogate;
use crate::memory::layout;
use crate::posterior::{
    Marginals, buffer_len, condition, each_realisation, exact_covariance, sample_covariance,
};
use crate::rng::{Purpose, Stream};
use crate::{Level, Result, Workspace};

/// The least size of the subset.
const SUBSET: usize = 256;
/// Without a covariance, correlations are estimated from this many draws at this many points.
const DRAWS: usize = 128;
const DRAWN: usize = 48;
/// A run with less than this share of its variance left would only test the rounding.
const SPENT: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    dim: usize,
    outputs: usize,
    /// The runs in the subset.
    pub points: usize,
    /// Those of them that draws are made at.
    drawn: usize,
}

impl Plan {
    pub fn new(emulator: &dyn Surrogate, n: usize, pivots: usize) -> Self {
        let points = n.min(pivots.max(SUBSET));
        Self { dim: emulator.dim(), outputs: emulator.outputs(), points, drawn: points.min(DRAWN) }
    }
}

layout! {
    pub(super) struct Joint(plan: Plan) {
        /// The subset's runs, in random order.
        chosen: u64 = [plan.points],
        x: f64 = [plan.points, plan.dim],
        marginals: f64 = [3, plan.points, plan.outputs],
        matrix: f64 = [plan.points, plan.points],
        column: f64 = [plan.points],
        /// Each run's variance before any conditioning; 0 once it is out of play.
        variance: f64 = [plan.points],
        residual: f64 = [plan.points],
        draws: f64 = [buffer_len(plan.drawn * plan.outputs, DRAWS)],
        deviations: f64 = [plan.outputs, plan.drawn, DRAWS],
    }
}

impl<'m> Joint<'m> {
    /// Shows `visit` each output's dependence, and writes its pivoted errors if it has any.
    pub fn each_output(
        emulator: &dyn Surrogate,
        work: &mut Workspace<'_>,
        (memory, plan): (&'m mut [u64], Plan),
        (x, scores): (&[f64], &[f64]),
        pivoted: Pivoted<'_>,
        mut visit: impl FnMut(usize, Dependence),
    ) -> Result<()> {
        let (mut joint, Plan { dim, outputs, points, drawn }) = (Self::carve(memory, plan), plan);
        let mut stream = Stream::keyed(0, Purpose::Validation, 0);
        joint.choose(&mut stream, x, dim);
        let marginals =
            Marginals::predict(emulator, work, joint.x, core::mem::take(&mut joint.marginals))?;
        let (pivots, mut has_draws) = (pivoted.errors.len() / outputs, false);
        pivoted.errors.fill(0.0);
        pivoted.order.fill(0);
        for output in 0..outputs {
            let exact =
                exact_covariance(emulator, work, (output, joint.x), joint.column, joint.matrix)?;
            if !exact && !core::mem::replace(&mut has_draws, true) {
                let (at, room) =
                    ((&joint.x[..drawn * dim], &mut stream), (DRAWS, &mut *joint.draws));
                each_realisation(emulator, work, at, room, |draw, y| {
                    for (at, (y, mean)) in y.iter().zip(&*marginals.mean).enumerate() {
                        let series = at % outputs * drawn + at / outputs;
                        joint.deviations[series * DRAWS + draw] = y - mean;
                    }
                })?;
            }
            let order = if exact { points } else { drawn };
            if !exact {
                let own = &joint.deviations[output * drawn * DRAWS..][..drawn * DRAWS];
                sample_covariance(work.level, own, DRAWS, joint.matrix);
            }
            for point in 0..order {
                let diagonal = &mut joint.matrix[point * order + point];
                *diagonal += marginals.noise[point * outputs + output];
                let score = scores[joint.chosen[point] as usize * outputs + output];
                (joint.variance[point], joint.residual[point]) = match *diagonal {
                    variance if variance > 0.0 && variance.is_finite() && !score.is_nan() => {
                        (variance, bounded(score) * libm::sqrt(variance))
                    }
                    _ => (0.0, 0.0),
                };
            }
            let mut found = joint.correlations(order);
            if exact {
                let own = output * pivots..(output + 1) * pivots;
                let errors = &mut pivoted.errors[own.clone()];
                let runs = &mut pivoted.order[own];
                found.pivots = joint.pivot(work.level, errors, runs);
                let score = |&run: &u64| bounded(scores[run as usize * outputs + output]);
                found.unrelated = runs[..found.pivots].iter().map(score).map(|z| z * z).sum();
                found.mahalanobis = errors.iter().map(|error| error * error).sum();
            } else {
                // Chance alone gives sample correlations this mean square, less under noise.
                let share = |point: usize| {
                    let at = point * outputs + output;
                    let total = marginals.variance[at] + marginals.noise[at];
                    if total > 0.0 { marginals.variance[at] / total } else { 0.0 }
                };
                let share = (0..drawn).map(share).sum::<f64>() / drawn as f64;
                found.square -= share * share / DRAWS as f64;
            }
            visit(output, found);
        }
        Ok(())
    }

    /// A reservoir sample. An even stride would fall in step with a grid or a Sobol' sequence.
    fn choose(&mut self, stream: &mut Stream, x: &[f64], dim: usize) {
        for run in 0..x.len() / dim {
            let place = stream.below(run + 1);
            if run < self.chosen.len() {
                self.chosen[run] = run as u64;
                self.chosen.swap(run, place);
            } else if let Some(slot) = self.chosen.get_mut(place) {
                *slot = run as u64;
            }
        }
        for (point, &run) in self.x.chunks_exact_mut(dim).zip(&*self.chosen) {
            point.copy_from_slice(&x[run as usize * dim..][..dim]);
        }
    }

    fn correlations(&mut self, order: usize) -> Dependence {
        for (reciprocal, &variance) in self.column.iter_mut().zip(&self.variance[..order]) {
            *reciprocal = if variance > 0.0 { 1.0 / libm::sqrt(variance) } else { 0.0 };
        }
        let (mut sum, mut squares) = (0.0, 0.0);
        for (i, row) in self.matrix.chunks_exact(order).take(order).enumerate() {
            for (covariance, other) in row[..i].iter().zip(&*self.column) {
                let correlation = covariance * self.column[i] * other;
                (sum, squares) = (sum + correlation, squares + correlation * correlation);
            }
        }
        let live = self.variance[..order].iter().filter(|&&variance| variance > 0.0).count();
        let pairs = (live * live.saturating_sub(1) / 2).max(1) as f64;
        Dependence { correlation: sum / pairs, square: squares / pairs, ..Dependence::default() }
    }

    /// Takes the run with the most variance left, again and again. Returns how many it took.
    fn pivot(&mut self, level: Level, errors: &mut [f64], runs: &mut [u64]) -> usize {
        let order = self.chosen.len();
        for (step, (error, run)) in errors.iter_mut().zip(runs).enumerate() {
            let left = (0..order).map(|point| (point, self.matrix[point * order + point]));
            let live = left.filter(|&(point, left)| {
                self.variance[point] > 0.0 && left > SPENT * self.variance[point]
            });
            let Some((point, left)) = live.max_by(|a, b| a.1.total_cmp(&b.1)) else { return step };
            (*error, *run) = (self.residual[point] / libm::sqrt(left), self.chosen[point]);
            condition(level, self.matrix, (point, left), self.column);
            self.residual.iter_mut().zip(&*self.column).for_each(|(r, own)| *r -= own * *error);
            self.variance[point] = 0.0;
        }
        errors.len()
    }
}
