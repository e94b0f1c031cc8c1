//! The evidence under another prior, from draws of the posterior under this one. The ratio of the
//! two evidences is the posterior mean of the ratio of the two priors.

use super::pareto::tail_shape;
use crate::dist::{Dist, Family};
use crate::error::{Fact, check_columns, check_count, coded};
use crate::memory::layout;
use crate::real::check_option;
use crate::target::Term;
use crate::weights::{exponentiate, moments};
use crate::{Result, Workspace, ensure};
use core::fmt;

/// The fewest draws that a tail can be judged from, and the smallest effective size that passes.
const FEWEST: usize = 50;
/// The largest Pareto shape that passes.
const HEAVIEST: f64 = 0.7;
/// The same once the weights cost half of the draws. Above it they have no variance, and so the
/// stated error means nothing; but the estimate is too noisy to condemn weights that cost little.
const HEAVIEST_IF_UNEVEN: f64 = 0.5;
/// The posterior passes a bound if more than this share of it is within half its sd of that bound.
/// A normal one then has about a fifth as much beyond.
const NEAR_SHARE: f64 = 0.002;

coded! {
    /// How far to trust a reweighing. It gets the highest code that applies.
    Trust, "trust" {
        /// No check found a fault.
        Reliable = 1,
        /// The weights have a heavy tail, so the ratio is probably too low.
        HeavyTail = 2,
        /// Fewer than 50 draws carry the weight.
        FewDraws = 3,
        /// The posterior reaches a bound of its prior that the other prior passes.
        Truncated = 4,
    }
}

/// What another prior does to the evidence. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reweighed {
    /// What to add to the log evidence.
    pub change: f64,
    /// Its Monte Carlo standard error.
    pub error: f64,
    /// The effective number of draws, once they are weighted.
    pub effective: f64,
    /// The Pareto shape of the largest weights. Above 0.7 is heavy.
    pub pareto_k: f64,
    /// The other prior's mass outside this one's support, which is taken to have no likelihood.
    pub unseen: f64,
    /// The verdict.
    pub trust: Trust,
}

layout! {
    struct Scratch(n: usize) {
        log_weights: f64 = [n],
        values: f64 = [n],
        weights: f64 = [n],
    }
}

/// Scratch for [`reweigh`] with `n` draws.
pub const fn reweigh_words(n: usize) -> usize {
    Workspace::padded(Scratch::words(n))
}

/// The mass that `other` has below and above the support of `prior`.
fn beyond(prior: Dist, other: Dist) -> [f64; 2] {
    let (lower, upper) = prior.support();
    let step = f64::from(prior.family() == Family::DiscreteUniform);
    [other.cdf(lower - step), 1.0 - other.cdf(upper)]
}

/// Finds the evidence under the priors `others`, relative to that under `priors`. Both must be
/// proper. `draws` are equally weighted columns from the posterior under `priors`, and `ess` is
/// their effective sample size, or `None` if they are independent.
pub fn reweigh(
    work: &mut Workspace<'_>,
    (priors, others): (&[impl Term], &[impl Term]),
    draws: &[f64],
    ess: Option<f64>,
) -> Result<Reweighed> {
    let (level, dim) = (work.level, priors.len());
    priors.iter().try_for_each(|prior| prior.dist().map(drop))?;
    others.iter().try_for_each(|other| other.dist().map(drop))?;
    crate::error::check_length("others", others.len(), dim)?;
    let n = check_count(
        "the number of draws",
        check_columns("draws", draws.len(), dim)? as u64,
        FEWEST,
        1 << 30,
    )?;
    let effective = ess.unwrap_or(n as f64);
    check_option(
        "ess",
        effective,
        effective >= 1.0 && effective.is_finite(),
        "finite and at least 1",
    )?;
    let Scratch { log_weights, values, weights } = Scratch::carve(work.take(Scratch::words(n))?, n);

    let gather = |index: usize, values: &mut [f64]| {
        values.iter_mut().zip(draws[index..].iter().step_by(dim)).for_each(|(to, x)| *to = *x);
    };
    log_weights.fill(0.0);
    for (index, (prior, other)) in priors.iter().zip(others).enumerate() {
        let (prior, other, place) = (prior.dist()?, other.dist()?, Fact::Index(index));
        let discrete = [prior, other].map(|dist| dist.family() == Family::DiscreteUniform);
        let template = "parameter {} is an integer under one prior but not under the other";
        ensure!(discrete[0] == discrete[1], Value, template, place);
        gather(index, values);
        let (old, new) = (prior.log_normaliser(), other.log_normaliser());
        for (draw, (log_weight, &x)) in log_weights.iter_mut().zip(&*values).enumerate() {
            let (from, to) = (prior.log_kernel(x) - old, other.log_kernel(x) - new);
            let template =
                "draw {} of parameter {} is {}, where a prior's density is zero or infinite";
            ensure!(
                from.is_finite() && to < f64::INFINITY,
                Value,
                template,
                Fact::Index(draw),
                place,
                x
            );
            *log_weight += to - from;
        }
    }
    let top = log_weights.iter().copied().fold(f64::MIN, f64::max);
    let totals = exponentiate(level, log_weights, top, weights);

    let (mut seen, mut truncated, even) = (1.0, false, log_weights);
    even.fill(1.0);
    for (index, (prior, other)) in priors.iter().zip(others).enumerate() {
        let (prior, other) = (prior.dist()?, other.dist()?);
        gather(index, values);
        let (mut mean, mut variance, (lower, upper)) = ([0.0], [0.0], prior.support());
        moments(level, (even, n as f64), values, &mut mean, &mut variance);
        let (outside, near) = (beyond(prior, other), 0.5 * libm::sqrt(variance[0]));
        let reaches = |bound: f64| {
            let close = values.iter().zip(&*weights).filter(|(x, _)| (*x - bound).abs() <= near);
            let weight: f64 = close.map(|(_, weight)| weight).sum();
            bound.is_finite() && weight > NEAR_SHARE * totals.sum
        };
        truncated |= (outside[0] > 1e-6 && reaches(lower)) || (outside[1] > 1e-6 && reaches(upper));
        seen *= 1.0 - outside[0] - outside[1];
    }

    let share = if totals.sum > 0.0 { totals.effective() / n as f64 } else { 0.0 };
    let (mean, pareto_k) = (totals.sum / n as f64, tail_shape(weights));
    let heaviest = if share < 0.5 { HEAVIEST_IF_UNEVEN } else { HEAVIEST };
    Ok(Reweighed {
        change: top + libm::log(mean),
        error: libm::sqrt((1.0 / share - 1.0).max(0.0) / effective),
        effective: share * effective,
        pareto_k,
        unseen: 1.0 - seen,
        trust: match share * effective {
            _ if truncated => Trust::Truncated,
            size if size < FEWEST as f64 && share < 0.99 => Trust::FewDraws,
            // The shape has no scale, so it can be large among weights that hardly differ.
            _ if pareto_k > heaviest && mean < 0.5 => Trust::HeavyTail,
            _ => Trust::Reliable,
        },
    })
}

impl fmt::Display for Reweighed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match self.trust {
            Trust::Reliable if self.unseen > 1e-6 => {
                return f.write_str(
                    "The reweighing passed its checks. It assumes that the likelihood has no other \
                     mode outside the first prior.",
                );
            }
            Trust::Reliable => return f.write_str("The reweighing passed its checks."),
            Trust::HeavyTail => "the weights have a heavy tail",
            Trust::FewDraws => "fewer than 50 draws carry the weight",
            Trust::Truncated => "the posterior reaches a bound of its prior that the other passes",
        };
        write!(f, "The reweighing is unreliable: {fault}. Run the sampler with the other prior.")
    }
}
