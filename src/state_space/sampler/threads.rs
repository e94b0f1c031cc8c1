//! Doing the jobs on the threads of a hosted system.

extern crate std;

use super::{Job, Report, Sampler};
use crate::protocol::{AskTell, Outcome};
use crate::{Result, Workspace, ensure};
use core::mem::take;
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

/// Some jobs, with their answers and the memory from slot `first` on.
struct Share<'s> {
    columns: &'s [f64],
    answers: &'s mut [f64],
    memory: &'s mut [u64],
    first: usize,
    width: usize,
    words: usize,
}

impl<'s> Share<'s> {
    /// Parts with its first jobs, which must be at least one.
    fn split(&mut self, jobs: usize) -> Result<Self> {
        let (columns, answers, memory);
        (columns, self.columns) = self.columns.split_at(jobs * self.width);
        (answers, self.answers) = take(&mut self.answers).split_at_mut(jobs);
        let end = Job::read(&columns[columns.len() - self.width..])?.slot.saturating_add(1);
        let length =
            end.saturating_sub(self.first).saturating_mul(self.words).min(self.memory.len());
        (memory, self.memory) = take(&mut self.memory).split_at_mut(length);
        let first = core::mem::replace(&mut self.first, end);
        Ok(Self { columns, answers, memory, first, ..*self })
    }
}

type Worker<'w> = &'w mut (dyn FnMut(Job<'_>, &mut [u64]) -> Result<f64> + Send);

/// Takes ever smaller shares, so that the threads finish together, until none is left.
fn work_through(left: &Mutex<Share<'_>>, threads: usize, worker: Worker<'_>) -> Result<()> {
    loop {
        let share = {
            let mut left = left.lock().unwrap_or_else(PoisonError::into_inner);
            match left.answers.len().div_ceil(3 * threads - 2) {
                0 => return Ok(()),
                jobs => left.split(jobs)?,
            }
        };
        for (column, answer) in share.columns.chunks_exact(share.width).zip(share.answers) {
            let job = Job::read(column)?;
            let start = job.slot.wrapping_sub(share.first).saturating_mul(share.words);
            let memory = share.memory.get_mut(start..start.saturating_add(share.words));
            *answer = worker(job, memory.unwrap_or_default())?;
        }
    }
}

impl Sampler<'_> {
    /// Runs to the end, with a thread for each of the `workers`. The result has the same bits for
    /// any number of them. `filters` is cut into one equal piece for each of the
    /// [slots](super::Shape::slots), and a worker gets its job's piece.
    pub fn solve<W>(
        &mut self,
        work: &mut Workspace<'_>,
        filters: &mut [u64],
        workers: &mut [W],
    ) -> Result<Report>
    where
        W: FnMut(Job<'_>, &mut [u64]) -> Result<f64> + Send,
    {
        while self.advance(work, filters, workers)? {}
        self.report()
    }

    /// One request of [`Self::solve`]. Returns `false` if the run had already ended.
    pub fn advance<W>(
        &mut self,
        work: &mut Workspace<'_>,
        filters: &mut [u64],
        workers: &mut [W],
    ) -> Result<bool>
    where
        W: FnMut(Job<'_>, &mut [u64]) -> Result<f64> + Send,
    {
        let mut workers: Vec<_> = workers.iter_mut().map(|worker| worker as Worker<'_>).collect();
        self.share_out(work, filters, &mut workers)
    }

    fn share_out(
        &mut self,
        work: &mut Workspace<'_>,
        memory: &mut [u64],
        workers: &mut [Worker<'_>],
    ) -> Result<bool> {
        ensure!(self.shape.states == 0, State, "the filters are in the block, so use ask and tell");
        let (width, words) = (self.shape.parameters + Job::TAIL, memory.len() / self.shape.slots());
        let threads = workers.len();
        let [own, others @ ..] = workers else {
            return Err(crate::error!(Shape, "there must be at least one worker"));
        };
        let Some(request) = self.ask(work)? else { return Ok(false) };
        let (ticket, n, columns, answers) =
            (request.ticket, request.n, request.input, request.output);
        let left = &Mutex::new(Share { columns, answers, memory, first: 0, width, words });
        std::thread::scope(|scope| {
            let spawn = |worker| scope.spawn(move || work_through(left, threads, worker));
            let started: Vec<_> =
                others.iter_mut().take(n - 1).map(|worker| spawn(&mut **worker)).collect();
            let own = work_through(left, threads, *own);
            let joined = started.into_iter().map(|thread| thread.join());
            joined.fold(own, |all, one| {
                all.and(one.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        self.tell(work, ticket, 0, n, Outcome::Ok).map(|()| true)
    }
}
