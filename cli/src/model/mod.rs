//! A saved emulator, with names for its inputs and outputs.

mod file;

pub use file::save;

use crate::console::{list, note};
use crate::table::Table;
use crate::work::{in_parallel, memory};
use crate::{files, names};
use anyhow::{Context, Result, ensure};
use emuq::emulator::{Emulator, Independent, Names, Variant};
use std::path::Path;

/// The block of one emulator that has these as its outputs.
pub fn join<'b>(
    blocks: impl Iterator<Item = &'b [u64]> + Clone,
    names: Names<'_>,
) -> Result<Vec<u64>> {
    let parts = blocks.map(Emulator::view);
    let mut block = memory(Independent::join_words(parts.clone(), names)?)?;
    Independent::join(&mut block, parts, names)?;
    Ok(block)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Names")]
pub struct Naming {
    /// The outputs to use; or names for them, if the model has none [default: all; y1,y2,...]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse)]
    outputs: Vec<String>,
    /// Names for the inputs, in order, if the model has none [default: x1,x2,...]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse)]
    inputs: Vec<String>,
}

impl Naming {
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.outputs.is_empty()
    }
}

pub struct Model {
    block: Vec<u64>,
    pub inputs: Vec<String>,
    /// The outputs in use.
    pub outputs: Vec<String>,
    /// The place of each among the emulator's own.
    pub places: Vec<usize>,
    /// Whether the inputs' names were made up.
    anonymous: bool,
}

/// An emulator that can be used apart from the model's others.
pub struct Piece<'m> {
    pub emulator: Emulator<'m>,
    /// Each output in use that it has: its name, and its place among the piece's own.
    pub outputs: Vec<(&'m str, usize)>,
    /// The outputs in use that come before them.
    pub first: usize,
}

impl Piece<'_> {
    /// What messages call it.
    pub fn label(&self) -> String {
        list(self.outputs.iter().map(|output| output.0))
    }
}

fn invent(given: &[String], letter: char, count: usize, noun: &str) -> Result<Vec<String>> {
    if given.is_empty() {
        let lone = count == 1 && letter == 'y';
        let name = |number| if lone { letter.into() } else { format!("{letter}{number}") };
        return Ok((1..=count).map(name).collect());
    }
    let length = given.len();
    ensure!(length == count, "--{noun}s gives {length} names, but the model has {count} {noun}s");
    names::find(given, given, noun).map(|_| given.to_vec())
}

impl Model {
    pub fn open(path: &Path, naming: &Naming) -> Result<Self> {
        let loaded = file::load(&files::read(path)?);
        let (block, [mut inputs, all]) = loaded.with_context(|| files::describe(path))?;
        let emulator = Emulator::view(&block)?;
        let anonymous = inputs.is_empty() && naming.inputs.is_empty();
        if inputs.is_empty() {
            inputs = invent(&naming.inputs, 'x', emulator.dim(), "input")?;
        }
        ensure!(
            naming.inputs.is_empty() || naming.inputs == inputs,
            "--inputs is for a model without names, but this one's inputs are {}",
            list(inputs.iter())
        );
        let (outputs, places) = if all.is_empty() {
            let outputs = invent(&naming.outputs, 'y', emulator.outputs(), "output")?;
            (outputs, (0..emulator.outputs()).collect())
        } else {
            let asked = names::expand(&all, &naming.outputs, "output")?;
            let outputs = if asked.is_empty() { all.clone() } else { asked };
            let places = names::find(&all, &outputs, "output")?;
            (outputs, places)
        };
        Ok(Self { block, inputs, outputs, places, anonymous })
    }

    pub fn emulator(&self) -> Result<Emulator<'_>> {
        Ok(Emulator::view(&self.block)?)
    }

    /// The pieces that have the outputs in use, in the order of those outputs.
    pub fn pieces(&self) -> Result<Vec<Piece<'_>>> {
        let whole = self.emulator()?;
        let outputs = self.outputs.iter().map(String::as_str).zip(self.places.iter().copied());
        if !matches!(whole.variant(), Variant::Independent(_)) {
            return Ok(vec![Piece { emulator: whole, outputs: outputs.collect(), first: 0 }]);
        }
        let parts = whole.parts().collect::<emuq::Result<Vec<_>>>()?;
        let piece =
            |(first, (name, at))| Piece { emulator: parts[at], outputs: vec![(name, 0)], first };
        Ok(outputs.enumerate().map(piece).collect())
    }

    /// The block of an emulator with no more outputs than those in use need.
    pub fn narrowed(&self) -> Result<Vec<u64>> {
        match &self.pieces()?[..] {
            [piece] => Ok(piece.emulator.block().to_vec()),
            pieces => join(pieces.iter().map(|piece| piece.emulator.block()), Names::default()),
        }
    }

    /// The results of `work` on each piece, in order, from as many threads as there are.
    pub fn each_piece<'m, T: Send>(
        &'m self,
        task: &'static str,
        work: impl Fn(&Piece<'m>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let pieces = self.pieces()?;
        let results =
            in_parallel(task, &pieces, |piece| work(piece).with_context(|| piece.label()))?;
        Ok(results.into_iter().flatten().collect())
    }

    /// The column of each input. A model without names takes the columns that are not `taken`, in
    /// order, and so does any model from a table without a header.
    pub fn input_columns(&self, table: &Table, taken: &[usize]) -> Result<Vec<usize>> {
        let by_name = table.find(&self.inputs);
        if by_name.is_ok() || (table.has_header() && !self.anonymous) {
            return by_name;
        }
        let (columns, names) = (table.possible_inputs(taken), table.names());
        ensure!(
            columns.len() == self.inputs.len(),
            "{} has {} columns of numbers ({}), but the model has {} inputs; {}",
            table.source,
            columns.len(),
            list(columns.iter().map(|&column| names[column])),
            self.inputs.len(),
            if self.anonymous { "choose them with --inputs" } else { "add a header" }
        );
        let pairs = columns.iter().zip(&self.inputs);
        let pairs = pairs.map(|(&column, input)| format!("{} as {input}", names[column]));
        note!("{}: taking the columns in order: {}", table.source, list(pairs));
        Ok(columns)
    }
}
