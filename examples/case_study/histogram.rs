//! Histograms, for the studies that plot draws.

use std::ops::Range;

/// The outline of a histogram, as a density.
pub fn outline(values: &[f64], range: &Range<f64>, bins: usize) -> Vec<(f64, f64)> {
    let width = (range.end - range.start) / bins as f64;
    let edges = (0..bins).map(|bin| range.start + width * bin as f64);
    let steps = edges.flat_map(|left| {
        let count = values.iter().filter(|x| (left..left + width).contains(x)).count();
        [left, left + width].map(|x| (x, count as f64 / values.len() as f64 / width))
    });
    steps.collect()
}
