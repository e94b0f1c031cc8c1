//! Emulators of many outputs, which `docs/many-outputs.md` compares.

mod each;
mod independent;
mod join;
mod names;

pub use independent::Independent;
pub use names::Names;

use crate::error::{check_columns, check_count, check_length};
use crate::real::check_finite;
use crate::{Result, ensure, gp};

/// The most outputs.
pub const MAX_OUTPUTS: usize = 100_000_000;

/// The number of points in `x`, once each named result is known to have `outputs` for each.
fn check_results(
    (dim, outputs): (usize, usize),
    x: &[f64],
    results: &[(&'static str, usize)],
) -> Result<usize> {
    let points = check_columns("x", x.len(), dim)?;
    for &(name, length) in results {
        check_length(name, length, points.saturating_mul(outputs))?;
    }
    check_finite("x", x).map(|()| points)
}

/// Writes `values` into row `row` of a matrix whose columns have `rows` entries.
fn set_row(matrix: &mut [f64], rows: usize, row: usize, values: impl IntoIterator<Item = f64>) {
    matrix.chunks_exact_mut(rows).zip(values).for_each(|(column, value)| column[row] = value);
}

/// Row `row` of a matrix whose columns have `rows` entries.
fn row_of(matrix: &[f64], rows: usize, row: usize) -> impl Iterator<Item = f64> + Clone {
    matrix.chunks_exact(rows).map(move |column| column[row])
}

/// The numbers of runs and outputs in some training data, whose inputs must be finite.
fn check_runs(shape: gp::Shape, x: &[f64], y: &[f64]) -> Result<(usize, usize)> {
    let runs = check_results((shape.check()?.dim, 0), x, &[])?;
    check_count("the number of runs", runs as u64, 1, shape.capacity)?;
    let whole = y.len().is_multiple_of(runs);
    ensure!(
        whole,
        Shape,
        "y holds {} values, which is not a column for each of {} runs",
        y.len(),
        runs
    );
    Ok((runs, check_count("outputs", (y.len() / runs) as u64, 1, MAX_OUTPUTS)?))
}
