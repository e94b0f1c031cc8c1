//! An axis's extent, ticks and labels.

use crate::console::rounded;
use emuq::dist::{Dist, Family};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use std::ops::Range;

/// The most ticks on an axis.
pub const TICKS: usize = 7;
/// Positive values that differ by more than this factor get a logarithmic axis.
const WIDE: f64 = 100.0;

/// The lowest and highest finite values, or zeros if there are none.
pub fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

#[derive(Clone, Default, PartialEq)]
pub enum Scale {
    #[default]
    Linear,
    Log,
    /// For integers.
    Whole,
    /// Categories at 0, 1, 2 and so on.
    Named(Vec<String>),
}

impl Scale {
    pub fn of_prior(prior: &Dist) -> Self {
        match prior.family() {
            Family::LogUniform | Family::LogNormal => Self::Log,
            Family::DiscreteUniform => Self::Whole,
            _ => Self::Linear,
        }
    }

    /// Logarithmic if the values are positive and far apart, and many would crowd at the foot.
    pub fn of_values(values: impl Iterator<Item = f64>) -> Self {
        let values = Vec::from_iter(values.filter(|value| value.is_finite()));
        let [low, high] = extremes(values.iter().copied());
        let small = values.iter().filter(|&&value| value < 0.1 * high).count();
        let is_wide = low > 0.0 && high > WIDE * low && 4 * small > values.len();
        if is_wide { Self::Log } else { Self::Linear }
    }

    /// A measure of distance on the page.
    pub(super) fn forward(&self, value: f64) -> f64 {
        if *self == Self::Log { value.log10() } else { value }
    }

    pub(super) fn back(&self, place: f64) -> f64 {
        if *self == Self::Log { 10f64.powf(place.clamp(-307.0, 308.0)) } else { place }
    }
}

#[derive(Clone)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    scale: Scale,
}

impl Axis {
    /// An axis that shows the values, with this share of their span as a margin at each end.
    pub fn around(scale: &Scale, values: impl Iterator<Item = f64>, margin: f64) -> Self {
        let places = values.map(|value| scale.forward(value));
        let [low, high] = extremes(places).map(|end| end.clamp(-1e300, 1e300));
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            span if span > 1e-13 * size && span > 1e-290 => margin * span,
            _ if size > 1e-290 => 0.1 * size,
            _ => 1.0,
        };
        Self {
            low: scale.back(low - margin),
            high: scale.back(high + margin),
            scale: scale.clone(),
        }
    }

    /// Brings an infinite value to the edge.
    pub fn confine(&self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }

    /// Whether a point has a place, as an infinite one does at the edge.
    pub fn shows(&self, value: f64) -> bool {
        value.is_infinite() || (self.low..=self.high).contains(&value)
    }

    /// About this many round values, and at least two.
    pub fn ticks(&self, most: usize) -> Vec<f64> {
        let inside = |tick: &f64| self.shows(*tick);
        let Self { low, high, .. } = *self;
        let even = |most| RangedCoordf64::from(low..high).key_points(most);
        match &self.scale {
            Scale::Named(names) => (0..names.len()).map(|at| at as f64).filter(inside).collect(),
            Scale::Whole if high - low < most as f64 => {
                (0..=most).map(|at| low.ceil() + at as f64).filter(inside).collect()
            }
            Scale::Log if self.has_decades() => {
                let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
                let multiples = |digits: &[f64]| -> Vec<f64> {
                    let decade = |power| digits.iter().map(move |digit| digit * 10f64.powi(power));
                    (first..=last).flat_map(decade).filter(inside).collect()
                };
                let finer = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]].map(multiples);
                finer.into_iter().find(|ticks| ticks.len() <= most).unwrap_or_else(|| {
                    let powers = multiples(&[1.0]);
                    powers.iter().copied().step_by(powers.len().div_ceil(most).max(1)).collect()
                })
            }
            _ => match (even(most), &even(2 * most + 1)[..]) {
                (ticks, &[first, .., last]) if ticks.len() < 2 => vec![first, last],
                (ticks, _) => ticks,
            },
        }
    }

    fn has_decades(&self) -> bool {
        self.scale == Scale::Log && self.high > 8.0 * self.low
    }

    /// The letters in its longest label.
    pub fn letters(&self) -> usize {
        let lengths = self.ticks(TICKS).into_iter().map(|tick| self.label(tick).chars().count());
        lengths.max().unwrap_or(1)
    }

    /// A tick's value, with just the digits that tell it from its neighbours.
    pub fn label(&self, value: f64) -> String {
        let (span, size) = (self.high - self.low, self.low.abs().max(self.high.abs()));
        match &self.scale {
            Scale::Named(names) => names[value as usize].clone(),
            _ if self.has_decades() => rounded(value),
            _ if value.abs() < 1e-6 * span => "0".into(),
            _ => {
                let digits = (size / span).log10().max(0.0) as usize + 3;
                let value: f64 = format!("{value:.digits$e}").parse().unwrap_or(value);
                if (1e-3..1e6).contains(&size) { format!("{value}") } else { format!("{value:e}") }
            }
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let [low, high, at] =
            [self.low, self.high, self.confine(*value)].map(|value| self.scale.forward(value));
        from + (f64::from(to - from) * ((at - low) / (high - low))).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.max_num_points() == 0 { Vec::new() } else { self.ticks(hint.max_num_points()) }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.label(*value)
    }
}
