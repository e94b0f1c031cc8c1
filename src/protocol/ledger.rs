//! Which runs of the open batch have been answered.

use super::{MAX_BATCH, Request, Runs, Task, Ticket};
use crate::error::Fact;
use crate::memory::{archive::Archive, plain_record};
use crate::{Result, ensure};
use core::ops::Range;

/// Tickets repeat after this many batches.
const SERIALS: u64 = 1 << 22;

plain_record! {
    pub(crate) struct Batch {
        pub seed: u64,
        /// Batches finished so far.
        pub serial: u64,
        /// Runs in those batches, and so the number of this batch's first run.
        pub runs: u64,
        /// Runs in the open batch; 0 when none is open.
        pub size: u64,
        pub answered: u64,
    }
}

impl Batch {
    pub fn is_open(&self) -> bool {
        self.size > 0
    }

    pub fn runs(&self) -> Runs {
        Runs { seed: self.seed, first: self.runs }
    }

    /// Checks a file's `batch` and `answered` sections against each other, and returns the batch.
    pub fn check(file: &Archive<'_>, capacity: usize) -> Result<Self> {
        Self::check_named(file, ["batch", "answered"], capacity)
    }

    /// The same, for sections with these names.
    #[inline(always)]
    pub fn check_named(
        file: &Archive<'_>,
        names: [&'static str; 2],
        capacity: usize,
    ) -> Result<Self> {
        let batch: Self = file.record(names[0])?;
        let (mut marked, mut start) = (0, 0);
        file.require(names[1], |word: u64| {
            let in_batch = batch.size.saturating_sub(start).min(64) as u32;
            (marked, start) = (marked + u64::from(word.count_ones()), start + 64);
            word.unbounded_shr(in_batch) == 0
        })?;
        file.require(names[0], |_: Self| {
            batch.size <= capacity as u64
                && batch.answered == marked
                && marked < batch.size.max(1)
                && batch.runs.max(batch.serial) < 1 << 62
        })?;
        Ok(batch)
    }
}

/// A batch with one bit for each of its runs.
pub(crate) struct Ledger<'m> {
    pub batch: &'m mut Batch,
    pub answered: &'m mut [u64],
}

/// Each word that `runs` touches, with the bits that it covers there.
fn masks(runs: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (runs.start / 64..runs.end.div_ceil(64)).map(move |word| {
        let low = runs.start.saturating_sub(64 * word);
        let high = (runs.end - 64 * word).min(64);
        (word, u64::MAX << low & u64::MAX >> (64 - high))
    })
}

impl Ledger<'_> {
    pub fn open(&mut self, size: usize) {
        self.batch.size = size as u64;
    }

    /// The first of `runs` whose bit is `answered`; their end if there is none.
    fn next(&self, runs: Range<usize>, answered: bool) -> usize {
        let (end, flip) = (runs.end, if answered { 0 } else { u64::MAX });
        masks(runs)
            .map(|(word, mask)| (word, (self.answered[word] ^ flip) & mask))
            .find(|&(_, bits)| bits != 0)
            .map_or(end, |(word, bits)| 64 * word + bits.trailing_zeros() as usize)
    }

    /// The request for the first unanswered stretch, given the whole batch's columns and widths.
    pub fn request<'r, T>(
        &self,
        task: Task,
        time: u64,
        (input, in_dim): (&'r [T], usize),
        (output, out_dim): (&'r mut [T], usize),
    ) -> Request<'r, T> {
        let size = self.batch.size as usize;
        let (start, end) = match self.batch.answered {
            0 => (0, size),
            _ => {
                let start = self.next(0..size, false);
                (start, self.next(start..size, true))
            }
        };
        Request {
            ticket: Ticket((self.ticket_base() + start as u64) as i64),
            task,
            time,
            runs: self.batch.runs().skip(start),
            n: end - start,
            input: &input[start * in_dim..end * in_dim],
            output: &mut output[start * out_dim..end * out_dim],
        }
    }

    fn ticket_base(&self) -> u64 {
        (self.batch.serial % SERIALS + 1) * MAX_BATCH as u64
    }

    /// The runs of the batch that a `tell` means, if all of them still await an answer.
    pub fn locate(&self, ticket: Ticket, first: usize, count: usize) -> Result<Range<usize>> {
        ensure!(self.batch.is_open(), State, "no request awaits an answer; ask first");
        let offset = (ticket.0 as u64).wrapping_sub(self.ticket_base());
        ensure!(offset < self.batch.size, State, "ticket {} is not from this batch", ticket.0);
        let left = (self.batch.size - offset) as usize;
        ensure!(
            count > 0 && first < left && count <= left - first,
            Shape,
            "first is {} and count is {}, but they must pick from the request's {} runs",
            Fact::Index(first),
            count,
            left
        );
        let start = offset as usize + first;
        if self.batch.answered > 0 {
            let told = self.next(start..start + count, true);
            ensure!(
                told == start + count,
                State,
                "run {} of this request has been answered already",
                Fact::Index(told - offset as usize)
            );
        }
        Ok(start..start + count)
    }

    /// Marks located runs. If that completes the batch, closes it and returns it as it was.
    pub fn mark(&mut self, runs: Range<usize>) -> Option<Batch> {
        self.batch.answered += runs.len() as u64;
        let batch = *self.batch;
        if batch.answered < batch.size {
            masks(runs).for_each(|(word, mask)| self.answered[word] |= mask);
            return None;
        }
        self.answered[..(batch.size as usize).div_ceil(64)].fill(0);
        let (serial, runs) = (batch.serial + 1, batch.runs + batch.size);
        *self.batch = Batch { serial, runs, size: 0, answered: 0, ..batch };
        Some(batch)
    }
}
