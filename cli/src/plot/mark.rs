//! What a panel can show.

use super::axis::{Axis, Scale};
use super::{Ink, Ramp};
use anyhow::Result;
use plotters::prelude::*;

pub(super) const FONT: &str = "sans-serif";
const GUIDE: RGBColor = RGBColor(140, 140, 140);
/// The thickness of a bar, where categories are 1 apart.
const BAR: f64 = 0.36;
const BINS: usize = 24;

pub(super) type Chart<'a, 's> = ChartContext<'a, SVGBackend<'s>, Cartesian2d<Axis, Axis>>;

pub enum Mark {
    Points(Ink, Vec<(f64, f64)>),
    Line(Ink, Vec<(f64, f64)>),
    /// A tick at the foot of the panel, for each x.
    Rug(Ink, Vec<f64>),
    /// Columns, by their left and right edges and their height.
    Columns(Ink, Vec<([f64; 2], f64)>),
    /// A vertical line at each x.
    Intervals(Vec<(f64, [f64; 2])>),
    /// A value at each x, with the lower and upper edges of its band.
    Curve(Vec<(f64, [f64; 3])>),
    /// The heights between two limits, which may be infinite.
    Band([f64; 2]),
    /// Guides at these heights.
    Levels(Vec<f64>),
    /// A guide where x and y are equal.
    Diagonal,
    /// Two labelled series of horizontal bars, each with the ends of its interval.
    Bars([(&'static str, Vec<[f64; 3]>); 2]),
    /// A heat map: the edges of its cells across and up, and their values, row by row from the foot.
    Cells(Ramp, [Vec<f64>; 2], Vec<f64>),
}

/// An even selection, with the last.
fn thinned<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let step = items.len().div_ceil(most).max(1);
    items.iter().step_by(step).chain(items.last().filter(|_| step > 1))
}

impl Mark {
    /// The share of the values in each of some equal bins, which span them.
    pub fn histogram(ink: Ink, scale: &Scale, values: &[f64]) -> Self {
        let Axis { low, high, .. } = Axis::around(scale, values.iter().copied(), 0.0);
        let (start, width, bins) = match scale {
            Scale::Whole => {
                let [low, high] = super::extremes(values.iter().copied());
                let width = ((high - low + 1.0) / BINS as f64).ceil();
                (low - 0.5, width, ((high - low + 1.0) / width).ceil() as usize)
            }
            _ => {
                (scale.forward(low), (scale.forward(high) - scale.forward(low)) / BINS as f64, BINS)
            }
        };
        let edge = |bin: usize| scale.back(start + width * bin as f64);
        let mut columns = Vec::from_iter((0..bins).map(|bin| ([edge(bin), edge(bin + 1)], 0.0)));
        for &value in values.iter().filter(|value| value.is_finite()) {
            let bin = ((scale.forward(value) - start) / width) as usize;
            columns[bin.min(bins - 1)].1 += 1.0 / values.len() as f64;
        }
        Self::Columns(ink, columns)
    }

    /// How many items it has that may be thinned.
    pub(super) fn crowd(&self) -> usize {
        match self {
            Self::Points(_, points) => points.len(),
            Self::Rug(_, ticks) => ticks.len(),
            Self::Intervals(lines) => lines.len(),
            _ => 0,
        }
    }

    /// The places that must be in view. NaN leaves a coordinate free.
    pub(super) fn extent(&self) -> Vec<(f64, f64)> {
        let across = |xs: &[f64]| Vec::from_iter(xs.iter().map(|&x| (x, f64::NAN)));
        let up = |ys: &[f64]| Vec::from_iter(ys.iter().map(|&y| (f64::NAN, y)));
        match self {
            Self::Points(_, points) | Self::Line(_, points) => points.clone(),
            Self::Rug(_, ticks) => across(ticks),
            Self::Columns(_, columns) => {
                columns.iter().flat_map(|&([from, to], y)| [(from, 0.0), (to, y)]).collect()
            }
            Self::Intervals(lines) => {
                lines.iter().flat_map(|&(x, ends)| ends.map(|y| (x, y))).collect()
            }
            Self::Curve(curve) => {
                curve.iter().flat_map(|&(x, band)| band.map(|y| (x, y))).collect()
            }
            Self::Band(limits) => up(limits),
            Self::Levels(levels) => up(levels),
            Self::Diagonal => Vec::new(),
            Self::Bars(series) => {
                let lengths = series.iter().flat_map(|(_, bars)| across(bars.as_flattened()));
                let ends = [(0.0, -BAR), (0.0, series[0].1.len() as f64 - 1.0 + BAR)];
                lengths.chain(ends).collect()
            }
            Self::Cells(_, [xs, ys], _) => [across(xs), up(ys)].concat(),
        }
    }

    /// More points than `most` are thinned evenly, to keep the file small.
    pub(super) fn render<'a, 's: 'a>(
        &self,
        chart: &mut Chart<'a, 's>,
        [across, up]: &[Axis; 2],
        most: usize,
    ) -> Result<()> {
        let line = |from, to, ink: RGBColor| PathElement::new([from, to], ink);
        let level = |y, ink| line((across.low, y), (across.high, y), ink);
        match self {
            Self::Points(ink, points) => {
                let is_small = chart.plotting_area().dim_in_pixel().0 < 150;
                let radius = if points.len() > 60 || is_small { 2 } else { 3 };
                let shown = thinned(points, most).filter(|it| across.shows(it.0) && up.shows(it.1));
                let ink = ink.rgb().mix(0.75).filled();
                chart.draw_series(shown.map(|&point| Circle::new(point, radius, ink)))?;
            }
            Self::Line(ink, points) => {
                chart.draw_series([PathElement::new(&points[..], ink.rgb().stroke_width(2))])?;
            }
            Self::Rug(ink, ticks) => {
                let tick = || PathElement::new([(0, 0), (0, -8)], ink.rgb().mix(0.6));
                let shown = thinned(ticks, most).filter(|&&x| across.shows(x));
                chart.draw_series(shown.map(|&x| EmptyElement::at((x, up.low)) + tick()))?;
            }
            Self::Columns(ink, columns) => {
                chart.draw_series(columns.iter().map(|&([from, to], y)| {
                    Rectangle::new([(from, y), (to, 0.0)], ink.rgb().filled())
                }))?;
                // Those that are narrower than a pixel would vanish.
                let pixel = |x| chart.backend_coord(&(x, 0.0)).0;
                let thin = columns.iter().filter(|&&([from, to], _)| pixel(from) == pixel(to));
                let thin =
                    Vec::from_iter(thin.map(|&([x, _], y)| line((x, 0.0), (x, y), ink.rgb())));
                chart.draw_series(thin)?;
            }
            Self::Intervals(lines) => {
                let interval = |&(x, [low, high]): &(f64, [f64; 2])| {
                    line((x, low), (x, high), Ink::Orange.rgb())
                };
                chart.draw_series(thinned(lines, most).map(interval))?;
            }
            Self::Curve(curve) => {
                let edge = |at: usize| curve.iter().map(move |&(x, band)| (x, band[at]));
                let band: Vec<_> = edge(1).chain(edge(2).rev()).collect();
                chart.draw_series([Polygon::new(band, Ink::Orange.rgb().mix(0.5))])?;
                chart.draw_series(LineSeries::new(edge(0), Ink::Blue.rgb().stroke_width(2)))?;
            }
            &Self::Band(limits @ [low, high]) => {
                let (corners, ink) = ([(across.low, high), (across.high, low)], Ink::Orange.rgb());
                chart.draw_series([Rectangle::new(corners, ink.mix(0.25).filled())])?;
                let edges = limits.into_iter().filter(|&y| y.is_finite() && up.shows(y));
                chart.draw_series(edges.map(|y| level(y, ink)))?;
            }
            Self::Levels(levels) => {
                chart.draw_series(levels.iter().map(|&y| level(y, GUIDE)))?;
            }
            Self::Diagonal => {
                let (low, high) = (across.low.max(up.low), across.high.min(up.high));
                chart.draw_series((low < high).then(|| line((low, low), (high, high), GUIDE)))?;
            }
            Self::Bars(series) => render_bars(chart, series)?,
            Self::Cells(ramp, edges, values) => render_cells(chart, ramp, edges, values)?,
        }
        Ok(())
    }
}

fn render_bars<'a, 's: 'a>(
    chart: &mut Chart<'a, 's>,
    series: &[(&'static str, Vec<[f64; 3]>); 2],
) -> Result<()> {
    let inks = [Ink::Blue, Ink::Orange].map(|ink| ink.rgb().filled());
    for (((label, bars), ink), side) in series.iter().zip(inks).zip([BAR, -BAR]) {
        let bars = || (0..).map(f64::from).zip(bars);
        let boxes = bars().map(|(y, bar)| Rectangle::new([(0.0, y), (bar[0], y + side)], ink));
        let drawn = chart.draw_series(boxes)?;
        if !label.is_empty() {
            drawn
                .label(*label)
                .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 12, y + 5)], ink));
        }
        chart.draw_series(bars().filter(|(_, bar)| bar[1] < bar[2]).map(
            |(y, &[_, low, high])| {
                PathElement::new([(low, y + side / 2.0), (high, y + side / 2.0)], BLACK)
            },
        ))?;
    }
    if series.iter().any(|(label, _)| !label.is_empty()) {
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::LowerRight).legend_area_size(18);
        legend.label_font((FONT, 15)).background_style(WHITE.mix(0.7)).draw()?;
    }
    Ok(())
}

/// Neighbours of one colour in a row become one rectangle.
fn render_cells(
    chart: &mut Chart<'_, '_>,
    ramp: &Ramp,
    [xs, ys]: &[Vec<f64>; 2],
    values: &[f64],
) -> Result<()> {
    for (row, ys) in values.chunks(xs.len() - 1).zip(ys.windows(2)) {
        let mut start = 0;
        for alike in row.chunk_by(|&a, &b| ramp.colour(a) == ramp.colour(b)) {
            let corners = [(xs[start], ys[1]), (xs[start + alike.len()], ys[0])];
            let colour = Some(ramp.colour(alike[0])).filter(|&colour| colour != WHITE);
            chart.draw_series(colour.map(|colour| Rectangle::new(corners, colour.filled())))?;
            start += alike.len();
        }
    }
    Ok(())
}
