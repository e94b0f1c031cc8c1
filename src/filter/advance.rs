//! Moving the filter on.

use super::Filter;
use super::block::Phase;
use super::method::has_methods;
use crate::error::check_length;
use crate::linalg::vector::all_finite;
use crate::protocol::{AskTell, Batch, Ending, Ledger, Outcome, Request, Task, Ticket, answerable};
use crate::weights::{add_and_find_largest, exponentiate};
use crate::{Level, Real, Result, Workspace, ensure};

/// Values that fit in the fastest cache, twice over.
const PIECE: usize = 1024;

/// The half of `states` that holds the particles, then the other.
pub(super) fn halves<T>(states: &mut [T], current: u64) -> (&mut [T], &mut [T]) {
    let (first, second) = states.split_at_mut(states.len() / 2);
    if current == 0 { (first, second) } else { (second, first) }
}

impl<T: Real> AskTell<T> for Filter<'_, T> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, T>>> {
        let dim = self.shape.dim;
        if self.has_ended() {
            return Ok(None);
        }
        if self.phase()? == Phase::Resample {
            ensure!(
                dim > 0,
                State,
                "the state is with the caller, who must resample before asking again"
            );
            self.resample(work)?;
        }
        let phase = self.phase()?;
        if has_methods::<T>()
            && self.is_varied()
            && (phase != Phase::Weigh || self.shape.observed > 0)
        {
            return Ok(Some(self.varied_request(phase)));
        }
        let parts = &mut self.parts;
        let (state, (current, next)) =
            (parts.state[0], halves(parts.states, parts.state[0].current));
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        ledger.open(self.shape.particles);
        Ok(Some(match phase {
            Phase::Initialise => ledger.request(Task::Initialise, 0, (&[], 0), (next, dim)),
            Phase::Weigh => {
                let answers =
                    if state.equal == 1 { &mut *parts.log_weights } else { &mut *parts.weights };
                ledger.request(Task::Weigh, state.time, (current, dim), (answers, 1))
            }
            _ => ledger.request(Task::Step, state.time, (current, dim), (next, dim)),
        }))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let phase = self.phase()?;
        if has_methods::<T>() && self.apart_dim(phase) > 0 {
            return self.tell_apart(work, phase, (ticket, first, count), outcome);
        }
        let (weighing, dim, parts) = (phase == Phase::Weigh, self.shape.dim, &mut self.parts);
        let state = &mut parts.state[0];
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        check_outcome(&mut state.missing, ledger.batch, weighing, outcome)?;
        if outcome == Outcome::Failed {
            match (weighing, state.equal) {
                (true, 1) => &mut parts.log_weights[runs.clone()],
                (true, _) => &mut parts.weights[runs.clone()],
                _ => &mut halves(parts.states, state.current).1[runs.start * dim..runs.end * dim],
            }
            .fill(T::NAN);
        }
        match ledger.mark(runs) {
            Some(_) if weighing => self.absorb_densities(work.level),
            Some(_) => self.absorb_states(work.level, false),
            None => {}
        }
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[T]) -> Result<()> {
        let (level, begun) = (work.level, self.parts.batch[0].answered > 0);
        let uneven = self.phase()? == Phase::Weigh && self.parts.state[0].equal == 0;
        let varied = self.is_varied()
            && (self.shape.guided || self.shape.look_ahead || self.shape.observed > 0);
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        let whole = !begun && n == request.n && !varied;
        if whole && request.task != Task::Weigh {
            // Each piece is checked while the copy has it in the fastest cache.
            let pieces = request.output.chunks_mut(PIECE).zip(outputs.chunks(PIECE));
            let sound = pieces.fold(true, |sound, (to, from)| {
                to.copy_from_slice(from);
                sound & all_finite(level, to)
            });
            self.close_batch();
            self.absorb_states(level, sound);
        } else if whole && uneven && !any_fault(outputs) {
            self.close_batch();
            let update = Some((T::of(self.parts.state[0].largest), outputs));
            let largest = add_and_find_largest(level, self.parts.log_weights, update);
            self.take_densities(level, largest, false);
            self.end_observation();
        } else {
            let ticket = request.fill(outputs);
            return self.tell(work, ticket, 0, n, Outcome::Ok);
        }
        Ok(())
    }
}

impl<T: Real> Filter<'_, T> {
    /// Filters one observation of a state that the caller holds, given its log density for each
    /// particle, or `None` if it is missing. This is one whole ask and tell.
    pub fn update(&mut self, work: &mut Workspace<'_>, log_densities: Option<&[T]>) -> Result<()> {
        ensure!(self.shape.dim == 0, State, "the state is in the block, so use ask and tell");
        ensure!(
            self.parts.batch[0].answered == 0,
            State,
            "this observation is partly told already"
        );
        let n = self.shape.particles;
        check_length("log_density", log_densities.map_or(n, <[T]>::len), n)?;
        let Some(request) = self.ask(work)? else {
            return Err(crate::error!(
                State,
                "the filter has ended at time {}",
                self.parts.state[0].time
            ));
        };
        let outcome = log_densities.map_or(Outcome::Missing, |values| {
            request.output.copy_from_slice(values);
            Outcome::Ok
        });
        let ticket = request.ticket;
        self.tell(work, ticket, 0, n, outcome)
    }

    fn absorb_densities(&mut self, level: Level) {
        let (before, parts) = (self.parts.state[0], &mut self.parts);
        if before.missing == 1 {
            // The caller may have written over the weights, which were the place for answers.
            if before.equal == 0 {
                exponentiate(level, parts.log_weights, T::of(before.largest), parts.weights);
            }
        } else {
            let answers = if before.equal == 1 { &*parts.log_weights } else { &*parts.weights };
            let clean = before.equal == 1 || !any_fault(answers);
            let all_failed = !clean && self.drop_failed_densities();
            let parts = &mut self.parts;
            let update = (before.equal == 0).then_some((T::of(before.largest), &*parts.weights));
            let largest = add_and_find_largest(level, parts.log_weights, update);
            self.take_densities(level, largest, all_failed);
        }
        self.end_observation();
    }

    /// Marks every run as answered, and the observation as present.
    fn close_batch(&mut self) {
        let parts = &mut self.parts;
        Ledger { batch: &mut parts.batch[0], answered: parts.answered }
            .mark(0..self.shape.particles);
        parts.state[0].missing = 0;
    }

    /// Goes on from log weights that hold the new densities, given the largest if none is faulty.
    #[inline(always)]
    fn take_densities(&mut self, level: Level, largest: Option<T>, all_failed: bool) {
        match largest {
            Some(largest) => self.reweigh(level, largest, all_failed),
            None => {
                let all_failed = self.drop_failed_densities();
                self.reweigh_after_failures(level, all_failed);
            }
        }
    }

    #[inline(always)]
    pub(super) fn end_observation(&mut self) {
        let state = &mut self.parts.state[0];
        if state.ending == Ending::Running as u64 {
            state.time += 1;
            state.ending =
                if state.time == state.times { Ending::Complete } else { Ending::Running } as u64;
        }
        self.set_phase(self.phase_after_weighing());
    }

    #[inline(always)]
    pub(super) fn phase_after_weighing(&self) -> Phase {
        if has_methods::<T>() && self.shape.look_ahead { Phase::LookAhead } else { Phase::Resample }
    }

    /// Turns each faulty answer into a density of zero. Returns whether every live particle failed.
    fn drop_failed_densities(&mut self) -> bool {
        let (parts, mut survivors) = (&mut self.parts, 0);
        let state = &mut parts.state[0];
        for (log_weight, weight) in parts.log_weights.iter_mut().zip(&mut *parts.weights) {
            let live = state.equal == 1 || *log_weight > -T::INFINITY;
            let answer = if state.equal == 1 { log_weight } else { weight };
            if is_fault(*answer) {
                *answer = -T::INFINITY;
                state.failed += u64::from(live);
            } else {
                survivors += usize::from(live);
            }
        }
        survivors == 0
    }

    pub(super) fn absorb_states(&mut self, level: Level, known_finite: bool) {
        let (dim, parts) = (self.shape.dim, &mut self.parts);
        let state = &mut parts.state[0];
        state.current ^= 1;
        let states = halves(parts.states, state.current).0;
        if !known_finite && !all_finite(level, states) {
            if state.equal == 1 {
                parts.log_weights.fill(T::ZERO);
            } else {
                parts.log_weights.iter_mut().for_each(|value| *value -= T::of(state.largest));
            }
            // A failed particle borrows a sound state, so that the model is never handed NaN.
            let is_sound = |state: &[T]| state.iter().all(|value| value.finite());
            let sound = states.chunks_exact(dim).position(is_sound).unwrap_or_default() * dim;
            for (index, log_weight) in parts.log_weights.iter_mut().enumerate() {
                if !is_sound(&states[index * dim..][..dim]) {
                    states.copy_within(sound..sound + dim, index * dim);
                    state.failed += u64::from(*log_weight > -T::INFINITY);
                    *log_weight = -T::INFINITY;
                }
            }
            self.reweigh_after_failures(level, true);
        }
        self.set_phase(Phase::Weigh);
    }

    pub(super) fn reweigh_after_failures(&mut self, level: Level, all_failed: bool) {
        let largest = add_and_find_largest(level, self.parts.log_weights, None);
        self.reweigh(level, largest.unwrap_or(-T::INFINITY), all_failed);
    }

    /// Takes up log weights that have moved on from `weights`, and adds the log of the ratio of
    /// their totals to the likelihood.
    pub(super) fn reweigh(&mut self, level: Level, largest: T, all_failed: bool) {
        let (parts, state) = (&mut self.parts.weights, &mut self.parts.state[0]);
        state.equal = 0;
        if largest == -T::INFINITY {
            return self.lose(if all_failed { Ending::Failed } else { Ending::Died });
        }
        let totals = exponentiate(level, self.parts.log_weights, largest, parts);
        state.log_likelihood += largest.wide() + (totals.sum / T::of(state.total)).log().wide();
        (state.largest, state.total) = (largest.wide(), totals.sum.wide());
        state.effective_size = totals.effective().wide();
    }

    #[inline(always)]
    pub(super) fn lose(&mut self, ending: Ending) {
        let state = &mut self.parts.state[0];
        state.ending = ending as u64;
        (state.log_likelihood, state.effective_size) = (f64::NEG_INFINITY, 0.0);
    }

    pub(super) fn equalise(&mut self) {
        let (state, n) = (&mut self.parts.state[0], self.shape.particles as f64);
        (state.equal, state.largest, state.total, state.effective_size) = (1, 0.0, n, n);
    }

    pub(super) fn has_ended(&self) -> bool {
        self.parts.state[0].ending != Ending::Running as u64
    }

    pub(super) fn phase(&self) -> Result<Phase> {
        Phase::from_code(self.parts.state[0].phase as i64)
    }

    pub(super) fn set_phase(&mut self, phase: Phase) {
        self.parts.state[0].phase = phase as u64;
    }
}

/// Refuses an outcome that does not suit the open batch, and notes whether it is `Missing`.
#[inline(always)]
pub(crate) fn check_outcome(
    told_missing: &mut u64,
    batch: &Batch,
    weighing: bool,
    outcome: Outcome,
) -> Result<()> {
    let missing = outcome == Outcome::Missing;
    ensure!(
        weighing || !missing,
        Value,
        "only a request to weigh can be told that data are missing"
    );
    ensure!(
        batch.answered == 0 || missing == (*told_missing == 1),
        Value,
        "an observation must be missing for all of the particles or for none"
    );
    *told_missing = missing.into();
    Ok(())
}

/// Whether a log density is NaN or +∞.
#[inline(always)]
pub(super) fn is_fault<T: Real>(log_density: T) -> bool {
    let sound = log_density < T::INFINITY;
    !sound
}

#[inline(always)]
fn any_fault<T: Real>(log_densities: &[T]) -> bool {
    log_densities.iter().fold(false, |any, &value| any | is_fault(value))
}
