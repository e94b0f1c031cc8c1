//! Handing out a batch of rows, and taking its answers.

use super::bootstrap::Scratch;
use super::{Shape, Study};
use crate::protocol::{AskTell, Ledger, Outcome, Request, Task, Ticket, answerable};
use crate::real::check_each;
use crate::{Result, Workspace, ensure};

impl Shape {
    /// Scratch for asking and telling.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }
}

/// A failed run is refused, and stays open to be answered again. Leaving its row out would change
/// the priors, and with them the meaning of every result.
impl AskTell<f64> for Study<'_> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        let (level, shape, first) = (work.level, self.shape, self.rows_done());
        let left = self.parts.state[0].rows.saturating_sub(first);
        let count = left.min(shape.batch_rows() as u64) as usize;
        if count == 0 {
            return Ok(None);
        }
        if !self.parts.batch[0].is_open() {
            let scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
            let rows = &mut scratch.coordinates[..count * shape.coordinates()];
            let (design, steps, inputs) = self.design();
            design.draw(level, first, rows, steps)?;
            design.expand(rows, 0..shape.factors(), inputs);
            // A run that is told without being written is then refused, and not taken as stale.
            self.parts.outputs.fill(f64::NAN);
            self.ledger().open(count * shape.row_runs());
        }
        let parts = &mut self.parts;
        let columns = ((&*parts.inputs, shape.dim), (&mut *parts.outputs, shape.outputs));
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        Ok(Some(ledger.request(Task::Simulate, 0, columns.0, columns.1)))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (level, shape, done) = (work.level, self.shape, self.rows_done());
        let runs = self.ledger().locate(ticket, first, count)?;
        ensure!(
            outcome == Outcome::Ok,
            Value,
            "a sensitivity study needs an answer to every run: repeat the run, or narrow the priors"
        );
        let y = &self.parts.outputs[runs.start * shape.outputs..runs.end * shape.outputs];
        check_outputs(y)?;
        let scratch = work.take(Scratch::words(shape))?;
        if let Some(batch) = self.ledger().mark(runs) {
            let rows = batch.size as usize / shape.row_runs();
            self.absorb(level, Scratch::carve(scratch, shape), done, rows);
        }
        Ok(())
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[f64]) -> Result<()> {
        work.require(self.shape.scratch_words())?;
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        let ticket = check_outputs(outputs).map(|()| request.fill(outputs))?;
        self.tell(work, ticket, 0, n, Outcome::Ok)
    }
}

fn check_outputs(y: &[f64]) -> Result<()> {
    let template = "{}[{}] is {}, but a sensitivity study needs a number within 1e140 of 0";
    check_each("out", y, template, |y| y.abs() <= 1e140)
}

impl Study<'_> {
    fn ledger(&mut self) -> Ledger<'_> {
        Ledger { batch: &mut self.parts.batch[0], answered: self.parts.answered }
    }
}
