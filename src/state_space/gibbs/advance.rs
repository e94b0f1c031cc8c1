//! An iteration: a sweep of every chain, an update of their parameters, and a record of both.

use super::block::{CANDIDATES, DRAWING, MOVING, SWEEPING};
use super::sweep::repeat;
use super::{Exchange, ParticleGibbs, Progress, Question, Sweep, Update, exchange_in};
use crate::linalg::vector::all_finite;
use crate::mcmc::monitor;
use crate::protocol::{AskTell, Batch, Ending, Outcome, Request, Task, Ticket};
use crate::rng::{Purpose, Stream};
use crate::{Level, Result, Workspace};

impl AskTell<f64> for ParticleGibbs<'_> {
    fn ask(&mut self, _: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if self.parts.state[0].ending != Ending::Running as u64 {
            return Ok(None);
        }
        let question = self.question();
        if !self.parts.batch[0].is_open() {
            (0..self.shape.chains).for_each(|chain| self.write_input(chain, question));
        }
        Ok(Some(self.exchange().ask(question)))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (level, question) = (work.level, self.question());
        if self.exchange().tell(level, question, (ticket, first, count), outcome)? {
            let Batch { seed, serial, .. } = self.parts.batch[0];
            let stream = &mut Stream::keyed(seed, Purpose::Learning, serial);
            match self.parts.state[0].phase {
                SWEEPING => self.absorb_sweeps(level, question, stream),
                MOVING => self.absorb_term(level, stream),
                _ => self.absorb_draws(level),
            }
        }
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        self.question().answer(self, work, outputs)
    }
}

impl ParticleGibbs<'_> {
    fn question(&self) -> Question {
        self.parts.state[0].question(self.shape, &self.parts.place[0])
    }

    fn exchange(&mut self) -> Exchange<'_> {
        exchange_in!(self.parts)
    }

    /// A chain's sweep, and the whole request's input and output.
    fn sweep(&mut self, chain: usize) -> (Sweep<'_>, &mut [f64], &mut [f64]) {
        let (shape, size, parts) = (self.shape, self.shape.size(), &mut self.parts);
        let sweep = Sweep {
            size,
            place: &mut parts.place[chain],
            cloud: &mut parts.cloud[chain * size.cloud()..][..size.cloud()],
            family: &mut parts.family[chain * size.family()..][..size.family()],
            path: &mut parts.points[chain * shape.point()..][shape.parameters..shape.point()],
        };
        (sweep, parts.input, parts.output)
    }

    fn write_input(&mut self, chain: usize, Question { task, time, extents }: Question) {
        let (shape, phase, width) = (self.shape, self.parts.state[0].phase, extents[1]);
        let (dim, count) = (shape.parameters, extents[0] / shape.chains * width);
        if phase == SWEEPING {
            let (sweep, input, _) = self.sweep(chain);
            sweep.write_input(&mut input[chain * count..][..count], width);
        }
        let input = &mut self.parts.input[chain * count..][..count];
        let point = &self.parts.points[chain * shape.point()..][..shape.point()];
        match phase {
            SWEEPING => repeat(&point[..dim], width - dim, (input, width)),
            DRAWING => input.copy_from_slice(point),
            _ => {
                let earliest = if task == Task::Transition { time - 1 } else { time };
                repeat(&point[dim + earliest * shape.states..][..width - dim], 0, (input, width));
                let candidates =
                    self.parts.candidates[chain * CANDIDATES * dim..].chunks_exact(dim);
                for (column, candidate) in input.chunks_exact_mut(width).zip(candidates) {
                    column[width - dim..].copy_from_slice(candidate);
                }
            }
        }
    }

    pub(super) fn begin_sweeps(&mut self) {
        let (state, batch) = (&mut self.parts.state[0], self.parts.batch[0]);
        let stream = Stream::keyed(batch.seed, Purpose::Sweep, batch.serial);
        for (chain, place) in self.parts.place.iter_mut().enumerate() {
            place.begin(stream.branch(chain as u64), state.done > 0, state.ancestor_sampling == 1);
        }
        (state.phase, state.moves) = (SWEEPING, 0);
    }

    fn absorb_sweeps(&mut self, level: Level, question: Question, stream: &mut Stream) {
        let count = question.extents[0] / self.shape.chains * question.extents[2];
        let (mut finished, mut died) = (false, false);
        if question.task == Task::Initialise {
            self.compare_first_states();
        }
        for chain in 0..self.shape.chains {
            let (mut sweep, _, output) = self.sweep(chain);
            let progress = sweep.absorb(level, &mut output[chain * count..]);
            finished |= progress == Progress::Finished;
            died |= progress == Progress::Died;
            if progress == Progress::Died && self.parts.state[0].done == 0 {
                self.start_chain(level, chain, stream);
            }
        }
        let state = &mut self.parts.state[0];
        if died {
            // The chains share their requests, so all make the pass again.
            state.ending = self.parts.failures[0].retry(&mut state.tries) as u64;
            self.begin_sweeps();
        } else if finished && self.shape.parameters == 0 {
            self.record(level);
        } else if finished && state.update == Update::Conditional as u64 {
            state.phase = DRAWING;
        } else if finished {
            self.propose(level, stream);
        }
    }

    fn absorb_term(&mut self, level: Level, stream: &mut Stream) {
        self.add_term();
        if self.parts.state[0].term + 1 < 2 * self.shape.times as u64 {
            self.parts.state[0].term += 1;
            return;
        }
        self.choose(level, stream);
        self.parts.state[0].moves += 1;
        if self.parts.state[0].moves < self.moves() {
            self.propose(level, stream);
        } else {
            self.record(level);
        }
    }

    /// A chain whose draw failed keeps its parameters.
    fn absorb_draws(&mut self, level: Level) {
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        let points = parts.points.chunks_exact_mut(self.shape.point());
        for (point, draw) in points.zip(parts.output.chunks_exact(dim)) {
            if all_finite(level, draw) {
                point[..dim].copy_from_slice(draw);
            }
        }
        self.record(level);
    }

    /// Ends an iteration.
    fn record(&mut self, level: Level) {
        let (shape, state) = (self.shape, self.parts.state[0]);
        if let Some(index) = state.done.checked_sub(state.warmup) {
            (0..shape.chains).for_each(|chain| self.keep(level, chain, index, state.merges));
        }
        let state = &mut self.parts.state[0];
        (state.done, state.tries) = (state.done + 1, 0);
        if state.done == state.warmup + shape.length as u64 {
            state.ending = Ending::Complete as u64;
        }
        self.begin_sweeps();
    }

    fn keep(&mut self, level: Level, chain: usize, index: u64, mut merges: u64) {
        let (shape, parts) = (self.shape, &mut self.parts);
        let point = &parts.points[chain * shape.point()..][..shape.point()];
        let ((draw, path), row) =
            (point.split_at(shape.parameters), parts.monitor.len() / shape.chains);
        let row = &mut parts.monitor[chain * row..][..row];
        monitor::record(level, row, &mut merges, (index, shape.length as u64), point);
        parts.state[0].merges = merges;
        let at = chain * shape.length + index as usize;
        parts.draws[at * draw.len()..][..draw.len()].copy_from_slice(draw);
        let slot = shape.paths_among(index);
        if slot < shape.paths_among(index + 1) {
            let at = chain * shape.paths + slot;
            parts.paths[at * path.len()..][..path.len()].copy_from_slice(path);
        }
        let lineage = &parts.family[(chain + 1) * shape.size().family() - shape.times..];
        for (renewed, &particle) in parts.renewed.iter_mut().zip(lineage) {
            *renewed += u64::from(particle as usize + 1 != shape.particles);
        }
    }
}
