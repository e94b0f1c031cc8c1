//! `emuq fit`.

mod many;
mod one;

use crate::console::{list, note, say, warning};
use crate::files::{Destination, Guard};
use crate::model;
use crate::names;
use crate::table::{self, Runs, Table};

use anyhow::{Context, Result, ensure};
use emuq::emulator::{Emulator, Names, Variant};
use many::Together;
use one::Recipe;

use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq fit runs.csv --outputs flow,head -o model.emuq
  emuq fit runs.csv --outputs flow --inputs rain,depth -o flow.emuq
  emuq fit runs.csv --outputs flow --kernel matern52 --nugget 0 -o plain.emuq
  emuq fit runs.csv --outputs cases --kind stochastic -o noisy.emuq
  emuq fit runs.csv --outputs day1..day365 --many components -o series.emuq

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
    recipe: Recipe,
    #[command(flatten)]
    together: Together,
    #[command(flatten)]
    tables: table::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.recipe.check()?;
    arguments.together.check(&arguments.recipe)?;
    let destination = Guard::new([Some(&arguments.table)])?.model(&arguments.out)?;
    let (inputs, outputs, runs) = read_runs(arguments)?;
    let (input_names, output_names) = (inputs.join("\n"), outputs.join("\n"));
    let names = Names { inputs: &input_names, outputs: &output_names };

    let block = arguments.together.fit(&arguments.recipe, &runs, names)?;
    let emulator = Emulator::view(&block)?;
    let line =
        |(name, part): (&String, emuq::Result<_>)| anyhow::Ok(format!("{name}: {}\n", part?));
    let choices = match (emulator.variant(), &outputs[..]) {
        (Variant::Independent(_), _) => outputs.iter().zip(emulator.parts()).map(line).collect(),
        (_, [first, .., last]) => line((&format!("{first} to {last}"), Ok(emulator))),
        _ => line((&output_names, Ok(emulator))),
    }?;
    destination.write(&model::save(emulator, names)?)?;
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
    let mut ignored = expand(&arguments.ignore)?;
    let labels = arguments.recipe.labels.as_ref();
    ignored.retain(|name| Some(name) != labels);
    ignored.extend(labels.cloned());
    if inputs.is_empty() {
        let taken = [&outputs, &ignored].map(|it| names::find(&known, it, "column"));
        let taken: Vec<_> = taken.into_iter().flatten().flatten().collect();
        inputs = table.possible_inputs(&taken).iter().map(|&at| known[at].to_owned()).collect();
    }
    let columns = table.find(&[&outputs[..], &inputs, &ignored].concat())?;
    let (of_outputs, of_inputs) = columns[..outputs.len() + inputs.len()].split_at(outputs.len());
    let labels = labels.and(columns.last().copied());
    table.report_unused(of_outputs.iter().chain(of_inputs).copied().chain(labels));
    ensure!(!inputs.is_empty(), "{} has no column of numbers left to be an input", table.source);
    note!("inputs: {}", list(inputs.iter()));
    let mut runs = table.runs(of_inputs, of_outputs, arguments.together.allows_gaps())?;
    runs.labels = labels.map(|column| table.labels(column, &runs.rows)).transpose()?;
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
