//! The report of a history-matching study. Each file here makes a section from the core's results.

mod ending;
mod failures;
mod matches;
mod pairs;
mod targets;
mod validation;
mod waves;

use super::page::Page;
use super::{percent, span};
use crate::console::note;
use crate::matching::Opened;
use crate::names;
use crate::plot::Scale;
use crate::store::{Run, Store};
use crate::study::{Input, Study};
use anyhow::Result;
use emuq::history::{self, Check, Results};
use std::path::Path;

/// The most inputs, and the most outputs, that get a panel each unless they are asked for.
const INPUT_PANELS: usize = 60;
const OUTPUT_PANELS: usize = 24;

#[derive(clap::Args, Default)]
pub struct Choice {
    /// The inputs to plot, such as a,b or a..f or beta* [default: those that are narrowed most]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse)]
    inputs: Vec<String>,
    /// The outputs to plot [default: those whose targets rule out most]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = names::parse)]
    outputs: Vec<String>,
}

/// A run that has finished.
struct Finished<'s> {
    run: &'s Run,
    y: Vec<f64>,
    failure: Option<String>,
    /// Nothing until its wave has been analysed.
    judged: Option<history::Run<'s>>,
}

impl Finished<'_> {
    fn matches(&self) -> bool {
        self.judged.as_ref().is_some_and(|judged| judged.matches)
    }
}

/// Inputs or outputs, the most telling first.
struct Ranking {
    order: Vec<usize>,
    /// Whether the user named them.
    is_chosen: bool,
}

impl Ranking {
    fn new(names: &[String], wanted: &[String], noun: &str, rank: &[f64]) -> Result<Self> {
        let mut order = Vec::from_iter(0..names.len());
        order.sort_by(|&a, &b| rank[a].total_cmp(&rank[b]));
        if !wanted.is_empty() {
            order = names::find(names, &names::expand(names, wanted, noun)?, noun)?;
        }
        Ok(Self { order, is_chosen: !wanted.is_empty() })
    }

    /// Those that were named, or else this many in the study file's order.
    fn first(&self, most: usize) -> Vec<usize> {
        let mut shown = self.order.clone();
        if !self.is_chosen {
            shown.truncate(most);
            shown.sort_unstable();
        }
        shown
    }
}

struct Report<'s> {
    study: &'s Study,
    store: &'s Store,
    results: Results<'s>,
    runs: Vec<Finished<'s>>,
    /// The number of each of the core's runs.
    numbers: Vec<u64>,
    /// Each analysed wave, with each output's emulator in it.
    checks: Vec<(usize, Vec<Check>)>,
    inputs: Ranking,
    outputs: Ranking,
}

/// Writes `report.html` and `report/` in a folder.
pub fn write(opened: &Opened, choice: &Choice, folder: &Path) -> Result<()> {
    let report = Report::new(opened, choice)?;
    let sections = vec![
        report.conflicts()?,
        report.matches()?,
        report.waves()?,
        report.inputs()?,
        report.pairs()?,
        report.outputs()?,
        report.cuts()?,
        report.validation()?,
        report.failures()?,
    ];
    let page = Page { sections, ..report.ending()? }.write(folder, "report")?;
    note!("the report is {}", page.display());
    Ok(())
}

impl<'s> Report<'s> {
    fn new(opened: &'s Opened, choice: &Choice) -> Result<Self> {
        let (Opened { study, store, analysis }, results) = (opened, opened.results()?);
        let mut judged = Vec::from_iter(store.runs.iter().map(|_| None));
        analysis.order.iter().zip(results.runs()).for_each(|(&at, run)| judged[at] = Some(run));
        let runs = store.runs.iter().zip(judged).filter(|(run, _)| run.end.is_some());
        let runs = runs.map(|(run, judged)| Finished {
            run,
            y: run.y(&study.outputs),
            failure: run.failure(&study.outputs),
            judged,
        });
        let outputs = 0..study.outputs.len();
        let checks = results.waves().map(|wave| {
            let checks = outputs.clone().map(|output| results.check(wave, output));
            Ok((wave, checks.collect::<emuq::Result<Vec<_>>>()?))
        });
        let checks = checks.collect::<Result<Vec<_>>>()?;

        let width = |(at, input): (usize, &Input)| {
            let mut left = left_of(&results, at);
            left.sort_by(f64::total_cmp);
            let cdf =
                |share: usize| left.get(left.len() * share / 100).map(|&x| input.prior.cdf(x));
            cdf(90).zip(cdf(10)).map_or(0.0, |(high, low)| high - low)
        };
        let widths = Vec::from_iter(study.inputs.iter().enumerate().map(width));
        let mut slack =
            Vec::from_iter(outputs.map(|output| match results.goals()[output].is_set() {
                true => -checks.iter().map(|(_, checks)| checks[output].cuts).sum::<f64>(),
                false => f64::INFINITY,
            }));
        results.conflicts().for_each(|conflict| slack[conflict.output] = f64::NEG_INFINITY);
        Ok(Self {
            inputs: Ranking::new(&study.input_names(), &choice.inputs, "input", &widths)?,
            outputs: Ranking::new(&study.output_names(), &choice.outputs, "output", &slack)?,
            runs: runs.collect(),
            numbers: analysis.runs(store).map(|run| run.number).collect(),
            study,
            store,
            results,
            checks,
        })
    }

    fn scale(&self, input: usize) -> Scale {
        Scale::of_prior(&self.study.inputs[input].prior)
    }

    fn matching(&self) -> impl Iterator<Item = &Finished<'s>> {
        self.runs.iter().filter(|run| run.matches())
    }

    fn has_emulators(&self) -> bool {
        self.checks.iter().flat_map(|(_, checks)| checks).any(|check| check.verdict.is_used())
    }

    /// What a caption adds if only some inputs are shown.
    fn some_inputs(&self, shown: &[usize]) -> String {
        selection(shown.len(), self.study.inputs.len(), "inputs")
    }

    fn some_outputs(&self, shown: &[usize]) -> String {
        selection(shown.len(), self.study.outputs.len(), "outputs")
    }
}

/// One input's values in the samples of what is left.
fn left_of(results: &Results<'_>, input: usize) -> Vec<f64> {
    results.samples().iter().skip(input).step_by(results.shape().dim).copied().collect()
}

fn selection(shown: usize, all: usize, nouns: &str) -> String {
    match shown < all {
        true => format!(
            " These are {shown} of the {all} {nouns}; emuq report --{nouns} chooses others."
        ),
        false => String::new(),
    }
}
