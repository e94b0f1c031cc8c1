//! `emuq calibrate`.

use crate::calibration::{Posterior, Problem, RUNS, Sampling, observations};
use crate::console::{note, rounded, warning};
use crate::files::Guard;
use crate::matching::Opened;
use crate::model::{Model, Naming};
use crate::priors;
use crate::report::calibration::{self, PAGE};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  emuq calibrate study                         with the study's own priors and targets
  emuq calibrate model.emuq --observe flow=1.8:0.05 --observe head=14:0.5:1 -p rain=normal:1:0.3
  emuq calibrate model.emuq --observations observed.csv --priors inputs.toml -o results

It writes calibration.html and calibration/draws.csv, and prints a summary of each input as CSV. The
sampler is sequential Monte Carlo, in four independent runs, so it copes with several modes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An emulator from `emuq fit`, or the folder that `emuq match` was given as --out
    source: PathBuf,
    /// The draws in all; more also find smaller modes
    #[arg(short = 'n', long, value_name = "N", default_value_t = 8000)]
    #[arg(value_parser = clap::value_parser!(u32).range(128..=4_000_000))]
    draws: u32,
    /// How many times over each stage's moves should forget where they started
    #[arg(long, value_name = "TIMES", default_value_t = emuq::smc::Options::default().mixing)]
    mixing: f64,
    /// Picks the draws
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Exit with code 3 if there is no convergence, or a warning about an output
    #[arg(long)]
    check: bool,
    /// The folder for calibration.html and calibration/ [default: the study's, or this one]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    observations: observations::Options,
    #[command(flatten)]
    priors: priors::Options,
    #[command(flatten)]
    naming: Naming,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { source, observations, naming, out, .. } = arguments;
    let files = [Some(source), observations.file.as_ref(), arguments.priors.priors.as_ref()];
    let mut guard = Guard::new(files)?;
    let (opened, model);
    let (problem, usual) = if source.is_dir() {
        ensure!(naming.is_empty(), "--inputs and --outputs are for a model, and this is a study");
        opened = Opened::read(source)?;
        (Problem::of_study(&opened, observations, &arguments.priors)?, source.as_path())
    } else {
        model = Model::open(source, naming)?;
        (Problem::of_model(&model, observations, &arguments.priors)?, Path::new(""))
    };
    let folder = out.as_deref().unwrap_or(usual);
    crate::report::page::claim(&mut guard, folder, PAGE, &calibration::TABLES)?;
    let Arguments { draws, mixing, seed, .. } = *arguments;
    let sampling = Sampling { particles: (draws as usize).div_ceil(RUNS), mixing, seed };
    let posterior = Posterior::find(&problem, sampling)?;
    let page = calibration::write(source, &problem, &posterior, folder)?;

    let Posterior { pool, .. } = posterior;
    note!(
        "the log evidence is {:.2}, with an error of {}",
        pool.log_evidence,
        rounded(pool.log_error)
    );
    note!("the draws are in {}", folder.join(PAGE).join("draws.csv").display());
    note!("the report is {}", page.display());
    let warnings = calibration::warnings(&problem, &posterior);
    warnings.iter().for_each(|text| warning!("{text}"));
    if let Some(remark) = calibration::coarseness(&problem, &posterior) {
        note!("{remark}");
    }
    crate::files::Destination::Standard
        .write(&calibration::summary(&problem, &posterior).into_bytes())?;
    Ok(super::checked(arguments.check && !warnings.is_empty()))
}
