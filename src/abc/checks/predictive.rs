//! The posterior predictive check: fresh runs at the posterior's draws should resemble the data.

use super::{Check, Finding, Test};
use crate::abc::adjust::check_weights;
use crate::abc::summaries::is_sound;
use crate::error::{check_columns, check_length};
use crate::real::check_finite;
use crate::weights::quantile;
use crate::{Result, Workspace, ensure};

/// Fitting to the data makes these p-values cautious, so the level is higher than in other checks.
const SURPRISING: f64 = 0.05;

/// One summary's predictive distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Band {
    /// The 2.5% point.
    pub lower: f64,
    /// The 25% point.
    pub lower_quartile: f64,
    /// The 50% point.
    pub median: f64,
    /// The 75% point.
    pub upper_quartile: f64,
    /// The 97.5% point.
    pub upper: f64,
    /// The share of runs below the observed value, with half of those equal to it.
    pub below: f64,
}

/// Scratch for [`predictive`].
pub const fn predictive_words(runs: usize) -> usize {
    Workspace::padded(runs.saturating_mul(2))
}

/// Compares the data with a fresh run at each of a posterior's draws, which may have weights.
/// `simulated` has a column for each run, and failed runs are left out. The outputs need not be
/// the summaries that were fitted, and the check is sharper if they are not.
pub fn predictive(
    work: &mut Workspace<'_>,
    observed: &[f64],
    (simulated, weights): (&[f64], Option<&[f64]>),
    bands: &mut [Band],
) -> Result<Check> {
    let runs = check_columns("simulated", simulated.len(), observed.len())?;
    check_finite("observed", observed)?;
    check_weights(weights, runs)?;
    check_length("bands", bands.len(), observed.len())?;
    let pairs = bytemuck::cast_slice_mut::<_, [f64; 2]>(work.take(2 * runs)?);
    let largest = weights.map_or(1.0, |weights| weights.iter().copied().fold(0.0, f64::max));
    let weight = |run: usize| weights.map_or(1.0, |weights| weights[run] / largest);
    let sound = || {
        let all = simulated.chunks_exact(observed.len()).enumerate();
        all.map(|(run, values)| (values, weight(run))).filter(|run| run.1 > 0.0 && is_sound(run.0))
    };
    let (mut check, mut total, mut squares) = (Check::new(Test::Predictive, 0), 0.0, 0.0);
    for (_, weight) in sound() {
        (check.count, total, squares) =
            (check.count + 1, total + weight, squares + weight * weight);
    }
    ensure!(check.count > 0, Value, "there is no run with any weight that did not fail");
    let (pairs, effective) = (&mut pairs[..check.count], total * total / squares);
    let mut least_tail = f64::INFINITY;
    for (index, (band, &observed)) in bands.iter_mut().zip(observed).enumerate() {
        let (mut below, mut equal) = (0.0, 0.0);
        for (pair, (values, weight)) in pairs.iter_mut().zip(sound()) {
            *pair = [values[index], weight];
            below += weight * f64::from(pair[0] < observed);
            equal += weight * f64::from(pair[0] == observed);
        }
        let [lower, lower_quartile, median, upper_quartile, upper] =
            [0.025, 0.25, 0.5, 0.75, 0.975].map(|p| quantile(pairs, p * total));
        let share = (below + 0.5 * equal) / total;
        *band = Band { lower, lower_quartile, median, upper_quartile, upper, below: share };
        let tail = (below + equal).min(total - below) / total;
        if tail < least_tail {
            (least_tail, check.worst, check.statistic) = (tail, index, share);
        }
    }
    let p_value = (least_tail * effective + 1.0) / (effective + 1.0);
    check.p_value = (2.0 * p_value * observed.len() as f64).min(1.0);
    if check.p_value <= SURPRISING {
        check.finding = Finding::Misfit;
    } else if least_tail <= 0.0 {
        // The data are beyond every run, but so few runs cannot make that surprising.
        check.finding = Finding::TooFew;
    }
    Ok(check)
}
