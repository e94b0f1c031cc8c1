//! How a run is going, and whether to trust it.

use super::{Mcmc, monitor};
use crate::diagnostics::{self, Convergence, Summary};
use crate::error::Fact;
use crate::protocol::Ending;
use crate::{Result, ensure};
use core::fmt;

/// The states that must have come from the prior before tempering is believed.
const FEWEST_TRIPS: u64 = 10;

/// Where a run has got to. It displays as plain sentences, which start "Not converged" if need be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// The verdict of split R-hat and the effective sample size, over every draw, stored or not.
    pub mixing: diagnostics::Report,
    /// The split R-hat of the log density, which shows chains that differ only in their spread.
    pub density_rhat: f64,
    /// Iterations finished by all the chains together, warm-up included.
    pub iterations: u64,
    /// The same when the run is complete.
    pub planned: u64,
    /// Draws made by all the chains together.
    pub draws: u64,
    /// One draw in this many is stored.
    pub thin: u64,
    /// Evaluations in whole batches, failures included.
    pub evaluations: u64,
    /// Evaluations that failed.
    pub failed: u64,
    /// Draws whose trajectory diverged, or met a point with no density.
    pub divergences: u64,
    /// Draws whose trajectory was cut short at the greatest depth.
    pub deep: u64,
    /// With tempering, the states that have come from the prior to the posterior since warm-up.
    pub trips: Option<u64>,
    /// The mean chance of acceptance since warm-up.
    pub acceptance: f64,
}

/// One temperature of a chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// What the log-likelihood is multiplied by.
    pub power: f64,
    /// The step of its move, in units of its metric; NaN at the prior, which is drawn from directly.
    pub step: f64,
    /// The rate at which it has swapped with the next since warm-up; NaN for the last.
    pub swaps: f64,
}

impl Report {
    fn spreads_differ(&self) -> bool {
        // With few effective draws R-hat is noisy, and that of the density more so than the others.
        self.density_rhat > 1.05
    }

    fn is_untempered(&self) -> bool {
        self.trips.is_some_and(|trips| trips < FEWEST_TRIPS)
    }

    /// Whether the chains agree, are long enough, never diverged, and were mixed by any tempering.
    pub fn converged(&self) -> bool {
        self.mixing.convergence == Convergence::Converged
            && !(self.spreads_differ() || self.divergences > 0 || self.is_untempered())
    }

    /// Whether the sentences hold anything that a user should be shown unasked.
    pub fn warns(&self) -> bool {
        !self.converged() || self.failed > 0
    }

    /// The sentences, with parameters counted from `origin`.
    pub fn sentence(mut self, origin: usize) -> impl fmt::Display {
        self.mixing.parameter = self.mixing.parameter.saturating_add(origin);
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { draws, divergences, deep, failed, evaluations, .. } = *self;
        match self.mixing.convergence {
            _ if draws == 0 => f.write_str("Not converged: there are no draws yet.")?,
            Convergence::Converged if self.spreads_differ() => {
                f.write_str("Not converged: the chains disagree on the log density. Run them for longer, or temper them.")?;
            }
            Convergence::Converged if !self.converged() => {
                f.write_str("Not converged, although the chains agree.")?
            }
            _ => self.mixing.fmt(f)?,
        }
        if divergences > 0 {
            write!(
                f,
                " {divergences} of {draws} trajectories diverged, so part of the posterior may be missed. \
                 Raise the acceptance, or reparameterise; if the likelihood has a hard edge, use slice moves."
            )?;
        }
        if let Some(trips) = self.trips.filter(|_| self.is_untempered() && draws > 0) {
            write!(
                f,
                " Only {trips} states came from the prior to the posterior, so a mode may be missed or \
                 misweighted. Add temperatures, or run for longer."
            )?;
        }
        if deep > draws / 10 {
            write!(
                f,
                " {deep} trajectories reached the greatest depth, which is slow. Check the gradient, \
                 or raise max_depth."
            )?;
        }
        if failed > 0 {
            write!(
                f,
                " The model failed in {failed} of {evaluations} runs, and those points were rejected."
            )?;
        }
        Ok(())
    }
}

impl Mcmc<'_> {
    fn summary(&self, index: usize) -> Summary {
        monitor::summarise(self.parts.monitor, self.shape.parameters + 1, index)
    }

    /// Each parameter's mean, standard deviation, Monte Carlo error, split R-hat and effective
    /// sample size, over every draw so far. The other figures need the draws, and are NaN.
    pub fn summaries(&self) -> impl Iterator<Item = Summary> + Clone {
        (0..self.shape.parameters).map(|index| self.summary(index))
    }

    /// Where it has got to.
    pub fn report(&self) -> Result<Report> {
        let (parts, settings) = (&self.parts, self.parts.settings[0]);
        let total =
            |each: fn(&super::block::Chain) -> u64| parts.chains.iter().map(each).sum::<u64>();
        let draws = (0..self.shape.chains).map(|chain| self.made(chain)).sum();
        Ok(Report {
            ending: Ending::from_code(parts.state[0].ending as i64)?,
            mixing: diagnostics::Report::of(self.summaries()),
            density_rhat: self.summary(self.shape.parameters).rhat,
            iterations: total(|chain| chain.iterations),
            planned: (settings.warmup + settings.draws) * self.shape.chains as u64,
            draws,
            thin: self.thin(),
            evaluations: parts.batch[0].runs,
            failed: parts.state[0].failed,
            divergences: total(|chain| chain.divergences),
            deep: total(|chain| chain.deep),
            trips: (self.shape.temperatures > 1).then(|| total(|chain| chain.trips)),
            acceptance: parts.chains.iter().map(|chain| chain.acceptance).sum::<f64>()
                / draws as f64,
        })
    }

    /// A chain's temperatures, from the posterior down to the prior.
    pub fn ladder(&self, chain: usize) -> Result<impl Iterator<Item = Rung>> {
        let (chains, rungs) = (self.shape.chains, self.shape.temperatures);
        ensure!(chain < chains, Shape, "chain is {}, but there are {}", Fact::Index(chain), chains);
        let (made, states) = (self.made(chain), &self.parts.walkers[chain * rungs..][..rungs]);
        Ok(states.iter().enumerate().map(move |(rung, state)| {
            let last = rung + 1 == rungs;
            Rung {
                power: state.power,
                step: if last && rungs > 1 { f64::NAN } else { state.step.get() },
                swaps: if last || made == 0 {
                    f64::NAN
                } else {
                    1.0 - state.refusals / made as f64
                },
            }
        }))
    }
}
