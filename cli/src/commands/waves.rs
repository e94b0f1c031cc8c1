//! `emuq match`.

use crate::console::note;
use crate::files::Destination;
use crate::matching::{Analysis, Opened, Settings, summary};
use crate::report::study as report;
use crate::simulator::Simulator;
use crate::store::{self, Folder, Store};
use crate::study::{Document, Study};
use crate::{runner, table};
use anyhow::{Result, ensure};
use emuq::history::Stop;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq match study.toml --dry-run              one run, to check the study file
  emuq match study.toml --out study -j 8       runs or resumes the waves
  emuq match study.toml --slurm --no-wait      submits a wave and leaves";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A TOML file that names the simulator, its inputs and the targets
    study: PathBuf,
    /// The study's folder, for its runs and results [default: STUDY without its extension]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Make one run here, and show the edited input file and the outputs that are read
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    running: runner::Options,
    #[command(flatten)]
    resuming: store::Options,
    #[command(flatten)]
    tables: table::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let study = Study::new(Document::read(&arguments.study)?)?;
    let settings = Settings::read(&study)?;
    let is_here = arguments.running.slurm(&study)?.is_none() || arguments.dry_run;
    let simulator = Simulator::new(&study, is_here)?;
    let imports = store::imports(&study, &arguments.tables)?;
    let folder = Folder::of(&arguments.study, arguments.out.as_deref())?;
    if arguments.dry_run {
        return runner::dry_run(&simulator, &folder);
    }
    let mut store = Store::claim(folder, &simulator, imports, &arguments.resuming)?;
    match run_waves(&mut store, &simulator, &settings, &arguments.running)? {
        Some(analysis) => conclude(&Opened { study, store, analysis }),
        None => {
            let (left, wave) = (store.unfinished().count(), store.last_wave());
            note!("wave {wave}: {left} runs are with Slurm; give this command again to go on");
            Ok(())
        }
    }
}

/// Returns the last analysis, unless runs have been left with Slurm.
fn run_waves(
    store: &mut Store,
    simulator: &Simulator<'_>,
    settings: &Settings,
    running: &runner::Options,
) -> Result<Option<Analysis>> {
    let (study, mut shown) = (simulator.study, None);
    if !runner::slurm::has_jobs(&store.folder)? {
        store.drop_unstarted(study)?;
    }
    while runner::finish(store, simulator, running)? {
        let mut analysis = Analysis::of(study, settings, store)?;
        let next = analysis.next_wave()?;
        analysis.save(store)?;
        store.write_table("matches.csv", study, analysis.matches(store)?)?;
        let results = analysis.results()?;
        for wave in results.waves().filter(|&wave| Some(wave) > shown).collect::<Vec<_>>() {
            let heading = if shown.replace(wave).is_none() { summary::HEADING } else { "" };
            note!("{heading}{}", summary::wave(study, &results, wave)?.trim_end());
        }
        let stop = results.summary().stop;
        ensure!(stop != Stop::Failed, "{stop}; `emuq status` lists the causes");
        match next {
            Some(points) => store.plan(study, &points)?,
            None => return Ok(Some(analysis)),
        }
    }
    Ok(None)
}

fn conclude(opened: &Opened) -> Result<()> {
    let Opened { study, store, .. } = opened;
    Destination::Standard.write(summary::ending(study, &opened.results()?)?.as_bytes())?;
    note!("the runs are in {}", store.folder.shown.join("runs.csv").display());
    report::write(opened, &report::Choice::default(), &store.folder.shown)
}
