//! The mean of an acceptance kernel over a point's runs, which is unbiased for the ABC likelihood.

use super::{Comparison, Estimate, Estimator, Replication};
use crate::Level;
use crate::abc::Distance;
use crate::memory::layout;
use libm::{exp, log};

/// With fewer acceptances than this, the smoothed estimate rests on this many least distances.
const NEAREST: usize = 10;

layout! {
    pub(super) struct Scratch(shape: Replication) {
        distances: f64 = [shape.replicates],
        scale: f64 = [shape.summaries],
    }
}

impl Scratch<'_> {
    pub fn estimate(
        self,
        level: Level,
        estimator: Estimator,
        comparison: &Comparison<'_>,
        outputs: &[f64],
    ) -> Estimate {
        let (Self { distances, scale }, width) = (self, comparison.tolerance.unwrap_or(0.0));
        scale.fill(1.0);
        scale[..comparison.scale.len()].copy_from_slice(comparison.scale);
        if comparison.distance == Distance::User {
            distances.copy_from_slice(outputs);
        } else {
            comparison.distance.judge(level, (comparison.observed, scale), outputs, distances);
        }
        let failures = distances.iter_mut().filter(|distance| distance.is_nan());
        let failed = failures.map(|distance| *distance = f64::INFINITY).count();
        if estimator == Estimator::Uniform {
            return share_within(width, distances, failed);
        }
        for loss in &mut *distances {
            let ratio = *loss / width;
            *loss = if estimator == Estimator::Gaussian { 0.5 * ratio * ratio } else { ratio };
        }
        let least = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let weights = distances.iter().filter(|&&loss| loss - least < 40.0);
        let weights = weights.map(|loss| exp(least - loss));
        let (sum, squares) = weights.fold((0.0, 0.0), |(a, b), w| (a + w, b + w * w));
        let runs = distances.len() as f64;
        Estimate::new(log(sum / runs) - least, squares / (sum * sum) - 1.0 / runs, failed)
    }
}

/// The smoothed estimate takes the distribution of the least distances to be a power law, and fits
/// its exponent by maximum likelihood, with the accepted runs censored at the tolerance.
fn share_within(tolerance: f64, distances: &mut [f64], failed: usize) -> Estimate {
    let accepted = distances.iter().filter(|&&distance| distance <= tolerance).count();
    let (count, runs) = (accepted as f64, distances.len() as f64);
    let plain = Estimate::new(log(count / runs), 1.0 / count - 1.0 / runs, failed);
    let nearest = NEAREST.min(distances.len() / 4);
    if accepted >= nearest {
        return plain;
    }
    let (least, &mut next, _) = distances.select_nth_unstable_by(nearest, f64::total_cmp);
    let depth: f64 = least.iter().map(|distance| log(next / distance.max(tolerance))).sum();
    let missed = (nearest - accepted) as f64;
    let fall = missed / depth * log(next / tolerance);
    // Ties, infinite distances or a tolerance of 0 leave nothing to extrapolate from.
    if !(fall * fall).is_finite() {
        return plain;
    }
    let variance = 1.0 / nearest as f64 + fall * fall / missed;
    Estimate { smoothed: log(nearest as f64 / runs) - fall, variance, ..plain }
}
