//! The covariances that the choice rests on. A **layer** is one weighted covariance matrix of the
//! reference points and the candidates.
//!
//! A few outputs with exact covariances get a layer each. Otherwise one layer pools all the
//! outputs, and is estimated from realisations.

use crate::emulator::Surrogate;
use crate::linalg::vector::all_finite;
use crate::memory::layout;
use crate::posterior::{
    Marginals, buffer_len, each_realisation, exact_covariance, sample_covariance,
};
use crate::rng::Stream;
use crate::{Result, Workspace, ensure};

const MAX_LAYERS: usize = 8;
const DRAWS: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub dim: usize,
    pub outputs: usize,
    pub reference: usize,
    /// The reference points and then the candidates.
    pub points: usize,
}

impl Plan {
    const fn layers(self) -> usize {
        if self.outputs <= MAX_LAYERS { self.outputs } else { 1 }
    }
}

layout! {
    pub(super) struct Scratch(plan: Plan) {
        x: f64 = [plan.points, plan.dim],
        marginals: f64 = [3, plan.points, plan.outputs],
        weights: f64 = [plan.outputs],
        matrices: f64 = [plan.layers(), plan.points, plan.points],
        noise: f64 = [plan.layers(), plan.points],
        /// Each variance before any pick.
        initial: f64 = [plan.layers(), plan.points],
        column: f64 = [plan.points],
        picked: u32 = [plan.points],
        draws: f64 = [buffer_len(plan.points.saturating_mul(plan.outputs), DRAWS)],
        deviations: f64 = [plan.points, DRAWS],
    }
}

impl Scratch<'_> {
    /// Builds the layers for the points in `x`, and returns their number.
    pub fn fill(
        &mut self,
        emulator: &dyn Surrogate,
        work: &mut Workspace<'_>,
        plan: Plan,
        stream: &mut Stream,
    ) -> Result<usize> {
        let (Plan { outputs, points, .. }, size) = (plan, plan.points * plan.points);
        let marginals = Marginals::predict(emulator, work, self.x, self.marginals)?;
        for (output, weight) in self.weights.iter_mut().enumerate() {
            *weight = weigh(&marginals, plan, output);
        }
        let mut exact = plan.layers() == outputs;
        for (output, matrix) in self.matrices.chunks_exact_mut(size).enumerate() {
            exact =
                exact && exact_covariance(emulator, work, (output, self.x), self.column, matrix)?;
            matrix.iter_mut().for_each(|entry| *entry *= self.weights[output]);
        }
        if !exact {
            // Random signs cancel the terms between outputs, which leaves the weighted sum.
            let mut signs = Stream::new(stream.word(), 0);
            self.deviations.fill(0.0);
            each_realisation(emulator, work, (self.x, stream), (DRAWS, self.draws), |draw, y| {
                for (output, &weight) in self.weights.iter().enumerate() {
                    let scale = libm::sqrt(weight).copysign(signs.uniform::<f64>() - 0.5);
                    let series = self.deviations.chunks_exact_mut(DRAWS);
                    for (series, at) in series.zip((output..).step_by(outputs)) {
                        series[draw] += scale * (y[at] - marginals.mean[at]);
                    }
                }
            })?;
            sample_covariance(work.level, self.deviations, DRAWS, self.matrices);
        }
        let layers = if exact { outputs } else { 1 };
        self.noise.fill(0.0);
        for (at, noise) in marginals.noise.iter().enumerate() {
            let (point, output) = (at / outputs, at % outputs);
            self.noise[output % layers * points + point] += self.weights[output] * noise;
        }
        for (at, initial) in self.initial[..layers * points].iter_mut().enumerate() {
            *initial = self.matrices[at * points + at % points];
        }
        let finite = all_finite(work.level, &self.initial[..layers * points]);
        ensure!(finite, Numerical, "the emulator overflows this far from its runs");
        Ok(layers)
    }
}

/// One over an output's variance under the priors, the emulator's own included; 0 for a constant.
fn weigh(marginals: &Marginals<'_>, plan: Plan, output: usize) -> f64 {
    let places = (output..).step_by(plan.outputs).take(plan.reference);
    let (origin, count) = (marginals.mean[output], plan.reference as f64);
    let centre = places.clone().map(|at| marginals.mean[at] - origin).sum::<f64>() / count;
    let terms = places.map(|at| {
        let gap = marginals.mean[at] - origin - centre;
        gap * gap + marginals.variance[at]
    });
    let (variance, rounding) = (terms.sum::<f64>() / count, 16.0 * f64::EPSILON * origin);
    if variance > (rounding * rounding).max(1e-300) { 1.0 / variance } else { 0.0 }
}
