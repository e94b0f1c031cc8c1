//! An axis's extent and labels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use std::ops::Range;

/// The most ticks on an axis.
pub const TICKS: usize = 7;

/// The lowest and highest finite values, or zeros if there are none.
pub fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
}

impl Axis {
    /// An axis that shows the values, with a margin.
    pub fn around(values: impl Iterator<Item = f64>) -> Self {
        let [low, high] = extremes(values).map(|end| end.clamp(-1e300, 1e300));
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            span if span > 1e-9 * size && span > 1e-290 => 0.05 * span,
            _ if size > 1e-290 => 0.1 * size,
            _ => 1.0,
        };
        Self { low: low - margin, high: high + margin }
    }

    pub fn range(self) -> Range<f64> {
        self.low..self.high
    }

    /// Brings an infinite value to the edge.
    pub fn confine(self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }

    /// The letters in its longest label.
    pub fn letters(self) -> usize {
        let ticks = RangedCoordf64::from(self.range()).key_points(TICKS);
        ticks.into_iter().map(|tick| self.label(tick).len()).max().unwrap_or(1)
    }

    /// A tick's value, with just the digits that tell it from its neighbours.
    pub fn label(self, value: f64) -> String {
        let (span, size) = (self.high - self.low, self.low.abs().max(self.high.abs()));
        if value.abs() < 1e-6 * span {
            return "0".into();
        }
        let digits = (size / span).log10().max(0.0) as usize + 3;
        let value: f64 = format!("{value:.digits$e}").parse().unwrap_or(value);
        if (1e-3..1e6).contains(&size) { format!("{value}") } else { format!("{value:e}") }
    }
}
