//! Figures, as SVG.

use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::prelude::*;
use std::ops::Range;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub const FONT: &str = "sans-serif";
pub const BLUE_INK: RGBColor = RGBColor(33, 102, 172);
pub const ORANGE_INK: RGBColor = RGBColor(214, 96, 20);

pub fn figure(size: (u32, u32), draw: impl FnOnce(&Area<'_>) -> Drawn) -> Drawn<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        draw(&area)?;
        area.present()?;
    }
    Ok(svg)
}

/// A pair of axes.
pub struct Panel<'a, 'b>(
    pub ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
);

impl<'a, 'b: 'a> Panel<'a, 'b> {
    /// Each axis has a name and a range.
    pub fn new(area: &'a Area<'b>, title: &str, [x, y]: [(&str, Range<f64>); 2]) -> Drawn<Self> {
        let mut chart = ChartBuilder::on(area)
            .caption(title, (FONT, 22))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(x.1, y.1)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.08)).label_style((FONT, 16));
        mesh.x_labels(9).y_labels(7).x_desc(x.0).y_desc(y.0).draw()?;
        Ok(Self(chart))
    }

    /// Draws a curve, which the legend will name.
    pub fn line(&mut self, name: &str, ink: RGBColor, points: Vec<(f64, f64)>) -> Drawn {
        self.0
            .draw_series(LineSeries::new(points, ink.stroke_width(2)))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], ink.stroke_width(2)));
        Ok(())
    }

    pub fn legend(&mut self, position: SeriesLabelPosition) -> Drawn {
        self.0.configure_series_labels().position(position).label_font((FONT, 17)).draw()
    }
}
