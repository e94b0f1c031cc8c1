//! Runs as the tasks of Slurm arrays. A task records its run's end, as a local run does, so a run
//! that has no end and no task in the queue was lost. That needs no accounting database.

mod client;
mod jobs;

pub use jobs::{forget_jobs, has_jobs};

use super::{Options, attempt};
use crate::console::{list, note, progress, warning};
use crate::simulator::Simulator;
use crate::store::{End, Run, Store};
use crate::study::{Slurm, Study};
use anyhow::{Context, Result, bail, ensure};
use jobs::Job;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// The queue is asked ever less often, to spare the controller. The disk is looked at more often.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const LOOKS: u32 = 5;
/// Tells a task's own error from the lines that Slurm adds to its log.
const TASK_ERROR: &str = "a job could not make its run";

/// What has become of the tasks of one unfinished run.
#[derive(Default)]
struct Attempts {
    is_live: bool,
    /// The job and index of each task that Slurm took, and that is gone.
    lost: Vec<(usize, usize)>,
}

struct Queue {
    jobs: Vec<Job>,
    by_run: HashMap<u64, Attempts>,
}

impl Queue {
    fn read(store: &mut Store, study: &Study) -> Result<Self> {
        let jobs = Job::all(&store.folder, study)?;
        let live = client::live_tasks(&jobs.iter().map(|job| &job.name[..]).collect::<Vec<_>>())?;
        // In this order, a task that ends between the two is not taken for lost.
        store.collect(study);
        let runs = store.unfinished().map(|run| (run.number, Attempts::default()));
        let mut by_run: HashMap<_, _> = runs.collect();
        for (at, job) in jobs.iter().enumerate() {
            for (index, run) in job.runs.iter().enumerate() {
                let Some(attempts) = by_run.get_mut(run) else { continue };
                if live.contains(&(job.name.clone(), index)) {
                    attempts.is_live = true;
                } else if job.is_accepted {
                    attempts.lost.push((at, index));
                }
            }
        }
        Ok(Self { jobs, by_run })
    }

    fn live(&self) -> usize {
        self.by_run.values().filter(|attempts| attempts.is_live).count()
    }

    /// Where the log of a run's last lost task is, and its last line.
    fn last_words(&self, store: &Store, run: &Run) -> Option<(String, String)> {
        let &(job, index) = self.by_run[&run.number].lost.last()?;
        let (folder, log) = (&store.folder, self.jobs[job].log(index));
        let said = attempt::tail(&folder.path.join(&log)).pop();
        Some((folder.shown.join(log).display().to_string(), said.unwrap_or("nothing".into())))
    }

    /// Gives the next command a fresh count of attempts.
    fn excuse(&self, store: &Store) -> Result<()> {
        self.jobs.iter().try_for_each(|job| job.excuse(&store.folder))
    }
}

/// What one task does, on its node.
pub fn task(folder: &std::path::Path, job: &str, index: usize) -> Result<()> {
    jobs::make_run(folder, job, index).context(TASK_ERROR)
}

/// The unfinished runs that are queued or running.
pub fn queued(store: &mut Store, study: &Study) -> Result<usize> {
    Ok(Queue::read(store, study)?.live())
}

/// Refuses to make runs here that Slurm may also make.
pub fn check_none_queued(store: &mut Store, study: &Study) -> Result<()> {
    let live = queued(store, study)?;
    ensure!(
        live == 0,
        "{live} runs are still with Slurm; go on with --slurm, or cancel their jobs"
    );
    Ok(())
}

pub fn run(
    store: &mut Store,
    simulator: &Simulator<'_>,
    settings: &Slurm,
    options: &Options,
) -> Result<()> {
    let (study, total) = (simulator.study, store.unfinished().count());
    let (bar, mut pause) = (progress("running on Slurm", total), FIRST_PAUSE);
    while store.unfinished().next().is_some() {
        match Queue::read(store, study) {
            Ok(queue) => bar.suspend(|| tend(store, simulator, settings, options, &queue))?,
            Err(error) if pause == FIRST_PAUSE => return Err(error),
            // Controllers restart, and the jobs carry on.
            Err(error) => bar.suspend(|| warning!("{error:#}; trying again")),
        }
        let start = Instant::now();
        while !options.no_wait && start.elapsed() < pause && store.unfinished().next().is_some() {
            std::thread::sleep(pause / LOOKS);
            store.collect(study);
            bar.set_position((total - store.unfinished().count()) as u64);
        }
        if options.no_wait {
            break;
        }
        pause = LONGEST_PAUSE.min(pause + pause / 8);
    }
    Ok(())
}

/// Submits each run that is not in the queue, unless it has been lost too often.
fn tend(
    store: &mut Store,
    simulator: &Simulator<'_>,
    settings: &Slurm,
    options: &Options,
    queue: &Queue,
) -> Result<()> {
    let (study, mut live) = (simulator.study, queue.live());
    let idle = store.unfinished().filter(|run| !queue.by_run[&run.number].is_live);
    let losses = |run: &Run| queue.by_run[&run.number].lost.len();
    let (due, spent): (Vec<_>, Vec<_>) = idle.partition(|run| losses(run) <= settings.retries);
    for (log, said) in due.iter().chain(&spent).filter_map(|run| queue.last_words(store, run)) {
        if let Some(error) = said.strip_prefix(&format!("error: {TASK_ERROR}: ")) {
            queue.excuse(store)?;
            bail!("{TASK_ERROR}: {error} (in {log})");
        }
    }

    if !due.is_empty() && (live == 0 || settings.at_once.is_none()) {
        simulator.check_unchanged()?;
        let again: Vec<_> =
            due.iter().filter(|run| losses(run) > 0).map(|run| run.number).collect();
        if !again.is_empty() {
            warning!("Slurm lost run {}; trying again", list(again.iter()));
        }
        let largest = client::largest_array();
        // Slurm limits the tasks that run at once for each array by itself.
        let arrays = if settings.at_once.is_some() { 1 } else { usize::MAX };
        for runs in due.chunks(largest.max(1)).take(arrays) {
            match Job::submit(store, study, settings, runs, largest > 0) {
                Ok(number) => note!("submitted {} runs as job {number}", runs.len()),
                // A site may limit the jobs that one user has queued.
                Err(error) if live > 0 => {
                    warning!("{error:#}; the rest will follow");
                    break;
                }
                Err(error) => return Err(error),
            }
            live += runs.len();
        }
    }

    let Some(first) = spent.first() else { return Ok(()) };
    if options.skip_lost {
        for &run in &spent {
            store
                .folder
                .save_end(study, &Run { end: Some(End::failed("lost by Slurm")), ..run.clone() })?;
        }
        store.collect(study);
    } else if live == 0 {
        let (log, said) = queue.last_words(store, first).unwrap_or_default();
        queue.excuse(store)?;
        bail!(
            "Slurm lost run {} on each of {} attempts, and {log} says {said}. Run this command again to \
             retry, with --skip-lost to count runs that are always lost as failed",
            list(spent.iter().map(|run| run.number)),
            losses(first)
        );
    }
    Ok(())
}
