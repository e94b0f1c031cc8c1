//! `emuq design`.

use crate::console::{note, progress};
use crate::files::Guard;
use crate::model::{Model, Naming};
use crate::priors;
use crate::table::{self, Csv, Table};
use crate::work::{memory, with_scratch};
use anyhow::{Result, ensure};
use emuq::dist::Dist;
use emuq::emulator::Emulator;
use emuq::{design, sequential};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  emuq design -n 40 -p rain=0:2 -p k=log_uniform:1e-3:1 -o runs.csv
  emuq design -n 64 --priors inputs.toml --method sobol
  emuq design -n 20 --priors inputs.toml --extend runs.csv    20 more, in the gaps
  emuq design -n 8 --model model.emuq                         8 more, where it is least sure

Ten runs for each input is a good start.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// A Latin hypercube with its points pushed apart
    Latin,
    /// Scrambled Sobol' points, best a power of two
    Sobol,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The number of new runs
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How to spread a first design
    #[arg(long, default_value = "latin", conflicts_with_all = ["extend", "model"])]
    method: Method,
    /// Fill the gaps between the runs in this table
    #[arg(long, value_name = "TABLE", conflicts_with = "model")]
    extend: Option<PathBuf>,
    /// Choose the runs that most lower this emulator's variance, best first
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Picks one design among many
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where to write the new runs, as CSV
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    priors: priors::Options,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    tables: table::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { extend, model, priors, .. } = arguments;
    let mut guard = Guard::new([extend, model, &priors.priors].map(Option::as_ref))?;
    let destination = guard.text(&arguments.out)?;
    let (names, x) = match model {
        Some(path) => next_runs(arguments, path)?,
        None => {
            ensure!(
                arguments.naming.is_empty(),
                "--inputs and --outputs need --model; try --prior"
            );
            let (names, priors) = priors.given()?;
            ensure!(
                !names.is_empty(),
                "there are no inputs; give -p NAME=LOW:HIGH, or --priors FILE"
            );
            let x = fill_space(arguments, &names, &priors)?;
            (names, x)
        }
    };
    let mut csv = Csv::with_header(&names);
    x.chunks_exact(names.len()).for_each(|run| csv.numbers(run.iter().copied()).end_row());
    destination.write(&csv.into_bytes())
}

fn fill_space(arguments: &Arguments, names: &[String], priors: &[Dist]) -> Result<Vec<f64>> {
    let (dim, n, seed) = (priors.len(), arguments.runs as usize, arguments.seed);
    let mut x = memory(n * dim)?;
    if let Some(path) = &arguments.extend {
        let table = Table::read(path, &arguments.tables, names)?;
        let existing = table.points(&table.find(names)?, 0..table.rows())?;
        let _bar = progress("designing", 1);
        with_scratch(design::extend_words(dim, n), |work| {
            design::extend(work, priors, seed, &existing, &mut x)
        })?;
    } else if let Method::Sobol = arguments.method {
        design::sobol_through(priors, seed, 0, &mut x)?;
    } else {
        let _bar = progress("designing", 1);
        with_scratch(design::latin_hypercube_words(dim, n), |work| {
            design::latin_hypercube(work, dim, seed, &mut x)?;
            design::through_priors(priors, &mut x)
        })?;
    }
    Ok(x)
}

fn next_runs(arguments: &Arguments, path: &Path) -> Result<(Vec<String>, Vec<f64>)> {
    let model = Model::open(path, &arguments.naming)?;
    let (priors, n) = (arguments.priors.for_model(&model)?, arguments.runs as usize);
    let (mut x, mut left) = (memory(n * priors.len())?, memory(n)?);
    let options = sequential::Options { seed: arguments.seed, ..Default::default() };
    let block = model.narrowed()?;
    let (emulator, bar) = (Emulator::view(&block)?, progress("designing", 1));
    with_scratch(sequential::next_runs_words(&*emulator, &options, n)?, |work| {
        sequential::next_runs(&*emulator, work, &options, &priors, &mut x, &mut left)
    })?;
    drop(bar);
    note!("these runs should leave {:.0}% of the emulator's variance", 100.0 * left[n - 1]);
    Ok((model.inputs, x))
}
