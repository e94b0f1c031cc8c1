//! The learned functions, as SVG.

use crate::case_study::Outcome;
use crate::case_study::plot::{BLUE_INK, ORANGE_INK, Panel, figure};
use crate::fit::{Fit, true_discrepancy};
use plotters::prelude::*;

/// A panel for each simulator, with its Gibbs and its variational fit.
pub fn functions(fits: &mut [[Fit; 2]]) -> Outcome<String> {
    let x: Vec<f64> = (-160..=160).map(|step| f64::from(step) / 4.0).collect();
    let mut panels = Vec::new();
    for [gibbs, variational] in fits {
        panels.push((gibbs.map, [gibbs.predict(&x)?, variational.predict(&x)?]));
    }
    let curve = |values: &[f64]| x.iter().copied().zip(values.iter().copied()).collect::<Vec<_>>();
    Ok(figure((1100, 800), |area| {
        for (index, (area, (map, bands))) in
            area.split_evenly((2, 2)).iter().zip(&panels).enumerate()
        {
            let axes = [("state", -40.0..40.0), ("discrepancy", -30.0..30.0)];
            let mut panel = Panel::new(area, &format!("Simulator {}", map.name), axes)?;
            let inks = [("particle Gibbs", BLUE_INK), ("variational", ORANGE_INK)];
            for ([mean, sd], (name, ink)) in bands.iter().zip(inks) {
                let edge = |z: f64| {
                    curve(&mean.iter().zip(sd).map(|(m, s)| m + z * s).collect::<Vec<_>>())
                };
                let outline: Vec<_> =
                    edge(1.96).into_iter().chain(edge(-1.96).into_iter().rev()).collect();
                panel.0.draw_series([Polygon::new(outline, ink.mix(0.16))])?;
                panel.line(name, ink, curve(mean))?;
            }
            panel.line("truth", BLACK, curve(&true_discrepancy(*map, &x)))?;
            if index == 0 {
                panel.legend(SeriesLabelPosition::UpperLeft)?;
            }
        }
        Ok(())
    })?)
}
