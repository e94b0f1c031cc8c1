//! Which emulators were used, and how well they predict runs that they have not seen.

use super::{OUTPUT_PANELS, Report, percent};
use crate::plot::{self, Ink, Key, Mark, Panel, Scale};
use crate::report::page::{Cell, Figure, Section, Table, Tone};
use crate::table::Csv;
use anyhow::Result;
use emuq::history::{Check, LeftOut, Verdict};
use std::cmp::Reverse;

pub(super) fn is_skipped(verdict: Verdict) -> bool {
    !verdict.is_used() && verdict != Verdict::Untargeted
}

fn verdict(check: &Check) -> Cell {
    let (text, tone) = match check.verdict {
        Verdict::Passed => ("passed", Tone::Good),
        Verdict::Widened => ("widened", Tone::Caution),
        Verdict::Unskilled => ("skipped: failed validation", Tone::Bad),
        Verdict::TooFewRuns => ("skipped: too few runs", Tone::Bad),
        Verdict::Constant => ("skipped: constant", Tone::Bad),
        Verdict::Unfitted => ("skipped: no fit", Tone::Bad),
        Verdict::Untargeted => ("no target", Tone::Plain),
    };
    Cell(text.into(), tone)
}

/// The verdict, with what was done about it.
fn treatment(check: &Check) -> Cell {
    let Cell(mut text, tone) = verdict(check);
    if check.verdict == Verdict::Widened {
        text += &format!(" ×{:.2}", check.widening);
    }
    Cell(text + if check.relaxed { " *" } else { "" }, tone)
}

impl Report<'_> {
    pub(super) fn validation(&self) -> Result<Section> {
        let mut section = Section::new("Validation");
        let Some((_, last)) = self.checks.last() else { return Ok(section) };
        let waves = self.checks.iter().map(|(wave, _)| format!("Wave {wave}"));
        let ends = ["Last error (rms)", "Last 95% coverage"].map(String::from);
        let mut table = Table::new(["Output".into()].into_iter().chain(waves).chain(ends));
        let mut csv = Csv::with_header([
            "output", "wave", "verdict", "points", "widening", "error", "coverage", "relaxed",
        ]);
        let count = |at: usize, is_counted: fn(Verdict) -> bool| {
            self.checks.iter().filter(|(_, checks)| is_counted(checks[at].verdict)).count()
        };
        let troubles = |at| [count(at, is_skipped), count(at, |it| it == Verdict::Widened)];
        let mut outputs = Vec::from_iter(self.study.outputs.iter().enumerate());
        outputs.sort_by_key(|&(at, _)| Reverse(troubles(at)));
        let [skipped, widened] =
            [0, 1].map(|kind| outputs.iter().map(|it| troubles(it.0)[kind]).sum::<usize>());
        for (at, output) in outputs {
            let figures = |check: &Check| match check.verdict.is_used()
                || check.verdict == Verdict::Unskilled
            {
                true => [check.widening, check.error, check.coverage],
                false => [f64::NAN; 3],
            };
            let ([_, error, coverage], name) = (figures(&last[at]), output.name.as_str());
            let verdicts = self.checks.iter().map(|(_, checks)| treatment(&checks[at]));
            table.row(
                [name.into()]
                    .into_iter()
                    .chain(verdicts)
                    .chain([error.into(), percent(coverage).into()]),
            );
            for (wave, check) in self.checks.iter().map(|(wave, checks)| (*wave, &checks[at])) {
                csv.text(name)
                    .numbers([wave as f64])
                    .text(&verdict(check).0)
                    .numbers([check.points as f64]);
                csv.numbers(figures(check)).numbers([check.relaxed.into()]).end_row();
            }
        }
        section.text(format!(
            "Each emulator predicts each of its runs from the others. One whose errors are larger \
             than it says is widened, and one that is skipped rules nothing out in its wave. \
             Here {widened} were widened and {skipped} skipped; any such are listed first."
        ));
        section.table(table);
        if self.checks.iter().flat_map(|(_, checks)| checks).any(|check| check.relaxed) {
            section.text("* No run had reached the target, so the nearest stood in for it.");
        }
        for &(wave, _) in &self.checks {
            let caution = self.results.wave(wave)?.caution;
            if caution > 1.0 {
                section.text(format!(
                    "All the emulators of wave {wave} were widened {caution:.2}-fold more, because they \
                     would have left nothing, or ruled out matches that later ones predict."
                ));
            }
        }
        section.data("checks", csv);
        self.left_out(&mut section).map(|()| section)
    }

    /// Plots each output's latest emulator.
    fn left_out(&self, section: &mut Section) -> Result<()> {
        let mut csv = Csv::with_header([
            "output",
            "wave",
            "run",
            "observed",
            "predicted",
            "lower",
            "upper",
            "score",
        ]);
        let (shown, mut panels) = (self.outputs.first(OUTPUT_PANELS), Vec::new());
        for (at, output) in self.study.outputs.iter().enumerate() {
            let fitted = self.checks.iter().rev().map(|(wave, checks)| (*wave, &checks[at]));
            let mut fitted =
                fitted.map(|(wave, check)| Ok((wave, check, self.results.left_out(wave, at)?)));
            let latest = fitted.find(|it: &Result<(_, _, &[LeftOut])>| !matches!(it, Ok((.., []))));
            let Some((wave, check, points)) = latest.transpose()? else { continue };
            for &LeftOut { run, observed, predicted, lower, upper, score } in points {
                csv.text(&output.name).numbers([wave as f64, self.numbers[run as usize] as f64]);
                csv.numbers([observed, predicted, lower, upper, score]).end_row();
            }
            if shown.contains(&at) {
                let scale =
                    Scale::of_values(points.iter().flat_map(|it| [it.observed, it.predicted]));
                let label = format!("wave {wave}, {}", treatment(check).0);
                let panel = Panel::new(&plot::shortened(&output.name), &label, "")
                    .scaled(scale.clone(), scale)
                    .with(Mark::Diagonal)
                    .with(Mark::Intervals(
                        points.iter().map(|it| (it.observed, [it.lower, it.upper])).collect(),
                    ))
                    .with(Mark::Points(
                        Ink::Blue,
                        points.iter().map(|it| (it.observed, it.predicted)).collect(),
                    ));
                panels.push(panel);
            }
        }
        if !panels.is_empty() {
            let caption = "Each output's latest emulator (up) against the simulator (across). \
                           The intervals should cross the diagonal.";
            let figure =
                Figure::panels(format!("{caption}{}", self.some_outputs(&shown)), &panels)?;
            let key = [
                (Ink::Blue, "prediction from the other runs"),
                (Ink::Orange, "its 95% interval, after any widening"),
            ];
            section.figure("validation", csv, figure.key(Key::of(key)));
        }
        Ok(())
    }
}
