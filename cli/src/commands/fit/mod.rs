//! `emuq fit`.

mod parts;

use crate::console::{list, note, say, warning};
use crate::files::{Destination, Guard};
use crate::model::join;
use crate::names;
use crate::table::{self, Runs, Table};
use crate::work::{in_parallel, memory};
use anyhow::{Context, Result, ensure};
use emuq::emulator::{Emulator, Names};
use parts::Parts;

use std::fmt::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq fit runs.csv --outputs flow,head -o model.emuq
  emuq fit runs.csv --outputs flow --inputs rain,depth -o flow.emuq
  emuq fit runs.csv --outputs flow --kernel matern52 --nugget 0 -o plain.emuq

NAMES are separated by commas. first..last is a span of columns, and 'day*' is all that start so.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A table with a row for each run
    #[arg(value_name = "RUNS")]
    table: PathBuf,
    /// The columns to emulate
    #[arg(long, required = true, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse)]
    outputs: Vec<String>,
    /// The inputs [default: all other columns of numbers, but not run, wave and status]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse)]
    inputs: Vec<String>,
    /// Columns that are not inputs, such as other outputs
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse, conflicts_with = "inputs")]
    ignore: Vec<String>,
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    out: PathBuf,
    #[command(flatten)]
    parts: Parts,
    #[command(flatten)]
    tables: table::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let destination = Guard::new([Some(&arguments.table)])?.model(&arguments.out)?;
    let (inputs, outputs, runs) = read_runs(arguments)?;
    let (input_names, output_names) = (inputs.join("\n"), outputs.join("\n"));
    let names = Names { inputs: &input_names, outputs: &output_names };

    let blocks = in_parallel("fitting", &Vec::from_iter(0..outputs.len()), |&output| {
        let (x, y) = runs.of_output(output);
        let block = arguments.parts.fit(runs.dim, &x, &y);
        block.with_context(|| format!("cannot fit {}", outputs[output]))
    })?;

    let mut choices = String::new();
    for (name, block) in outputs.iter().zip(&blocks) {
        writeln!(choices, "{name}: {}", Emulator::view(block)?)?;
    }
    let block = join(blocks.iter().map(Vec::as_slice), names)?;
    drop(blocks);
    let emulator = Emulator::view(&block)?;
    let mut file = memory(emulator.file_size()?)?;
    emulator.save(&mut file)?;
    destination.write(&file)?;
    match destination {
        Destination::Standard => say(format_args!("{}", choices.trim_end())),
        _ => Destination::Standard.write(choices.as_bytes())?,
    }
    Ok(())
}

/// The names of the inputs and outputs, and the runs.
fn read_runs(arguments: &Arguments) -> Result<(Vec<String>, Vec<String>, Runs)> {
    let wanted = names::literal(arguments.outputs.iter().chain(&arguments.inputs));
    let table = Table::read(&arguments.table, &arguments.tables, &wanted)?;
    let known = table.names();
    let expand = |patterns| names::expand(&known, patterns, "column").context(table.source.clone());
    let (outputs, mut inputs) = (expand(&arguments.outputs)?, expand(&arguments.inputs)?);
    let ignored = expand(&arguments.ignore)?;
    if inputs.is_empty() {
        let taken = [&outputs, &ignored].map(|it| names::find(&known, it, "column"));
        let taken: Vec<_> = taken.into_iter().flatten().flatten().collect();
        inputs = table.possible_inputs(&taken).iter().map(|&at| known[at].to_owned()).collect();
    }
    let columns = table.find(&[&outputs[..], &inputs, &ignored].concat())?;
    let (of_outputs, of_inputs) = columns[..outputs.len() + inputs.len()].split_at(outputs.len());
    table.report_unused(of_outputs.iter().chain(of_inputs).copied());
    ensure!(!inputs.is_empty(), "{} has no column of numbers left to be an input", table.source);
    note!("inputs: {}", list(inputs.iter()));
    let runs = table.runs(of_inputs, of_outputs)?;
    if arguments.inputs.is_empty() {
        question_inputs(&table, of_inputs, of_outputs);
    }
    Ok((inputs, outputs, runs))
}

/// Warns of columns that became inputs by default, and do not look like inputs.
fn question_inputs(table: &Table, inputs: &[usize], outputs: &[usize]) {
    let name = |column: &usize| &table.columns[*column].name;
    let first_output = outputs.iter().min();
    let (before, after): (Vec<_>, Vec<_>) = inputs.iter().partition(|&at| Some(at) < first_output);
    if !before.is_empty() && !after.is_empty() {
        let after = list(after.iter().map(name));
        warning!(
            "{after}: used as input, but placed among the outputs; --ignore leaves a column out"
        );
    }
    for column in inputs.iter().filter(|&&at| inputs.len() > 1 && table.columns[at].counts_rows()) {
        warning!("{}: used as input, but it counts the rows; --ignore leaves it out", name(column));
    }
}
