//! Plots, as SVG. Text is left for the viewer to set, so no fonts are needed here.

mod axis;
mod colour;
mod mark;
mod pairs;
mod panel;

pub use axis::{Scale, extremes};
pub use colour::{Ink, Key, Ramp};
pub use mark::Mark;
pub use pairs::{Variable, pairs};
pub use panel::Panel;

use crate::console::{note, rounded};
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

/// The size of a panel in a file of its own, and in a page.
const PANEL: (u32, u32) = (400, 330);
const SMALL_PANEL: (u32, u32) = (300, 240);
const COLUMNS: usize = 4;
/// The most outputs in one picture.
const OUTPUTS: usize = 16;
/// The most points of one mark.
pub const POINTS: usize = 1500;
/// Attributes that say only what SVG assumes. No text holds them, because its quotes are escaped.
const DEFAULTS: [&str; 3] = [" opacity=\"1\"", " stroke=\"none\"", " stroke-width=\"1\""];

type Area<'s> = DrawingArea<SVGBackend<'s>, Shift>;

/// Drops the middle of a long name, because names often differ only at their ends.
fn cut(name: &str, letters: usize) -> String {
    let mut kept: Vec<_> = name.chars().collect();
    if kept.len() > letters {
        kept.splice(letters / 2..=kept.len() - letters / 2, ['…']);
    }
    String::from_iter(kept)
}

/// A name that fits a title or an axis.
pub fn shortened(name: &str) -> String {
    cut(name, 24)
}

/// What an axis calls an interval with this probability.
pub fn interval(level: f64) -> String {
    format!("{}% interval", rounded(100.0 * level))
}

/// Draws each output's panels. An output that has several starts a new row.
pub fn draw(outputs: impl ExactSizeIterator<Item = Vec<Panel>>) -> Result<Vec<u8>> {
    if outputs.len() > OUTPUTS {
        note!(
            "plotting the first {OUTPUTS} of {} outputs; --outputs chooses others",
            outputs.len()
        );
    }
    let mut outputs: Vec<_> = outputs.take(OUTPUTS).collect();
    if outputs.iter().all(|panels| panels.len() == 1) {
        outputs = vec![outputs.into_iter().flatten().collect()];
    }
    let rows: Vec<_> = outputs.iter().flat_map(|panels| panels.chunks(COLUMNS)).collect();
    let columns = rows.iter().map(|row| row.len()).max().unwrap_or(1);
    let svg = picture((PANEL.0 * columns as u32, PANEL.1 * rows.len() as u32), |picture| {
        picture.fill(&WHITE)?;
        let areas = picture.split_evenly((rows.len(), columns));
        let mut panels =
            rows.iter().zip(areas.chunks(columns)).flat_map(|(row, areas)| row.iter().zip(areas));
        panels.try_for_each(|(panel, area)| panel.render(area, POINTS))
    });
    Ok(svg?.into_bytes())
}

/// One panel for a page, with at most this many points of each mark.
pub fn small(panel: &Panel, most: usize) -> Result<String> {
    picture(SMALL_PANEL, |area| panel.render(area, most))
}

fn picture(size: (u32, u32), draw: impl FnOnce(&Area<'_>) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        draw(&area)?;
        area.present()?;
    }
    Ok(DEFAULTS.iter().fold(svg, |svg, attribute| svg.replace(attribute, "")))
}
