//! Making one run, on whichever machine this is.

use super::process::Group;
use crate::console::quoted;
use crate::simulator::{Job, Simulator, output};
use crate::store::{End, Folder, Run, cannot_write};
use crate::study::STDERR;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// A failure is not the model's if this many bytes cannot be written beside it.
const PROBE: usize = 1 << 16;
const TAIL: u64 = 4096;
const FULL: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

/// The last lines of a file that are not empty.
pub fn tail(path: &Path) -> Vec<String> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
        file.read_to_end(&mut bytes)
    });
    let text = String::from_utf8_lossy(&bytes);
    text.lines().map(crate::names::cleaned).filter(|line| !line.is_empty()).collect()
}

/// Gives a run a new directory, and returns its command. A process that is left from an earlier
/// attempt stays in the old one, which is moved away before it is removed.
pub fn prepare(simulator: &Simulator<'_>, directory: &Path, job: Job<'_>) -> Result<Command> {
    let fill = || {
        if let Some(parent) = directory.parent().filter(|_| directory.exists()) {
            let bin = tempfile::Builder::new().prefix(".old").tempdir_in(parent)?;
            fs::rename(directory, bin.path().join("run"))?;
        }
        fs::create_dir_all(directory)?;
        simulator.prepare(directory, job)
    };
    fill().with_context(cannot_write(directory))
}

/// An error means that the run could not be made, and so says nothing of the model.
pub fn execute(simulator: &Simulator<'_>, directory: &Path, mut command: Command) -> Result<End> {
    let (study, group, start) = (simulator.study, Group::new()?, Instant::now());
    let fault = group.run(&mut command, study.program.timeout)?;
    let mut end = End { seconds: start.elapsed().as_secs_f64(), fault, ..End::default() };
    drop(group);
    if end.fault.is_none() {
        end.set(&study.outputs, output::read(directory, &study.outputs, &study.program.reading));
    }
    if end.failure(&study.outputs).is_some() {
        check_room(directory)?;
    }
    Ok(end)
}

fn check_room(directory: &Path) -> Result<()> {
    let full = || format!("the disk is full or failing at {}", directory.display());
    let said = tail(&directory.join(STDERR));
    let complaint = said.iter().find(|line| FULL.iter().any(|words| line.contains(words)));
    ensure!(
        complaint.is_none(),
        "{}: the simulator said {}",
        full(),
        quoted(complaint.map_or("", |it| it))
    );
    let probe = tempfile::tempfile_in(directory.parent().unwrap_or(directory));
    probe
        .and_then(|mut file| file.write_all(&[1; PROBE]).and_then(|()| file.sync_all()))
        .with_context(full)
}

/// Makes a run in its own directory, and records its end.
pub fn make(simulator: &Simulator<'_>, folder: &Folder, run: &Run) -> Result<Run> {
    let (study, directory) = (simulator.study, folder.path.join(Folder::run(run.number)));
    simulator.check_unchanged()?;
    let end = execute(simulator, &directory, prepare(simulator, &directory, run.job())?)?;
    let run = Run { end: Some(end), ..run.clone() };
    folder.save_end(study, &run)?;
    if !study.program.keep_all && run.failure(&study.outputs).is_none() {
        // What cannot be removed does no harm.
        let _ = fs::remove_dir_all(directory);
    }
    Ok(run)
}
