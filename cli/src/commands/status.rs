//! `emuq status`.

use crate::abc::Checkpoint;
use crate::console::list;
use crate::files::Destination;
use crate::matching::{Analysis, Settings, summary};
use crate::runner::slurm;
use crate::store::Store;
use crate::study::Study;
use anyhow::Result;
use emuq::history::Stop;
use emuq::protocol::Ending;
use std::fmt::Write;
use std::path::PathBuf;

/// The causes of failure that are listed.
const CAUSES: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that `emuq match` or `emuq abc` was given as --out
    study: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (study, mut store) = Store::open(&arguments.study)?;
    let (is_running, queued) = (store.folder.is_locked(), slurm::queued(&mut store, &study));
    let (mut text, mut ending) = (String::new(), None);
    let mut command = "match";
    if let Some(mut checkpoint) = Checkpoint::read(&store.folder)? {
        let report = checkpoint.sampler()?.report()?;
        (command, text) = ("abc", format!("{report}\n"));
        let has_ended = report.ending != Ending::Running && store.unfinished().next().is_none();
        ending = has_ended.then(String::new);
    } else if let Some(analysis) = Analysis::saved(&study, &Settings::read(&study)?, &store) {
        let results = analysis.results()?;
        text += if results.waves().is_empty() { "" } else { summary::HEADING };
        for wave in results.waves() {
            text += &summary::wave(&study, &results, wave)?;
        }
        if results.summary().stop != Stop::Running && store.unfinished().next().is_none() {
            ending = Some(summary::ending(&study, &results)?);
        }
    }
    text += &failures(&study, &store)?;
    let state = match (&ending, is_running, queued) {
        (Some(_), ..) => "finished".into(),
        (_, true, Ok(0)) => "running".into(),
        (_, false, Ok(0)) => format!("paused; `emuq {command}` goes on"),
        (.., Ok(count)) => format!("waiting for {count} runs that are with Slurm"),
        (.., Err(error)) => format!("submitted, but {error:#}"),
    };
    let (planned, left) = (store.runs.len(), store.unfinished().count());
    writeln!(
        text,
        "runs: {} of {planned} finished, up to wave {}",
        planned - left,
        store.last_wave()
    )?;
    writeln!(text, "state: {state}")?;
    Destination::Standard.write((text + &ending.unwrap_or_default()).as_bytes())
}

/// The commonest causes, with their runs.
fn failures(study: &Study, store: &Store) -> Result<String> {
    let (causes, mut text) = (store.failures(study), String::new());
    for (cause, runs) in causes.iter().take(CAUSES) {
        writeln!(text, "{} failed: {cause} (run {})", runs.len(), list(runs.iter()))?;
    }
    if let others @ 1.. = causes.iter().skip(CAUSES).map(|(_, runs)| runs.len()).sum::<usize>() {
        writeln!(text, "{others} failed in other ways; see runs.csv")?;
    }
    Ok(text)
}
