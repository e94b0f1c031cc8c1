//! Drawing paths.
//!
//! Given a path's state x′, the state before it is particle i with a chance proportional to
//! wᵢ f(x′ | xᵢ). Working that out for every i would cost O(particles) for each path. Instead the
//! path starts at the ancestor of x′, which already has that law, and makes a few Metropolis moves
//! whose proposals come from the weights (Bunch and Godsill's backward kernel). They do not depend
//! on each other, so a time takes one batch.

use super::block::{Scratch, State};
use super::{Method, Smoother};
use crate::protocol::{AskTell, Ledger, Outcome, Request, Task, Ticket};
use crate::rng::{Purpose, Stream};
use crate::{Level, Result, Workspace, ensure};

impl Smoother<'_> {
    /// Draws a new set of paths through the times that are held. [`Method::Backward`] then asks
    /// for transition densities, and must be answered to its end.
    pub fn draw(&mut self, work: &mut Workspace<'_>, method: Method) -> Result<()> {
        let (level, held, paths) = (work.level, self.held(), self.shape.paths);
        ensure!(paths > 0, State, "paths is 0, so the smoother has no room for any");
        ensure!(!held.is_empty(), State, "the smoother has recorded nothing yet");
        ensure!(!self.parts.batch[0].is_open(), State, "a request is open; answer it first");
        let mut scratch = self.scratch(work)?;
        let (state, last) = (&mut self.parts.state[0], held.end - 1);
        let (sets, recorded) = (state.sets + 1, state.recorded);
        *state = State { recorded, sets, method: method as u64, reached: last, ..State::default() };
        self.propose(level, last, &mut scratch);
        let picks = self.turn(last) * paths;
        self.parts.picks[picks..][..paths].copy_from_slice(&self.parts.candidates[..paths]);
        if method == Method::Backward {
            self.prepare(level, scratch);
            return Ok(());
        }
        for time in (held.start + 1..held.end).rev() {
            let before = self.turn(time - 1) * paths;
            for path in 0..paths {
                self.parts.picks[before + path] = self.ancestor(time, self.pick(time, path));
            }
        }
        self.parts.state[0].reached = held.start;
        Ok(())
    }

    /// The particle that a path passes through.
    pub(super) fn pick(&self, time: u64, path: usize) -> usize {
        self.parts.picks[self.turn(time) * self.shape.paths + path] as usize
    }

    pub(super) fn is_sampling(&self) -> bool {
        self.parts.state[0].method != 0 && self.parts.state[0].reached > self.held().start
    }

    fn ancestor(&self, time: u64, particle: usize) -> u32 {
        self.parts.ancestors[self.slot(time) + particle]
    }

    /// Has a place for each candidate's uniform, and then for its exponential.
    fn stream(&self, time: u64) -> Stream {
        let (seed, set) = (self.parts.batch[0].seed, self.parts.state[0].sets);
        Stream::keyed(seed, Purpose::Smoothing, set).branch(time)
    }

    /// Draws each candidate independently from a time's weights. The resamplers will not do: their
    /// draws are sorted, and as many as the particles.
    fn propose(&mut self, level: Level, time: u64, scratch: &mut Scratch<'_>) {
        let (weights, mut total) = (&self.parts.weights[self.slot(time)..], 0.0);
        for (sum, weight) in scratch.weights.iter_mut().zip(weights) {
            total += weight;
            *sum = total;
        }
        let live = scratch.weights.partition_point(|&sum| sum < total);
        self.stream(time).uniforms(level, scratch.draws);
        for (candidate, uniform) in self.parts.candidates.iter_mut().zip(&*scratch.draws) {
            *candidate =
                scratch.weights[..live].partition_point(|&sum| sum <= uniform * total) as u32;
        }
    }

    /// Writes the next batch, if the paths have further to go.
    fn prepare(&mut self, level: Level, mut scratch: Scratch<'_>) {
        if !self.is_sampling() {
            return;
        }
        let (time, dim, each) = (self.parts.state[0].reached, self.shape.dim, self.shape.moves + 1);
        self.propose(level, time - 1, &mut scratch);
        let (earlier, later) = (self.slot(time - 1), self.slot(time));
        let picks = &self.parts.picks[self.turn(time) * self.shape.paths..];
        let inputs = self.parts.inputs.chunks_exact_mut(2 * dim * each);
        for ((candidates, inputs), &pick) in
            self.parts.candidates.chunks_exact_mut(each).zip(inputs).zip(picks)
        {
            let to = later + pick as usize;
            candidates[0] = self.parts.ancestors[to];
            for (&candidate, input) in candidates.iter().zip(inputs.chunks_exact_mut(2 * dim)) {
                let from = earlier + candidate as usize;
                for index in 0..dim {
                    input[index] = self.parts.states[from * dim + index];
                    input[dim + index] = self.parts.states[to * dim + index];
                }
            }
        }
    }

    /// Makes each path's moves. A density that failed counts as zero.
    fn absorb(&mut self, level: Level, scratch: Scratch<'_>) {
        let (time, each) = (self.parts.state[0].reached - 1, self.shape.moves + 1);
        self.stream(time).skip(scratch.draws.len() as u64).exponentials(level, scratch.draws);
        let (picks, parts) = (self.turn(time) * self.shape.paths, &mut self.parts);
        let state = &mut parts.state[0];
        for (path, densities) in parts.outputs.chunks_exact_mut(each).enumerate() {
            state.impossible += u64::from(densities[0] == f64::NEG_INFINITY);
            let (mut chosen, mut present) = (0, f64::NEG_INFINITY);
            for (index, density) in densities.iter_mut().map(core::mem::take).enumerate() {
                let sound = density < f64::INFINITY;
                state.failed += u64::from(!sound);
                let accepted = sound & (present - density < scratch.draws[path * each + index]);
                (chosen, present) =
                    core::hint::select_unpredictable(accepted, (index, density), (chosen, present));
            }
            parts.picks[picks + path] = parts.candidates[path * each + chosen];
        }
        state.reached = time;
        self.prepare(level, scratch);
    }
}

impl AskTell<f64> for Smoother<'_> {
    fn ask(&mut self, _: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if !self.is_sampling() {
            return Ok(None);
        }
        let parts = &mut self.parts;
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        ledger.open(self.shape.batch());
        let inputs = (&*parts.inputs, 2 * self.shape.dim);
        Ok(Some(ledger.request(
            Task::Transition,
            parts.state[0].reached,
            inputs,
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
        let (level, scratch, parts) = (work.level, self.scratch(work)?, &mut self.parts);
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        ensure!(
            outcome != Outcome::Missing,
            Value,
            "a transition has no observation to be missing"
        );
        if outcome == Outcome::Failed {
            parts.outputs[runs.clone()].fill(f64::NAN);
        }
        if ledger.mark(runs).is_some() {
            self.absorb(level, scratch);
        }
        Ok(())
    }
}
