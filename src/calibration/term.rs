//! One observation's term in the log-likelihood.

use super::skewed::Skewed;
use crate::gp::Outlook;
use crate::history::Goal;
use crate::math::{expm1, normal};
use libm::{exp, hypot, log};

/// An interval of less than this many standard deviations is its width times a density.
const NARROW: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub log: f64,
    /// Its derivatives in the outlook's latent mean and standard deviation.
    pub slopes: [f64; 2],
}

/// The log density of a measured value, or the log probability of an interval.
pub(super) fn weigh(outlook: &Outlook, goal: &Goal) -> Term {
    let (error, median) = (goal.tolerance(outlook.noise), outlook.median());
    let (ends, width) = ([goal.lower - median, goal.upper - median], goal.upper - goal.lower);
    let skewed = (outlook.skew() != 0.0).then(|| Skewed::new(outlook, error));
    let sd = skewed.as_ref().map_or_else(|| hypot(outlook.sd, error), Skewed::spread);
    if width > NARROW * sd {
        return match skewed {
            Some(skewed) => skewed.probability(ends),
            None => {
                let (log, [low, high]) = between(ends.map(|end| end / sd));
                let [by_mean, by_sd] =
                    [(low - high) / sd, moment(ends[0], low) - moment(ends[1], high)];
                Term { log, slopes: [by_mean, by_sd / sd * (outlook.sd / sd) / sd] }
            }
        };
    }
    let gap = ends[0] + 0.5 * width;
    let Term { log: density, slopes } = skewed.map_or_else(
        || {
            let z = gap / sd;
            let slopes = [z / sd, (z * z - 1.0) * (outlook.sd / sd) / sd];
            Term { log: normal::log_density(z) - log(sd), slopes }
        },
        |skewed| skewed.density(gap),
    );
    Term { log: if width > 0.0 { density + log(width) } else { density }, slopes }
}

/// A product that is 0 at an infinite end, which has no density.
pub(super) fn moment(end: f64, density: f64) -> f64 {
    if density == 0.0 { 0.0 } else { end * density }
}

/// The log probability that a standard normal is between two ends, and its density at each over
/// that probability.
pub(super) fn between([lower, upper]: [f64; 2]) -> (f64, [f64; 2]) {
    // Both ends are taken to the lower tail, where small probabilities keep their digits.
    let (near, far) = if lower > -upper { (-lower, -upper) } else { (upper, lower) };
    let top = normal::log_cdf(near);
    if top == f64::NEG_INFINITY {
        return (top, [0.0; 2]);
    }
    let beyond = if far == f64::NEG_INFINITY { far } else { normal::log_cdf(far) };
    // Far enough out, rounding hides the difference, and it no longer matters.
    let sum = top + log((-expm1(beyond - top)).max(f64::EPSILON));
    let ratio = |end: f64| match end {
        // Here the logarithms are too large to subtract, and the ratio is at its asymptote.
        _ if near < -1e5 => f64::from(end.abs() == -near) * -near,
        _ => exp(normal::log_density(end) - sum),
    };
    (sum, [lower, upper].map(ratio))
}
