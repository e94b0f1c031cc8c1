//! The state of a study, in words.

use crate::console::{list, rounded};
use crate::study::Study;
use anyhow::Result;
use emuq::history::{Check, Results, Verdict, Wave};
use std::fmt::Write;

pub const HEADING: &str =
    "wave   runs  failed  matches  volume left      its error  true matches lost\n";

type Remark = (fn(&Check) -> bool, &'static str);

const REMARKS: [Remark; 5] = [
    (|check| check.verdict == Verdict::Widened, "widened after validation"),
    (|check| check.verdict == Verdict::Unskilled, "not used, having failed validation"),
    (|check| check.verdict == Verdict::TooFewRuns, "not used, having too few runs"),
    (|check| check.verdict == Verdict::Unfitted, "not used, because the fit failed"),
    (|check| check.relaxed, "beyond every run, so aimed at the nearest"),
];

/// A wave's line of the table, and a line for each way in which its emulators fell short.
pub fn wave(study: &Study, results: &Results<'_>, wave: usize) -> Result<String> {
    let Wave { runs, failed, matches, volume, volume_error, lost, .. } = results.wave(wave)?;
    let (volume, error, lost) = (rounded(volume), rounded(volume_error), 100.0 * lost);
    let mut text =
        format!("{wave:4} {runs:6} {failed:7} {matches:8} {volume:>12} {error:>14} {lost:17.1}%\n");
    let checks = (0..study.outputs.len()).map(|output| results.check(wave, output));
    let checks = checks.collect::<emuq::Result<Vec<_>>>()?;
    for (applies, words) in REMARKS {
        let outputs = study.outputs.iter().zip(&checks).filter(|it| applies(it.1));
        let names: Vec<_> = outputs.map(|(output, _)| &output.name).collect();
        if !names.is_empty() {
            writeln!(text, "       {words}: {}", list(names.iter()))?;
        }
    }
    Ok(text)
}

/// Why the study stopped and what it found, with the targets that conflict if nothing is left.
pub fn ending(study: &Study, results: &Results<'_>) -> Result<String> {
    let mut text = format!("{}\n", results.summary());
    for conflict in results.conflicts() {
        let (name, predicted) = (&study.outputs[conflict.output].name, rounded(conflict.predicted));
        let needed = rounded(conflict.discrepancy);
        writeln!(
            text,
            "{name} is in conflict: it is {predicted} at best, and needs discrepancy = {needed}"
        )?;
    }
    Ok(text)
}
