//! The runs that match, and each input's values in them and in what is left.

use super::{Finished, INPUT_PANELS, Report, left_of, span};
use crate::plot::{self, Ink, Key, Mark, Panel, extremes};
use crate::report::page::{Cell, Figure, Section, Table};
use crate::table::Csv;
use anyhow::Result;

/// The runs that the page lists.
const LISTED: usize = 10;

impl Report<'_> {
    pub(super) fn matches(&self) -> Result<Section> {
        let (mut section, names) = (Section::new("Matches"), self.study.input_names());
        let score =
            |run: &Finished<'_>| run.judged.as_ref().map_or(f64::NAN, |it| it.implausibility);
        let mut best = Vec::from_iter(self.matching());
        let text = match best.len() {
            0 => "No run matches. These came nearest.".into(),
            1..=LISTED => "These runs match, the closest first.".into(),
            all => format!("These are the closest {LISTED} of the {all} runs that match."),
        };
        let file = if best.is_empty() { "nearest" } else { "best" };
        if best.is_empty() {
            best.extend(
                self.runs.iter().filter(|run| run.failure.is_none() && !score(run).is_nan()),
            );
        }
        best.sort_by(|a, b| score(a).total_cmp(&score(b)));
        let header = |first: [&str; 3]| [&first.map(String::from)[..], &names].concat();
        let mut table = Table::new(header(["Run", "Wave", "Implausibility"]));
        let mut csv = Csv::with_header(header(["run", "wave", "implausibility"]));
        for (rank, finished @ Finished { run, .. }) in best.iter().enumerate() {
            let numbers = || [score(finished)].into_iter().chain(run.x.iter().copied());
            csv.numbers([run.number as f64, run.wave as f64]).numbers(numbers()).end_row();
            if rank < LISTED {
                let counts = [run.number, run.wave].map(|count| count.to_string().into());
                table.row(counts.into_iter().chain(numbers().map(Cell::from)));
            }
        }
        if !best.is_empty() {
            section.text(format!(
                "{text} A run's implausibility is its worst miss of a target, in standard deviations."
            ));
            section.table(table).data(file, csv);
        }
        Ok(section)
    }

    pub(super) fn inputs(&self) -> Result<Section> {
        let mut section = Section::new("Inputs");
        let has_left = self.has_emulators() && !self.results.samples().is_empty();
        let matched = |input: usize| Vec::from_iter(self.matching().map(|it| it.run.x[input]));
        let range = |values: Vec<f64>| match values.is_empty() {
            true => "none".into(),
            false => span(extremes(values.into_iter())).into(),
        };
        let mut table =
            Table::new(["Input", "Prior's range", "Samples of what is left", "Matches"]);
        for (at, input) in self.study.inputs.iter().enumerate() {
            let whole = || span(input.prior.support().into()).into();
            let left =
                if self.has_emulators() { range(left_of(&self.results, at)) } else { whole() };
            table.row([input.name.as_str().into(), whole(), left, range(matched(at))]);
        }
        section.table(table);
        if !has_left {
            return Ok(section);
        }
        let shown = self.inputs.first(INPUT_PANELS);
        let panels = shown.iter().map(|&at| {
            let (input, scale) = (&self.study.inputs[at], self.scale(at));
            let left = Mark::histogram(Ink::Sky, &scale, &left_of(&self.results, at));
            let panel = Panel::new(&plot::shortened(&input.name), "", "share").with(left);
            let panel = panel.reaching(&<[f64; 2]>::from(input.prior.support()));
            panel.with(Mark::Rug(Ink::Black, matched(at))).scaled(scale, Default::default())
        });
        let mut csv = Csv::with_header(self.study.input_names());
        for point in self.results.samples().chunks_exact(self.study.inputs.len()) {
            csv.numbers(point.iter().copied()).end_row();
        }
        let caption = "Where each input lies in what is left, across its whole range.";
        let figure = Figure::panels(
            format!("{caption}{}", self.some_inputs(&shown)),
            &Vec::from_iter(panels),
        )?;
        let key = Key::of([(Ink::Sky, "samples of what is left"), (Ink::Black, "matches")]);
        section.figure("samples", csv, figure.key(key));
        Ok(section)
    }
}
