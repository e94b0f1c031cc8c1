//! `emuq task`, which a Slurm job calls to make one run.

use crate::runner::slurm;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The study's folder
    study: PathBuf,
    /// The job's name
    job: String,
    /// The task's place in its array
    index: usize,
}

pub fn run(Arguments { study, job, index }: &Arguments) -> Result<()> {
    slurm::task(study, job, *index)
}
