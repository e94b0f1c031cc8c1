//! The memory and threads that the core leaves to its caller.

use crate::console::progress;
use anyhow::{Context, Result};
use emuq::Workspace;
use rayon::prelude::*;

/// Zeroed memory for the core, or an error if the machine has too little.
pub fn memory<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    let gigabytes = length as f64 * size_of::<T>() as f64 / 1e9;
    let found = bytemuck::allocation::try_zeroed_vec(length).ok();
    found.with_context(|| format!("this needs {gigabytes:.1} GB of memory, which is not free"))
}

/// Runs `call` with this much scratch.
pub fn with_scratch<T>(
    words: usize,
    call: impl FnOnce(&mut Workspace<'_>) -> emuq::Result<T>,
) -> Result<T> {
    Ok(call(&mut Workspace::new(&mut memory(words)?))?)
}

/// Does `work` on every item, with a progress bar. An error is that of the first item to have one.
pub fn in_parallel<I: Sync, T: Send>(
    task: &'static str,
    items: &[I],
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let bar = progress(task, items.len());
    let results: Vec<_> =
        items.par_iter().with_max_len(1).map(&work).inspect(|_| bar.inc(1)).collect();
    results.into_iter().collect()
}
