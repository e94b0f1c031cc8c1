//! Requests whose answers are kept apart from the particles: guided moves, looking ahead, and an
//! ensemble's observations.

use super::advance::{check_outcome, halves, is_fault};
use super::block::Phase;
use super::method::Extra;
use super::{Filter, Method};
use crate::protocol::{Ledger, Outcome, Request, Runs, Task, Ticket};
use crate::weights::add_and_find_largest;
use crate::{Level, Real, Result, Workspace};

impl<T: Real> Filter<'_, T> {
    /// The length of an answer that is kept apart; 0 if this phase has the bootstrap's.
    pub(super) fn apart_dim(&self, phase: Phase) -> usize {
        match phase {
            Phase::Weigh => 2 * self.shape.observed,
            Phase::LookAhead => 1,
            _ if self.shape.guided => self.shape.dim + 1,
            _ => 0,
        }
    }

    /// The request of a filter that is more than a bootstrap, unless it is a plain `Weigh`.
    pub(super) fn varied_request(&mut self, phase: Phase) -> Request<'_, T> {
        let (shape, width, parts) = (self.shape, self.apart_dim(phase), &mut self.parts);
        let (state, batch) = (parts.state[0], parts.batch[0]);
        let (current, next) = halves(parts.states, state.current);
        let (task, in_dim) = match phase {
            Phase::Initialise => (Task::Initialise, 0),
            Phase::Weigh => (Task::Observe, shape.dim),
            Phase::LookAhead => (Task::LookAhead, shape.dim),
            _ => (Task::Step, shape.dim),
        };
        let output = match width {
            0 => (next, shape.dim),
            _ => (Extra::of(&mut self.extra, shape).answers, width),
        };
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        ledger.open(shape.particles);
        let mut request = ledger.request(task, state.time, (current, in_dim), output);
        if shape.method == Method::Quasi && task != Task::LookAhead {
            let start = (request.runs.first - batch.runs) as usize;
            request.runs = Runs::quasi(batch.seed, batch.serial, shape.particles).skip(start);
        }
        request
    }

    pub(super) fn tell_apart(
        &mut self,
        work: &mut Workspace<'_>,
        phase: Phase,
        (ticket, first, count): (Ticket, usize, usize),
        outcome: Outcome,
    ) -> Result<()> {
        if phase == Phase::Weigh {
            work.require(self.shape.scratch_words::<T>())?;
        }
        let (width, parts) = (self.apart_dim(phase), &mut self.parts);
        let answers = Extra::<T>::of(&mut self.extra, self.shape).answers;
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        let observing = matches!(phase, Phase::Weigh | Phase::LookAhead);
        check_outcome(&mut parts.state[0].missing, ledger.batch, observing, outcome)?;
        if outcome == Outcome::Failed {
            answers[runs.start * width..runs.end * width].fill(T::NAN);
        }
        match (ledger.mark(runs), phase) {
            (None, _) => {}
            (_, Phase::Weigh) => self.absorb_residuals(work)?,
            (_, Phase::LookAhead) => self.set_phase(Phase::Resample),
            _ => self.absorb_proposals(work.level),
        }
        Ok(())
    }

    /// Takes up guided states, and then their log weights.
    fn absorb_proposals(&mut self, level: Level) {
        let (dim, n) = (self.shape.dim, self.shape.particles);
        let answers = Extra::<T>::of(&mut self.extra, self.shape).answers;
        let next = halves(self.parts.states, self.parts.state[0].current).1;
        match dim {
            1 => separate(answers, next, 1),
            2 => separate(answers, next, 2),
            3 => separate(answers, next, 3),
            _ => separate(answers, next, dim),
        }
        self.absorb_states(level, false);
        if self.has_ended() {
            return;
        }
        let increments = &Extra::<T>::of(&mut self.extra, self.shape).answers[..n];
        let (state, log_weights) = (self.parts.state[0], &mut *self.parts.log_weights);
        if state.equal == 1 {
            log_weights.copy_from_slice(increments);
        }
        let update = (state.equal == 0).then_some((T::of(state.largest), increments));
        let largest = add_and_find_largest(level, log_weights, update);
        self.reweigh(level, largest.unwrap_or(-T::INFINITY), false);
    }
}

/// Copies out the states, and gathers the log weights at the front. A faulty one fails its state.
#[inline(always)]
fn separate<T: Real>(answers: &mut [T], states: &mut [T], dim: usize) {
    for (index, state) in states.chunks_exact_mut(dim).enumerate() {
        let answer = &answers[index * (dim + 1)..][..=dim];
        let mut log_weight = answer[dim];
        state.copy_from_slice(&answer[..dim]);
        if is_fault(log_weight) {
            (state[0], log_weight) = (T::NAN, T::ZERO);
        }
        answers[index] = log_weight;
    }
}
