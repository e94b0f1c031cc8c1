//! Filters in the block. A group of the queued jobs goes in step, so one request spans them all.
//!
//! Each column of input is a particle's state, which `Initialise` lacks, and then its parameters.

use super::{Job, Sampler};
use crate::filter::{Filter, check_outcome};
use crate::protocol::{AskTell, Ledger, Outcome, Request, Task};
use crate::{Result, Workspace, ensure};
use core::ops::Range;

const OUT_OF_STEP: &str = "the filters in the block are out of step, so it is corrupt";

impl Sampler<'_> {
    /// The places in the queue of the present group.
    fn group(&self) -> Range<usize> {
        let state = self.parts.state[0];
        let room = if self.shape.quasi { 1 } else { self.shape.runs() / state.particles as usize };
        state.group as usize..(state.queued as usize).min(state.group as usize + room)
    }

    /// The open request's task, and the values in each of its inputs and outputs.
    fn task(&self) -> Result<(Task, usize, usize)> {
        let (task, shape) = (Task::from_code(self.parts.state[0].task as i64)?, self.shape);
        let inputs = shape.parameters + if task == Task::Initialise { 0 } else { shape.states };
        let outputs =
            if task == Task::Weigh { 1 } else { shape.states + usize::from(shape.guided) };
        Ok((task, inputs, outputs))
    }

    pub(super) fn ask_model(&mut self, work: &mut Workspace<'_>) -> Result<Request<'_, f64>> {
        let ((task, inputs, outputs), words) = (self.task()?, self.shape.filter_words());
        let (state, parts) = (self.parts.state[0], &mut self.parts);
        let before = parts.batch[0].runs;
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let mut request =
            ledger.request(task, state.task_time, (parts.inputs, inputs), (parts.outputs, outputs));
        if self.shape.quasi {
            // Only the filter's own key gives its low-discrepancy numbers.
            let slot = parts.queue[state.group as usize] as usize;
            if let Some(own) = Filter::<f64>::view(&mut parts.filters[slot * words..])?.ask(work)? {
                request.runs = own.runs.skip((request.runs.first - before) as usize);
            }
        }
        Ok(request)
    }

    /// Checks and records how some runs went.
    pub(super) fn note_outcome(&mut self, runs: Range<usize>, outcome: Outcome) -> Result<()> {
        let ((task, _, width), parts) = (self.task()?, &mut self.parts);
        check_outcome(&mut parts.state[0].missing, &parts.batch[0], task == Task::Weigh, outcome)?;
        if outcome == Outcome::Failed {
            parts.outputs[runs.start * width..runs.end * width].fill(f64::NAN);
        }
        Ok(())
    }

    /// Deals the outputs of a whole request to the filters that asked.
    pub(super) fn tell_filters(&mut self, work: &mut Workspace<'_>, runs: usize) -> Result<()> {
        let (width, group, words) = (self.task()?.2, self.group(), self.shape.filter_words());
        let (state, parts) = (self.parts.state[0], &mut self.parts);
        let mut outputs = parts.outputs[..runs * width].chunks(state.particles as usize * width);
        for &slot in &parts.queue[group] {
            let mut filter = Filter::view(&mut parts.filters[slot as usize * words..])?;
            let Some(Request { ticket, n, .. }) = filter.ask(work)? else { continue };
            match state.missing {
                0 => filter.answer(work, outputs.next().unwrap_or_default())?,
                _ => filter.tell(work, ticket, 0, n, Outcome::Missing)?,
            }
        }
        Ok(())
    }

    /// Opens the next request, finishing groups and whole queues on the way. `fresh` says that the
    /// present group has not begun.
    pub(super) fn gather_request(
        &mut self,
        work: &mut Workspace<'_>,
        mut fresh: bool,
    ) -> Result<()> {
        while self.is_running() {
            let runs = self.gather_inputs(work, fresh)?;
            if runs > 0 {
                self.ledger().open(runs);
                break;
            }
            let (end, state) = (self.group().end as u64, &mut self.parts.state[0]);
            (state.group, fresh) = (end % state.queued, true);
            if end == state.queued {
                self.finish_jobs(work)?;
            }
        }
        Ok(())
    }

    /// Copies in the requests of the group's filters, or the answers of those that have ended.
    fn gather_inputs(&mut self, work: &mut Workspace<'_>, fresh: bool) -> Result<usize> {
        let (shape, words, mut runs) = (self.shape, self.shape.filter_words(), 0);
        for place in self.group() {
            let (job, parts) = (Job { theta: &[], ..self.parts.job(place) }, &mut self.parts);
            let memory = &mut parts.filters[job.slot * words..][..words];
            let mut filter = match fresh {
                true => job.filter(memory, shape.filter(job.particles))?,
                false => Filter::view(memory)?,
            };
            let Some(request) = filter.ask(work)? else {
                parts.answers[place] = Job::answer(&filter)?;
                continue;
            };
            let (state, asked) = (&mut parts.state[0], (request.task as u64, request.time));
            let in_step = runs == 0 || asked == (state.task, state.task_time);
            ensure!(in_step && request.n == job.particles, State, OUT_OF_STEP);
            (state.task, state.task_time) = asked;
            let theta = &parts.thetas[job.slot * shape.parameters..][..shape.parameters];
            let (n, dim) = (request.n, request.input.len() / request.n);
            let width = dim + theta.len();
            let columns = &mut parts.inputs[runs * width..][..n * width];
            // Row by row, since a column is too short to be worth a call to copy it.
            for row in 0..width {
                let cells = columns[row..].iter_mut().step_by(width);
                match row.checked_sub(dim) {
                    Some(parameter) => cells.for_each(|cell| *cell = theta[parameter]),
                    None => cells
                        .zip(request.input[row..].iter().step_by(dim))
                        .for_each(|(cell, x)| *cell = *x),
                }
            }
            runs += n;
        }
        Ok(runs)
    }
}
