//! Bayes factors and model probabilities, from independent estimates of each log evidence.

use crate::error::{Fact, check_count, check_length};
use crate::math::{log_add, logistic};
use crate::real::{check_each, check_not_negative, check_positive};
use crate::{Result, ensure};
use libm::{exp, hypot, log};

/// The standard errors on each side of a 95% interval.
const REACH: f64 = 1.959_963_984_540_054;

/// How one model compares with the others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Standing {
    /// The log of its Bayes factor over the reference model.
    pub log_bayes_factor: f64,
    /// The Monte Carlo standard error of that.
    pub log_bayes_error: f64,
    /// Its posterior probability.
    pub probability: f64,
    /// The Monte Carlo standard error of that, to first order.
    pub probability_error: f64,
    /// The start of the probability's 95% Monte Carlo interval, which is found in log odds.
    pub lower: f64,
    /// Its end.
    pub upper: f64,
}

/// Compares models, given each one's log evidence and its standard error. `weights` are their prior
/// probabilities up to a constant, and equal by default. Bayes factors are over model `reference`.
pub fn compare(
    (log_evidence, errors): (&[f64], &[f64]),
    weights: Option<&[f64]>,
    reference: usize,
    standings: &mut [Standing],
) -> Result<()> {
    let models = check_count("the number of models", log_evidence.len() as u64, 1, 1 << 12)?;
    check_length("errors", errors.len(), models)?;
    check_length("weights", weights.map_or(models, <[f64]>::len), models)?;
    check_length("standings", standings.len(), models)?;
    let template = "{}[{}] is {}, but must be a number below infinity";
    check_each("log_evidence", log_evidence, template, |value| value < f64::INFINITY)?;
    check_not_negative("errors", errors)?;
    check_positive("weights", weights.unwrap_or_default())?;
    let place = Fact::Index(reference);
    ensure!(reference < models, Shape, "reference is {}, but there are {} models", place, models);
    let base = log_evidence[reference];
    ensure!(base.is_finite(), Value, "reference is {}, but that model has zero evidence", place);

    let top = log_evidence.iter().copied().fold(base, f64::max);
    let log_mass = |at: usize| log_evidence[at] - top + weights.map_or(0.0, |given| log(given[at]));
    for (model, standing) in standings.iter_mut().enumerate() {
        // Summing the rivals apart keeps the digits of a probability near 1.
        let rivals = (0..models).filter(|&at| at != model && log_evidence[at].is_finite());
        let rest = rivals.clone().map(log_mass).fold(f64::NEG_INFINITY, log_add);
        let error =
            rivals.map(|at| exp(log_mass(at) - rest) * errors[at]).fold(errors[model], hypot);
        let odds = log_mass(model) - rest;
        *standing = Standing {
            log_bayes_factor: log_evidence[model] - base,
            log_bayes_error: if model == reference {
                0.0
            } else {
                hypot(errors[model], errors[reference])
            },
            probability: logistic(odds),
            probability_error: logistic(odds) * logistic(-odds) * error,
            lower: logistic(odds - REACH * error),
            upper: logistic(odds + REACH * error),
        };
    }
    Ok(())
}
