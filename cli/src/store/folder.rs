//! Where things are in a study's folder, and the files there that belong to no run.

use super::run::{self, Run};
use super::sealed::{self, row};
use crate::console::warning;
use crate::simulator::fingerprint::Fingerprint;
use crate::study::{Document, Study};
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A command that was killed may hold the lock for a moment more.
const LOCK_WAIT: Duration = Duration::from_secs(1);
/// A new study would write over these.
const OWN: [&str; 7] =
    ["state", "runs", "runs.csv", "matches.csv", "report.html", "report", "dry-run"];

#[derive(Clone)]
pub struct Folder {
    /// As the user gave it, for messages.
    pub shown: PathBuf,
    pub path: PathBuf,
}

/// The study file and the simulator, as they were when a command last ran.
pub struct Manifest {
    pub study: Study,
    pub fingerprint: Fingerprint,
}

/// The files in a folder that may not exist.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listed => listed.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
    };
    listed.with_context(|| format!("cannot read {}", folder.display()))
}

pub fn cannot_write(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot write {}", path.display())
}

impl Folder {
    pub fn new(shown: &Path) -> Result<Self> {
        Ok(Self { shown: shown.into(), path: std::path::absolute(shown)? })
    }

    /// The folder that `--out` names, or else the study file's path without its extension.
    pub fn of(file: &Path, out: Option<&Path>) -> Result<Self> {
        let usual = file.extension().map(|_| file.with_extension(""));
        Self::new(out.or(usual.as_deref()).context("give --out, to say where the runs go")?)
    }

    /// A file or folder of the command's own.
    pub fn state(&self, name: &str) -> PathBuf {
        self.path.join("state").join(name)
    }

    /// A run's own directory, within the folder.
    pub fn run(number: u64) -> PathBuf {
        format!("runs/{number:04}").into()
    }

    pub(super) fn wave(&self, wave: u64) -> PathBuf {
        self.state(&format!("waves/{wave}.csv"))
    }

    /// Where a run's end is recorded until its whole wave has finished.
    pub(super) fn record(&self, number: u64) -> PathBuf {
        self.state(&format!("finished/{number}.csv"))
    }

    /// Makes the folder if need be, and holds it for as long as the file is open.
    pub fn lock(&self) -> Result<File> {
        let (path, shown) = (self.state("lock"), self.shown.display());
        let is_fresh = !path.exists() && !self.state("study.csv").exists();
        let is_there = |name: &&&str| match **name {
            "state" => {
                files_in(&self.state("")).is_ok_and(|files| files.iter().any(|it| *it != path))
            }
            name => self.path.join(name).exists(),
        };
        if let Some(name) = OWN.iter().find(is_there).filter(|_| is_fresh && !path.exists()) {
            bail!("{shown} is not a study, and its {name} would be replaced; choose another --out");
        }
        let open = |()| File::options().read(true).append(true).create(true).open(&path);
        let file = fs::create_dir_all(self.state(""))
            .and_then(open)
            .with_context(cannot_write(&self.shown))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => {
                    ensure!(
                        start.elapsed() < LOCK_WAIT,
                        "{shown} is locked: another emuq command is using it"
                    );
                    std::thread::sleep(LOCK_WAIT / 50);
                }
                Err(TryLockError::Error(error)) => {
                    warning!("{shown} cannot be locked ({error}), so run only one command on it");
                    return Ok(file);
                }
            }
        }
    }

    pub fn is_locked(&self) -> bool {
        let lock = File::open(self.state("lock"));
        lock.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let path = self.state("study.csv");
        if !path.exists() {
            return Ok(None);
        }
        let (mut document, mut fingerprint) = (None, Fingerprint::new());
        for row in sealed::read(&path)? {
            match (row[0].as_str(), &row[1..]) {
                ("study", [folder, text]) => {
                    document = Some(Document::parse(
                        path.display().to_string(),
                        text.clone(),
                        folder.into(),
                    )?);
                }
                ("part", [name, sum]) => drop(fingerprint.insert(name.clone(), sum.clone())),
                _ => bail!(sealed::damaged(&path)),
            }
        }
        let study = Study::new(document.with_context(|| sealed::damaged(&path))?)?;
        Ok(Some(Manifest { study, fingerprint }))
    }

    /// The manifest of a study that must exist.
    pub fn existing(&self) -> Result<Manifest> {
        let shown = self.shown.display();
        self.manifest()?
            .with_context(|| format!("{shown} is not a study's folder; give what --out named"))
    }

    pub(super) fn save_manifest(&self, study: &Study, fingerprint: &Fingerprint) -> Result<()> {
        let Document { folder, text, .. } = &study.document;
        let parts = fingerprint.iter().map(|(name, sum)| row("part", [name, sum]));
        let rows =
            std::iter::once(row("study", [&folder.display().to_string(), text])).chain(parts);
        sealed::write(&self.state("study.csv"), &rows.collect::<Vec<_>>())
    }

    /// Records a run's end at once, and only then waits for the disk. A record that was cut short
    /// fails its checksum, and is as if it had not been made.
    pub fn save_end(&self, study: &Study, run: &Run) -> Result<()> {
        let (path, bytes) = (self.record(run.number), sealed::encode(&run::rows(study, [run]))?);
        let write = |mut file: File| file.write_all(&bytes).and_then(|()| file.sync_all());
        File::create(&path).and_then(write).with_context(cannot_write(&path))
    }

    /// The end that has been recorded for a run with these inputs.
    pub fn saved_end(&self, study: &Study, run: &Run) -> Option<run::End> {
        let saved = run::read_runs(&self.record(run.number), study).ok()?.pop()?;
        saved.end.filter(|_| (saved.seed, &saved.x) == (run.seed, &run.x))
    }
}
