//! `emuq predict`.

use crate::console::{progress, warning};
use crate::files::{Destination, Guard};
use crate::model::{Model, Naming, Piece};
use crate::table::{self, Csv, Table};
use crate::work::with_scratch;
use anyhow::{Context, Result};
use emuq::emulator::Of;
use rayon::prelude::*;
use std::io::IsTerminal;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq predict model.emuq points.csv                 flow_mean, flow_sd, head_mean, head_sd
  emuq predict model.emuq points.csv --quantiles 0.05,0.95 --outside -o predictions.csv
  emuq design -n 1024 --priors inputs.toml --method sobol | emuq predict model.emuq - --with-inputs";

/// About this many outputs make one task for a thread, and this many tasks are held at a time.
const TASK_VALUES: usize = 4608;
const TASKS: usize = 64;
/// Designs stop short of their ranges, so a warning needs this share of a range beyond the runs.
const MARGIN: f64 = 0.1;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An emulator, from `emuq fit` or saved in any language
    model: PathBuf,
    /// A table with a column for each input
    points: PathBuf,
    /// Add a column NAME_qP for each of these probabilities
    #[arg(long, value_name = "P", value_delimiter = ',', value_parser = super::probability)]
    quantiles: Vec<f64>,
    /// Describe a new run, noise included, and not the function
    #[arg(long)]
    with_noise: bool,
    /// Leave out the standard deviations, which take most of the time
    #[arg(long, conflicts_with_all = ["quantiles", "with_noise"])]
    mean_only: bool,
    /// Start each row with its inputs
    #[arg(long)]
    with_inputs: bool,
    /// Add a column `outside`: 1 if an input is beyond the range of the runs, or else 0
    #[arg(long)]
    outside: bool,
    /// Where to write the predictions, as CSV with a row for each point
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    tables: table::Options,
}

/// Whether a point is beyond a range by more than `margin` of its width.
fn is_outside(point: &[f64], (lower, upper): (&[f64], &[f64]), margin: f64) -> bool {
    let mut inputs = point.iter().zip(lower.iter().zip(upper));
    inputs.any(|(x, (lower, upper))| (lower - x).max(x - upper) > margin * (upper - lower))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut guard = Guard::new([Some(&arguments.model), Some(&arguments.points)])?;
    let destination = guard.text(&arguments.out)?;
    let model = Model::open(&arguments.model, &arguments.naming)?;
    let (emulator, pieces, dim) = (model.emulator()?, model.pieces()?, model.inputs.len());
    let x = read_points(arguments, &model)?;

    let outputs = pieces.iter().map(|piece| piece.emulator.outputs()).max().unwrap_or(1);
    let task = dim * TASK_VALUES.div_ceil(outputs.max(pieces.len() / 8));
    let on_screen = matches!(destination, Destination::Standard) && std::io::stdout().is_terminal();
    let bar = (!on_screen).then(|| progress("predicting", x.len() / dim));
    let mut header = Some(arguments.header(&model));
    destination.stream(|out| {
        for x in x.chunks(task * TASKS) {
            let tasks = x.par_chunks(task).map(|x| {
                let rows = arguments.rows(&pieces, emulator.range(), x);
                bar.iter().for_each(|bar| bar.inc((x.len() / dim) as u64));
                rows
            });
            let tasks = tasks.collect::<Result<Vec<_>>>()?;
            header.take().iter().chain(&tasks).try_for_each(|bytes| out.write_all(bytes))?;
        }
        Ok(())
    })
}

fn read_points(arguments: &Arguments, model: &Model) -> Result<Vec<f64>> {
    let table = Table::read(&arguments.points, &arguments.tables, &model.inputs)?;
    let x = table.points(&model.input_columns(&table, &[])?, 0..table.rows())?;
    let (emulator, points) = (model.emulator()?, x.chunks_exact(model.inputs.len()));
    let mut far = points.enumerate().filter(|(_, x)| is_outside(x, emulator.range(), MARGIN));
    if let Some((first, _)) = far.next() {
        warning!(
            "{} of {} points are well outside the range of the runs, the first on line {}",
            1 + far.count(),
            table.rows(),
            table.line(first)
        );
    }
    Ok(x)
}

impl Arguments {
    fn header(&self, model: &Model) -> Vec<u8> {
        let mut names = if self.with_inputs { model.inputs.clone() } else { Vec::new() };
        for output in &model.outputs {
            names.push(format!("{output}_mean"));
            names.extend((!self.mean_only).then(|| format!("{output}_sd")));
            names.extend(self.quantiles.iter().map(|p| format!("{output}_q{p}")));
        }
        names.extend(self.outside.then(|| "outside".into()));
        Csv::with_header(names).into_bytes()
    }

    /// Each statistic of a piece's outputs at the points.
    fn statistics(&self, Piece { emulator, .. }: &Piece<'_>, x: &[f64]) -> Result<Vec<Vec<f64>>> {
        let of = if self.with_noise { Of::Run } else { Of::Function };
        let room = || vec![0.0; x.len() / emulator.dim() * emulator.outputs()];
        with_scratch(emulator.scratch_words(), |work| {
            let mut mean = room();
            if self.mean_only {
                return emulator.mean(work, x, &mut mean).map(|()| vec![mean]);
            }
            let mut variance = room();
            emulator.predict(work, of, x, &mut mean, &mut variance)?;
            let mut statistics = vec![mean, variance.into_iter().map(f64::sqrt).collect()];
            for &p in &self.quantiles {
                let mut quantile = room();
                emulator.quantile(work, of, p, x, &mut quantile)?;
                statistics.push(quantile);
            }
            Ok(statistics)
        })
    }

    fn rows(&self, pieces: &[Piece<'_>], range: (&[f64], &[f64]), x: &[f64]) -> Result<Vec<u8>> {
        let predict = |piece| self.statistics(piece, x).with_context(|| Piece::label(piece));
        let results = pieces.iter().map(predict).collect::<Result<Vec<_>>>()?;
        let mut csv = Csv::new();
        for (index, point) in x.chunks_exact(range.0.len()).enumerate() {
            if self.with_inputs {
                csv.numbers(point.iter().copied());
            }
            for (piece, statistics) in pieces.iter().zip(&results) {
                let first = index * piece.emulator.outputs();
                for (_, place) in &piece.outputs {
                    csv.numbers(statistics.iter().map(|values| values[first + place]));
                }
            }
            csv.numbers(self.outside.then(|| f64::from(is_outside(point, range, 0.0)))).end_row();
        }
        Ok(csv.into_bytes())
    }
}
