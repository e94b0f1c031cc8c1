//! The two figures, as SVG.

use crate::case_study::plot::{Area, BLUE_INK, Drawn, FONT, ORANGE_INK, Panel, figure};
use crate::emulate::FieldScore;
use crate::study::{FluxResult, Study, rank};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// A field's width and height in pixels, which are in the layer's proportions.
const PANEL: (i32, i32) = (170, 216);

fn label(area: &Area<'_>, text: &str, at: (i32, i32), size: u32) -> Drawn {
    area.draw_text(
        text,
        &TextStyle::from((FONT, size)).pos(Pos::new(HPos::Center, VPos::Center)),
        at,
    )
}

/// A colour for each value: white at 0, blue above it and orange below.
#[derive(Clone, Copy)]
struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    fn colour(self, value: f64) -> RGBColor {
        let (RGBColor(r, g, b), share) =
            (if value < 0.0 { ORANGE_INK } else { BLUE_INK }, (value / self.high).abs().min(1.0));
        let [r, g, b] =
            [r, g, b].map(|ink| (255.0 * (f64::from(ink) / 255.0).powf(1.5 * share)) as u8);
        RGBColor(r, g, b)
    }

    /// Paints rows of `columns` values, from the bottom, in a framed box.
    fn paint(
        self,
        area: &Area<'_>,
        ((left, top), (width, height)): ((i32, i32), (i32, i32)),
        values: &[f64],
        columns: i32,
    ) -> Drawn {
        let rows = values.len() as i32 / columns;
        let corner =
            |i: i32, j: i32| (left + i * width / columns, top + height - j * height / rows);
        for (at, &value) in (0..).zip(values) {
            let (i, j) = (at % columns, at / columns);
            area.draw(&Rectangle::new(
                [corner(i, j + 1), corner(i + 1, j)],
                self.colour(value).filled(),
            ))?;
        }
        area.draw(&Rectangle::new([corner(0, rows), corner(columns, 0)], BLACK))
    }

    fn key(self, area: &Area<'_>, (left, top): (i32, i32)) -> Drawn {
        let values: Vec<_> = (0..34)
            .map(|step| self.low + (self.high - self.low) * f64::from(step) / 33.0)
            .collect();
        self.paint(area, ((left, top), (PANEL.0, 10)), &values, 34)?;
        label(area, &self.low.to_string(), (left + 12, top + 22), 15)?;
        label(area, &self.high.to_string(), (left + PANEL.0 - 12, top + 22), 15)
    }
}

/// The true and the emulated field of one test run.
fn pair(field: &FieldScore, run: usize) -> [&[f64]; 2] {
    let values = field.predictions.truth.len() / field.errors.len();
    [&field.predictions.truth, &field.predictions.mean].map(|all| &all[run * values..][..values])
}

/// True and emulated fields, for the test runs at the quartiles of the error in concentration.
pub fn fields(study: &Study) -> Drawn<String> {
    let (concentration, stream) = (Scale { low: 0.0, high: 1.0 }, Scale { low: -0.1, high: 0.1 });
    let (c_score, psi_score) = (&study.concentration.by_regime, &study.stream.by_regime);
    let columns = [
        ("ln K", Scale { low: -1.0, high: 1.0 }),
        ("C, simulated", concentration),
        ("C, emulated", concentration),
        ("Ψ, simulated", stream),
        ("Ψ, emulated", stream),
    ];
    let place = |column: i32, row: i32| (20 + column * (PANEL.0 + 16), 72 + row * (PANEL.1 + 36));
    figure((954, 876), |area| {
        let title = format!("New fields, emulated from {} runs", study.training.members.len());
        label(area, &title, (477, 22), 24)?;
        for (column, (name, scale)) in (0..).zip(columns) {
            label(area, name, (place(column, 0).0 + PANEL.0 / 2, 56), 19)?;
            scale.key(area, place(column, 3))?;
        }
        for (row, (quantile, name)) in
            (0..).zip([(0.25, "Lower quartile"), (0.5, "Median"), (0.75, "Upper quartile")])
        {
            let run = rank(&c_score.errors, quantile);
            let ([c, emulated_c], [psi, emulated_psi]) = (pair(c_score, run), pair(psi_score, run));
            let fields =
                [&study.test.members[run].log_permeability[..], c, emulated_c, psi, emulated_psi];
            for ((column, values), (_, scale)) in (0..).zip(fields).zip(columns) {
                scale.paint(
                    area,
                    (place(column, row), PANEL),
                    values,
                    values.len().isqrt() as i32,
                )?;
            }
            let error = |field: &FieldScore| format!("error {:.0}%", 100.0 * field.errors[run]);
            let still = study.test.members[run].run.is_still();
            let flow = if still { "there is no flow".into() } else { error(psi_score) };
            for (column, text) in [(0, name.into()), (2, error(c_score)), (4, flow)] {
                let (left, top) = place(column, row);
                label(area, &text, (left + PANEL.0 / 2, top + PANEL.1 + 14), 16)?;
            }
        }
        Ok(())
    })
}

/// The distribution function of the flux, in full and near its atom.
pub fn cdf(study: &Study) -> Drawn<String> {
    figure((954, 440), |area| {
        let (whole, near) = area.split_horizontally(560);
        cdf_panel(&whole, study, "The distribution of the flux", (study.thresholds.len(), 1.0))?;
        let end = Study::ATOM + 13;
        cdf_panel(
            &near,
            study,
            "Near the no-flow value",
            (end, study.by_regime.cdf[end].upper + 0.05),
        )
    })
}

/// Up to threshold `end`, and probability `top`.
fn cdf_panel(area: &Area<'_>, study: &Study, title: &str, (end, top): (usize, f64)) -> Drawn {
    let (cuts, legend) = (&study.thresholds[..end], end == study.thresholds.len());
    let axes = [("Flux S", cuts[0]..cuts[end - 1]), ("Probability", 0.0..top)];
    let mut panel = Panel::new(area, title, axes)?;
    let curve = |flux: &FluxResult| flux.cdf.iter().map(|cdf| cdf.value).collect();
    let band = cuts.iter().zip(&study.by_regime.cdf);
    let outline = band
        .clone()
        .map(|(&s, cdf)| (s, cdf.upper))
        .chain(band.rev().map(|(&s, cdf)| (s, cdf.lower)));
    panel
        .0
        .draw_series([Polygon::new(outline.collect::<Vec<_>>(), BLUE_INK.mix(0.22))])?
        .label("95% band, by regime")
        .legend(|(x, y)| {
            Rectangle::new([(x, y - 5), (x + 20, y + 5)], BLUE_INK.mix(0.22).filled())
        });
    let curves: [(String, RGBColor, Vec<f64>); 3] = [
        ("Emulated by regime".into(), BLUE_INK, curve(&study.by_regime)),
        ("Emulated by one process".into(), ORANGE_INK, curve(&study.plain)),
        (format!("{} simulator runs", study.test.members.len()), BLACK, study.test_cdf()),
    ];
    for (name, ink, values) in curves {
        panel.line(&name, ink, cuts.iter().copied().zip(values).collect())?;
    }
    if legend {
        panel.legend(SeriesLabelPosition::LowerRight)?;
    }
    Ok(())
}
