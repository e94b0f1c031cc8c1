//! Ask and tell, and deciding what to simulate next.

use super::block::Scratch;
use super::{AbcSmc, Scaling};
use crate::abc::advance::check_outputs;
use crate::abc::{Distance, Threshold};
use crate::protocol::{AskTell, Ending, Ledger, Outcome, Request, Task, Ticket, answerable};
use crate::{Result, Workspace, ensure, error};

/// A final population is worth this many times its draws, so that they seldom repeat.
const SURPLUS: f64 = 1.5;
/// Simulations to try before concluding that all of them fail.
const PATIENCE: u64 = 10_000;

impl AskTell<f64> for AbcSmc<'_> {
    fn ask(&mut self, _: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        Ok(self.ask_with_threshold()?.map(|(request, _)| request))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (mut scratch, dim, parts) =
            (self.scratch(work)?, self.shape.summaries, &mut self.parts);
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        let outputs = &mut parts.outputs[runs.start * dim..runs.end * dim];
        ensure!(outcome != Outcome::Missing, Value, "a simulation cannot be missing; fail it");
        if outcome == Outcome::Failed {
            outputs.fill(f64::NAN);
        }
        check_outputs(parts.settings[0].distance, outputs)?;
        let Some(batch) = ledger.mark(runs) else { return Ok(()) };
        parts.state[0].waiting = 0;
        self.absorb(batch.size as usize, &mut scratch);
        let state = self.parts.state[0];
        let runs = self.parts.batch[0].runs;
        if state.failed == runs && (runs >= PATIENCE || self.simulations_left() == 0) {
            self.parts.state[0].ending = Ending::Failed as u64;
        } else if state.quota == 0 || self.simulations_left() == 0 {
            self.review(&mut scratch);
        } else {
            self.draw_batch(scratch.level);
        }
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        self.scratch(work)?;
        check_outputs(self.parts.settings[0].distance, outputs)?;
        // Asking opens the batch, which a refusal must undo.
        let before = self.parts.batch[0];
        let filled =
            answerable(self.ask(work)?, outputs).map(|(request, n)| (request.fill(outputs), n));
        let (ticket, n) = filled.inspect_err(|_| self.parts.batch[0] = before)?;
        self.tell(work, ticket, 0, n, Outcome::Ok)
    }
}

impl AbcSmc<'_> {
    pub(super) fn ask_with_threshold(
        &mut self,
    ) -> Result<Option<(Request<'_, f64>, Threshold<'_>)>> {
        let (shape, parts) = (self.shape, &mut self.parts);
        let state = parts.state[0];
        match Ending::from_code(state.ending as i64)? {
            Ending::Running => {
                let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
                ledger.open(state.waiting as usize);
                let input = (&*parts.inputs, shape.parameters);
                let output = (&mut *parts.outputs, shape.summaries);
                let request = ledger.request(Task::Simulate, state.generations, input, output);
                Ok(Some((request, Threshold { distance: state.level, scale: parts.scale })))
            }
            Ending::Failed => Err(error!(Numerical, "all {} simulations failed", state.failed)),
            _ => Ok(None),
        }
    }

    pub(super) fn distance(&self) -> Distance {
        Distance::from_code(self.parts.settings[0].distance as i64).unwrap_or(Distance::Euclidean)
    }

    pub(super) fn simulations_left(&self) -> u64 {
        self.parts.settings[0].budget - self.parts.batch[0].runs
    }

    /// Adds the acceptable runs of a whole batch to the pool.
    fn absorb(&mut self, size: usize, scratch: &mut Scratch<'_>) {
        let (width, distance, parts) = (self.shape.summaries, self.distance(), &mut self.parts);
        let (outputs, state) = (&parts.outputs[..size * width], &mut parts.state[0]);
        let distances = &mut scratch.buffers.values[..size];
        let (failed, gave_up) =
            distance.judge(scratch.level, (parts.observed, parts.scale), outputs, distances);
        (state.failed, state.gave_up) = (state.failed + failed, state.gave_up + gave_up);
        state.round_runs += size as u64;
        if parts.settings[0].scaling != Scaling::Fixed as u64 {
            let runs = outputs.chunks_exact(width).zip(&*distances);
            for (output, _) in runs.filter(|(_, distance)| distance.is_finite()) {
                let slot = (state.probed % self.shape.probes() as u64) as usize;
                parts.probes[slot * width..][..width].copy_from_slice(output);
                state.probed += 1;
            }
        }
        self.admit(size, scratch);
    }

    /// The effective size that makes the pool whole at a tolerance.
    pub(super) fn wanted(&self, level: f64) -> f64 {
        let (settings, population) = (self.parts.settings[0], self.shape.population as f64);
        let may_be_last = level <= settings.goal || (settings.stated == 0 && level.is_finite());
        if may_be_last { population.max(SURPLUS * self.shape.draws as f64) } else { population }
    }

    /// Whether the last whole population accepts under a tenth of what the first did.
    fn has_left_prior(&self) -> bool {
        let first = self.history().first().map_or(f64::NAN, |first| first.log_evidence);
        self.latest().log_evidence < first - core::f64::consts::LN_10
    }

    /// Weighs the pool, closes any generation that is whole, and draws a batch or ends the run.
    pub(super) fn review(&mut self, scratch: &mut Scratch<'_>) {
        let (settings, spent) = (self.parts.settings[0], self.simulations_left() == 0);
        let population = self.shape.population as u64;
        let (mass, wanted) = loop {
            let (state, mass) = (self.parts.state[0], self.weigh(scratch));
            let wanted = if spent { population as f64 } else { self.wanted(state.level) };
            // The sums of equal weights are rounded.
            let whole = state.closed != 0 || mass.effective() >= wanted - 0.01;
            if whole && state.closed == 0 {
                self.hold(mass, scratch);
            }
            let arrived = whole && state.level <= settings.goal;
            if arrived || spent {
                let complete = arrived || (settings.stated == 0 && self.has_left_prior());
                self.parts.state[0].ending =
                    if complete { Ending::Complete } else { Ending::Budget } as u64;
                return self.pick_draws(scratch);
            }
            if !whole {
                break (mass, wanted);
            }
            self.lower_tolerance(mass, scratch);
        };
        let (state, effective) = (self.parts.state[0], mass.effective());
        let missing = (wanted - effective) * (state.gathered as f64 + 1.0) / (effective + 1.0);
        // A fresh proposal is not worth its fit for the last few runs of a generation.
        let due = state.round_length == 0 || effective < 0.8 * wanted;
        let neglected = mass.is_lopsided() && state.round_accepted >= state.round_length / 8;
        if (neglected || (due && state.round_accepted >= state.round_length))
            && state.level.is_finite()
        {
            self.begin_round(scratch);
        }
        if self.parts.state[0].count > 7 * population / 2 {
            self.thin(3 * population as usize, scratch);
        }
        let state = &mut self.parts.state[0];
        let to_refit =
            state.round_length.checked_sub(state.round_accepted).filter(|&left| left > 0);
        state.quota = ((0.85 * missing) as u64 + population / 100)
            .min(to_refit.unwrap_or(population))
            .min(population / 3)
            .min(4 * population - state.count);
        self.draw_batch(scratch.level);
    }
}
