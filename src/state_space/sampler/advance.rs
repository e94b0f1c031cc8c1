//! Ask and tell, and the queue of jobs.

use super::block::{Parts, Phase, Slot};
use super::{Job, Method, Sampler};
use crate::protocol::{AskTell, Ending, Ledger, Outcome, Request, Task, Ticket, answerable};
use crate::rng::{Purpose, Stream};
use crate::target::{check_answers, check_values};
use crate::{Result, Workspace, ensure};

impl AskTell<f64> for Sampler<'_> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if !self.is_running() {
            return Ok(None);
        }
        let open = self.parts.batch[0].is_open();
        ensure!(open, State, "the sampler could not go on from its last answers, so it is corrupt");
        if self.shape.states > 0 {
            return self.ask_model(work).map(Some);
        }
        let (parts, width) = (&mut self.parts, self.shape.parameters + Job::TAIL);
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let last = parts.state[0].reach - 1;
        Ok(Some(ledger.request(Task::Filter, last, (parts.columns, width), (parts.answers, 1))))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        work.take(self.shape.work_words())?;
        let runs = self.ledger().locate(ticket, first, count)?;
        match self.shape.states {
            0 => check_answers(Task::Filter, outcome, 1, &mut self.parts.answers[runs.clone()])?,
            _ => self.note_outcome(runs.clone(), outcome)?,
        }
        let Some(batch) = self.ledger().mark(runs) else { return Ok(()) };
        if self.shape.states == 0 {
            self.finish_jobs(work)?;
            return self.open_request(work);
        }
        self.tell_filters(work, batch.size as usize)?;
        self.gather_request(work, false)
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        work.take(self.shape.work_words())?;
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        if request.task == Task::Filter {
            check_values(Task::Filter, 1, outputs)?;
        }
        let ticket = request.fill(outputs);
        self.tell(work, ticket, 0, n, Outcome::Ok)
    }
}

impl Parts<'_> {
    /// The job at this place in the queue.
    pub fn job(&self, place: usize) -> Job<'_> {
        let (state, slot) = (self.state[0], self.queue[place] as usize);
        let dim = self.thetas.len() / self.slots.len();
        Job {
            theta: &self.thetas[slot * dim..][..dim],
            slot,
            done: state.done,
            times: state.reach,
            particles: state.particles as usize,
            seed: self.slots[slot].seed,
        }
    }

    pub fn next_seed(&mut self) -> u64 {
        let state = &mut self.state[0];
        state.seeds += 1;
        Stream::keyed(self.batch[0].seed, Purpose::Filters, state.seeds).word() >> 11
    }

    /// Empties the queue, for jobs that take filters from `done` observations to `reach`.
    pub fn begin_jobs(&mut self, phase: Phase, done: u64, reach: u64) {
        let state = &mut self.state[0];
        (state.phase, state.queued, state.done, state.reach) = (phase as u64, 0, done, reach);
    }

    pub fn enqueue(&mut self, slot: usize) {
        self.queue[self.state[0].queued as usize] = slot as u64;
        self.state[0].queued += 1;
    }

    /// Queues a new filter in this slot, and returns the place for its parameters.
    pub fn enqueue_new(&mut self, slot: usize) -> &mut [f64] {
        self.slots[slot] = Slot { seed: self.next_seed(), used: 1, ..Slot::default() };
        self.enqueue(slot);
        let dim = self.thetas.len() / self.slots.len();
        &mut self.thetas[slot * dim..][..dim]
    }
}

impl Sampler<'_> {
    pub(super) fn ledger(&mut self) -> Ledger<'_> {
        Ledger { batch: &mut self.parts.batch[0], answered: self.parts.answered }
    }

    pub(super) fn is_running(&self) -> bool {
        self.parts.state[0].ending == Ending::Running as u64
    }

    pub(super) fn end(&mut self, ending: Ending) {
        let state = &mut self.parts.state[0];
        (state.ending, state.queued, state.group) = (ending as u64, 0, 0);
    }

    /// Opens the first request of the queued jobs.
    pub(super) fn open_request(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        if self.shape.states > 0 {
            return self.gather_request(work, true);
        }
        let queued = self.parts.state[0].queued as usize;
        let columns = core::mem::take(&mut self.parts.columns);
        let each = columns.chunks_exact_mut(self.shape.parameters + Job::TAIL).take(queued);
        each.enumerate().for_each(|(place, column)| self.parts.job(place).write(column));
        self.parts.columns = columns;
        self.parts.answers[..queued].fill(f64::NAN);
        self.ledger().open(queued);
        Ok(())
    }

    /// Takes in the answers, and goes on until more jobs are queued or the run ends.
    pub(super) fn finish_jobs(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        loop {
            let (parts, mut failed) = (&mut self.parts, 0);
            let queued = parts.state[0].queued as usize;
            for (&slot, answer) in parts.queue[..queued].iter().zip(&mut *parts.answers) {
                // A barred answer can still have been written after its run was told.
                let total = Some(*answer).filter(|&total| total < f64::INFINITY);
                let slot = &mut parts.slots[slot as usize];
                (slot.earlier, slot.total) = (slot.total, total.unwrap_or(f64::NEG_INFINITY));
                (*answer, failed) =
                    (total.unwrap_or(f64::NAN), failed + u64::from(total.is_none()));
            }
            let state = &mut parts.state[0];
            (state.jobs, state.failed) = (state.jobs + queued as u64, state.failed + failed);
            state.steps += (queued as f64) * (state.particles * (state.reach - state.done)) as f64;
            let phase = Phase::from_code(state.phase as i64)?;
            match self.shape.method {
                Method::Smc2 => self.proceed(work, phase)?,
                Method::Pmmh if phase == Phase::Probe => self.choose_particles(work)?,
                Method::Pmmh => self.tell_chains(work)?,
            }
            if self.parts.state[0].queued > 0 || !self.is_running() {
                return Ok(());
            }
        }
    }
}
