//! Toy simulators with known posteriors.

use crate::checks::follows;
use crate::support::{Row, table};
use emuq::Level;
use emuq::dist::Dist;
use emuq::protocol::Request;

/// What the cubic toy observed. Its posterior has three modes.
pub const CUBIC_OBSERVED: [f64; 1] = [2.0];

pub fn cubic_prior() -> [Dist; 1] {
    [Dist::uniform(-10.0, 10.0).unwrap()]
}

/// The cubic toy's output, given a standard normal draw.
pub fn cubic_at(theta: f64, noise: f64) -> f64 {
    2.0 * (theta + 2.0) * theta * (theta - 2.0) + (0.1 + theta * theta).sqrt() * noise
}

pub fn cubic(request: &mut Request<'_, f64>) {
    request.runs.normals(Level::best(), 0, request.output);
    request.output.iter_mut().zip(request.input).for_each(|(x, &theta)| *x = cubic_at(theta, *x));
}

/// The `acceptance`, `evidence`, `mean` and `sd` of a case, such as `eps1` or `exact`.
pub fn cubic_summary(case: &str) -> Row {
    table("abc_summary").into_iter().find(|row| row.text("case") == case).unwrap()
}

/// The points of a case's posterior CDF.
pub fn cubic_cdf(case: &str) -> Vec<(f64, f64)> {
    table("abc_cdf").iter().map(|row| (row.number("theta"), row.number(case))).collect()
}

/// Whether draws that are about independent follow a case's posterior.
pub fn has_cubic_cdf(case: &str, draws: &[f64]) -> bool {
    follows(draws, cubic_cdf(case))
}
