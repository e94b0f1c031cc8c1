//! The last whole population, and what can be read from it.

use super::block::Scratch;
use super::pool::Mass;
use super::{AbcSmc, Scaling};
use crate::Result;
use crate::memory::plain_record;
use crate::protocol::Ending;
use crate::rng::{Purpose, Stream};
use crate::target::{Draws, Prior};
use crate::weights::{Resampling, mark_ancestors};
use core::fmt;

plain_record! {
    /// A whole population.
    pub struct Generation {
        /// The stated tolerance once that is reached, and until then its largest distance.
        pub tolerance: f64,
        /// How many independent draws its weights are worth.
        pub effective: f64,
        /// The log of the chance that a simulation from the prior is within the tolerance.
        pub log_evidence: f64,
        /// The Monte Carlo standard error of that.
        pub log_error: f64,
        /// The share of its last proposal's simulations that were accepted.
        pub acceptance: f64,
        /// All the simulations up to its end.
        pub simulations: u64,
    }
}

/// The weighted particles of the last whole population, with a column for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Population<'a> {
    /// The parameters.
    pub points: &'a [f64],
    /// The simulator's outputs.
    pub summaries: &'a [f64],
    /// The distances.
    pub distances: &'a [f64],
    /// The weights, which sum to 1.
    pub weights: &'a [f64],
    /// What each summary's difference was divided by.
    pub scale: &'a [f64],
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// The stated tolerance.
    pub goal: Option<f64>,
    /// Whether distances are in estimated scales.
    pub scaled: bool,
    /// The generations that are whole.
    pub generations: u64,
    /// The last of them. Before the first, its tolerance is +∞ and its evidence is NaN.
    pub last: Generation,
    /// The equally weighted draws: none until it has ended with a whole population.
    pub draws: usize,
    /// Simulations in whole batches, of every outcome.
    pub simulations: u64,
    /// Those that failed.
    pub failed: u64,
    /// Those that gave up.
    pub gave_up: u64,
}

/// A plain sentence or two.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { simulations, last: Generation { tolerance, effective, .. }, .. } = *self;
        match (self.ending, self.goal) {
            (Ending::Running, _) => write!(f, "Still running, after {simulations} simulations."),
            (Ending::Failed, _) => return write!(f, "All {simulations} simulations failed."),
            _ if self.generations == 0 => {
                f.write_str("The budget ran out with no whole population.")
            }
            (Ending::Budget, Some(goal)) => {
                write!(f, "The budget ran out before a tolerance of {goal:.3e}.")
            }
            (Ending::Budget, None) => {
                f.write_str("The budget ran out early, so the draws may lean to the prior.")
            }
            _ => write!(f, "Complete, after {simulations} simulations."),
        }?;
        if self.generations > 0 {
            let units = if self.scaled { " estimated scales" } else { "" };
            write!(f, " The population has a tolerance of {tolerance:.3e}{units},")?;
            write!(f, " and is worth {effective:.0} draws.")?;
        }
        match self.failed {
            0 => Ok(()),
            failed => write!(f, " {failed} of {simulations} simulations failed."),
        }
    }
}

impl AbcSmc<'_> {
    /// Where it has got to.
    pub fn report(&self) -> Result<Report> {
        let (state, settings) = (self.parts.state[0], self.parts.settings[0]);
        Ok(Report {
            ending: Ending::from_code(state.ending as i64)?,
            goal: (settings.stated != 0).then_some(settings.goal),
            scaled: settings.scaling != Scaling::Fixed as u64,
            generations: state.generations,
            last: self.latest(),
            draws: self.draws_shape().1,
            simulations: self.parts.batch[0].runs,
            failed: state.failed,
            gave_up: state.gave_up,
        })
    }

    /// The whole generations in order, up to 200 or the population. Any later one replaces the last.
    pub fn history(&self) -> &[Generation] {
        &self.parts.history
            [..self.parts.state[0].generations.min(self.shape.generations() as u64) as usize]
    }

    /// The last whole population, which is empty before the first.
    pub fn population(&self) -> Population<'_> {
        let (held, parts) = (self.parts.state[0].held as usize, &self.parts);
        Population {
            points: &parts.held_x[..held * self.shape.parameters],
            summaries: &parts.held_y[..held * self.shape.summaries],
            distances: &parts.held_loss[..held],
            weights: &parts.held_weight[..held],
            scale: parts.held_scale,
        }
    }

    /// The particle of [`Self::population`] behind each equally weighted draw.
    pub fn picks(&self) -> &[u32] {
        &self.parts.picks[..self.draws_shape().1]
    }

    pub(super) fn latest(&self) -> Generation {
        let (tolerance, log_evidence) = (f64::INFINITY, f64::NAN);
        let none =
            Generation { tolerance, log_evidence, log_error: f64::NAN, ..Generation::default() };
        self.history().last().copied().unwrap_or(none)
    }

    /// Copies a pool that is whole, and whose weights are in scratch.
    pub(super) fn hold(&mut self, mass: Mass, scratch: &mut Scratch<'_>) {
        let (settings, state) = (self.parts.settings[0], self.parts.state[0]);
        if state.generations == 0 && settings.scaling != Scaling::Fixed as u64 {
            self.estimate_scales(scratch);
        }
        let (dim, count, acceptance) = (self.shape.parameters, self.count(), self.acceptance());
        let (values, parts) = (count * self.shape.summaries, &mut self.parts);
        let prior = Prior::view(parts.prior);
        let columns = parts.points.chunks_exact(dim).zip(parts.held_x.chunks_exact_mut(dim));
        for (index, (point, x)) in columns.take(count).enumerate() {
            prior.working_to_user(point, x);
            parts.held_weight[index] = scratch.buffers.weights[index] / mass.sum;
        }
        parts.held_y[..values].copy_from_slice(&parts.summaries[..values]);
        parts.held_loss[..count].copy_from_slice(&parts.distances[..count]);
        parts.held_scale.copy_from_slice(parts.scale);
        let farthest = parts.distances[..count].iter().copied().fold(0.0, f64::max);
        let (log_evidence, log_error) =
            mass.log_evidence(parts.rounds.iter().map(|round| round.draws).sum());
        parts.history[state.generations.min(self.shape.generations() as u64 - 1) as usize] =
            Generation {
                tolerance: farthest.max(settings.goal),
                effective: mass.effective(),
                log_evidence,
                log_error,
                acceptance,
                simulations: parts.batch[0].runs,
            };
        let state = &mut parts.state[0];
        (state.generations, state.held, state.closed) = (state.generations + 1, state.count, 1);
    }

    /// Resamples the held population systematically along the leaves of a k-d tree, which adds
    /// little noise, and then shuffles so that any leading part is a fair sample.
    pub(super) fn pick_draws(&mut self, Scratch { level, buffers }: &mut Scratch<'_>) {
        let (dim, held, parts) =
            (self.shape.parameters, self.parts.state[0].held as usize, &mut self.parts);
        if held == 0 {
            return;
        }
        let (order, weights) = (&mut buffers.order[..held], &mut buffers.values[..held]);
        order.iter_mut().enumerate().for_each(|(index, slot)| *slot = index as u32);
        for (depth, axis) in (2..=held.ilog2()).rev().zip((0..dim).cycle()) {
            let at = |index: &u32| parts.held_x[*index as usize * dim + axis];
            for cell in order.chunks_mut(2 << depth).filter(|cell| cell.len() > 1 << depth) {
                cell.select_nth_unstable_by(1 << depth, |a, b| at(a).total_cmp(&at(b)));
            }
        }
        for (weight, &index) in weights.iter_mut().zip(&*order) {
            *weight = parts.held_weight[index as usize];
        }
        // A stream of the generation's own gives the same draws whenever it is the last.
        let stream =
            &mut Stream::keyed(parts.batch[0].seed, Purpose::Draws, parts.state[0].generations);
        // The total is restated to leave one copy for each draw, and not one for each particle.
        let shares = (&*weights, held as f64 / parts.picks.len() as f64);
        mark_ancestors(*level, Resampling::Systematic, shares, stream, &mut [], parts.picks).sort();
        for index in 0..parts.picks.len() {
            parts.picks[index] = order[parts.picks[index] as usize];
            parts.picks.swap(index, stream.below(index + 1));
        }
    }
}

impl Draws for AbcSmc<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        let state = self.parts.state[0];
        let ready = state.held > 0 && state.ending != Ending::Running as u64;
        (self.shape.parameters, if ready { self.shape.draws } else { 0 })
    }

    fn write_draws(&self, out: &mut [f64]) {
        let dim = self.shape.parameters;
        for (draw, &pick) in out.chunks_exact_mut(dim).zip(&*self.parts.picks) {
            draw.copy_from_slice(&self.parts.held_x[pick as usize * dim..][..dim]);
        }
    }
}
