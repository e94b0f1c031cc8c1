//! The study's figures.

use crate::case_study::plot::{BLUE_INK, Drawn, ORANGE_INK, Panel, figure};
use crate::histogram::outline;
use crate::posteriors::Posterior;
use plotters::prelude::*;
use std::ops::Range;

const INKS: [RGBColor; 3] = [BLUE_INK, ORANGE_INK, RGBColor(70, 70, 70)];

/// Something that each draw gives.
#[derive(Clone)]
pub struct Quantity {
    pub name: &'static str,
    pub range: Range<f64>,
    pub of: fn(&[f64]) -> f64,
}

/// A title, and up to three named posteriors of a quantity.
pub type Comparison<'a> = (&'a str, &'a Quantity, &'a [(&'a str, &'a Posterior)]);

/// One panel of histograms for each comparison.
pub fn densities(comparisons: &[Comparison<'_>]) -> Drawn<String> {
    figure((520 * comparisons.len() as u32, 420), |area| {
        for ((title, quantity, posteriors), area) in
            comparisons.iter().zip(area.split_evenly((1, comparisons.len())))
        {
            let curves: Vec<_> = (posteriors.iter())
                .map(|(_, posterior)| {
                    let bins = if posterior.count() < 500 { 10 } else { 20 };
                    outline(&posterior.values(quantity.of), &quantity.range, bins)
                })
                .collect();
            let top = curves.iter().flatten().map(|point| point.1).fold(0.0, f64::max);
            let axes = [(quantity.name, quantity.range.clone()), ("", 0.0..1.3 * top)];
            let mut panel = Panel::new(&area, title, axes)?;
            for (((name, _), ink), curve) in posteriors.iter().zip(INKS).zip(curves) {
                panel.line(name, ink, curve)?;
            }
            panel.legend(SeriesLabelPosition::UpperRight)?;
        }
        Ok(())
    })
}
