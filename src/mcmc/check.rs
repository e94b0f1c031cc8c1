//! Checking a model's gradient against its own values.
//!
//! No one step suits every model, so each derivative is compared with central differences over
//! steps from 10⁻² to 10⁻¹² of the parameter. A wrong derivative agrees with none of them.

use crate::Result;
use crate::error::{check_count, check_length};
use crate::real::check_finite;

const STEPS: [f64; 6] = [1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12];
/// The points that the check needs for each parameter.
pub const CHECK_POINTS: usize = 2 * STEPS.len();
/// The largest relative error that passes.
const TOLERANCE: f64 = 1e-3;

/// The verdict on a gradient.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GradientCheck {
    /// Whether every relative error is at most 0.001.
    pub agrees: bool,
    /// The parameter with the largest error.
    pub parameter: usize,
    /// That error, beyond what rounding explains, from 0 to 2. It is +∞ if the derivative, or
    /// every difference, is not finite.
    pub error: f64,
}

fn ends(x: f64, step: f64) -> [f64; 2] {
    let step = step * if x == 0.0 { 1.0 } else { x.abs() };
    [x - step, x + step]
}

/// Writes the [`CHECK_POINTS`] columns for each parameter at which to evaluate the model.
pub fn gradient_points(x: &[f64], points: &mut [f64]) -> Result<()> {
    let dim = check_count("dim", x.len() as u64, 1, usize::MAX)?;
    check_finite("x", x)?;
    check_length("points", points.len(), dim.saturating_mul(dim).saturating_mul(CHECK_POINTS))?;
    for (column, point) in points.chunks_exact_mut(dim).enumerate() {
        let index = column / CHECK_POINTS;
        point.copy_from_slice(x);
        point[index] = ends(x[index], STEPS[column % CHECK_POINTS / 2])[column % 2];
    }
    Ok(())
}

/// Compares the model's `gradient` at `x` with its `values` at [`gradient_points`], and writes the
/// best numerical gradient in `estimates`.
pub fn check_gradient(
    x: &[f64],
    gradient: &[f64],
    values: &[f64],
    estimates: &mut [f64],
) -> Result<GradientCheck> {
    let dim = check_count("dim", x.len() as u64, 1, usize::MAX)?;
    check_finite("x", x)?;
    check_length("gradient", gradient.len(), dim)?;
    check_length("values", values.len(), dim.saturating_mul(CHECK_POINTS))?;
    check_length("estimates", estimates.len(), dim)?;
    let mut worst = GradientCheck { agrees: true, parameter: 0, error: 0.0 };
    for (parameter, values) in values.chunks_exact(CHECK_POINTS).enumerate() {
        let error;
        (estimates[parameter], error) = compare(x[parameter], gradient[parameter], values);
        if error > worst.error {
            worst = GradientCheck { agrees: error <= TOLERANCE, parameter, error };
        }
    }
    Ok(worst)
}

/// The numerical derivative, and the relative error of the one given.
fn compare(x: f64, given: f64, values: &[f64]) -> (f64, f64) {
    // Each difference, with the error that rounding alone may have put in it.
    let differences: [_; STEPS.len()] = core::array::from_fn(|index| {
        let ([low, high], pair) = (ends(x, STEPS[index]), &values[2 * index..]);
        let rounding = 16.0 * f64::EPSILON * pair[0].abs().max(pair[1].abs());
        ((pair[1] - pair[0]) / (high - low), rounding / (high - low))
    });
    // The best is the one that is nearest its shorter neighbour, rounding included.
    let doubts =
        differences.windows(2).map(|pair| (pair[0], (pair[0].0 - pair[1].0).abs() + pair[0].1));
    let best = doubts.filter(|(_, doubt)| doubt.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1));
    let Some(((found, _), doubt)) = best else { return (f64::NAN, f64::INFINITY) };
    let excess = (found - given).abs() - 2.0 * doubt;
    match excess {
        _ if !given.is_finite() => (found, f64::INFINITY),
        ..=0.0 => (found, 0.0),
        _ => (found, excess / found.abs().max(given.abs())),
    }
}
