//! Plots, as SVG. Text is left for the viewer to set, so no fonts are needed here.

mod axis;
mod render;

use crate::console::{note, rounded};
use anyhow::Result;
use plotters::prelude::*;

const PANEL: (u32, u32) = (400, 330);
const COLUMNS: usize = 4;
/// The most outputs in one picture, and the most factors in one bar chart.
const OUTPUTS: usize = 16;
const BARS: usize = 12;

pub enum Mark {
    Points(Vec<(f64, f64)>),
    /// A vertical line at each x.
    Intervals(Vec<(f64, [f64; 2])>),
    /// A value at each x, with the lower and upper edges of its band.
    Curve(Vec<(f64, [f64; 3])>),
    /// Guides at these heights.
    Levels(Vec<f64>),
    /// A guide where x and y are equal.
    Diagonal,
    /// Two labelled series of horizontal bars, each with the ends of its interval.
    Bars([(&'static str, Vec<[f64; 3]>); 2]),
}

#[derive(Default)]
pub struct Panel {
    title: String,
    axes: [String; 2],
    marks: Vec<Mark>,
    /// Heights that must be in view.
    heights: Vec<f64>,
    /// The bars' labels, from the bottom up.
    categories: Vec<String>,
}

impl Panel {
    pub fn new(title: &str, x: &str, y: &str) -> Self {
        Self { title: title.into(), axes: [x.into(), y.into()], ..Self::default() }
    }

    /// A bar chart of the categories with the longest bars, longest first.
    pub fn bars(
        title: &str,
        axis: &str,
        categories: &[String],
        series: [(&'static str, Vec<[f64; 3]>); 2],
    ) -> Self {
        let length = |&at: &usize| series[0].1[at][0].max(series[1].1[at][0]);
        let mut order = Vec::from_iter(0..categories.len());
        order.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let shown = &order[order.len().saturating_sub(BARS)..];
        let title = match order.len() {
            ..=BARS => title.into(),
            all => format!("{title}: largest {BARS} of {all}"),
        };
        let series =
            series.map(|(label, bars)| (label, shown.iter().map(|&at| bars[at]).collect()));
        let categories = shown.iter().map(|&at| cut(&categories[at], 16)).collect();
        Self { categories, ..Self::new(&title, axis, "") }.with(Mark::Bars(series))
    }

    pub fn with(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    pub fn spanning(self, heights: &[f64]) -> Self {
        Self { heights: axis::extremes(heights.iter().copied()).into(), ..self }
    }
}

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
    let mut svg = String::new();
    {
        let size = (PANEL.0 * columns as u32, PANEL.1 * rows.len() as u32);
        let picture = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        picture.fill(&WHITE)?;
        for (row, areas) in
            rows.iter().zip(picture.split_evenly((rows.len(), columns)).chunks(columns))
        {
            row.iter().zip(areas).try_for_each(|(panel, area)| panel.render(area))?;
        }
        picture.present()?;
    }
    Ok(svg.into_bytes())
}
