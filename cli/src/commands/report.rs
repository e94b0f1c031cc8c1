//! `emuq report`.

use crate::matching::Opened;
use crate::report::study::{self, Choice};
use anyhow::Result;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq report study                            study/report.html, with its tables in study/report/
  emuq report study --inputs 'beta*' -o betas  betas/report.html, with plots of those inputs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder that `emuq match` was given as --out
    study: PathBuf,
    /// The folder for report.html and report/ [default: STUDY]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(Arguments { study, out, choice }: &Arguments) -> Result<()> {
    study::write(&Opened::read(study)?, choice, out.as_ref().unwrap_or(study))
}
