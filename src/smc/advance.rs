//! Ask and tell, and the passage from one stage to the next.

use super::Smc;
use super::block::Scratch;
use crate::protocol::{AskTell, Ending, Ledger, Outcome, Request, Ticket};
use crate::rng::{Purpose, Stream};
use crate::target::{Prior, Score, answer, check_answers, check_values, loss_of};
use crate::{Level, Result, Workspace, error};

/// Populations to try on a plateau, or where the prior's draws are all rejected.
const PATIENCE: u64 = 10;
/// Times to run the last stage again, with proposals refitted to cover what they missed.
const MOST_REPEATS: u64 = 2;
/// A likelihood with no finite integral would otherwise be tempered for ever.
const MOST_STAGES: u64 = 10_000;

impl AskTell<f64> for Smc<'_> {
    fn ask(&mut self, _: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        let (parts, dim) = (&mut self.parts, self.shape.parameters);
        let (state, runs) = (parts.state[0], parts.batch[0].runs);
        match Ending::from_code(state.ending as i64)? {
            Ending::Running => {
                let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
                if !ledger.batch.is_open() {
                    parts.outputs[..state.waiting as usize].fill(f64::NAN);
                    ledger.open(state.waiting as usize);
                }
                let (input, output) = ((&*parts.inputs, dim), (&mut *parts.outputs, 1));
                Ok(Some(ledger.request(parts.settings[0].task(), state.stage, input, output)))
            }
            Ending::Failed => {
                Err(error!(Numerical, "the model failed at all {} starting points", runs))
            }
            Ending::Died => Err(error!(
                Numerical,
                "no start has a finite density: the likelihood is zero at {} points, and failed at {}",
                runs - state.failed,
                state.failed
            )),
            _ => Ok(None),
        }
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (mut scratch, parts) = (self.scratch(work)?, &mut self.parts);
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        check_answers(parts.settings[0].task(), outcome, 1, &mut parts.outputs[runs.clone()])?;
        let Some(batch) = ledger.mark(runs) else { return Ok(()) };
        parts.state[0].waiting = 0;
        self.take_losses(batch.size as usize);
        if self.parts.state[0].stage == 0 {
            let losses = self.parts.outputs.iter();
            self.parts.scores.iter_mut().zip(losses).for_each(|(score, &loss)| score.loss = loss);
            self.begin_stage(&mut scratch);
        } else {
            self.absorb(batch.size as usize);
        }
        self.run_to_next_batch(&mut scratch);
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        // Asking opens a batch, so the checks come first.
        self.scratch(work)?;
        check_values(self.parts.settings[0].task(), 1, outputs)?;
        answer(self, work, outputs)
    }
}

impl Smc<'_> {
    pub(super) fn stream(&self, purpose: Purpose, id: u64) -> Stream {
        Stream::keyed(self.parts.batch[0].seed, purpose, id)
    }

    /// Makes the prior's draws the first population.
    pub(super) fn draw_from_prior(&mut self, level: Level) {
        let mut streams = [Purpose::Population, Purpose::Integers]
            .map(|purpose| self.stream(purpose, self.parts.state[0].stalls));
        let parts = &mut self.parts;
        Prior::view(parts.prior).working_draws(
            level,
            streams.each_mut(),
            parts.inputs,
            parts.points,
        );
        self.adopt_points();
    }

    /// Makes the points the first population, and asks for their losses.
    pub(super) fn adopt_points(&mut self) {
        let (parts, dim) = (&mut self.parts, self.shape.parameters);
        let prior = Prior::view(parts.prior);
        let columns = parts.points.chunks_exact(dim).zip(parts.inputs.chunks_exact_mut(dim));
        for ((point, input), score) in columns.zip(&mut *parts.scores) {
            *score = Score { log_prior: prior.working_to_user(point, input), loss: f64::INFINITY };
        }
        parts.state[0].waiting = self.shape.particles() as u64;
    }

    /// Turns the answers into losses in place. A failure is counted, and then is a rejection.
    fn take_losses(&mut self, size: usize) {
        let (parts, dim) = (&mut self.parts, self.shape.parameters);
        let (task, state) = (parts.settings[0].task(), &mut parts.state[0]);
        for (answer, input) in parts.outputs[..size].iter_mut().zip(parts.inputs.chunks_exact(dim))
        {
            // A barred answer can still have been written after its run was told.
            let sound = Some(loss_of(task, &[*answer])).filter(|&loss| loss > f64::NEG_INFINITY);
            let loss = sound.unwrap_or(f64::INFINITY);
            (*answer, state.failed) = (loss, state.failed + u64::from(sound.is_none()));
            if loss < state.smallest_loss {
                state.smallest_loss = loss;
                parts.best.copy_from_slice(input);
            }
        }
    }

    /// Sweeps until some proposal needs the model, or the run ends.
    pub(super) fn run_to_next_batch(&mut self, scratch: &mut Scratch<'_>) {
        while self.parts.state[0].ending == Ending::Running as u64
            && self.parts.state[0].waiting == 0
        {
            if self.parts.state[0].kept < self.shape.length as u64 {
                match self.propose(scratch) {
                    0 => self.absorb(0),
                    size => self.parts.state[0].waiting = size as u64,
                }
            } else if !self.is_last_stage() {
                self.begin_stage(scratch);
            } else if self.parts.state[0].repeats >= MOST_REPEATS
                || !self.can_afford_stage()
                || !self.has_stragglers()
            {
                self.end(Ending::Complete);
            } else {
                self.parts.state[0].repeats += 1;
                self.begin_stage(scratch);
            }
        }
    }

    pub(super) fn is_last_stage(&self) -> bool {
        self.parts.state[0].level == self.parts.settings[0].goal
    }

    pub(super) fn evaluations_left(&self) -> u64 {
        self.parts.settings[0].budget.saturating_sub(self.parts.batch[0].runs)
    }

    pub(super) fn can_afford_stage(&self) -> bool {
        self.evaluations_left() >= self.shape.particles() as u64
    }

    fn end(&mut self, ending: Ending) {
        self.parts.state[0].ending = ending as u64;
    }

    /// Moves a whole population on to the next target, or ends the run.
    pub(super) fn begin_stage(&mut self, scratch: &mut Scratch<'_>) {
        let (state, settings) = (self.parts.state[0], self.parts.settings[0]);
        let affordable = self.can_afford_stage() && state.stage < MOST_STAGES;
        if self.parts.scores.iter().all(|score| score.loss == f64::INFINITY) {
            let untried = state.stage == 0 && state.seeded == 0 && state.stalls + 1 < PATIENCE;
            if untried && affordable {
                self.parts.state[0].stalls += 1;
                return self.draw_from_prior(scratch.level);
            }
            return self.end(match settings.cut {
                _ if state.failed == self.parts.batch[0].runs => Ending::Failed,
                0 => Ending::Died,
                _ => Ending::Empty,
            });
        }
        let next = self.next_level(scratch);
        let unseen = settings.cut != 0 && state.smallest_loss > settings.goal;
        let exhausted = next.is_none() && state.stalls + 1 >= PATIENCE;
        if exhausted || (unseen && state.log_product < libm::log(settings.least_volume)) {
            return self.end(Ending::Empty);
        }
        if !affordable && !self.is_last_stage() {
            return self.end(Ending::Budget);
        }
        // A plateau is searched again at its own level.
        let level = next.unwrap_or_else(|| self.lowest_loss());
        let (log_mean, total) = self.weigh(level, scratch);
        self.record_weights(total, scratch.buffers.weights);
        let state = &mut self.parts.state[0];
        let inherited = state.stage == 0 || next.is_some();
        // What was found after several tries is a share of them all.
        let tries = if inherited { state.stalls + 1 } else { 1 };
        state.log_product += log_mean - libm::log(tries as f64);
        state.stalls = if inherited { 0 } else { state.stalls } + u64::from(next.is_none());
        (state.level, state.stage) = (level, state.stage + 1);
        self.fit_proposals(scratch);
        self.start_chains(total, scratch);
    }
}
