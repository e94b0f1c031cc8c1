//! `emuq abc`.

use crate::abc::{self, Checkpoint, Found, Settings};
use crate::console::{note, warning};
use crate::files::{Destination, Guard};
use crate::report::{abc as report, page};
use crate::simulator::Simulator;
use crate::store::{self, Folder, Store};
use crate::study::{Document, Study};
use crate::{priors, runner, table};
use anyhow::{Result, ensure};
use clap::ArgMatches;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  emuq abc runs.csv --observe mean=1.8 --observe sd=0.4          from runs drawn from the prior
  emuq abc runs.csv --observations data.csv --adjust ridge -p rate=0:5
  emuq abc runs.csv --observations data.csv --model model        chooses among models
  emuq abc study.toml --out study -j 8                           runs or resumes ABC-SMC

It writes abc.html and abc/draws.csv, and prints a summary of each input or model as CSV.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A table with a row for each run, or a .toml study file that names a simulator
    source: PathBuf,
    /// The folder for the results [default: this one, or the study file without its extension]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Exit with code 3 if there is a warning about the result
    #[arg(long)]
    check: bool,
    /// Make one of a study's runs here, and show what goes in and comes out
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    table: abc::table::Options,
    #[command(flatten)]
    priors: priors::Options,
    #[command(flatten)]
    running: runner::Options,
    #[command(flatten)]
    resuming: store::Options,
    #[command(flatten)]
    tables: table::Options,
}

/// Refuses the options of these groups, which would otherwise be silently ignored.
fn refuse(given: &ArgMatches, groups: &[&str], reason: &str) -> Result<()> {
    let mut options = groups.iter().filter_map(|group| given.get_many::<clap::Id>(group)).flatten();
    options
        .next()
        .map_or(Ok(()), |id| anyhow::bail!("--{} {reason}", id.as_str().replace('_', "-")))
}

pub fn run(arguments: &Arguments, given: &ArgMatches) -> Result<ExitCode> {
    let Arguments { source, out, table, priors, .. } = arguments;
    let (found, folder);
    if source.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        refuse(
            given,
            &["from_table", "all_priors", "tables"],
            "is for a table; a study's settings go in its file",
        )?;
        folder = Folder::of(source, out.as_deref())?.shown;
        let Some(concluded) = run_study(arguments, &folder)? else { return Ok(ExitCode::SUCCESS) };
        found = concluded;
    } else {
        refuse(given, &["running", "resuming"], "is for a study, and this is a table")?;
        ensure!(!arguments.dry_run, "--dry-run is for a study, and this is a table");
        ensure!(!source.is_dir(), "{} is a folder; give a table or a study file", source.display());
        let files = [
            Some(source),
            table.observations.as_ref(),
            table.predictive.as_ref(),
            priors.priors.as_ref(),
        ];
        folder = out.clone().unwrap_or_default();
        page::claim(&mut Guard::new(files)?, &folder, report::PAGE, &report::TABLES)?;
        found = abc::table::analyse(source, table, priors, &arguments.tables)?;
    }
    let (page, warnings) = (report::write(source, &found, &folder)?, found.warnings());
    if found.faults.is_empty() {
        note!("{}", found.sentence);
    }
    if found.choice.is_none() {
        note!("the draws are in {}", folder.join(report::PAGE).join("draws.csv").display());
    }
    note!("the report is {}", page.display());
    warnings.iter().for_each(|text| warning!("{text}"));
    Destination::Standard.write(&report::summary(&found).into_bytes())?;
    Ok(super::checked(arguments.check && !warnings.is_empty()))
}

/// There is no result after a dry run, or while runs are with Slurm.
fn run_study(arguments: &Arguments, folder: &Path) -> Result<Option<Found>> {
    let (study, folder) = (Study::new(Document::read(&arguments.source)?)?, Folder::new(folder)?);
    let (settings, running) = (Settings::read(&study)?, &arguments.running);
    let simulator = Simulator::new(&study, running.slurm(&study)?.is_none() || arguments.dry_run)?;
    if arguments.dry_run {
        return runner::dry_run(&simulator, &folder).map(|()| None);
    }
    let open = |folder: &Folder| -> Result<_> {
        let mut checkpoint = Checkpoint::for_study(folder, &study, &settings)?;
        let is_late = arguments.resuming.retry_failed && checkpoint.sampler()?.report()?.failed > 0;
        ensure!(
            !is_late,
            "failed runs have already steered this study; start again with another --out"
        );
        abc::study::take_aim(&mut checkpoint, &settings).map(|()| checkpoint)
    };
    // A refusal must come before the folder changes, and the checkpoint be read under its lock.
    open(&folder)?;
    let mut store = Store::claim(folder, &simulator, Vec::new(), &arguments.resuming)?;
    let checkpoint = open(&store.folder)?;
    let found = abc::study::run(&mut store, (&simulator, running), &settings, checkpoint)?;
    if found.is_none() {
        note!(
            "{} runs are with Slurm; give this command again to go on",
            store.unfinished().count()
        );
    }
    Ok(found)
}
