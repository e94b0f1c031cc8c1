//! `emuq screen`.

use crate::console::note;
use crate::files::Guard;
use crate::matching::Opened;
use crate::table::{self, Csv, Table};
use crate::work::{in_parallel, with_scratch};
use anyhow::Result;
use emuq::history::Results;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq screen study points.csv                 implausibility, nroy (1 if not ruled out yet, or 0)
  emuq design -n 4096 --priors study.toml --method sobol | emuq screen study - --with-inputs";

/// The points that make one task for a thread.
const TASK: usize = 4096;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder that `emuq match` was given as --out
    study: PathBuf,
    /// A table with a column for each input
    points: PathBuf,
    /// Start each row with its inputs
    #[arg(long)]
    with_inputs: bool,
    /// Add a column NAME_implausibility for each target
    #[arg(long)]
    by_target: bool,
    /// Where to write the result, as CSV with a row for each point
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    tables: table::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let destination = Guard::new([Some(&arguments.points)])?.text(&arguments.out)?;
    let opened = Opened::read(&arguments.study)?;
    let (results, inputs) = (opened.finished_waves()?, opened.study.input_names());
    let table = Table::read(&arguments.points, &arguments.tables, &inputs)?;
    let x = table.points(&table.find(&inputs)?, 0..table.rows())?;

    let tasks: Vec<_> = x.chunks(TASK * inputs.len()).collect();
    let pieces = in_parallel("screening", &tasks, |x| arguments.rows(&results, x))?;
    let mut header = if arguments.with_inputs { inputs } else { Vec::new() };
    header.extend(["implausibility", "nroy"].map(String::from));
    let targets = opened.study.outputs.iter().filter(|_| arguments.by_target);
    header.extend(targets.map(|output| format!("{}_implausibility", output.name)));
    destination.stream(|out| {
        out.write_all(&Csv::with_header(header).into_bytes())?;
        Ok(pieces.iter().try_for_each(|(rows, _)| out.write_all(rows))?)
    })?;
    note!(
        "{} of {} points are not ruled out",
        pieces.iter().map(|it| it.1).sum::<usize>(),
        table.rows()
    );
    Ok(())
}

impl Arguments {
    /// The points' rows, and how many of them are kept.
    fn rows(&self, results: &Results<'_>, x: &[f64]) -> Result<(Vec<u8>, usize)> {
        let (shape, mut csv) = (results.shape(), Csv::new());
        let (count, width) = (x.len() / shape.dim, if self.by_target { shape.outputs } else { 0 });
        let (mut worst, mut nroy, mut scores) =
            (vec![0.0; count], vec![0; count], vec![0.0; count * width]);
        let kept = with_scratch(shape.scratch_words(), |work| {
            if self.by_target {
                results.scores(work, x, &mut scores)?;
            }
            results.screen(work, x, &mut worst, &mut nroy)
        })?;
        for (at, point) in x.chunks_exact(shape.dim).enumerate() {
            csv.numbers(point.iter().copied().filter(|_| self.with_inputs));
            csv.numbers([worst[at], nroy[at].into()]);
            csv.numbers(scores[at * width..][..width].iter().copied()).end_row();
        }
        Ok((csv.into_bytes(), kept))
    }
}
