//! Ask and tell: an algorithm hands out a batch of work, and the caller owns the loop.

mod ledger;
mod quasi;
mod request;

pub(crate) use ledger::{Batch, Ledger};
pub(crate) use request::answerable;
pub use request::{AskTell, Ending, Outcome, Request, Runs, Task, Ticket};

/// The most runs in one batch, and so the most particles in a filter.
pub const MAX_BATCH: usize = 1 << 30;
