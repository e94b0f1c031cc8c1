//! One output's covariance at a set of points, and what is left of it once a point is run.

use crate::emulator::{Of, Surrogate};
use crate::linalg::vector::{add_scaled, dot};
use crate::{ErrorKind, Level, Result, Workspace};

/// Each output's distribution at each point alone.
pub(crate) struct Marginals<'a> {
    pub mean: &'a mut [f64],
    /// The function's variance.
    pub variance: &'a mut [f64],
    /// What a run's noise adds to it.
    pub noise: &'a mut [f64],
}

impl<'a> Marginals<'a> {
    /// Predicts into `memory`, which has three values for each output at each point.
    pub fn predict(
        emulator: &dyn Surrogate,
        work: &mut Workspace<'_>,
        x: &[f64],
        memory: &'a mut [f64],
    ) -> Result<Self> {
        let (mean, rest) = memory.split_at_mut(memory.len() / 3);
        let (variance, noise) = rest.split_at_mut(mean.len());
        emulator.predict(work, Of::Run, x, mean, noise)?;
        emulator.predict(work, Of::Function, x, mean, variance)?;
        noise.iter_mut().zip(&*variance).for_each(|(run, own)| *run = (*run - own).max(0.0));
        Ok(Self { mean, variance, noise })
    }
}

/// Writes an output's covariance, and says whether this kind of emulator has one to give.
pub(crate) fn exact_covariance(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    (output, x): (usize, &[f64]),
    mean: &mut [f64],
    matrix: &mut [f64],
) -> Result<bool> {
    match emulator.covariance_of(work, output, x, mean, matrix) {
        Err(error) if error.kind() == ErrorKind::State => Ok(false),
        result => result.map(|()| true),
    }
}

/// The covariance of points that each have `draws` consecutive deviations from their mean.
pub(crate) fn sample_covariance(level: Level, deviations: &[f64], draws: usize, out: &mut [f64]) {
    let order = deviations.len() / draws;
    for (i, own) in deviations.chunks_exact(draws).enumerate() {
        for (j, other) in deviations.chunks_exact(draws).take(i + 1).enumerate() {
            let value = dot(level, own, other) / draws as f64;
            (out[i * order + j], out[j * order + i]) = (value, value);
        }
    }
}

/// Conditions a covariance matrix on a run at `point` whose variance, noise included, is
/// `variance`. `column` gets every point's covariance with that run, over the run's sd.
pub(crate) fn condition(
    level: Level,
    matrix: &mut [f64],
    (point, variance): (usize, f64),
    column: &mut [f64],
) {
    let (order, reciprocal) = (column.len(), 1.0 / libm::sqrt(variance));
    column.iter_mut().zip(&matrix[point * order..]).for_each(|(to, from)| *to = from * reciprocal);
    for (row, &own) in matrix.chunks_exact_mut(order).zip(&*column) {
        add_scaled(level, -own, column, row);
    }
}
