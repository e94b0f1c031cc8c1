//! The jobs that have been submitted. Each is written down under its name before Slurm hears of
//! it, and is found again by that name, so a kill cannot lose track of one.

use super::client::{self, Array};
use crate::files::Destination;
use crate::runner::attempt;
use crate::simulator::{Simulator, fingerprint};
use crate::store::{self, Folder, Manifest, Run, Store, cannot_write, files_in};
use crate::study::{Slurm, Study};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// No path or name of the user's is in the script: they are its arguments.
const SCRIPT: [&str; 2] = [
    "#!/bin/bash\nemuq_command=$1 emuq_study=$2 emuq_job=$3\ncd -- \"$4\" || exit\nset -e --\n",
    "exec \"$emuq_command\" task -- \"$emuq_study\" \"$emuq_job\" \"${SLURM_ARRAY_TASK_ID:-0}\"\n",
];

pub struct Job {
    pub name: String,
    /// The run of each task.
    pub runs: Vec<u64>,
    /// Whether Slurm is known to have taken it.
    pub is_accepted: bool,
}

fn file(folder: &Folder, name: &str, extension: &str) -> PathBuf {
    folder.state(&format!("slurm/{name}.{extension}"))
}

impl Job {
    /// Oldest first.
    pub fn all(folder: &Folder, study: &Study) -> Result<Vec<Self>> {
        let mut paths = files_in(&folder.state("slurm"))?;
        paths.retain(|path| path.extension().is_some_and(|it| it == "csv"));
        paths.sort();
        let job = |path: &PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let runs = store::read_runs(path, study)?.iter().map(|run| run.number).collect();
            Ok(Self { is_accepted: file(folder, &name, "id").exists(), name, runs })
        };
        paths.iter().map(job).collect()
    }

    /// What a task printed, within the study's folder.
    pub fn log(&self, index: usize) -> PathBuf {
        format!("state/slurm/{}-{index}.log", self.name).into()
    }

    /// Returns the job's number in Slurm. `as_array` is false where arrays are turned off.
    pub fn submit(
        store: &Store,
        study: &Study,
        settings: &Slurm,
        runs: &[&Run],
        as_array: bool,
    ) -> Result<String> {
        let (folder, now) = (&store.folder, SystemTime::UNIX_EPOCH.elapsed()?);
        let (name, directory) = (format!("emuq-{:x}", now.as_nanos()), folder.state("slurm"));
        fs::create_dir_all(&directory).with_context(cannot_write(&directory))?;
        let (script, setup) =
            (file(folder, "task", "sh"), settings.setup.iter().map(|line| format!("{line}\n")));
        let text = [SCRIPT[0], &setup.collect::<String>(), SCRIPT[1]].concat();
        Destination::File(script.clone()).write(text.as_bytes())?;
        store::write_runs(&file(folder, &name, "csv"), study, runs.iter().copied())?;

        let own = std::env::current_exe().context("cannot find the emuq command's own file")?;
        let call = [
            script.as_ref(),
            own.as_ref(),
            folder.path.as_ref(),
            name.as_ref(),
            study.document.folder.as_ref(),
        ];
        let array = Array {
            name: &name,
            tasks: as_array.then_some(runs.len()),
            directory: &directory,
            call: &call,
        };
        let number =
            client::submit(&array, settings, store.lock.as_ref()).inspect_err(|error| {
                // After a timeout the job may still appear.
                if !error.to_string().contains("timed out") {
                    let _ = store::remove(&file(folder, &name, "csv"));
                }
            })?;
        Destination::File(file(folder, &name, "id")).write(format!("{number}\n").as_bytes())?;
        Ok(number)
    }

    /// Stops counting it as an attempt at its runs.
    pub fn excuse(&self, folder: &Folder) -> Result<()> {
        store::remove(&file(folder, &self.name, "id"))
    }
}

/// Whether any job has been submitted for the runs that are unfinished.
pub fn has_jobs(folder: &Folder) -> Result<bool> {
    Ok(files_in(&folder.state("slurm"))?
        .iter()
        .any(|path| path.extension().is_some_and(|it| it == "csv")))
}

/// Removes all but the logs that say something.
pub fn forget_jobs(folder: &Folder) -> Result<()> {
    let is_telling = |path: &Path| {
        path.extension().is_some_and(|it| it == "log")
            && path.metadata().is_ok_and(|it| it.len() > 0)
    };
    files_in(&folder.state("slurm"))?
        .iter()
        .filter(|path| !is_telling(path))
        .try_for_each(|path| store::remove(path))
}

/// Makes a task's run, unless another task has.
pub fn make_run(path: &Path, job: &str, index: usize) -> Result<()> {
    let folder = Folder::new(path)?;
    let Manifest { study, fingerprint: expected } = folder.existing()?;
    let runs = store::read_runs(&file(&folder, job, "csv"), &study)?;
    let run = runs.get(index).with_context(|| format!("{job} has no task {index}"))?;
    if folder.saved_end(&study, run).is_some() {
        return Ok(());
    }
    let simulator = Simulator::new(&study, true)?;
    let found = simulator.fingerprint();
    let changes = fingerprint::changes(&expected, &found);
    ensure!(
        changes.is_empty(),
        "{} changed while the job was queued",
        crate::console::list(changes.iter())
    );
    attempt::make(&simulator, &folder, run).map(drop)
}
