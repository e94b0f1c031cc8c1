//! The outputs against their targets, and what each target rules out.

use super::{Finished, OUTPUT_PANELS, Report, percent, span};
use crate::plot::{self, Ink, Key, Mark, Panel, Scale, extremes};
use crate::report::page::{Figure, Section, Table};
use crate::table::Csv;
use anyhow::Result;
use emuq::history::{Check, Goal};

/// Of more waves than this, the first and last are plotted.
const WAVES: usize = 8;

impl Report<'_> {
    /// The lowest and highest value that match.
    pub(super) fn band(&self, output: usize) -> [f64; 2] {
        self.results.goals()[output].band(self.results.options().cutoff)
    }

    fn values(&self, output: usize) -> impl Iterator<Item = f64> {
        self.runs.iter().map(move |run| run.y[output]).filter(|y| !y.is_nan())
    }

    pub(super) fn outputs(&self) -> Result<Section> {
        let (mut section, names) = (Section::new("Outputs"), self.study.output_names());
        let mut table = Table::new([
            "Output",
            "Target",
            "sd",
            "Discrepancy",
            "Matches if",
            "The runs gave",
            "Runs within",
        ]);
        let mut csv = Csv::with_header([
            "output",
            "lower",
            "upper",
            "sd",
            "discrepancy",
            "band_lower",
            "band_upper",
        ]);
        for ((at, name), &Goal { lower, upper, sd, discrepancy }) in
            names.iter().enumerate().zip(self.results.goals())
        {
            let (band, count) = (self.band(at), self.values(at).count());
            let within = self.values(at).filter(|y| (band[0]..=band[1]).contains(y)).count();
            let gave = if count == 0 { "nothing".into() } else { span(extremes(self.values(at))) };
            table.row([
                name.as_str().into(),
                span([lower, upper]).into(),
                sd.into(),
                discrepancy.into(),
                span(band).into(),
                gave.into(),
                percent(within as f64 / count as f64).into(),
            ]);
            csv.text(name).numbers([lower, upper, sd, discrepancy]).numbers(band).end_row();
        }
        section.table(table).data("targets", csv);
        if self.runs.iter().flat_map(|run| &run.y).all(|y| y.is_nan()) {
            return Ok(section);
        }
        let mut csv =
            Csv::with_header([&["run", "wave", "match"].map(String::from)[..], &names].concat());
        for finished @ Finished { run, y, judged, .. } in &self.runs {
            let matches = judged.as_ref().map_or(f64::NAN, |_| finished.matches().into());
            csv.numbers([run.number as f64, run.wave as f64, matches])
                .numbers(y.iter().copied())
                .end_row();
        }
        let shown = self.outputs.first(OUTPUT_PANELS);
        let panels = Vec::from_iter(shown.iter().map(|&output| self.output(output)));
        let caption = "Each run's outputs, in the order of the runs. Later waves should close in on the band.";
        let figure = Figure::panels(format!("{caption}{}", self.some_outputs(&shown)), &panels)?;
        let key = [
            (Ink::Orange, "values that match"),
            (Ink::Blue, "runs that match every target"),
            (Ink::Grey, "other runs"),
        ];
        section.figure("outputs", csv, figure.key(Key::of(key)));
        Ok(section)
    }

    fn output(&self, output: usize) -> Panel {
        let points = |ink, matches| {
            let runs = self.runs.iter().filter(|it| it.matches() == matches);
            Mark::Points(ink, runs.map(|it| (it.run.number as f64, it.y[output])).collect())
        };
        let scale = Scale::of_values(self.values(output).chain(self.band(output)));
        let mut panel = Panel::new(&plot::shortened(&self.study.outputs[output].name), "run", "");
        panel = panel.scaled(Scale::Whole, scale).with(points(Ink::Grey, false));
        if self.results.goals()[output].is_set() {
            panel = panel.with(Mark::Band(self.band(output)));
        }
        panel.with(points(Ink::Blue, true))
    }

    pub(super) fn cuts(&self) -> Result<Section> {
        let mut section = Section::new("Cuts");
        if !self.has_emulators() {
            return Ok(section);
        }
        let targets = (0..self.study.outputs.len()).filter(|&at| self.results.goals()[at].is_set());
        // Of equal bars, the later category is drawn higher.
        let targets = Vec::from_iter(targets.rev());
        let names = Vec::from_iter(targets.iter().map(|&at| self.study.outputs[at].name.clone()));
        let (mut csv, mut panels) =
            (Csv::with_header(["wave", "output", "cuts", "cuts_alone"]), Vec::new());
        for (wave, checks) in &self.checks {
            for (&at, name) in targets.iter().zip(&names).rev() {
                csv.numbers([*wave as f64])
                    .text(name)
                    .numbers([checks[at].cuts, checks[at].cuts_alone])
                    .end_row();
            }
            let bars = |share: fn(&Check) -> f64| {
                ("", targets.iter().map(|&at| [100.0 * share(&checks[at]); 3]).collect())
            };
            let series = [bars(|check| check.cuts), bars(|check| check.cuts_alone)];
            let panel = Panel::bars(&format!("Wave {wave}"), "per cent ruled out", &names, series);
            panels.push(panel.reaching(&[100.0]));
        }
        if panels.len() > WAVES {
            panels.drain(WAVES / 2..panels.len() - WAVES / 2);
        }
        let caption = "Which target cuts what, as a share of what the earlier waves left. A target that \
                       cuts much on its own decides the result, so its value and error deserve a second look.";
        let key =
            Key::of([(Ink::Blue, "ruled out by this target"), (Ink::Orange, "and by no other")]);
        section.figure("cuts", csv, Figure::panels(caption, &panels)?.key(key));
        Ok(section)
    }
}
