//! Bringing a store into line with a study file and a simulator that may have changed.

use super::folder::{Manifest, cannot_write, files_in};
use super::{End, Folder, Run, Store};
use crate::console::{list, note, warning};
use crate::simulator::{Simulator, fingerprint, output};
use crate::study::Study;
use crate::table::{self, Table};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs;

#[derive(clap::Args)]
#[group(id = "resuming")]
#[command(next_help_heading = "Resuming")]
pub struct Options {
    /// Keep the old runs although the simulator or its files have changed
    #[arg(long)]
    keep_runs: bool,
    /// Make the failed runs again, after a fault that was not the model's
    #[arg(long)]
    pub retry_failed: bool,
}

/// The inputs and ends of the runs in the study file's tables.
pub type Imports = Vec<(Vec<f64>, End)>;

pub fn imports(study: &Study, options: &table::Options) -> Result<Imports> {
    let (inputs, outputs, mut runs) = (study.input_names(), study.output_names(), Vec::new());
    for (path, place) in &study.imports {
        let read = Table::read(path, options, &[&inputs[..], &outputs].concat())
            .and_then(|table| table.every_run(&table.find(&inputs)?, &table.find(&outputs)?));
        for (x, y) in read.with_context(|| place.clone())? {
            let value =
                |y: f64| if y.is_nan() { Err("no value in its table".into()) } else { Ok(y) };
            let mut end = End::default();
            end.set(&study.outputs, y.into_iter().map(value).collect());
            runs.push((x, end));
        }
    }
    Ok(runs)
}

impl Store {
    /// Makes or resumes the study in a folder, and locks it. A refusal leaves the folder as it was.
    pub fn claim(
        folder: Folder,
        simulator: &Simulator<'_>,
        imports: Imports,
        options: &Options,
    ) -> Result<Self> {
        let study = simulator.study;
        for (path, place) in &study.imports {
            let is_own = fs::canonicalize(folder.path.join("runs.csv"))
                .is_ok_and(|own| fs::canonicalize(path).is_ok_and(|path| path == own));
            ensure!(!is_own, "{place}: a study cannot import its own runs.csv");
        }
        let lock = Some(folder.lock()?);
        let (old, new) = (folder.manifest()?, simulator.fingerprint());
        let mut store = Self { folder, runs: Vec::new(), lock };
        if let Some(old) = &old {
            store.resume(old, simulator, options)?;
        } else {
            let is_new = files_in(&store.folder.state("waves"))?.is_empty();
            ensure!(is_new, "{} is missing", store.folder.state("study.csv").display());
        }
        for name in ["waves", "finished"] {
            let path = store.folder.state(name);
            fs::create_dir_all(&path).with_context(cannot_write(&path))?;
        }
        store.remove_drafts()?;
        store.folder.save_manifest(study, &new)?;
        store.import(study, imports)?;
        Ok(store)
    }

    fn resume(
        &mut self,
        old: &Manifest,
        simulator: &Simulator<'_>,
        options: &Options,
    ) -> Result<()> {
        let (study, new, shown) =
            (simulator.study, simulator.fingerprint(), self.folder.shown.display());
        let advice = "start again with another --out";
        let [before, now] = [&old.study, study].map(|it| BTreeSet::from_iter(it.input_names()));
        ensure!(
            before == now,
            "{shown} has other inputs ({}); {advice}, where you can import its runs",
            list(before.symmetric_difference(&now).collect::<Vec<_>>().iter())
        );
        self.runs = Self::load(&self.folder, study)?;
        let is_edited = old.study.document.text != study.document.text;
        if is_edited {
            self.read_outputs_again(study);
        }
        let has_value = |end: &End| end.values.values().any(Result::is_ok);
        let has_results = self.own().any(|run| run.end.as_ref().is_some_and(has_value));
        let changes = fingerprint::changes(&old.fingerprint, &new);
        ensure!(
            changes.is_empty() || !has_results || options.keep_runs,
            "{} changed since the runs in {} were made; {advice}, or give --keep-runs if they still hold",
            list(changes.iter()),
            self.folder.shown.display()
        );

        // If nothing has ever worked, the fault was in the setting up.
        let is_void = !has_results && (self.unfinished().next().is_none() || !changes.is_empty());
        let is_retried = options.retry_failed || is_void;
        if is_retried {
            let failed = self
                .runs
                .iter_mut()
                .filter(|it| it.wave > 0 && it.failure(&study.outputs).is_some());
            for run in failed {
                run.end = None;
                super::remove(&self.folder.record(run.number))?;
            }
        }
        if is_edited || is_retried {
            BTreeSet::from_iter(self.own().map(|run| run.wave))
                .into_iter()
                .try_for_each(|wave| self.save_wave(study, wave))?;
        }
        Ok(())
    }

    /// Targets may name new outputs, or read the old ones in a new way.
    fn read_outputs_again(&mut self, study: &Study) {
        let mut gone = 0;
        for run in self.runs.iter_mut().filter(|run| run.wave > 0) {
            let Some(end) = run.end.as_mut().filter(|end| end.fault.is_none()) else { continue };
            let directory = self.folder.path.join(Folder::run(run.number));
            let is_new = |output| !end.values.contains_key(&super::run::key(output));
            gone += usize::from(!directory.is_dir() && study.outputs.iter().any(is_new));
            let readable = study.outputs.iter().filter(|it| {
                directory.join(&it.file).is_file() || (is_new(it) && directory.is_dir())
            });
            let readable: Vec<_> = readable.cloned().collect();
            end.set(&readable, output::read(&directory, &readable, &study.program.reading));
        }
        if gone > 0 {
            warning!("{gone} runs lack the new outputs, because their directories are gone");
        }
    }

    /// Replaces wave 0. Its runs keep their numbers, and any more take new ones.
    fn import(&mut self, study: &Study, imports: Imports) -> Result<()> {
        let old: Vec<_> = self.wave(0).map(|run| run.number).collect();
        if imports.len() != old.len() {
            note!("imported {} runs", imports.len());
        }
        let numbers = old.into_iter().chain(self.next_number()..);
        let new = numbers.zip(imports).map(|(number, (x, end))| Run {
            number,
            wave: 0,
            seed: 0,
            x,
            end: Some(end),
        });
        let new: Vec<_> = new.collect();
        self.runs.retain(|run| run.wave > 0);
        self.runs.splice(..0, new);
        self.save_wave(study, 0)
    }

    /// Removes the half-written files of a command that was killed.
    fn remove_drafts(&self) -> Result<()> {
        for folder in [self.folder.path.clone(), self.folder.state(""), self.folder.state("waves")]
        {
            files_in(&folder)?
                .iter()
                .filter(|path| crate::files::is_draft(path))
                .try_for_each(|path| super::remove(path))?;
        }
        Ok(())
    }
}
