//! Emulators of many outputs, which `docs/many-outputs.md` compares.

mod components;
pub(super) mod each;
mod independent;
mod joined;
mod shared;

pub use components::Components;
pub use independent::Independent;
pub use shared::{Shared, SharedOptions};

use super::{Plan, Surrogate};
use crate::error::{Fact, check_columns, check_count, check_length};
use crate::real::check_finite;
use crate::{Result, Workspace, ensure, gp};
use joined::Joined;

/// The most outputs.
pub const MAX_OUTPUTS: usize = crate::field::MAX_VALUES;

/// The numbers of runs and outputs in some training data, whose inputs must be finite.
fn check_runs(shape: gp::Shape, x: &[f64], y: &[f64]) -> Result<(usize, usize)> {
    let runs = check_columns("x", x.len(), Plan::new(shape).check()?.shape.dim)?;
    check_count("the number of runs", runs as u64, 1, shape.capacity)?;
    check_finite("x", x)?;
    let (length, whole) = (y.len(), y.len().is_multiple_of(runs));
    ensure!(
        whole,
        Shape,
        "y holds {} values, which is not a column for each of {} runs",
        length,
        runs
    );
    Ok((runs, check_count("outputs", (length / runs) as u64, 1, MAX_OUTPUTS)?))
}

/// The number of points in `x`, once each named result is known to have a column for each.
pub(super) fn check_results(
    emulator: &dyn Surrogate,
    x: &[f64],
    results: &[(&'static str, usize)],
) -> Result<usize> {
    let points = check_columns("x", x.len(), emulator.dim())?;
    for &(name, length) in results {
        check_length(name, length, points.saturating_mul(emulator.outputs()))?;
    }
    check_finite("x", x).map(|()| points)
}

/// The two calls of [`Surrogate`] for a kind whose `expand` writes the means, and the variances if
/// there is room for them.
macro_rules! moments_by_expanding {
    () => {
        fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
            super::check_results(self, x, &[("mean", mean.len())])?;
            self.expand(work, Of::Function, x, (mean, &mut []))
        }

        fn predict(
            &self,
            work: &mut Workspace<'_>,
            of: Of,
            x: &[f64],
            mean: &mut [f64],
            variance: &mut [f64],
        ) -> Result<()> {
            super::check_results(self, x, &[("mean", mean.len()), ("variance", variance.len())])?;
            self.expand(work, of, x, (mean, variance))
        }
    };
}
use moments_by_expanding;

/// The number of points in a joint call on `output`, for which there must be scratch.
fn check_joint(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    output: usize,
    x: &[f64],
) -> Result<usize> {
    let (points, outputs) = (check_results(emulator, x, &[])?, emulator.outputs());
    ensure!(
        output < outputs,
        Shape,
        "output is {}, but there are {}",
        Fact::Index(output),
        outputs
    );
    check_count("the number of points", points as u64, 1, gp::MAX_RUNS)?;
    work.require(emulator.joint_words(points)).map(|()| points)
}

/// The number of points in each of some draws.
pub(super) fn check_draws(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    x: &[f64],
    draws: &[f64],
) -> Result<usize> {
    let points = check_joint(emulator, work, 0, x)?;
    check_columns("draws", draws.len(), points.saturating_mul(emulator.outputs())).map(|_| points)
}

/// Writes `values` into row `row` of a matrix whose columns have `rows` entries.
fn set_row(matrix: &mut [f64], rows: usize, row: usize, values: impl IntoIterator<Item = f64>) {
    matrix.chunks_exact_mut(rows).zip(values).for_each(|(column, value)| column[row] = value);
}

/// Row `row` of a matrix whose columns have `rows` entries.
fn row_of(matrix: &[f64], rows: usize, row: usize) -> impl Iterator<Item = f64> + Clone {
    matrix.chunks_exact(rows).map(move |column| column[row])
}
