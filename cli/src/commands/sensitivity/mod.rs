//! `emuq sensitivity`.

mod distribution;
mod study;

use crate::console::note;
use crate::files::Guard;
use crate::model::{Model, Naming};
use crate::plot::{self, Panel};
use crate::table::Csv;
use crate::{names, priors};
use anyhow::{Context, Result, ensure};
use emuq::posterior::Estimate;
use emuq::sensitivity;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  emuq sensitivity model.emuq --plot indices.svg
  emuq sensitivity model.emuq --priors inputs.toml --group soil=depth,k
  emuq sensitivity model.emuq --method effects --plot effects.svg
  emuq sensitivity model.emuq --method uncertainty --thresholds 2.5 --outputs flow

Inputs are independent, and uniform over the runs unless they are given priors. Intervals allow for
sampling and for the emulator's own uncertainty.";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// First-order and total Sobol' indices
    Sobol,
    /// Each input's main-effect curve
    Effects,
    /// Morris screening
    Morris,
    /// Each output's mean, variance, quantiles and distribution function
    Uncertainty,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An emulator, from `emuq fit` or saved in any language
    model: PathBuf,
    /// What to find
    #[arg(long, default_value = "sobol")]
    method: Method,
    /// For sobol: inputs to treat as one, as in soil=depth,k; may be repeated
    #[arg(long, value_name = "NAME=INPUTS", value_parser = parse_group)]
    group: Vec<(String, Vec<String>)>,
    /// For uncertainty: the quantiles to find [default: 0.05,0.5,0.95]
    #[arg(long, value_name = "P", value_delimiter = ',', value_parser = super::probability)]
    quantiles: Vec<f64>,
    /// For uncertainty: find the chance of being at or below each of these
    #[arg(long, value_name = "Y", value_delimiter = ',', allow_hyphen_values = true)]
    thresholds: Vec<f64>,
    /// For uncertainty: describe a run, noise included, and not the function
    #[arg(long)]
    with_noise: bool,
    /// The sample size, best a power of two [default: 4096, 256, 32 or 1024, by method]
    #[arg(short = 'n', long, value_name = "N")]
    samples: Option<u32>,
    /// The probability of each interval
    #[arg(long, value_name = "P", default_value_t = 0.95, value_parser = super::probability)]
    level: f64,
    /// Picks the sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw the results, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Where to write the results, as CSV
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    priors: priors::Options,
    #[command(flatten)]
    naming: Naming,
}

fn parse_group(option: &str) -> Result<(String, Vec<String>)> {
    let (name, inputs) = option.split_once('=').context("write NAME=INPUTS, as in soil=depth,k")?;
    Ok((names::parse(name)?, inputs.split(',').map(names::parse).collect::<Result<_>>()?))
}

/// What a method found for one output.
struct Finding {
    rows: Vec<u8>,
    panels: Vec<Panel>,
    /// A line for people to read.
    remark: Option<String>,
}

fn with_interval(estimate: &Estimate) -> [f64; 3] {
    [estimate.value, estimate.lower, estimate.upper]
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { method, group, quantiles, thresholds, with_noise, .. } = arguments;
    ensure!(*method == Method::Sobol || group.is_empty(), "--group needs --method sobol");
    ensure!(
        *method == Method::Uncertainty
            || (quantiles.is_empty() && thresholds.is_empty() && !with_noise),
        "--quantiles, --thresholds and --with-noise need --method uncertainty"
    );
    let mut guard = Guard::new([Some(&arguments.model), arguments.priors.priors.as_ref()])?;
    let (destination, plot) =
        (guard.text(&arguments.out)?, guard.optional(arguments.plot.as_ref())?);
    let model = Model::open(&arguments.model, &arguments.naming)?;
    let priors = arguments.priors.for_model(&model)?;
    let study = |method| study::analyse(arguments, method, &model, &priors);
    let (header, findings) = match method {
        Method::Sobol => (study::SOBOL, study(sensitivity::Method::Sobol)?),
        Method::Effects => (study::EFFECTS, study(sensitivity::Method::MainEffects)?),
        Method::Morris => (study::MORRIS, study(sensitivity::Method::Morris)?),
        Method::Uncertainty => {
            (distribution::HEADER, distribution::analyse(arguments, &model, &priors)?)
        }
    };
    let mut table = Csv::with_header(header.split(' ')).into_bytes();
    for finding in &findings {
        table.extend(&finding.rows);
        if let Some(remark) = &finding.remark {
            note!("{remark}");
        }
    }
    if let Some(plot) = plot {
        plot.write(&plot::draw(findings.into_iter().map(|finding| finding.panels))?)?;
    }
    destination.write(&table)
}
