//! Handing out a batch, and taking its answers.

use super::bound::Bound;
use super::cloud::Room;
use super::clusters::Tree;
use super::{Nested, Shape};
use crate::memory::layout;
use crate::moves::Factor;
use crate::protocol::{AskTell, Ending, Ledger, Outcome, Request, Task, Ticket};
use crate::rng::Stream;
use crate::target::{Prior, answer, check_answers, check_values};
use crate::{Level, Result, Workspace, error};

/// The usual likelihood calls in a slice move.
const SLICE_CALLS: f64 = 2.5;
/// This many tries that need no likelihood are charged as one that does.
const FREE_TRIES: usize = 5;
/// Rejection gives way once it has cost this many chains more than chains would have.
const PATIENCE: f64 = 20.0;
/// It has another try after this fall in log volume.
const STINT: f64 = 0.4;

layout! {
    struct Scratch(shape: Shape) {
        tree: u64 = [Tree::words(shape)],
        cloud: u64 = [Room::words(shape)],
        work: f64 = [Factor::work_values(shape.dim)],
        shares: f64 = [shape.ellipsoids()],
        weights: f64 = [shape.room()],
        slots: u32 = [shape.room()],
    }
}

impl Shape {
    /// Scratch for asking and telling.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }
}

/// A failed run or a NaN is counted, and then taken as a likelihood of zero. If no point has a
/// likelihood above zero, `ask` ends with an error.
impl AskTell<f64> for Nested<'_> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        let (level, shape) = (work.level, self.shape);
        if !self.parts.batch[0].is_open() && self.ending() == Ending::Running {
            let mut scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
            self.drawing(|run, stream| run.open(level, &mut scratch, stream));
        }
        let (calls, failures) = (self.parts.batch[0].runs, self.parts.state[0].failures);
        match self.ending() {
            Ending::Running => {}
            Ending::Complete | Ending::Budget => return Ok(None),
            _ => {
                let template = "none of {} draws from the prior had a likelihood above zero, and \
                                {} of them failed; check the model, or narrow the prior";
                return Err(error!(Numerical, template, calls, failures));
            }
        }
        let parts = &mut self.parts;
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        Ok(Some(ledger.request(
            Task::LogLikelihood,
            0,
            (parts.inputs, shape.dim),
            (parts.outputs, 1),
        )))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let mut ledger = Ledger { batch: &mut self.parts.batch[0], answered: self.parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        let (level, shape) = (work.level, self.shape);
        let scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        check_answers(Task::LogLikelihood, outcome, 1, &mut self.parts.outputs[runs.clone()])?;
        if let Some(batch) = ledger.mark(runs) {
            self.drawing(|run, stream| {
                run.absorb(level, batch.size as usize, scratch.work, stream)
            });
        }
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        // Asking opens a batch, so the values are checked first.
        check_values(Task::LogLikelihood, 1, outputs)?;
        answer(self, work, outputs)
    }
}

impl Nested<'_> {
    /// Opens the next batch, or ends the run.
    fn open(&mut self, level: Level, scratch: &mut Scratch<'_>, stream: &mut Stream) {
        let (calls, dim) = (self.parts.batch[0].runs, self.shape.dim);
        let left = self.parts.state[0].budget - calls;
        let mut count =
            if left > 0 && self.parts.state[0].slicing == 1 { self.moving() } else { 0 };
        let mut stuck = false;
        while count == 0 {
            let ending = if stuck { Ending::Complete } else { self.reason_to_end(calls) };
            self.parts.state[0].ending = ending as u64;
            if matches!(ending, Ending::Complete | Ending::Budget) {
                self.finish(level, (scratch.weights, scratch.slots), stream);
            }
            if ending != Ending::Running {
                return;
            }
            count = self.start_round(level, scratch, stream);
            // If no chain has a point to try, the region has no room left.
            stuck = self.parts.state[0].slicing == 1;
        }
        let (count, parts) = ((count as u64).min(left) as usize, &mut self.parts);
        Prior::view(parts.prior).cube_to_user(&parts.trials[..count * dim], parts.inputs);
        parts.outputs.fill(f64::NAN);
        Ledger { batch: &mut parts.batch[0], answered: parts.answered }.open(count);
    }

    /// Writes the first trials of a round of candidates, and returns their number.
    fn start_round(
        &mut self,
        level: Level,
        scratch: &mut Scratch<'_>,
        stream: &mut Stream,
    ) -> usize {
        if self.is_level() {
            self.anchor_if_due();
        }
        let (log_volume, chain) = (self.parts.tally[0].log_volume, self.chain_calls());
        let state = &mut self.parts.state[0];
        if state.debt > PATIENCE * chain && state.cut.is_finite() {
            (state.slicing, state.stale, state.debt, state.retry) = (1, 1, 0.0, log_volume - STINT);
        } else if log_volume < state.retry && state.enclosing & state.slicing == 1 {
            (state.slicing, state.stale) = (0, 1);
        }
        let slicing = state.slicing == 1;
        if state.stale == 1 && (slicing || state.enclosing == 1) {
            self.build_bound(
                level,
                &mut Tree::carve(scratch.tree, self.shape),
                scratch.cloud,
                stream,
            );
        }
        if !slicing {
            return self.draw_candidates(level, scratch, stream);
        }
        self.start_chains(stream);
        self.propose_moves(level, scratch.work, stream);
        self.moving()
    }

    fn chain_calls(&self) -> f64 {
        SLICE_CALLS * self.parts.state[0].steps as f64
    }

    /// Draws trials from the bound, and returns their number. Its tries are limited, since a bound
    /// can lie almost wholly outside the cube.
    fn draw_candidates(
        &mut self,
        level: Level,
        scratch: &mut Scratch<'_>,
        stream: &mut Stream,
    ) -> usize {
        let (Shape { dim, batch, .. }, state) = (self.shape, &mut self.parts.state[0]);
        let usable = state.enclosing == 1 && state.cut.is_finite();
        let count = if usable { state.ellipsoids as usize } else { 0 };
        let bound = Bound { level, dim, count, memory: self.parts.bound };
        let (small, mut found, mut tries) = (bound.share_out(scratch.shares), 0, 0);
        while found < batch && tries / FREE_TRIES < batch {
            let trial = &mut self.parts.trials[found * dim..][..dim];
            tries += 1;
            found += usize::from(match small {
                true => bound.try_ellipsoid(scratch.shares, stream, trial, scratch.work),
                false => bound.try_cube(stream, trial, scratch.work),
            });
        }
        state.debt += tries as f64 / FREE_TRIES as f64;
        found
    }

    fn absorb(&mut self, level: Level, count: usize, work: &mut [f64], stream: &mut Stream) {
        for height in self.parts.outputs[..count].iter_mut().filter(|height| height.is_nan()) {
            *height = f64::NEG_INFINITY;
            self.parts.state[0].failures += 1;
        }
        if self.parts.state[0].slicing == 1 {
            self.absorb_moves(count, stream);
            return self.propose_moves(level, work, stream);
        }
        for index in 0..count {
            let (height, chain) = (self.parts.outputs[index], self.chain_calls());
            let state = &mut self.parts.state[0];
            state.debt =
                (state.debt + 1.0 - if height >= state.cut { chain } else { 0.0 }).max(0.0);
            self.offer(index, height, stream);
        }
    }
}
