//! The work between waves, in pieces that the caller may give to threads.

use super::crash::{self, Classify};
use super::fit::{self, Fit};
use super::judge::{self, CHUNK, Measure};
use super::shape::larger;
use super::{Results, Shape};
use crate::linalg::TILE;
use crate::{Level, Result, Workspace};

/// Fitting one emulator, or screening some points. It shares nothing that changes with other jobs.
pub struct Job<'j> {
    level: Level,
    task: Task<'j>,
}

pub(super) enum Task<'j> {
    Fit(Fit<'j>),
    Classify(Classify<'j>),
    Measure(&'j Results<'j>, &'j Measure, &'j [f64], &'j mut [f64]),
}

impl<'j> Job<'j> {
    pub(super) fn new(level: Level, task: Task<'j>) -> Self {
        Self { level, task }
    }

    /// Does the job, with scratch of [`Shape::job_words`].
    pub fn run(self, scratch: &mut [u64]) -> Result<()> {
        let work = &mut Workspace::with_level(scratch, self.level);
        self.run_in(work)
    }

    fn run_in(self, work: &mut Workspace<'_>) -> Result<()> {
        work.watch.check()?;
        match self.task {
            Task::Fit(fit) => fit.run(work),
            Task::Classify(classify) => classify.run(work),
            Task::Measure(study, measure, x, out) => study.measure(work, measure, x, out),
        }
    }
}

/// Whatever runs jobs. The results have the same bits for any order and any number of threads.
pub trait Workers {
    /// Runs every job before it returns, unless one gives an error.
    fn run<'j>(&mut self, jobs: &mut (dyn Iterator<Item = Job<'j>> + Send)) -> Result<()>;
}

/// Runs jobs one after another.
struct Alone<'s>(Workspace<'s>);

impl Workers for Alone<'_> {
    fn run<'j>(&mut self, jobs: &mut (dyn Iterator<Item = Job<'j>> + Send)) -> Result<()> {
        let count = jobs.size_hint().0.max(1);
        jobs.enumerate().try_for_each(|(index, job)| job.run_in(&mut self.0.part(index, count)))
    }
}

/// Divides [`Shape::scratch_words`] between a call and the jobs that it runs itself.
pub(super) fn with_alone(
    work: &mut Workspace<'_>,
    shape: Shape,
    call: impl FnOnce(&mut Workspace<'_>, &mut dyn Workers) -> Result<()>,
) -> Result<()> {
    work.require(shape.scratch_words())?;
    let (level, (own, rest)) = (work.level, work.split(shape.own_words())?);
    call(&mut Workspace::with_level(own, level), &mut Alone(rest))
}

impl Shape {
    /// Scratch for any [`Job`].
    pub const fn job_words(self) -> usize {
        larger(larger(fit::words(self), crash::words(self)), judge::words(self))
    }
}

impl Results<'_> {
    /// [`Self::measure`], shared among workers.
    pub(super) fn share_out(
        &self,
        (level, workers): (Level, &mut dyn Workers),
        measure: &Measure,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        // Small enough that a sampler's batch of a few hundred keeps some threads busy.
        let size = out.len().div_ceil(4).next_multiple_of(TILE).clamp(4 * TILE, CHUNK);
        let pieces = x.chunks(size * self.shape.dim).zip(out.chunks_mut(size));
        workers
            .run(&mut pieces.map(|(x, out)| Job::new(level, Task::Measure(self, measure, x, out))))
    }
}
