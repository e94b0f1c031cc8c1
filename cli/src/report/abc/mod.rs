//! The report of approximate Bayesian computation.

mod checks;
mod models;

use super::inputs::{self, Sample};
use super::page::{Fact, Figure, Page, Section, Table, Tone};
use super::percent;
use crate::abc::Found;
use crate::console::rounded;
use crate::plot::{Ink, Mark, Panel, Scale};
use crate::table::Csv;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub const PAGE: &str = "abc";
pub const TABLES: [&str; 11] = [
    "summary",
    "marginals",
    "draws",
    "confusion",
    "observed",
    "generations",
    "tolerance",
    "coverage",
    "fit",
    "predictive",
    "predicted",
];

fn sample(found: &Found) -> Sample<'_> {
    let Found { inputs, priors, draws, summaries, .. } = found;
    Sample { names: inputs, priors: priors.clone(), draws, summaries, has_chains: false }
}

/// A row for each input, or for each model.
pub fn summary(found: &Found) -> Csv {
    found.choice.as_ref().map_or_else(|| inputs::summary(&sample(found)), models::summary)
}

/// Writes `abc.html` and `abc/` in a folder, and returns the page's path.
pub fn write(source: &Path, found: &Found, folder: &Path) -> Result<PathBuf> {
    let mut sections = match &found.choice {
        Some(choice) => vec![models::chances(found, choice), models::confusion(found, choice)],
        None => vec![inputs::marginals(&sample(found))?, inputs::pairs(&sample(found))?],
    };
    sections.extend([
        checks::predictive(found)?,
        checks::tolerance(found)?,
        checks::coverage(found)?,
        checks::fit(found)?,
        generations(found)?,
        observed(found),
    ]);
    let advice = found.warnings();
    let (headline, tone) = match advice.len() {
        0 => ("No check found a fault".into(), Tone::Good),
        1 => ("There is one warning".into(), Tone::Caution),
        count => (format!("There are {count} warnings"), Tone::Caution),
    };
    let facts = [
        (found.runs.to_string(), "runs"),
        (found.failed.to_string(), "failed"),
        (found.kept.to_string(), "draws"),
        (rounded(found.tolerance), "tolerance"),
    ];
    let facts = facts.map(|(value, label)| Fact { value, label: label.into() }).into();
    let title = format!("ABC: {}", source.file_name().unwrap_or(source.as_os_str()).display());
    let summary = found.sentence.clone();
    Page { title, headline, summary, tone, facts, advice, sections }.write(folder, PAGE)
}

fn generations(Found { history, .. }: &Found) -> Result<Section> {
    let mut section = Section::new("Generations");
    if history.is_empty() {
        return Ok(section);
    }
    let mut table = Table::new([
        "Generation",
        "Tolerance",
        "Runs so far",
        "Accepted",
        "Effective draws",
        "Log evidence",
    ]);
    let mut csv = Csv::with_header(
        "generation tolerance runs acceptance effective_draws log_evidence log_error".split(' '),
    );
    for (number, it) in (1_usize..).zip(history) {
        let [runs, effective] = [it.simulations as usize, it.effective.round() as usize];
        table.row([
            number.into(),
            it.tolerance.into(),
            runs.into(),
            percent(it.acceptance).into(),
            effective.into(),
            format!("{:.3}", it.log_evidence).into(),
        ]);
        csv.numbers([number as f64, it.tolerance, runs as f64, it.acceptance, it.effective]);
        csv.numbers([it.log_evidence, it.log_error]).end_row();
    }
    let points = Vec::from_iter(history.iter().map(|it| (it.simulations as f64, it.tolerance)));
    let scale = Scale::of_values(points.iter().map(|point| point.1));
    let panel = Panel::new("Progress", "runs", "tolerance").scaled(Scale::Whole, scale);
    let panel =
        panel.with(Mark::Line(Ink::Blue, points.clone())).with(Mark::Points(Ink::Blue, points));
    let caption = "The evidence is the chance that a run from the prior is within the tolerance. \
                   Adaptive scales change the tolerance's units in each generation.";
    section.table(table).figure("generations", csv, Figure::panels(caption, &[panel])?);
    Ok(section)
}

fn observed(found: &Found) -> Section {
    let (mut section, mut table) =
        (Section::new("Data"), Table::new(["Summary", "Observed", "Scale"]));
    let mut csv = Csv::with_header(["output", "value", "scale"]);
    for (at, (name, &value)) in found.outputs.iter().zip(&found.observed).enumerate() {
        let scale = found.scale.get(at).copied().unwrap_or(f64::NAN);
        table.row([
            name.as_str().into(),
            value.into(),
            if scale.is_infinite() { "ignored".into() } else { scale.into() },
        ]);
        csv.text(name).numbers([value, scale]).end_row();
    }
    section.text("The distance divides each summary's difference by its scale, if one is shown.");
    section.table(table).data("observed", csv);
    section
}
