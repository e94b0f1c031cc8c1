//! Drawing one panel.

use super::axis::{Axis, TICKS};
use super::{Mark, Panel};
use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

/// Blue and orange, which colour-blind readers can tell apart.
const INKS: [RGBColor; 2] = [RGBColor(50, 135, 200), RGBColor(235, 160, 60)];
const GUIDE: RGBColor = RGBColor(140, 140, 140);
const FONT: &str = "sans-serif";
/// More points than this are thinned evenly, to keep the file small.
const POINTS: usize = 1500;
/// The thickness of a bar, where categories are 1 apart.
const BAR: f64 = 0.36;

type Chart<'a, 's> = ChartContext<'a, SVGBackend<'s>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

fn thinned<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let step = items.len().div_ceil(POINTS).max(1);
    items.iter().step_by(step).chain(items.last().filter(|_| step > 1))
}

impl Mark {
    /// The places that must be in view. NaN leaves a coordinate free.
    fn extent(&self) -> Vec<(f64, f64)> {
        match self {
            Self::Points(points) => points.clone(),
            Self::Intervals(lines) => {
                thinned(lines).flat_map(|&(x, ends)| ends.map(|y| (x, y))).collect()
            }
            Self::Curve(curve) => {
                curve.iter().flat_map(|&(x, band)| band.map(|y| (x, y))).collect()
            }
            Self::Levels(levels) => levels.iter().map(|&y| (f64::NAN, y)).collect(),
            Self::Diagonal => Vec::new(),
            Self::Bars(series) => {
                let lengths = series.iter().flat_map(|(_, bars)| bars.as_flattened());
                let ends = [(0.0, -BAR), (0.0, series[0].1.len() as f64 - 1.0 + BAR)];
                lengths.map(|&x| (x, f64::NAN)).chain(ends).collect()
            }
        }
    }

    fn render<'a, 's: 'a>(&self, chart: &mut Chart<'a, 's>, [across, up]: [Axis; 2]) -> Result<()> {
        let place = |x: f64, y: f64| (across.confine(x), up.confine(y));
        let line = |from, to, ink: RGBAColor| PathElement::new([from, to], ink);
        match self {
            Self::Points(points) => {
                let (radius, ink) =
                    (if points.len() > 300 { 2 } else { 3 }, INKS[0].mix(0.7).filled());
                chart.draw_series(
                    thinned(points).map(|&(x, y)| Circle::new(place(x, y), radius, ink)),
                )?;
            }
            Self::Intervals(lines) => {
                let lines = thinned(lines).map(|&(x, [low, high])| (place(x, low), place(x, high)));
                chart.draw_series(lines.map(|(from, to)| line(from, to, INKS[1].into())))?;
            }
            Self::Curve(curve) => {
                let edge = |at: usize| curve.iter().map(move |&(x, band)| place(x, band[at]));
                let band: Vec<_> = edge(1).chain(edge(2).rev()).collect();
                chart.draw_series([Polygon::new(band, INKS[1].mix(0.5))])?;
                chart.draw_series(LineSeries::new(edge(0), INKS[0].stroke_width(2)))?;
            }
            Self::Levels(levels) => {
                let guide = |&y| line((across.low, y), (across.high, y), GUIDE.into());
                chart.draw_series(levels.iter().map(guide))?;
            }
            Self::Diagonal => {
                let (low, high) = (across.low.max(up.low), across.high.min(up.high));
                chart.draw_series(
                    (low < high).then(|| line((low, low), (high, high), GUIDE.into())),
                )?;
            }
            Self::Bars(series) => {
                for (((label, bars), ink), side) in series.iter().zip(INKS).zip([BAR, -BAR]) {
                    let bars = || (0..).map(f64::from).zip(bars);
                    let bar = |(y, bar): (f64, &[f64; 3])| [(0.0, y), place(bar[0], y + side)];
                    let key =
                        move |(x, y)| Rectangle::new([(x, y - 5), (x + 12, y + 5)], ink.filled());
                    let boxes = bars().map(|it| Rectangle::new(bar(it), ink.filled()));
                    chart.draw_series(boxes)?.label(*label).legend(key);
                    chart.draw_series(bars().map(|(y, &[_, low, high])| {
                        line(place(low, y + side / 2.0), place(high, y + side / 2.0), BLACK.into())
                    }))?;
                }
                let mut legend = chart.configure_series_labels();
                legend.position(SeriesLabelPosition::LowerRight).legend_area_size(18);
                legend.label_font((FONT, 15)).background_style(WHITE.mix(0.7)).draw()?;
            }
        }
        Ok(())
    }
}

impl Panel {
    pub(super) fn render(&self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Result<()> {
        let extent: Vec<_> = self.marks.iter().flat_map(Mark::extent).collect();
        let across = Axis::around(extent.iter().map(|place| place.0));
        let up =
            Axis::around(extent.iter().map(|place| place.1).chain(self.heights.iter().copied()));
        let has_bars = !self.categories.is_empty();
        let longest = self.categories.iter().map(|name| name.chars().count()).max();
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 18))
            .margin(10)
            .margin_right(22)
            .x_label_area_size(42)
            .y_label_area_size(
                longest.map_or(30 + 8 * up.letters().max(4), |letters| 14 + 7 * letters) as u32,
            )
            .build_cartesian_2d(across.range(), up.range())?;
        let height = |&y: &f64| match self.categories.get(y.round() as usize) {
            _ if !has_bars => up.label(y),
            Some(name) if (y - y.round()).abs() < 1e-6 => name.clone(),
            _ => String::new(),
        };
        let width = |&x: &f64| across.label(x);
        let mut mesh = chart.configure_mesh();
        if has_bars {
            mesh.disable_y_mesh();
        }
        mesh.x_labels((32 / (across.letters() + 1)).clamp(3, TICKS))
            .x_label_formatter(&width)
            .x_desc(&self.axes[0]);
        mesh.y_labels(if has_bars { self.categories.len() } else { TICKS });
        mesh.y_label_formatter(&height).y_desc(&self.axes[1]);
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.08)).label_style((FONT, 15)).draw()?;
        self.marks.iter().try_for_each(|mark| mark.render(&mut chart, [across, up]))
    }
}
