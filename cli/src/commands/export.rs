//! `emuq export`.

use crate::console::{list, note, rounded};
use crate::files::Guard;
use crate::model::{Model, Naming, Piece};
use crate::work::{memory, with_scratch};
use anyhow::{Result, bail, ensure};
use emuq::Real;
use emuq::embed::{self, Source};
use emuq::emulator::Variant;
use emuq::gp::{Contents, ExportOptions, ExportReport, Gp};
use std::collections::HashSet;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq export model.emuq -o model.h                    the arrays emulator_flow and emulator_head
  emuq export model.emuq --outputs flow --name flow --precision f32 --mean-only -o flow.h
  emuq export model.emuq -o model.rs

Each array is an emulator's block, which the library uses in place.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    C,
    Rust,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Precision {
    /// Refitted for single precision, and checked against the original
    F32,
    /// The emulator as it is
    F64,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An emulator, from `emuq fit` or saved in any language
    model: PathBuf,
    /// The language [default: rust for a file that ends in .rs, or else c]
    #[arg(long)]
    language: Option<Language>,
    /// The type of its numbers
    #[arg(long, default_value = "f64")]
    precision: Precision,
    /// Keep only what the mean needs, which is far smaller
    #[arg(long)]
    mean_only: bool,
    /// For f32: the largest error to accept, as a share of the output's standard deviation
    #[arg(long, value_name = "SHARE", default_value_t = ExportOptions::default().tolerance)]
    tolerance: f64,
    /// The array's name; with several outputs, the start of each array's
    #[arg(long, default_value = "emulator")]
    name: String,
    /// Where to write the source
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    naming: Naming,
}

/// Letters, digits and underscores, which are safe in an identifier and in a comment.
fn plain(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let destination = Guard::new([Some(&arguments.model)])?.text(&arguments.out)?;
    let model = Model::open(&arguments.model, &arguments.naming)?;
    let array = |output: &str| match model.outputs.len() {
        1 => arguments.name.clone(),
        _ => format!("{}_{}", arguments.name, plain(output)),
    };
    let distinct: HashSet<_> = model.outputs.iter().map(|output| array(output)).collect();
    ensure!(
        distinct.len() == model.outputs.len(),
        "two outputs would share an array's name; export each with --outputs and --name"
    );
    let exports = model.each_piece("exporting", |piece| {
        let name = array(piece.outputs[0].0);
        let export = match arguments.precision {
            Precision::F32 => arguments.export::<f32>(piece, &name),
            Precision::F64 => arguments.export::<f64>(piece, &name),
        };
        Ok(vec![export?])
    })?;
    let inputs = model.inputs.iter().map(|input| format!("//   {}\n", plain(input)));
    let mut text = format!("// The inputs, in order:\n{}", inputs.collect::<String>());
    for (source, remark) in &exports {
        text.extend(["\n", source]);
        note!("{remark}");
    }
    destination.write(text.as_bytes())
}

impl Arguments {
    fn language(&self) -> embed::Language {
        match (self.language, self.out.extension().is_some_and(|extension| extension == "rs")) {
            (Some(Language::Rust), _) | (None, true) => embed::Language::Rust,
            _ => embed::Language::C,
        }
    }

    /// A piece's source, and a line about it.
    fn export<T: Real>(&self, piece: &Piece<'_>, name: &str) -> Result<(String, String)> {
        let Variant::Gp(gp) = piece.emulator.variant() else {
            bail!(
                "only an exact Gaussian process can be exported, and this is: {}",
                piece.emulator
            );
        };
        let contents = if self.mean_only { Contents::MeanOnly } else { Contents::Full };
        let options = ExportOptions { contents, tolerance: self.tolerance };
        let mut block = memory(gp.export_shape(contents).block_words::<T>())?;
        let ExportReport { mean_error, relative_error, .. } =
            with_scratch(gp.export_words::<T>(contents), |work| {
                gp.export::<T>(work, &options, &mut block)
            })?;
        let mut facts = vec![format!("{name} takes {} bytes", size_of_val(&block[..]))];
        if mean_error > 0.0 {
            let (error, percent) = (rounded(mean_error), rounded(100.0 * relative_error));
            facts.push(format!(
                "and its mean is out by at most {error} ({percent}% of the output's sd)"
            ));
        }
        let source = Source::new::<Gp<'_, T>>(&block, self.language(), name)?;
        Ok((source.to_string(), format!("{}: {}", piece.label(), list(facts.iter()))))
    }
}
