//! The report of a calibration.

mod outputs;
mod verdict;

pub use verdict::{coarseness, warnings};

use super::inputs::{self, Sample};
use super::page::{Cell, Page, Section, Table, Tone};
use crate::calibration::{Posterior, Problem, RUNS};
use crate::table::Csv;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub const PAGE: &str = "calibration";
pub const TABLES: [&str; 6] = ["summary", "marginals", "draws", "predictions", "shares", "sampler"];

fn sample<'a>(
    problem: &'a Problem<'_>,
    Posterior { draws, summaries, .. }: &'a Posterior,
) -> Sample<'a> {
    let priors = problem.priors.iter().copied().map(Some).collect();
    Sample { names: &problem.inputs, priors, draws, summaries, has_chains: true }
}

pub fn summary(problem: &Problem<'_>, posterior: &Posterior) -> Csv {
    inputs::summary(&sample(problem, posterior))
}

/// Writes `calibration.html` and `calibration/` in a folder, and returns the page's path.
pub fn write(
    source: &Path,
    problem: &Problem<'_>,
    posterior: &Posterior,
    folder: &Path,
) -> Result<PathBuf> {
    let sections = vec![
        inputs::marginals(&sample(problem, posterior))?,
        inputs::pairs(&sample(problem, posterior))?,
        outputs::predictions(problem, posterior)?,
        outputs::shares(problem, posterior)?,
        diagnostics(posterior),
        evidence(problem, posterior),
    ];
    let name = source.file_name().unwrap_or(source.as_os_str());
    let title = format!("Calibration: {}", name.display());
    Page { title, sections, ..verdict::head(problem, posterior) }.write(folder, PAGE)
}

fn diagnostics(Posterior { reports, pool, .. }: &Posterior) -> Section {
    let mut section = Section::new("Diagnostics");
    let mut table = Table::new([
        "Run",
        "Stages",
        "Evaluations",
        "Failed",
        "Effective draws",
        "Log evidence",
        "Error",
        "Converged",
    ]);
    let mut csv = Csv::with_header(
        "run stages evaluations failed effective_draws log_evidence log_error converged".split(' '),
    );
    for (run, it) in (1..).zip(reports) {
        let counts = [run, it.stages, it.evaluations, it.failed, it.effective_draws as u64];
        let verdict = if it.converged {
            Cell("yes".into(), Tone::Good)
        } else {
            Cell("no".into(), Tone::Bad)
        };
        let evidence = [it.log_evidence, it.log_error];
        let cells = counts
            .map(|count| count.to_string())
            .into_iter()
            .chain(evidence.map(|it| format!("{it:.3}")));
        table.row(cells.map(Cell::from).chain([verdict]));
        csv.numbers(counts.map(|count| count as f64))
            .numbers(evidence)
            .numbers([it.converged.into()])
            .end_row();
    }
    section.text(format!(
        "{pool} The draws come from {RUNS} runs of sequential Monte Carlo. The largest R-hat between \
         them is {:.3}, and should be at most 1.01. A narrow mode that no run reaches cannot show here.",
        pool.rhat
    ));
    section.table(table).data("sampler", csv);
    section
}

fn evidence(problem: &Problem<'_>, Posterior { pool, .. }: &Posterior) -> Section {
    let mut section = Section::new("Evidence");
    let observed = problem.goals.iter().filter(|goal| goal.is_set()).count();
    section.text(format!(
        "The log evidence is {:.3}, with a Monte Carlo error of {:.3}. It is the log of the \
         likelihood's mean over the priors, for the {}. The difference between two simulators' log \
         evidences, for the same observations in the same units, is their log Bayes factor. It \
         depends on the priors' widths and on the emulators' variances.",
        pool.log_evidence,
        pool.log_error,
        if observed == 1 { "observation".into() } else { format!("{observed} observations") }
    ));
    section
}
