//! One pair of axes, with its marks.

use super::axis::{Axis, Scale, TICKS, extremes};
use super::mark::{FONT, Mark};
use super::{Area, cut};
use anyhow::Result;
use plotters::prelude::*;

/// The most categories in a bar chart.
const BARS: usize = 12;

#[derive(Default)]
pub struct Panel {
    title: String,
    labels: [String; 2],
    scales: [Scale; 2],
    pub(super) marks: Vec<Mark>,
    /// Places that must be in view.
    places: Vec<(f64, f64)>,
}

impl Panel {
    pub fn new(title: &str, x: &str, y: &str) -> Self {
        Self { title: title.into(), labels: [x.into(), y.into()], ..Self::default() }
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
        let names = Scale::Named(shown.iter().map(|&at| cut(&categories[at], 16)).collect());
        Self::new(&title, axis, "").scaled(Scale::Linear, names).with(Mark::Bars(series))
    }

    pub fn with(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    pub fn scaled(self, across: Scale, up: Scale) -> Self {
        Self { scales: [across, up], ..self }
    }

    /// Keeps these heights in view.
    pub fn spanning(mut self, heights: &[f64]) -> Self {
        self.places.extend(extremes(heights.iter().copied()).map(|y| (f64::NAN, y)));
        self
    }

    /// Keeps these values of x in view.
    pub fn reaching(mut self, values: &[f64]) -> Self {
        self.places.extend(values.iter().map(|&x| (x, f64::NAN)));
        self
    }

    /// Whether it would be thinned to draw at most this many points of a mark.
    pub fn is_crowded(&self, most: usize) -> bool {
        self.marks.iter().any(|mark| mark.crowd() > most)
    }

    pub(super) fn render(&self, area: &Area<'_>, most: usize) -> Result<()> {
        let extent = self.marks.iter().flat_map(Mark::extent).chain(self.places.iter().copied());
        let (xs, ys): (Vec<_>, Vec<_>) = extent.unzip();
        let axes = [(&self.scales[0], xs), (&self.scales[1], ys)]
            .map(|(scale, values)| Axis::around(scale, values.into_iter(), 0.05));
        let [across, up] = &axes;
        let room = |label: &str| if label.is_empty() { 0 } else { 18 };
        let mut builder = ChartBuilder::on(area);
        if !self.title.is_empty() {
            builder.caption(&self.title, (FONT, 17, FontStyle::Bold));
        }
        let mut chart = builder
            .margin(8)
            .margin_right(18)
            .x_label_area_size(22 + room(&self.labels[0]))
            .y_label_area_size(12 + room(&self.labels[1]) + 7 * up.letters().max(3) as u32)
            .build_cartesian_2d(across.clone(), up.clone())?;
        let letters = chart.plotting_area().dim_in_pixel().0 as usize / 8;
        let mut mesh = chart.configure_mesh();
        if matches!(self.scales[1], Scale::Named(_)) {
            mesh.disable_y_mesh();
        }
        mesh.x_labels((letters / (across.letters() + 1)).clamp(2, TICKS)).y_labels(TICKS);
        mesh.x_desc(&self.labels[0]).y_desc(&self.labels[1]).label_style((FONT, 15));
        mesh.axis_style(BLACK.mix(0.45)).max_light_lines(0).bold_line_style(BLACK.mix(0.07));
        mesh.draw()?;
        self.marks.iter().try_for_each(|mark| mark.render(&mut chart, &axes, most))
    }
}
