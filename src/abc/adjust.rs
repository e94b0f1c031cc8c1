//! Regression adjustment (Beaumont, Zhang and Balding, 2002): each draw moves to where it would be
//! had its summaries been the observed ones.

use super::checks::{Check, Finding, Test};
use super::regression::Regression;
use super::summaries::MAX_MIXED;
use crate::dist::Marginal;
use crate::error::{Fact, check_columns, check_count, check_length, coded};
use crate::real::{check_finite, check_not_negative};
use crate::target::Term;
use crate::{Result, Workspace, ensure};
use core::f64::consts::LN_2;

coded! {
    /// How draws are corrected for the gap between their summaries and the observed ones.
    Adjustment, "adjustment" {
        /// Not at all.
        None = 1,
        /// By least squares. With fewer than two draws for each independent summary it is `Ridge`.
        Linear = 2,
        /// By ridge regression, with a penalty for each parameter chosen by cross-validation.
        Ridge = 3,
    }
}

/// What goes with the draws of any ABC method.
#[derive(Clone, Copy, Debug)]
pub struct Accepted<'a> {
    /// The observed summaries.
    pub observed: &'a [f64],
    /// A column of summaries for each draw.
    pub summaries: &'a [f64],
    /// Each draw's weight, which adjustment leaves as it is. They are equal by default.
    pub weights: Option<&'a [f64]>,
}

/// Scratch for [`adjust`].
pub const fn adjust_words(parameters: usize, summaries: usize, draws: usize) -> usize {
    if parameters > MAX_MIXED || summaries > MAX_MIXED {
        return usize::MAX;
    }
    Regression::words((draws, summaries, parameters))
}

/// Adjusts the draws `x`. Each parameter is regressed on the real line of its prior, so
/// it stays within its bounds and an integer stays whole. With no priors, none has bounds.
pub fn adjust(
    work: &mut Workspace<'_>,
    method: Adjustment,
    priors: &[impl Term],
    (x, accepted): (&[f64], Accepted<'_>),
    adjusted: &mut [f64],
) -> Result<Check> {
    let dim = accepted.check(x)?;
    check_length("adjusted", adjusted.len(), x.len())?;
    check_priors(priors, dim)?;
    let prior = |index: usize| marginal(priors, index);
    check_within(&prior, dim, x, &|_| true)?;
    work.require(adjust_words(dim, accepted.observed.len(), x.len() / dim))?;
    adjusted.copy_from_slice(x);
    method.apply(work, &prior, accepted, adjusted)
}

/// Refuses anything but no priors, or one for each parameter.
pub(super) fn check_priors(priors: &[impl Term], dim: usize) -> Result<()> {
    if priors.is_empty() { Ok(()) } else { crate::target::Prior::check(priors, dim) }
}

/// One of some priors that have been checked.
pub(super) fn marginal(priors: &[impl Term], index: usize) -> Marginal {
    priors.get(index).and_then(|prior| prior.marginal().ok()).unwrap_or(Marginal::FLAT)
}

/// Refuses a value that its prior could not give, among the columns of `x` that matter.
pub(super) fn check_within(
    prior: &dyn Fn(usize) -> Marginal,
    dim: usize,
    x: &[f64],
    matters: &dyn Fn(usize) -> bool,
) -> Result<()> {
    for parameter in 0..dim {
        let ((lower, upper), whole) = (prior(parameter).support(), prior(parameter).is_discrete());
        let allowed = lower.max(f64::MIN)..=upper.min(f64::MAX);
        for (run, &value) in x.iter().skip(parameter).step_by(dim).enumerate() {
            ensure!(
                (allowed.contains(&value) && (!whole || value as i64 as f64 == value))
                    || !matters(run),
                Value,
                "parameter {} of run {} is {}, which is not a value that it can take",
                Fact::Index(parameter),
                Fact::Index(run),
                value
            );
        }
    }
    Ok(())
}

/// Refuses weights unless there are `count`, none is negative and one is positive.
pub(super) fn check_weights(weights: Option<&[f64]>, count: usize) -> Result<()> {
    let Some(weights) = weights else { return Ok(()) };
    check_length("weights", weights.len(), count)?;
    check_not_negative("weights", weights)?;
    ensure!(weights.iter().any(|&weight| weight > 0.0), Value, "every weight is 0");
    Ok(())
}

impl Accepted<'_> {
    /// Returns the number of parameters.
    fn check(&self, x: &[f64]) -> Result<usize> {
        let summaries = check_count("summaries", self.observed.len() as u64, 1, MAX_MIXED)?;
        let draws = check_columns("summaries", self.summaries.len(), summaries)?;
        check_count("draws", draws as u64, 1, usize::MAX)?;
        check_finite("observed", self.observed)?;
        check_finite("summaries", self.summaries)?;
        check_weights(self.weights, draws)?;
        check_count("parameters", check_columns("x", x.len(), draws)? as u64, 1, MAX_MIXED)
    }
}

impl Adjustment {
    pub(super) fn apply(
        self,
        work: &mut Workspace<'_>,
        prior: &dyn Fn(usize) -> Marginal,
        Accepted { observed, summaries, weights }: Accepted<'_>,
        x: &mut [f64],
    ) -> Result<Check> {
        let mut check = Check::new(Test::Adjustment, 0);
        if self == Self::None || x.is_empty() {
            return Ok(check);
        }
        let (inputs, draws) = (observed.len(), summaries.len() / observed.len());
        let dim = x.len() / draws;
        let mut fill = |variable: usize, column: &mut [f64]| match variable.checked_sub(inputs) {
            Some(parameter) => {
                to_real(prior(parameter), x[parameter..].iter().step_by(dim), column)
            }
            None => {
                let values = summaries[variable..].iter().step_by(inputs);
                column.iter_mut().zip(values).for_each(|(to, &value)| *to = value);
            }
        };
        let mut fit = Regression::fit(work, (draws, inputs, dim), weights, &mut fill)?;
        (check.count, check.statistic) = (fit.rank(), fit.offset(observed));
        let crowded = 2.0 * fit.rank() as f64 > fit.effective() - 1.0;
        if crowded {
            check.finding = Finding::TooFew;
        } else if check.statistic > libm::sqrt(fit.rank() as f64) + 2.0 {
            // Hardly any of the draws' own summaries are this far from their mean.
            check.finding = Finding::Extrapolated;
        }
        for parameter in 0..dim {
            let (line, prior) =
                (fit.line(parameter, self == Self::Ridge || crowded), prior(parameter));
            if line.slopes.iter().all(|&slope| slope == 0.0) {
                continue;
            }
            let rise = |point: &[f64]| -> f64 {
                let terms = line.slopes.iter().zip(point.iter().zip(line.centre));
                terms.map(|(slope, (value, centre))| slope * (value - centre)).sum()
            };
            let (goal, widen) = (line.level + rise(observed), libm::sqrt(line.inflation));
            let values = x[parameter..].iter_mut().step_by(dim);
            for (value, own) in values.zip(summaries.chunks_exact(inputs)) {
                let moved = goal + widen * (prior.to_real(*value) - line.level - rise(own));
                // A draw on a bound is infinitely far away, and stays there.
                if moved.is_finite() {
                    *value = prior.from_real(moved).0;
                }
            }
        }
        Ok(check)
    }
}

/// A value on a bound counts as half as far from it as the nearest other.
fn to_real<'a>(prior: Marginal, values: impl Iterator<Item = &'a f64>, column: &mut [f64]) {
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    for (z, &value) in column.iter_mut().zip(values) {
        *z = prior.to_real(value);
        if z.is_finite() {
            (least, most) = (least.min(*z), most.max(*z));
        }
    }
    let (least, most) = if least <= most { (least - LN_2, most + LN_2) } else { (0.0, 0.0) };
    column.iter_mut().for_each(|z| *z = z.max(least).min(most));
}
