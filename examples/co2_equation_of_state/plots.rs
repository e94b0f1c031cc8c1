//! Isotherms and the coexistence curve, beside the reference values.

use crate::case_study::plot::{Area, BLUE_INK, Drawn, ORANGE_INK, Panel, figure};
use crate::data::{Data, MOLAR_MASS};
use crate::fluid::Fluid;
use plotters::prelude::*;
use std::ops::Range;

const DENSITIES: Range<f64> = 50.0..950.0;
const PRESSURES: Range<f64> = 4.0..11.0;
const ISOTHERMS: [(f64, RGBColor); 5] = [
    (310.0, RGBColor(150, 30, 40)),
    (307.0, ORANGE_INK),
    (304.2, RGBColor(40, 140, 90)),
    (296.0, BLUE_INK),
    (290.0, RGBColor(110, 70, 160)),
];

/// Turns cm³/mol into kg/m³, or back.
fn invert(value: f64) -> f64 {
    1000.0 * MOLAR_MASS / value
}

/// Of pairs of volume and pressure, the densities and pressures that are in view.
fn visible(points: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let points = points.map(|(v, p)| (invert(v), p));
    points.filter(|(density, p)| DENSITIES.contains(density) && PRESSURES.contains(p)).collect()
}

pub fn isotherms(data: &Data, fluids: [(&str, &dyn Fluid); 2]) -> Drawn<String> {
    figure((954, 480), |area| {
        let halves = area.split_evenly((1, 2));
        panel(&halves[0], data, fluids[0], false)?;
        panel(&halves[1], data, fluids[1], true)
    })
}

fn panel(area: &Area<'_>, data: &Data, (title, fluid): (&str, &dyn Fluid), legend: bool) -> Drawn {
    let axes = [("Density (kg/m³)", DENSITIES), ("Pressure (MPa)", PRESSURES)];
    let mut panel = Panel::new(area, title, axes)?;
    let mut references = Vec::new();
    for (t, ink) in ISOTHERMS {
        // Between the phases, a level line replaces the loop.
        let both = fluid.saturation(t);
        let level = |v: f64| both.filter(|s| (s.liquid..s.vapour).contains(&v)).map(|s| s.p);
        let volumes = (10..190).map(|step| invert(5.0 * f64::from(step)));
        let curve = volumes.map(|v| (v, level(v).unwrap_or_else(|| fluid.pressure(t, v))));
        panel.line(&format!("{t} K"), ink, visible(curve))?;
        references.push((ink, visible(data.isotherm(t).map(|state| (state.v, state.p)))));
    }
    // The steps shrink near the critical point, where the curve turns.
    let temperatures = (0..12).map(|step| 278.0 + 2.0 * f64::from(step));
    let temperatures = temperatures.chain((0..60).map(|step| 301.0 + 0.25 * f64::from(step)));
    let dome: Vec<_> = temperatures.map_while(|t| fluid.saturation(t)).collect();
    let outline = dome.iter().map(|s| (s.vapour, s.p));
    let outline = outline.chain(dome.iter().rev().map(|s| (s.liquid, s.p)));
    panel.line("Coexistence", BLACK, visible(outline))?;
    let saturated = data.saturation.iter().flat_map(|row| row.states());
    references.push((BLACK, visible(saturated.map(|state| (state.v, state.p)))));
    for (ink, points) in references {
        panel.0.draw_series(points.into_iter().map(|at| Circle::new(at, 2, ink.filled())))?;
    }
    if legend {
        panel.legend(SeriesLabelPosition::UpperLeft)?;
    }
    Ok(())
}
