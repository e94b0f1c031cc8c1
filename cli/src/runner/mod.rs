//! Making a store's unfinished runs, here or through Slurm. It knows nothing of the algorithm that
//! chose them.

mod attempt;
mod dry;
mod process;
pub mod slurm;

pub use dry::dry_run;

use crate::console::{progress, quoted, warning};
use crate::simulator::Simulator;
use crate::store::{Folder, Run, Store};
use crate::study::{STDERR, Slurm, Study};
use anyhow::{Result, bail};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(clap::Args)]
#[group(id = "running")]
#[command(next_help_heading = "Where to run")]
pub struct Options {
    /// Run on this machine, -j at a time, although the study file has [slurm]
    #[arg(long, conflicts_with_all = ["slurm", "no_wait", "skip_lost"])]
    local: bool,
    /// Run as Slurm jobs, although the study file has no [slurm]
    #[arg(long)]
    slurm: bool,
    /// Submit the jobs and leave; the same command later collects them and goes on
    #[arg(long)]
    no_wait: bool,
    /// Count a run as failed when Slurm has lost it every time, and go on
    #[arg(long)]
    skip_lost: bool,
}

impl Options {
    /// The settings for Slurm, unless the runs are made here.
    pub fn slurm(&self, study: &Study) -> Result<Option<Slurm>> {
        let slurm = study.slurm.clone().or(self.slurm.then(Slurm::default)).filter(|_| !self.local);
        anyhow::ensure!(
            slurm.is_some() || !self.no_wait,
            "--no-wait needs --slurm, or [slurm] in the study file"
        );
        Ok(slurm)
    }
}

/// Makes every unfinished run, and brings `runs.csv` up to date. Returns false if it has left some
/// with Slurm.
pub fn finish(store: &mut Store, simulator: &Simulator<'_>, options: &Options) -> Result<bool> {
    let study = simulator.study;
    let made = match options.slurm(study)? {
        Some(settings) => slurm::run(store, simulator, &settings, options),
        None => slurm::check_none_queued(store, study).and_then(|()| run_here(store, simulator)),
    };
    store.collect(study);
    // After an error the runs that did finish still belong in the table.
    let written = store.write_table("runs.csv", study, &store.runs);
    made.and(written)?;
    let is_done = store.unfinished().next().is_none();
    if is_done {
        slurm::forget_jobs(&store.folder)?;
        if store.settle(study)? {
            check_any_worked(store, study)?;
        }
    }
    Ok(is_done)
}

fn run_here(store: &Store, simulator: &Simulator<'_>) -> Result<()> {
    let runs: Vec<_> = store.unfinished().collect();
    let bar = progress("running", runs.len());
    let (next, has_warned) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || -> Result<()> {
        while let Some(run) = runs.get(next.fetch_add(1, Relaxed)) {
            // After an error, the runs under way finish and no more start.
            let run = attempt::make(simulator, &store.folder, run)
                .inspect_err(|_| next.store(runs.len(), Relaxed))?;
            if let Some(failure) = describe_failure(&store.folder, simulator.study, &run)
                && !has_warned.swap(true, Relaxed)
            {
                bar.suspend(|| warning!("{failure}"));
            }
            bar.inc(1);
        }
        Ok(())
    };
    rayon::broadcast(|_| work()).into_iter().collect()
}

/// Why a run failed, with the last thing that its simulator said.
fn describe_failure(folder: &Folder, study: &Study, run: &Run) -> Option<String> {
    let (cause, directory) = (run.failure(&study.outputs)?, Folder::run(run.number));
    let said = attempt::tail(&folder.path.join(&directory).join(STDERR));
    let telling = said.iter().find(|line| line.to_lowercase().contains("error:")).or(said.last());
    let said = telling.map(|line| format!("; it said {}", quoted(line))).unwrap_or_default();
    Some(format!("the run in {} failed: {cause}{said}", folder.shown.join(directory).display()))
}

/// Stops before a mistake in the setting up costs another wave.
fn check_any_worked(store: &Store, study: &Study) -> Result<()> {
    let has_failed = |run: &Run| run.failure(&study.outputs).is_some();
    match store.own().next().filter(|_| store.own().all(has_failed)) {
        Some(first) => bail!(
            "all {} runs failed, and --dry-run may show why: {}",
            store.own().count(),
            describe_failure(&store.folder, study, first).unwrap_or_default()
        ),
        None => Ok(()),
    }
}
