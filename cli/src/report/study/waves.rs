//! What each wave left, lost and found.

use super::{Report, percent};
use crate::console::to_digits;
use crate::plot::{Ink, Mark, Panel, Scale};
use crate::report::page::{Cell, Figure, Section, Table};
use crate::table::Csv;
use anyhow::Result;
use emuq::history::Wave;

const HEADER: [&str; 8] = [
    "Wave",
    "Runs",
    "Failed",
    "Matches",
    "Volume left",
    "Its standard error",
    "True matches lost",
    "Emulators used",
];
const COLUMNS: [&str; 9] = [
    "wave",
    "runs",
    "failed",
    "matches",
    "emulators",
    "volume",
    "volume_error",
    "lost",
    "match_share",
];
/// A wave's column is this wide on each side of its number.
const HALF: f64 = 0.35;

impl Report<'_> {
    pub(super) fn waves(&self) -> Result<Section> {
        let (mut section, mut waves) = (Section::new("Waves"), Vec::new());
        let (mut table, mut csv) = (Table::new(HEADER), Csv::with_header(COLUMNS));
        for number in self.results.waves() {
            let wave @ Wave { runs, failed, matches, emulators, volume, volume_error, lost, .. } =
                self.results.wave(number)?;
            let texts = [
                to_digits(volume, 3),
                to_digits(volume_error, 2),
                percent(lost),
                emulators.to_string(),
            ];
            table.row(
                [number, runs, failed, matches]
                    .map(Cell::from)
                    .into_iter()
                    .chain(texts.map(Cell::from)),
            );
            csv.numbers([number, runs, failed, matches, emulators].map(|count| count as f64));
            csv.numbers([volume, volume_error, lost, wave.match_share]).end_row();
            waves.push((number as f64, wave));
        }
        let (Some(&(first, _)), Some(&(last, _))) = (waves.first(), waves.last()) else {
            return Ok(section);
        };
        let imported = if first == 0.0 { " Wave 0 is the imported runs." } else { "" };
        section.text(format!(
            "The volume is the share of the prior that is not ruled out yet. The true matches lost are \
             an estimate of the share of all matching inputs that a wave wrongly ruled out.{imported}"
        ));
        let panel = |title, label, scale| {
            Panel::new(title, "wave", label)
                .scaled(Scale::Whole, scale)
                .reaching(&[first - HALF, last + HALF])
        };
        let columns = |ink, height: fn(&Wave) -> f64| {
            Mark::Columns(
                ink,
                waves.iter().map(|(at, wave)| ([at - HALF, at + HALF], height(wave))).collect(),
            )
        };
        let left = || waves.iter().filter(|(_, wave)| wave.volume > 0.0);
        let volumes = Vec::from_iter(left().map(|(at, wave)| (*at, wave.volume)));
        let errors = left()
            .map(|(at, wave)| (*at, [-2.0, 2.0].map(|sds| wave.volume + sds * wave.volume_error)));
        let panels = [
            panel("Volume left", "share of the prior", Scale::Log)
                .spanning(&[1.0])
                .with(Mark::Line(Ink::Sky, volumes.clone()))
                .with(Mark::Points(Ink::Blue, volumes))
                .with(Mark::Intervals(errors.collect())),
            panel("True matches lost", "per cent", Scale::Linear)
                .spanning(&[0.0, 1.0])
                .with(columns(Ink::Orange, |wave| 100.0 * wave.lost)),
            panel("Matches found", "points", Scale::Whole)
                .spanning(&[0.0, 1.0])
                .with(columns(Ink::Blue, |wave| wave.matches as f64)),
        ];
        let caption = match left().count() < waves.len() {
            true => format!("Wave {last} left nothing, which the first panel cannot show."),
            false => {
                "The volume's bars reach two standard errors, and may be too short to see.".into()
            }
        };
        section.table(table).figure("waves", csv, Figure::panels(caption, &panels)?);
        Ok(section)
    }
}
