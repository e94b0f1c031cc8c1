//! Stochastic differential equations, `dXᵢ = bᵢ(X) dt + σᵢ dWᵢ`, by Euler-Maruyama across particles.
//!
//! [`Sde::advance`] crosses an interval and calls the drift on tiles of particles. [`Sde::step`]
//! takes one step with drifts that the caller has computed, and so owns no loop. Either can steer
//! components towards the next observation with a [`Bridge`], and gives the log weight that undoes
//! the steering. A particle that overflows or meets a NaN stays so, and harms no other.

mod advance;
mod kernel;
mod noise;
mod step;
mod tile;

pub use step::Slopes;
pub use tile::Tile;

use crate::error::{Fact, check_columns, check_count, check_length};
use crate::protocol::{MAX_BATCH, Runs};
use crate::real::{check_not_negative, check_option};
use crate::{Result, Workspace, ensure};

/// The most components in a state.
pub const MAX_DIM: usize = 1 << 16;
/// The most steps across one interval.
pub const MAX_STEPS: usize = 1 << 30;

/// A last step may be this much longer than the rest, so that rounding adds no sliver of a step.
const SLIVER: f64 = 1e-6;

/// The noise of an equation, and how it is integrated.
#[derive(Clone, Copy, Debug)]
pub struct Sde<'a> {
    /// Each component's σ. One that is 0 costs no random numbers.
    pub sigma: &'a [f64],
    /// The length of every step but an interval's last, which is shortened.
    pub step: f64,
    /// Gives neighbouring particles opposite noise, which halves the cost of drawing it. Over many
    /// steps, [`Self::advance`] also lets four pairs share each draw, with scrambled signs. Each
    /// path keeps its law, so a filter's likelihood stays unbiased, but paths are not independent.
    pub antithetic: bool,
}

/// Noisy observations of single components at the end of the interval (Golightly and Wilkinson's
/// bridge, as Carson, Crucifix, Preston and Wilkinson use it).
#[derive(Clone, Copy, Debug)]
pub struct Bridge<'a> {
    /// What each component was seen to be, or NaN to leave it alone.
    pub target: &'a [f64],
    /// The standard deviation of each target's error.
    pub sd: &'a [f64],
}

/// A move of some particles from one observation to the next.
#[derive(Clone, Copy, Debug)]
pub struct Leg<'a> {
    /// The time to cross: one value, or one for each particle.
    pub interval: &'a [f64],
    /// Where to steer, if anywhere.
    pub bridge: Option<Bridge<'a>>,
    /// The particles' random numbers. Each leg needs runs of its own, as a filter's requests have.
    pub runs: Runs,
}

impl<'a> Sde<'a> {
    /// An equation whose particles are independent.
    pub const fn new(sigma: &'a [f64], step: f64) -> Self {
        Self { sigma, step, antithetic: false }
    }

    /// Scratch for any call on `n` particles of `dim` components.
    pub const fn scratch_words(dim: usize, n: usize) -> usize {
        Workspace::padded(tile::Scratch::words((dim, if n > tile::TILE { n } else { tile::TILE })))
    }

    /// The steps that cross the longest of these intervals.
    pub fn steps(&self, interval: &[f64]) -> Result<usize> {
        check_option("step", self.step, self.step > 0.0 && self.step.is_finite(), "above 0")?;
        check_not_negative("interval", interval)?;
        let longest = longest(interval);
        let template = "an interval of {} takes more than {} steps of {}";
        ensure!(
            longest / self.step <= MAX_STEPS as f64,
            Value,
            template,
            longest,
            MAX_STEPS,
            self.step
        );
        Ok(self.steps_across(longest) as usize)
    }

    #[inline(always)]
    fn steps_across(&self, interval: f64) -> u32 {
        (interval / self.step - SLIVER) as u32 + u32::from(interval > 0.0)
    }

    /// Checks a call, and returns its steps.
    fn check(&self, leg: &Leg<'_>, x: &[f64], log_weights: &[f64]) -> Result<usize> {
        let dim = check_count("dim", self.sigma.len() as u64, 1, MAX_DIM)?;
        check_not_negative("sigma", self.sigma)?;
        let n = check_count("n", check_columns("x", x.len(), dim)? as u64, 1, MAX_BATCH)?;
        let (given, steps) = (leg.interval.len(), self.steps(leg.interval)?);
        let template = "interval holds {} values, but needs 1 or {}";
        ensure!(given == 1 || given == n, Shape, template, given, n);
        if leg.bridge.is_some() || !log_weights.is_empty() {
            check_length("log_weights", log_weights.len(), n)?;
        }
        let Some(Bridge { target, sd }) = leg.bridge else { return Ok(steps) };
        check_length("target", target.len(), dim)?;
        check_length("sd", sd.len(), dim)?;
        for index in (0..dim).filter(|&index| !target[index].is_nan()) {
            let (place, target, sd) = (Fact::Index(index), target[index], sd[index]);
            ensure!(
                target.is_finite(),
                Value,
                "target[{}] is {}, but must be finite or NaN",
                place,
                target
            );
            let ratio = self.sigma[index] / sd;
            let usable = sd > 0.0 && sd.is_normal() && ratio * ratio * self.step < 1e290;
            ensure!(usable, Value, "sd[{}] is {}, but must be finite and well above 0", place, sd);
        }
        Ok(steps)
    }
}

impl Leg<'_> {
    /// A component's target and its sd, if it is steered.
    #[inline(always)]
    fn aim(&self, component: usize) -> Option<(f64, f64)> {
        let aim = self.bridge.map(|bridge| (bridge.target[component], bridge.sd[component]));
        aim.filter(|aim| !aim.0.is_nan())
    }
}

/// Of values that are not negative, whose bits are in the same order and compare in vectors.
fn longest(interval: &[f64]) -> f64 {
    f64::from_bits(interval.iter().fold(0, |top, value| top.max(value.abs().to_bits())))
}
