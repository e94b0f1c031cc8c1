//! Relaying the study's waves, and ending them once the emulator is good enough.

use super::{GpAbc, Point};
use crate::protocol::{AskTell, Ending, Outcome, Request, Ticket, answerable};
use crate::{Result, Workspace};

/// An early emulator can be confidently wrong, so its error is not believed before this wave.
const FEWEST_WAVES: usize = 3;

impl AskTell<f64> for GpAbc<'_> {
    /// The first `ask` after a wave fits its emulator, and after the last, samples the posterior.
    /// If that is interrupted, asking again finishes it.
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if !self.relay.is_open() && self.ending() == Ending::Running {
            work.require(self.shape.scratch_words())?;
            if self.study.results().awaits_analysis() {
                let threshold = self.threshold(work)?;
                self.study.raise(threshold);
            }
            let going = self.study.ask(work)?.is_some();
            self.take_stock(work, going)?;
            if self.ending() == Ending::Running
                && let Some(request) = self.study.ask(work)?
            {
                self.relay.open(self.shape.size(), request.input);
            }
        }
        Ok(self.relay.request(self.shape.size(), self.parts.plan[0].assessed + 1))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        work.require(self.shape.replication.scratch_words())?;
        let done = self.estimated();
        let (mut slots, size) = (self.parts.estimates.iter_mut().skip(done), self.shape.size());
        let told = (ticket, first, count, outcome);
        self.relay.tell(work, (size, &mut self.study), told, &mut |found| {
            let (log_likelihood, smoothed, variance) =
                (found.log_likelihood, found.smoothed, found.variance);
            if let Some(slot) = slots.next() {
                *slot = Point { log_likelihood, smoothed, variance };
            }
            smoothed
        })
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        self.relay.check_outputs(self.shape.size(), outputs)?;
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        let ticket = request.fill(outputs);
        self.tell(work, ticket, 0, n, Outcome::Ok)
    }
}

impl GpAbc<'_> {
    /// The points that have an estimate.
    pub(super) fn estimated(&self) -> usize {
        (self.relay.run_batch[0].runs / self.shape.replication.replicates as u64) as usize
    }

    /// Assesses a wave that has just been analysed, and ends the run if it is the last.
    fn take_stock(&mut self, work: &mut Workspace<'_>, going: bool) -> Result<()> {
        let (study, plan) = (self.study.results(), self.parts.plan[0]);
        let wave = study.waves().len().min(self.shape.waves);
        if wave == 0 || going && wave as u64 <= plan.assessed {
            return Ok(());
        }
        let (fitness, sampled) = self.assess(work, wave)?;
        let accurate = fitness.error <= plan.accuracy && plan.accuracy > 0.0;
        if !going || accurate && wave >= FEWEST_WAVES {
            let ending = if self.relay.comparison[0].failed == self.relay.run_batch[0].runs {
                Ending::Failed
            } else if !sampled {
                Ending::Empty
            } else if accurate || wave < self.shape.waves {
                Ending::Complete
            } else {
                Ending::Budget
            };
            self.parts.plan[0].ending = ending as u64;
        }
        (self.parts.fitness[wave - 1], self.parts.plan[0].assessed) = (fitness, wave as u64);
        Ok(())
    }
}
