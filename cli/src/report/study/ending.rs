//! How the study ended, and what to do next.

use super::validation::is_skipped;
use super::{Report, percent, span};
use crate::console::{list, rounded, to_digits};
use crate::report::page::{Fact, Page, Section, Table, Tone};
use crate::table::Csv;
use anyhow::Result;
use emuq::history::{Conflict, Scoring, Stop, Summary};
use std::fmt::Display;

/// Above these, the shares of true matches lost and of runs failed call for advice.
const MANY_LOST: f64 = 0.05;
const MANY_FAILED: f64 = 0.1;

/// A list for the advice, in which a name's backticks do not mark code.
fn verbatim(items: &[impl Display]) -> String {
    list(items.iter()).replace('`', "``")
}

impl Report<'_> {
    /// The head of the page.
    pub(super) fn ending(&self) -> Result<Page> {
        let summary @ Summary { matches, .. } = self.results.summary();
        let stop =
            if self.store.unfinished().next().is_some() { Stop::Running } else { summary.stop };
        let found = format!("{matches} match{}", if matches == 1 { "" } else { "es" });
        let (headline, tone) = match stop {
            Stop::Running if self.runs.is_empty() => {
                ("No run has finished yet".into(), Tone::Plain)
            }
            _ if self.failed() == self.runs.len() && matches == 0 => {
                ("Every run has failed".into(), Tone::Bad)
            }
            Stop::Running => (format!("Not finished: {found} so far"), Tone::Plain),
            Stop::Failed => ("Every run has failed".into(), Tone::Bad),
            Stop::Empty => ("Nothing is left: the targets cannot all be met".into(), Tone::Bad),
            _ if matches == 0 => {
                ("No match was found, but there may be some".into(), Tone::Caution)
            }
            _ if summary.lost > MANY_LOST => {
                (format!("{found}, but others may be lost"), Tone::Caution)
            }
            _ => (format!("{found} found"), Tone::Good),
        };
        let folder = self.store.folder.path.canonicalize()?;
        let name = folder.file_name().unwrap_or_default().display();
        Ok(Page {
            title: format!("History matching: {name}"),
            summary: self.state(&summary, stop),
            facts: self.facts(&summary),
            advice: [self.next_steps(&summary, stop)?, self.cautions(&summary)].concat(),
            sections: Vec::new(),
            headline,
            tone,
        })
    }

    fn failed(&self) -> usize {
        self.runs.iter().filter(|run| run.failure.is_some()).count()
    }

    fn state(&self, &Summary { waves, .. }: &Summary, stop: Stop) -> String {
        match self.store.unfinished().next().map(|run| run.wave) {
            Some(wave) => {
                let runs = self.store.wave(wave);
                let done = runs.clone().filter(|run| run.end.is_some()).count();
                format!(
                    "{done} of the {} runs of wave {wave} have finished. They are judged when all have.",
                    runs.count()
                )
            }
            None if stop == Stop::Running => format!("Wave {} has not begun.", waves + 1),
            None => format!("The study ended after wave {waves}, because {stop}."),
        }
    }

    fn facts(&self, summary: &Summary) -> Vec<Fact> {
        let fact = |value, label: &str| Fact { value, label: label.into() };
        let runs = format!("runs, of which {} failed", self.failed());
        let mut facts = vec![
            fact(summary.matches.to_string(), "match every target"),
            fact(self.runs.len().to_string(), &runs),
        ];
        if summary.stop == Stop::Empty {
            let label =
                format!("least implausibility; the cutoff is {}", self.results.options().cutoff);
            facts.push(fact(to_digits(summary.least_implausibility, 3), &label));
        } else if self.has_emulators() {
            let shown = |share: f64, digits| match summary.volume < 1e-5 {
                true => format!("{share:.*e}", digits - 1),
                false => format!("{}%", to_digits(100.0 * share, digits)),
            };
            let label = format!("of the prior is left, ± {}", shown(summary.volume_error, 2));
            facts.push(fact(shown(summary.volume, 3), &label));
            facts.push(fact(
                percent(summary.lost),
                "of true matches wrongly ruled out, as an estimate",
            ));
        }
        facts
    }

    fn next_steps(&self, summary: &Summary, stop: Stop) -> Result<Vec<String>> {
        let again = "in the study file and run `emuq match` again. No run is repeated.";
        Ok(match stop {
            Stop::Running => vec![
                "`emuq status` shows whether the study is running. If it is not, the same `emuq match` command goes on.".into(),
            ],
            Stop::Failed => vec![
                "Look at the causes under Failures. `emuq match --dry-run` shows what goes into a run and what comes out.".into(),
            ],
            Stop::Empty => {
                let needs = self.results.conflicts().map(|Conflict { output, discrepancy, .. }| {
                    format!("{} for {}", rounded(discrepancy), self.study.outputs[output].name)
                });
                let doubt = "Check the targets' values and units, and whether the inputs' ranges are too narrow.";
                match Vec::from_iter(needs) {
                    needs if needs.is_empty() => vec![doubt.into()],
                    needs => vec![
                        doubt.into(),
                        format!("If the simulator is at fault, set a `discrepancy` above {} {again}", verbatim(&needs)),
                    ],
                }
            }
            Stop::Settled if summary.matches == 0 => vec![
                "Look under Outputs for the targets that no run meets, and check their values and errors.".into(),
                format!("To search further, set `stop_early = false` and `design = \"match_seeking\"` {again}"),
            ],
            _ if summary.matches == 0 => vec![format!("Raise `waves` {again}")],
            _ => {
                let change = match stop {
                    Stop::Matches => "raise `matches`",
                    Stop::Settled => "set `stop_early = false`",
                    _ => "raise `waves`",
                };
                let share = percent(self.results.wave(summary.waves)?.match_share);
                let chance = Some(format!(" About {share} of what is left is expected to match."));
                let chance = chance.filter(|_| self.has_emulators()).unwrap_or_default();
                vec![
                    "Use the runs in `matches.csv`, and ask `emuq screen` whether any other point has been ruled out.".into(),
                    format!("For more matches, {change} {again}{chance}"),
                ]
            }
        })
    }

    fn cautions(&self, summary: &Summary) -> Vec<String> {
        let mut cautions = Vec::new();
        if summary.lost > MANY_LOST && summary.stop != Stop::Empty {
            let cure = match self.results.options().scoring {
                Scoring::Classical => "`scoring = \"band\"` keeps more",
                Scoring::Band => "A study with more `runs_per_wave` keeps more",
            };
            cautions.push(format!("Many true matches may have been ruled out. {cure}."));
        }
        if summary.stop == Stop::Failed {
            return cautions;
        }
        let last = self.checks.last().into_iter().flat_map(|(_, checks)| checks);
        let unused = last.zip(&self.study.outputs).filter(|(check, _)| is_skipped(check.verdict));
        let names = Vec::from_iter(unused.map(|(_, output)| &output.name));
        if !names.is_empty() && summary.stop != Stop::Empty {
            cautions.push(format!(
                "The last wave had no emulator for {}, so more may be left than the targets allow. See Validation.",
                verbatim(&names)
            ));
        }
        if self.failed() as f64 > MANY_FAILED * self.runs.len() as f64 {
            cautions.push(format!(
                "{} of the runs failed. See under Failures whether they did so in one part of the ranges.",
                percent(self.failed() as f64 / self.runs.len() as f64)
            ));
        }
        cautions
    }

    pub(super) fn conflicts(&self) -> Result<Section> {
        let (mut section, closest) = (Section::new("Conflicts"), self.results.closest());
        if closest.is_empty() {
            return Ok(section);
        }
        let mut table = Table::new([
            "Target",
            "Matches if",
            "Predicted there",
            "Its discrepancy",
            "Discrepancy needed",
        ]);
        let mut csv = Csv::with_header(["output", "lower", "upper", "predicted", "discrepancy"]);
        for Conflict { output, predicted, discrepancy } in self.results.conflicts() {
            let (name, band) = (self.study.outputs[output].name.as_str(), self.band(output));
            let own = self.results.goals()[output].discrepancy;
            table.row([
                name.into(),
                span(band).into(),
                predicted.into(),
                own.into(),
                discrepancy.into(),
            ]);
            csv.text(name).numbers(band).numbers([predicted, discrepancy]).end_row();
        }
        if self.results.conflicts().next().is_some() {
            section.text(
                "These targets are missed at the point that comes nearest to meeting them all. With all of \
                 these discrepancies, which are standard deviations, the emulators predict a match there.",
            );
            section.table(table).data("conflicts", csv);
        }
        let names = self.study.input_names();
        let (mut table, mut csv) =
            (Table::new([&["Input".into()], &names[..]].concat()), Csv::with_header(names));
        table.row(["Value".into()].into_iter().chain(closest.iter().map(|&x| x.into())));
        csv.numbers(closest.iter().copied()).end_row();
        section.text("The nearest point is:").table(table).data("closest", csv);
        Ok(section)
    }
}
