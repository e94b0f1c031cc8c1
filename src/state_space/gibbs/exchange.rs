//! The open request of a sampler whose tasks have columns of different widths.

use crate::linalg::vector::all_finite;
use crate::memory::{archive::Archive, plain_record};
use crate::protocol::{AskTell, Batch, Ending, Ledger, Outcome, Request, Task, Ticket, answerable};
use crate::target::check_values;
use crate::{Level, Result, Workspace, ensure};

/// The passes in a row that may die.
pub(crate) const MOST_TRIES: u64 = 100;

/// What is asked.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub task: Task,
    pub time: usize,
    /// The runs, and the values in each one's input and output.
    pub extents: [usize; 3],
}

impl Question {
    /// Whether the answers are log densities, which may be −∞ but not +∞.
    fn wants_densities(self) -> bool {
        matches!(self.task, Task::Weigh | Task::Transition | Task::FirstState)
    }

    /// Refuses values that have no meaning as its answers.
    fn check(self, values: &[f64]) -> Result<()> {
        let barred = self.wants_densities()
            && values.iter().fold(false, |any, &value| any | (value == f64::INFINITY));
        if barred { check_values(self.task, 1, values) } else { Ok(()) }
    }

    /// [`AskTell::answer`], which writes nothing if it refuses a value.
    pub fn answer(
        self,
        asker: &mut impl AskTell<f64>,
        work: &mut Workspace<'_>,
        values: &[f64],
    ) -> Result<()> {
        let (request, n) = answerable(asker.ask(work)?, values)?;
        self.check(values)?;
        let ticket = request.fill(values);
        asker.tell(work, ticket, 0, n, Outcome::Ok)
    }
}

plain_record! {
    /// The runs that have failed.
    pub(crate) struct Failures {
        pub all: u64,
        /// Those of the latest whole batch.
        pub latest: u64,
    }
}

impl Failures {
    /// Counts a pass that died, and returns how the run ends if it has had too many.
    pub fn retry(&self, tries: &mut u64) -> Ending {
        *tries += 1;
        match (*tries < MOST_TRIES, self.latest) {
            (true, _) => Ending::Running,
            (false, 0) => Ending::Died,
            (false, _) => Ending::Failed,
        }
    }
}

/// The [`Exchange`] in the sections of those names.
macro_rules! exchange_in {
    ($parts:expr) => {
        Exchange {
            ledger: $crate::protocol::Ledger {
                batch: &mut $parts.batch[0],
                answered: $parts.answered,
            },
            failures: &mut $parts.failures[0],
            input: $parts.input,
            output: $parts.output,
        }
    };
}
pub(crate) use exchange_in;

/// A request's memory, which its owner holds.
pub(crate) struct Exchange<'m> {
    pub ledger: Ledger<'m>,
    pub failures: &'m mut Failures,
    pub input: &'m mut [f64],
    pub output: &'m mut [f64],
}

impl<'m> Exchange<'m> {
    /// Checks a file's batch against what is asked, and returns whether one is open.
    pub fn check(file: &Archive<'_>, runs: usize) -> Result<bool> {
        let batch = Batch::check(file, runs)?;
        file.require("batch", |_: Batch| batch.size == 0 || batch.size == runs as u64)?;
        file.require("failures", |failures: Failures| failures.all <= batch.runs)?;
        Ok(batch.is_open())
    }

    /// The request, whose input has been written. A run that is told without being written fails.
    pub fn ask(mut self, question: Question) -> Request<'m, f64> {
        let [runs, inputs, outputs] = question.extents;
        if !self.ledger.batch.is_open() {
            self.output[..runs * outputs].fill(f64::NAN);
            self.ledger.open(runs);
        }
        let (input, output) = ((&*self.input, inputs), (self.output, outputs));
        self.ledger.request(question.task, question.time as u64, input, output)
    }

    /// Takes a report on some runs, and returns whether the batch is now whole.
    pub fn tell(
        mut self,
        level: Level,
        question: Question,
        (ticket, first, count): (Ticket, usize, usize),
        outcome: Outcome,
    ) -> Result<bool> {
        let ([all, _, width], runs) = (question.extents, self.ledger.locate(ticket, first, count)?);
        let told = &mut self.output[runs.start * width..runs.end * width];
        match outcome {
            Outcome::Ok => question.check(told)?,
            Outcome::Failed => told.fill(f64::NAN),
            Outcome::Missing => {
                let weighs = question.task == Task::Weigh;
                ensure!(weighs, Value, "only a request to weigh can be told that data are missing");
                told.fill(0.0);
            }
        }
        if self.ledger.mark(runs).is_none() {
            return Ok(false);
        }
        let answers = &self.output[..all * width];
        self.failures.latest = if question.wants_densities() {
            answers.iter().filter(|value| value.is_nan()).count()
        } else if all_finite(level, answers) {
            0
        } else {
            answers.chunks_exact(width).filter(|column| !all_finite(level, column)).count()
        } as u64;
        self.failures.all += self.failures.latest;
        Ok(true)
    }
}
