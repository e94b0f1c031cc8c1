//! Gradients by central differences.
//!
//! Once the metric is fixed, so are the steps. The force is then a function of the position alone,
//! which is all that NUTS needs to be exact: an error in it costs only speed.

use super::{Vectors, Walker, values};

/// The step, as a share of the parameter's scale. Central differences are exact for a Gaussian, so
/// it can be long enough to ride over a solver's tolerance.
const SHARE: f64 = 1e-3;

/// The two ends of the difference at `z`.
fn ends(z: f64, scale: f64) -> [f64; 2] {
    let step = (SHARE * scale).max(16.0 * f64::EPSILON * z.abs());
    [z - step, z + step]
}

impl Walker<'_> {
    /// Follows the trial, which starts `inputs`, by a pair of points for each parameter.
    pub(super) fn surround(&mut self, inputs: &mut [f64]) -> usize {
        let (dim, prior) = (self.shape.parameters, self.ground.prior);
        let (Vectors { trial, scale, .. }, (centre, pairs)) =
            (self.named(), inputs.split_at_mut(dim));
        let (trial, scale) = (trial.as_flattened(), scale.as_flattened());
        for (index, (prior, pair)) in prior.marginals().zip(pairs.chunks_mut(2 * dim)).enumerate() {
            for (x, z) in pair.chunks_exact_mut(dim).zip(ends(trial[index], scale[index])) {
                x.copy_from_slice(centre);
                x[index] = prior.from_real(z).0.clamp(f64::MIN, f64::MAX);
            }
        }
        2 * dim + 1
    }

    /// Writes the trial's slope. Beside a point with no density the difference is one-sided.
    pub(super) fn differentiate(&mut self, answers: &[f64]) {
        let dim = self.shape.parameters;
        *self.failed += answers.iter().filter(|value| value.is_nan()).count() as u64;
        let Vectors { trial, scale, rest, .. } = self.named();
        let (trial, scale, slopes) =
            (trial.as_flattened(), scale.as_flattened(), values(rest, dim));
        slopes.fill(0.0);
        for (index, (slope, pair)) in
            slopes.iter_mut().zip(answers[1..].chunks_exact(2)).enumerate()
        {
            let ends = ends(trial[index], scale[index]);
            let [low, high] = [0, 1].map(|end| match pair[end].is_finite() {
                true => (ends[end], pair[end]),
                false => (trial[index], answers[0]),
            });
            let found = (high.1 - low.1) / (high.0 - low.0);
            *slope = if found.is_finite() { found } else { 0.0 };
        }
    }
}
