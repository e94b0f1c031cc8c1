//! Why runs failed, and at which inputs.

use super::{Finished, INPUT_PANELS, Report};
use crate::console::list;
use crate::plot::{self, Ink, Key, Mark, Panel, Scale};
use crate::report::page::{Figure, Section, Table};
use crate::study::COLUMNS;
use crate::table::Csv;
use anyhow::Result;

/// The rows of the plot, for the commonest causes. The last has all the others too.
const ROWS: [(Ink, &str); 4] =
    [(Ink::Red, "A"), (Ink::Blue, "B"), (Ink::Purple, "C"), (Ink::Black, "D")];
/// The most causes in the table.
const CAUSES: usize = 30;
/// Steps of this size spread a row's points evenly over its height.
const GOLDEN: f64 = 0.618_033_988_75;

impl Report<'_> {
    pub(super) fn failures(&self) -> Result<Section> {
        let (mut section, causes) = (Section::new("Failures"), self.store.failures(self.study));
        if causes.is_empty() {
            if !self.runs.is_empty() {
                section.text("No run has failed.");
            }
            return Ok(section);
        }
        let row_of = |rank: usize| rank.min(ROWS.len() - 1);
        let mut table = Table::new(["Row", "Cause", "Count", "Runs"]);
        for (rank, (cause, runs)) in causes.iter().enumerate().take(CAUSES) {
            table.row([
                ROWS[row_of(rank)].1.into(),
                cause.as_str().into(),
                runs.len().into(),
                list(runs.iter()).into(),
            ]);
        }
        section
            .text("A failure rules nothing out, and a run keeps the outputs that are whole.")
            .table(table);
        if causes.len() > CAUSES {
            section.text(format!("The CSV file has {} rarer causes too.", causes.len() - CAUSES));
        }

        let [run, wave, status] = COLUMNS.map(String::from);
        let mut csv =
            Csv::with_header([vec![run, wave], self.study.input_names(), vec![status]].concat());
        let mut rows = vec![((Ink::Grey, "ok"), Vec::new())];
        rows.extend(ROWS.into_iter().take(causes.len()).map(|row| (row, Vec::new())));
        for Finished { run, failure, .. } in &self.runs {
            csv.numbers([run.number as f64, run.wave as f64]).numbers(run.x.iter().copied());
            csv.text(failure.as_deref().unwrap_or("ok")).end_row();
            let rank =
                failure.as_ref().and_then(|own| causes.iter().position(|(cause, _)| cause == own));
            rows[rank.map_or(0, |rank| 1 + row_of(rank))].1.push(run);
        }
        let shown = self.inputs.first(INPUT_PANELS);
        let names =
            Scale::Named(rows.iter().rev().map(|((_, name), _)| name.to_string()).collect());
        let panels = shown.iter().map(|&input| {
            let panel = Panel::new(&plot::shortened(&self.study.inputs[input].name), "", "");
            let panel = panel
                .scaled(self.scale(input), names.clone())
                .spanning(&[-0.3, rows.len() as f64 - 0.7]);
            rows.iter().rev().zip(0..).fold(panel, |panel, (((ink, _), runs), row)| {
                let height =
                    |number: u64| f64::from(row) + 0.6 * ((number as f64 * GOLDEN).fract() - 0.5);
                panel.with(Mark::Points(
                    *ink,
                    runs.iter().map(|run| (run.x[input], height(run.number))).collect(),
                ))
            })
        });
        let caption = "Each run's inputs, with a row for each cause. \
                       Failures that gather where few runs are ok depend on that input.";
        let figure = Figure::panels(
            format!("{caption}{}", self.some_inputs(&shown)),
            &Vec::from_iter(panels),
        )?;
        let key =
            ROWS.into_iter().zip(&causes).enumerate().map(|(row, ((ink, name), (cause, _)))| {
                let is_mixed = row + 1 == ROWS.len() && causes.len() > ROWS.len();
                (ink, format!("{name}: {}", if is_mixed { "other causes" } else { cause }))
            });
        section.figure("failures", csv, figure.key(Key::of(key)));
        Ok(section)
    }
}
