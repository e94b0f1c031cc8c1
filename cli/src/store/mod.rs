//! A study's runs on disk. It knows nothing of the algorithm that chose them.
//!
//! A wave is written down before any of it runs, and each run records its own end. So whenever a
//! command is killed, the next one finds what is left to do.

mod folder;
mod run;
pub mod sealed;
mod update;

pub use folder::{Folder, Manifest, cannot_write, files_in};
pub use run::{End, Run, key, read_runs, write_runs};
pub use update::{Options, imports};

use crate::files::{self, Destination};
use crate::study::{COLUMNS, Study};
use crate::table::Csv;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

pub struct Store {
    pub folder: Folder,
    /// By wave, and then by number.
    pub runs: Vec<Run>,
    /// Held by a command that may write.
    pub lock: Option<File>,
}

/// Removes a file that may not exist.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

impl Store {
    /// Opens a study without changing or locking it, with its study file as it was last used.
    pub fn open(path: &Path) -> Result<(Study, Self)> {
        let folder = Folder::new(path)?;
        let study = folder.existing()?.study;
        let runs = Self::load(&folder, &study)?;
        Ok((study, Self { folder, runs, lock: None }))
    }

    fn load(folder: &Folder, study: &Study) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for path in files_in(&folder.state("waves"))?.iter().filter(|path| !files::is_draft(path)) {
            runs.extend(read_runs(path, study)?);
        }
        runs.sort_by_key(|run| (run.wave, run.number));
        let waves = BTreeSet::from_iter(runs.iter().map(|run| run.wave).filter(|&wave| wave > 0));
        for (wave, expected) in waves.into_iter().zip(1..) {
            ensure!(wave == expected, "{} is missing", folder.wave(expected).display());
        }
        let mut store = Self { folder: folder.clone(), runs, lock: None };
        store.collect(study);
        Ok(store.runs)
    }

    /// Takes in the ends that have been recorded since the store was read.
    pub fn collect(&mut self, study: &Study) {
        for run in self.runs.iter_mut().filter(|run| run.end.is_none()) {
            run.end = self.folder.saved_end(study, run);
        }
    }

    /// The runs that were not imported.
    pub fn own(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.wave > 0)
    }

    pub fn wave(&self, wave: u64) -> impl Iterator<Item = &Run> + Clone {
        self.runs.iter().filter(move |run| run.wave == wave)
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.end.is_none())
    }

    /// Each cause of failure with its runs' numbers, the commonest first.
    pub fn failures(&self, study: &Study) -> Vec<(String, Vec<u64>)> {
        let mut causes = BTreeMap::<_, Vec<_>>::new();
        for run in &self.runs {
            if let Some(cause) = run.failure(&study.outputs) {
                causes.entry(cause).or_default().push(run.number);
            }
        }
        let mut causes = Vec::from_iter(causes);
        causes.sort_by_key(|(_, runs)| std::cmp::Reverse(runs.len()));
        causes
    }

    /// The last wave that has been planned.
    pub fn last_wave(&self) -> u64 {
        self.runs.last().map_or(0, |run| run.wave)
    }

    fn next_number(&self) -> u64 {
        1 + self.runs.iter().map(|run| run.number).max().unwrap_or(0)
    }

    /// Writes down the next wave, from its points in turn.
    pub fn plan(&mut self, study: &Study, x: &[f64]) -> Result<()> {
        let wave = self.last_wave() + 1;
        let runs = x.chunks_exact(study.inputs.len()).zip(self.next_number()..);
        self.runs.extend(runs.map(|(x, number)| {
            let seed = emuq::rng::legacy_seed(study.seed, number - 1);
            Run { number, wave, seed, x: x.into(), end: None }
        }));
        self.save_wave(study, wave)
    }

    /// Forgets the last wave if none of it has finished, so that a new plan can take its place.
    pub fn drop_unstarted(&mut self, study: &Study) -> Result<()> {
        let wave = self.last_wave();
        if wave > 0 && self.wave(wave).all(|run| run.end.is_none()) {
            self.runs.retain(|run| run.wave < wave);
            self.save_wave(study, wave)?;
        }
        Ok(())
    }

    fn save_wave(&self, study: &Study, wave: u64) -> Result<()> {
        match self.wave(wave).next() {
            Some(_) => write_runs(&self.folder.wave(wave), study, self.wave(wave)),
            None => remove(&self.folder.wave(wave)),
        }
    }

    /// Moves the runs' own records into their waves' files. Returns whether there were any.
    pub fn settle(&self, study: &Study) -> Result<bool> {
        let records = BTreeSet::from_iter(files_in(&self.folder.state("finished"))?);
        let is_recorded =
            |run: &&Run| run.end.is_some() && records.contains(&self.folder.record(run.number));
        let recorded: Vec<_> = self.own().filter(is_recorded).collect();
        let waves = BTreeSet::from_iter(recorded.iter().map(|run| run.wave));
        waves.iter().try_for_each(|&wave| self.save_wave(study, wave))?;
        // Some file systems cannot sync a folder.
        let _ = File::open(self.folder.state("waves")).and_then(|folder| folder.sync_all());
        recorded.iter().try_for_each(|run| remove(&self.folder.record(run.number)))?;
        Ok(!recorded.is_empty())
    }

    /// Writes a table of some runs in the study's folder, leaving out any that has not finished.
    pub fn write_table<'r>(
        &self,
        name: &str,
        study: &Study,
        runs: impl IntoIterator<Item = &'r Run>,
    ) -> Result<()> {
        let names = [study.input_names(), study.output_names()].concat();
        let [run, wave, status] = COLUMNS;
        let names = names.iter().map(String::as_str);
        let mut csv = Csv::with_header([run, wave].into_iter().chain(names).chain([status]));
        for run in runs.into_iter().filter(|run| run.end.is_some()) {
            let status =
                run.failure(&study.outputs).map_or("ok".into(), |cause| format!("failed: {cause}"));
            csv.numbers([run.number as f64, run.wave as f64]).numbers(run.x.iter().copied());
            csv.numbers(run.y(&study.outputs)).text(&status).end_row();
        }
        Destination::File(self.folder.path.join(name)).write(&csv.into_bytes())
    }
}
