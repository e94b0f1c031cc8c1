//! Answering a sweep's questions from the simulator's answers, the discrepancy and the noise.

use super::{Discrepancy, Shape, Site};
use crate::protocol::{AskTell, Ending, Outcome, Request, Task, Ticket};
use crate::rng::{Purpose, Stream};
use crate::state_space::gibbs::{Exchange, Place, Progress, Question, Sweep, exchange_in, gather};
use crate::{Level, Result, Workspace};
use libm::sqrt;

impl Shape {
    /// What the user is asked when a sweep is at this place.
    pub(super) fn question(self, place: &Place) -> Question {
        let (task, time) = (place.task(), place.time());
        let every = [self.particles, self.states, self.outputs];
        let (task, extents) = match (self.site, task) {
            (Site::Dynamics, Task::Transition | Task::Step) => (Task::Step, every),
            (Site::Observation, Task::Weigh) => (Task::Predict, every),
            _ => (task, place.extents(self.size())),
        };
        Question { task, time, extents }
    }
}

impl AskTell<f64> for Discrepancy<'_> {
    fn ask(&mut self, _: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if self.parts.state[0].ending != Ending::Running as u64 {
            return Ok(None);
        }
        let question = self.shape.question(&self.parts.place[0]);
        if !self.parts.batch[0].is_open() {
            let steps = self.shape.site == Site::Dynamics && question.task == Task::Step;
            let (sweep, input, _) = self.sweep();
            if steps {
                let before = sweep.particles(question.time - 1);
                input[..before.len()].copy_from_slice(before);
            } else {
                let [runs, width, _] = question.extents;
                sweep.write_input(&mut input[..runs * width], width);
            }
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
        self.check_scratch(work)?;
        let (level, question) = (work.level, self.shape.question(&self.parts.place[0]));
        if !self.exchange().tell(level, question, (ticket, first, count), outcome)? {
            return Ok(());
        }
        match (self.shape.site, question.task) {
            (Site::Dynamics, Task::Step) => self.step(level, question.time),
            (_, Task::Predict) => self.observe(level, question.time),
            _ => {}
        }
        let (mut sweep, _, output) = self.sweep();
        match sweep.absorb(level, output) {
            Progress::Going => {}
            Progress::Died => self.retry(),
            Progress::Finished => {
                self.learn(work)?;
                self.begin_sweep();
            }
        }
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        self.check_scratch(work)?;
        self.shape.question(&self.parts.place[0]).answer(self, work, outputs)
    }
}

impl Discrepancy<'_> {
    /// The sweep, and the request's input and output.
    pub(super) fn sweep(&mut self) -> (Sweep<'_>, &mut [f64], &mut [f64]) {
        let (size, parts) = (self.shape.size(), &mut self.parts);
        let (cloud, family, path) = (&mut *parts.cloud, &mut *parts.family, &mut *parts.path);
        (Sweep { size, place: &mut parts.place[0], cloud, family, path }, parts.input, parts.output)
    }

    /// Only the end of a sweep needs scratch, but a lack of it is reported at the start too.
    fn check_scratch(&self, work: &mut Workspace<'_>) -> Result<()> {
        let between = (1..self.shape.times - 1).contains(&self.parts.place[0].time());
        if between { Ok(()) } else { work.require(self.shape.scratch_words()) }
    }

    fn exchange(&mut self) -> Exchange<'_> {
        exchange_in!(self.parts)
    }

    /// A stream that belongs to the latest batch.
    pub(super) fn stream(&self, purpose: Purpose) -> Stream {
        Stream::keyed(self.parts.batch[0].seed, purpose, self.parts.batch[0].serial)
    }

    pub(super) fn begin_sweep(&mut self) {
        let (stream, conditional) = (self.stream(Purpose::Sweep), self.parts.state[0].done > 0);
        self.parts.place[0].begin(stream, conditional, true);
    }

    /// A first pass may have died for want of noise, and a later one only by the model's failures.
    fn retry(&mut self) {
        let (state, failures) = (&mut self.parts.state[0], self.parts.failures[0]);
        state.ending = failures.retry(&mut state.tries) as u64;
        if state.done == 0 && failures.latest == 0 {
            self.parts.outputs.iter_mut().for_each(|output| output.noise *= 1.5);
        }
        self.begin_sweep();
    }

    /// Keeps the simulator's answers for the particles at `time`, and adds the discrepancy.
    fn correct(&mut self, level: Level, time: usize) {
        let (shape, basis, parts) = (self.shape, self.basis(), &mut self.parts);
        let (width, count) = (shape.outputs, shape.particles * shape.outputs);
        let answers = &parts.output[..count];
        parts.simulated[time * count..][..count].copy_from_slice(answers);
        parts.means.copy_from_slice(answers);
        if !parts.place[0].is_conditional() {
            return;
        }
        let points = (&parts.input[..shape.particles * shape.states], shape.states);
        for (index, weights) in parts.weights.chunks_exact(shape.functions()).enumerate() {
            basis.add(level, weights, points, (parts.means, width, index));
            let (now, before) =
                (answers[count - width + index], parts.on_path[time * width + index]);
            let differs = (now - before) * (now - before) > 1e-4 * parts.outputs[index].noise;
            parts.state[0].random |= u64::from(differs);
        }
    }

    /// Writes each particle's log density of reaching `target`, less a constant. NaN is missing.
    fn score(&mut self, target: impl Fn(&Self, usize) -> f64) {
        let Shape { particles, outputs, .. } = self.shape;
        self.parts.output[..particles].fill(0.0);
        for index in 0..outputs {
            let (target, rate) = (target(self, index), -0.5 / self.parts.outputs[index].noise);
            if target.is_nan() {
                continue;
            }
            let means = self.parts.means.chunks_exact(outputs);
            for (density, mean) in self.parts.output.iter_mut().zip(means) {
                *density += rate * (target - mean[index]) * (target - mean[index]);
            }
        }
    }

    /// Draws the old path's ancestor, and writes the other particles' next states.
    fn step(&mut self, level: Level, time: usize) {
        let (Shape { states, particles, .. }, parts) = (self.shape, &mut self.parts);
        for (index, output) in parts.outputs.iter_mut().enumerate() {
            if output.noise == 0.0 {
                let [before, after] = [&parts.input, &parts.output]
                    .map(|values| values[index..particles * states].iter().step_by(states));
                output.noise = first_noise(before.chain(after));
            }
        }
        self.correct(level, time - 1);
        if self.parts.place[0].task() == Task::Transition {
            self.score(|own, index| own.parts.path[time * states + index]);
            let (mut sweep, _, output) = self.sweep();
            sweep.absorb(level, output);
        }
        let (mut stream, parts) = (self.stream(Purpose::Discrepancy), &mut self.parts);
        let (ancestors, count) =
            (&parts.family[time * particles..][..particles], particles * states);
        gather((parts.means, states), ancestors, (parts.output, states));
        stream.normals(level, parts.means);
        for (index, output) in parts.outputs.iter().enumerate() {
            let (sd, normals) = (sqrt(output.noise), &parts.means[index * particles..]);
            let columns = parts.output[..count].chunks_exact_mut(states);
            columns.zip(normals).for_each(|(state, normal)| state[index] += sd * normal);
        }
    }

    /// Writes each particle's log density of the observation at `time`.
    fn observe(&mut self, level: Level, time: usize) {
        let (width, parts) = (self.shape.outputs, &mut self.parts);
        for (index, output) in parts.outputs.iter_mut().enumerate() {
            if output.noise == 0.0 {
                output.noise = first_noise(parts.observed[index..].iter().step_by(width));
            }
        }
        self.correct(level, time);
        self.score(|own, index| own.parts.observed[time * width + index]);
    }
}

/// A variance to start from: that of the finite values, or failing that their square, or 1.
fn first_noise<'a>(values: impl Iterator<Item = &'a f64> + Clone) -> f64 {
    let finite = values.filter(|value| value.is_finite());
    let count = finite.clone().count() as f64;
    let mean = finite.clone().sum::<f64>() / count;
    let variance = finite.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
    let varies = variance.is_normal() && variance > 1e-28 * mean * mean;
    if varies { variance } else { Some(mean * mean).filter(|x| x.is_normal()).unwrap_or(1.0) }
}
