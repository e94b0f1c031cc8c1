//! The score that allows for correlation between outputs.

use crate::error::{Fact, check_columns, check_count, check_length};
use crate::linalg::{Eight, PANEL};
use crate::memory::layout;
use crate::real::{check_finite, check_not_negative};
use crate::simd::{Lanes, dispatch};
use crate::{Result, Workspace, ensure, error};

const MAX_CORRELATED: usize = 1000;

/// The emulators' uncertainty at each point.
#[derive(Clone, Copy)]
pub enum EmulatorCovariance<'a> {
    /// A variance for each output, from independent emulators.
    Diagonal(&'a [f64]),
    /// A whole matrix.
    Full(&'a [f64]),
}

layout! {
    struct Scratch(outputs: usize) {
        /// A packed lower triangle for each of eight points, with the gaps as one more row.
        rows: Eight<f64> = [outputs.saturating_add(1).saturating_mul(outputs.saturating_add(2)) / 2],
    }
}

/// Scratch for [`multivariate_implausibility`].
pub const fn multivariate_words(outputs: usize) -> usize {
    Workspace::padded(Scratch::words(outputs))
}

/// `(z − m)' V⁻¹ (z − m)` for each column `m` of `mean`, where `V` is the emulators' covariance
/// plus `errors`, that of observation error and discrepancy together.
///
/// Compare it with a χ² quantile on as many degrees of freedom as there are outputs.
pub fn multivariate_implausibility(
    work: &mut Workspace<'_>,
    observed: &[f64],
    errors: &[f64],
    mean: &[f64],
    emulator: EmulatorCovariance<'_>,
    scores: &mut [f64],
) -> Result<()> {
    let (level, k) =
        (work.level, check_count("outputs", observed.len() as u64, 1, MAX_CORRELATED)?);
    check_length("scores", scores.len(), check_columns("mean", mean.len(), k)?)?;
    check_finite("observed", observed)?;
    check_finite("mean", mean)?;
    check_covariances("error_covariance", errors, k, 1)?;
    match emulator {
        EmulatorCovariance::Diagonal(variance) => {
            check_length("emulator_variance", variance.len(), mean.len())?;
            check_not_negative("emulator_variance", variance)
        }
        EmulatorCovariance::Full(matrices) => {
            check_covariances("emulator_variance", matrices, k, scores.len())
        }
    }?;
    let rows = Scratch::carve(work.take(Scratch::words(k))?, k).rows;
    for (group, scores) in scores.chunks_mut(PANEL).enumerate() {
        // Spare lanes repeat the last point.
        let points: [usize; PANEL] =
            core::array::from_fn(|lane| group * PANEL + lane.min(scores.len() - 1));
        let entries = (0..=k).flat_map(|i| (0..=i).map(move |j| (i, j)));
        for (lanes, (i, j)) in rows.iter_mut().zip(entries) {
            *lanes = match emulator {
                _ if j == k => [0.0; PANEL],
                _ if i == k => points.map(|point| observed[j] - mean[point * k + j]),
                EmulatorCovariance::Full(all) => {
                    points.map(|p| errors[i * k + j] + all[(p * k + i) * k + j])
                }
                EmulatorCovariance::Diagonal(all) if i == j => {
                    points.map(|p| errors[i * k + j] + all[p * k + i])
                }
                EmulatorCovariance::Diagonal(_) => [errors[i * k + j]; PANEL],
            };
        }
        dispatch!(level, f64, |zero| eliminate(zero, k, rows));
        for (lane, score) in scores.iter_mut().enumerate() {
            *score = -rows[rows.len() - 1][lane] + 0.0;
            if score.is_nan() {
                let template = "the total covariance at point {} is not positive definite";
                return Err(error!(Numerical, template, Fact::Index(points[lane])));
            }
        }
    }
    Ok(())
}

fn check_covariances(name: &'static str, matrices: &[f64], k: usize, count: usize) -> Result<()> {
    check_length(name, matrices.len(), count.saturating_mul(k * k))?;
    check_finite(name, matrices)?;
    for matrix in matrices.chunks_exact(k * k) {
        for (i, j) in (0..k).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let size = libm::sqrt(matrix[i * k + i]) * libm::sqrt(matrix[j * k + j]);
            ensure!(
                (matrix[i * k + j] - matrix[j * k + i]).abs() <= 1e-8 * size,
                Value,
                "{} is not symmetric with a diagonal of at least 0: see row {}, column {}",
                name,
                Fact::Index(i),
                Fact::Index(j)
            );
        }
    }
    Ok(())
}

/// Cholesky with a matrix in each lane, since each is too small to fill a tile. The last entry
/// becomes minus the score, or NaN if a pivot was lost to rounding.
#[inline(always)]
fn eliminate<V: Lanes<f64>>(zero: V, k: usize, rows: &mut [Eight<f64>]) {
    let start = |row: usize| row * (row + 1) / 2;
    for lane in (0..PANEL).step_by(V::LEN) {
        for i in 0..=k {
            for j in 0..=i {
                let entry = zero.load(&rows[start(i) + j][lane..]);
                let mut rest = entry;
                for (a, b) in rows[start(i)..][..j].iter().zip(&rows[start(j)..]) {
                    rest = (-zero.load(&a[lane..])).mul_add(zero.load(&b[lane..]), rest);
                }
                if j < i {
                    rest = rest * zero.load(&rows[start(j) + j][lane..]);
                } else if i < k {
                    let reciprocal = zero.splat(1.0) / rest.sqrt();
                    rest = rest.if_at_most(
                        entry * zero.splat(1e-14),
                        zero.splat(f64::NAN),
                        reciprocal,
                    );
                }
                rest.store(&mut rows[start(i) + j][lane..]);
            }
        }
    }
}
