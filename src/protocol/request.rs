//! What passes between an algorithm and its caller.

use crate::error::coded;
use crate::rng::{Purpose, Stream, legacy_seed};
use crate::{Level, MICROCONTROLLER, Real, Result, Workspace, ensure, error};

coded! {
    /// What the caller is asked to compute for each run.
    Task, "task" {
        /// Simulate at the input parameters; write the summaries, or the user's own distance.
        Simulate = 1,
        /// Draw a state at the time of the first observation.
        Initialise = 2,
        /// Move the input state on to this time.
        Step = 3,
        /// Write the log density of this time's observation given the input state.
        Weigh = 4,
        /// Write the log-likelihood of the input parameters.
        LogLikelihood = 5,
        /// Write the log-likelihood, and after it its gradient in the input parameters.
        Gradient = 6,
        /// Write the loss of the input parameters.
        Loss = 7,
        /// Draw the parameters of block `time`, given the input's parameters and latent values.
        Conditional = 11,
        /// Write the log density of moving from the input's first state to its second, at this time.
        Transition = 21,
        /// Write the log density of the input state as the first one.
        FirstState = 22,
        /// Write what the input state predicts for this time's observation, with no noise.
        Predict = 24,
        /// As [`Self::Simulate`], for the update of block `time`, which needs only its summaries.
        SimulateBlock = 12,
        /// Write a rough log density of this time's observation, given the state one time before.
        LookAhead = 13,
        /// Write this time's observation less what the input state predicts, and then each value's
        /// noise as a standard deviation. An infinite one marks a value that is missing.
        Observe = 14,
        /// Run the filter that the input describes, and write its log-likelihood so far.
        Filter = 17,
    }
}

coded! {
    /// How some runs went.
    Outcome, "outcome" {
        /// The outputs are written. A NaN among them still makes that run a failure.
        Ok = 0,
        /// The simulator crashed or gave no answer.
        Failed = 1,
        /// There is no observation at this time. Only for a task that reads one, and for all of it.
        Missing = 2,
    }
}

coded! {
    /// How an algorithm ended. None of these is an error: the results so far can be read.
    Ending, "ending" {
        /// It has not ended.
        Running = 0,
        /// It did all that was asked.
        Complete = 1,
        /// The simulation budget ran out first.
        Budget = 2,
        /// No particle could have produced an observation, so the likelihood is zero.
        Died = 3,
        /// The model failed for every particle that had any weight.
        Failed = 4,
        /// No point was found whose loss is as low as the cut.
        Empty = 5,
    }
}

/// Ties answers to the request that they answer. It is positive and below 2⁵³, so a double
/// holds it exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(pub i64);

/// Consecutive simulator runs, and the random numbers that belong to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runs {
    /// The study's seed.
    pub seed: u64,
    /// The number, within the study, of the first of these runs.
    pub first: u64,
}

impl Runs {
    /// The runs from `offset` on.
    #[must_use]
    pub fn skip(self, offset: usize) -> Self {
        Self { first: self.first.wrapping_add(offset as u64), ..self }
    }

    /// The stream that run `index` has to itself.
    pub fn stream(self, index: usize) -> Stream {
        Stream::keyed(self.seed, Purpose::Run, self.skip(index).first)
    }

    /// A seed for the simulator's own generator; see [`legacy_seed`].
    pub fn legacy_seed(self, index: usize) -> i32 {
        legacy_seed(self.seed, self.skip(index).first)
    }

    /// One uniform for each of the first `out.len()` runs. Each `draw` number is independent.
    /// The runs of a quasi-Monte Carlo filter share out their values evenly.
    pub fn uniforms<T: Real>(self, level: Level, draw: u64, out: &mut [T]) {
        if MICROCONTROLLER || !self.fill_evenly(level, (draw, false), out) {
            self.across(Purpose::Noise, draw).uniforms(level, out);
        }
    }

    /// As [`Self::uniforms`], for standard normals, which are independent of the uniforms.
    pub fn normals<T: Real>(self, level: Level, draw: u64, out: &mut [T]) {
        if MICROCONTROLLER || !self.fill_evenly(level, (draw, true), out) {
            self.across(Purpose::Noise, draw).normals(level, out);
        }
    }

    /// A stream with one position for each run.
    pub(crate) fn across(self, purpose: Purpose, id: u64) -> Stream {
        Stream::keyed(self.seed, purpose, id).skip(self.first)
    }
}

/// Work for the caller: `n` runs, each with a column of input and a column of output.
pub struct Request<'m, T> {
    /// Give this back to [`AskTell::tell`].
    pub ticket: Ticket,
    /// What to compute.
    pub task: Task,
    /// The observation that a filter has reached, from 0.
    pub time: u64,
    /// The runs' random numbers.
    pub runs: Runs,
    /// The number of runs.
    pub n: usize,
    /// `n` columns to read.
    pub input: &'m [T],
    /// `n` columns to write.
    pub output: &'m mut [T],
}

impl<T: Copy> Request<'_, T> {
    /// Writes the outputs of its first runs.
    pub(crate) fn fill(self, outputs: &[T]) -> Ticket {
        self.output[..outputs.len()].copy_from_slice(outputs);
        self.ticket
    }
}

/// The request, and the number of its runs that `outputs` answer.
pub(crate) fn answerable<'m, T>(
    request: Option<Request<'m, T>>,
    outputs: &[T],
) -> Result<(Request<'m, T>, usize)> {
    let request = request.ok_or_else(|| error!(State, "the algorithm has ended"))?;
    let (length, dim) = (outputs.len(), request.output.len() / request.n);
    ensure!(
        (1..=request.output.len()).contains(&length) && length.is_multiple_of(dim),
        Shape,
        "there are {} outputs, but the request has {} runs of {} each",
        length,
        request.n,
        dim
    );
    Ok((request, length / dim))
}

/// An algorithm that needs the caller's simulator.
pub trait AskTell<T: Real> {
    /// The first stretch of runs that have no answer yet, or `None` at the end.
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, T>>>;

    /// Reports on `count` runs of a request, from its run `first`. Pieces may come in any order;
    /// the algorithm moves on when the batch is whole, so quick runs are not favoured.
    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()>;

    /// Answers the first runs that [`Self::ask`] would give with the columns of `outputs`. It is
    /// writing them into the request and telling them, but an algorithm may read them in place.
    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[T]) -> Result<()> {
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        let ticket = request.fill(outputs);
        self.tell(work, ticket, 0, n, Outcome::Ok)
    }

    /// Runs to the end, answering each whole request with `answer`.
    fn run(
        &mut self,
        work: &mut Workspace<'_>,
        mut answer: impl FnMut(Request<'_, T>) -> Outcome,
    ) -> Result<()> {
        while let Some(request) = self.ask(work)? {
            let (ticket, n) = (request.ticket, request.n);
            let outcome = answer(request);
            self.tell(work, ticket, 0, n, outcome)?;
        }
        Ok(())
    }
}
