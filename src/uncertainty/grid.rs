//! Thresholds for plotting a distribution function.

use crate::design::{Prior, parameters, sobol_through};
use crate::emulator::{Of, Surrogate};
use crate::error::{check_columns, check_count, check_length};
use crate::memory::layout;
use crate::posterior::words_around;
use crate::{Result, Workspace};

const POINTS: usize = 512;

layout! {
    struct Scratch(size: (usize, usize)) {
        x: f64 = [POINTS, size.0],
        y: f64 = [POINTS, size.1],
    }
}

/// Scratch for [`thresholds`].
pub fn thresholds_words(emulator: &dyn Surrogate) -> usize {
    words_around(emulator, Scratch::words((emulator.dim(), emulator.outputs())), 0)
}

/// Writes a column of evenly spaced values for each output, which spans nearly all of its
/// distribution with a margin, so that an atom at either end shows as a step.
pub fn thresholds(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    priors: &[impl Prior],
    out: &mut [f64],
) -> Result<()> {
    let (dim, outputs) = (emulator.dim(), emulator.outputs());
    check_length("priors", parameters(priors), dim)?;
    let count = check_columns("thresholds", out.len(), outputs)?;
    check_count("the number of thresholds", count as u64, 2, usize::MAX)?;
    work.require(thresholds_words(emulator))?;
    let (own, mut work) = work.split(Scratch::words((dim, outputs)))?;
    let scratch = Scratch::carve(own, (dim, outputs));
    sobol_through(priors, 0, 0, scratch.x)?;
    for (end, p, extreme) in [(0, 0.1, f64::min as fn(f64, f64) -> f64), (1, 0.9, f64::max)] {
        emulator.quantile(&mut work, Of::Run, p, scratch.x, scratch.y)?;
        for (output, column) in out.chunks_exact_mut(count).enumerate() {
            let values = scratch.y[output..].iter().step_by(outputs);
            column[end] = values.copied().fold(scratch.y[output], extreme);
        }
    }
    for column in out.chunks_exact_mut(count) {
        let (low, high) = (column[0], column[1]);
        let margin = match (0.05 * (high - low)).max(1e-9 * low.abs()) {
            0.0 => 1.0,
            margin => margin,
        };
        let step = (high - low + 2.0 * margin) / (count - 1) as f64;
        column.iter_mut().zip(0..).for_each(|(cut, at)| *cut = low - margin + step * f64::from(at));
    }
    Ok(())
}
