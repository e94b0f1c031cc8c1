//! Taming an output that spans so many orders of magnitude that its band is lost in the range.
//!
//! The map rises, and leaves the band's ends where they are, so a squeezed output matches exactly
//! when the output does. The emulator's own transform cannot bend that far.

use super::{Goal, Results, Shape};
use crate::gp::condition::extremes;
use libm::{asinh, hypot, sinh};

/// An output is squeezed if a run is this many typical deviations from the median.
const WILD: f64 = 1e3;
/// A side is tame if it ends within this many. A noisy output is left alone that far.
const REACH: f64 = 5.0;
/// A logarithm about zero holds down to this share of the band's nearer end.
const DEPTH: f64 = 1e-9;
/// The most runs from which the scale is found.
const SAMPLE: usize = 64;

/// The identity between its `knees`, which goes on smoothly as a logarithm about `pole`.
#[derive(Clone, Copy)]
pub(super) struct Squeeze {
    knees: (f64, f64),
    pole: f64,
    /// Within this of the pole the logarithm straightens, so that every value has an image.
    core: f64,
}

fn median(values: &mut [f64]) -> f64 {
    *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1
}

/// What stands in for zero if the `values` are wild on one side only, and the band is within them
/// on the other: a level just past the last value there, and how far past.
fn floor(
    values: impl Iterator<Item = f64> + Clone,
    centre: f64,
    spread: f64,
    knees: (f64, f64),
) -> Option<(f64, f64)> {
    [(1.0, knees.0), (-1.0, knees.1)].into_iter().find_map(|(side, knee)| {
        let heights = values.clone().map(|y| side * y);
        let least = heights.clone().fold(f64::INFINITY, f64::min);
        let gap = heights.filter(|&y| y > least).fold(f64::INFINITY, f64::min) - least;
        let is_tame = side * centre - least <= REACH * spread;
        (is_tame && side * knee > least).then_some((side * (least - gap), gap))
    })
}

impl Results<'_> {
    /// Whether this output's emulators are in the user's units only within its band.
    pub(crate) fn is_squeezed(&self, output: usize) -> bool {
        self.squeeze(output).knees != Squeeze::NONE.knees
    }

    /// The runs of the earliest wave.
    pub(super) fn first_runs(&self) -> usize {
        self.runs_up_to(self.waves().start)
    }

    pub(super) fn squeeze(&self, output: usize) -> Squeeze {
        let first = &self.parts.outputs[..self.first_runs() * self.shape.outputs];
        Squeeze::of(self.shape, first, output, &self.goals()[output], self.options.cutoff)
    }
}

impl Squeeze {
    const NONE: Self = Self { knees: (f64::NEG_INFINITY, f64::INFINITY), pole: 0.0, core: 1.0 };

    /// From the outputs of the `first` runs. Later ones crowd about the band, which would make any
    /// output look wild.
    pub fn of(shape: Shape, first: &[f64], output: usize, goal: &Goal, cutoff: f64) -> Self {
        let values = first.iter().skip(output).step_by(shape.outputs).copied();
        let values = values.filter(|y| y.is_finite());
        let stride = values.clone().count().div_ceil(SAMPLE);
        if stride == 0 {
            return Self::NONE;
        }
        let mut sample: heapless::Vec<f64, SAMPLE> = values.clone().step_by(stride).collect();
        let centre = median(&mut sample);
        let distance = |y: f64| (y - centre).abs();
        sample.iter_mut().for_each(|y| *y = distance(*y));
        let spread = median(&mut sample);
        let ends: heapless::Vec<f64, 2> =
            goal.band(cutoff).into_iter().filter(|end| end.is_finite()).collect();
        let furthest = values.clone().map(distance).fold(0.0, f64::max);
        if ends.is_empty() || spread == 0.0 || furthest <= WILD * spread {
            return Self::NONE;
        }
        // Noise widens the band, which is safe only if every gap shrinks. Towards zero they grow.
        let one_sided = values.clone().chain(ends.iter().copied()).all(|y| y / centre > 0.0);
        if one_sided && centre != 0.0 && !shape.is_stochastic() {
            let knees = extremes(&ends);
            return Self { knees, pole: 0.0, core: DEPTH * knees.0.abs().min(knees.1.abs()) };
        }
        if !shape.is_stochastic() {
            let knees = extremes(&ends);
            let (pole, core) = floor(values, centre, spread, knees).unwrap_or((centre, spread));
            return Self { knees, pole, core };
        }
        let scale = ends.iter().map(|&end| distance(end)).fold(spread, f64::max);
        if furthest <= WILD * scale {
            return Self::NONE;
        }
        Self { knees: (centre - REACH * scale, centre + REACH * scale), pole: centre, core: scale }
    }

    /// For heights above a threshold, which it may reorder. Those below both the threshold and the
    /// best fifth go on a logarithm of their depth below the highest.
    pub fn of_heights(heights: &mut [f64]) -> Self {
        heights.sort_unstable_by(|a, b| b.total_cmp(a));
        let (Some(&top), Some(&good)) = (heights.first(), heights.get(heights.len() / 5)) else {
            return Self::NONE;
        };
        let (pole, knee) = (top.max(1.0), good.min(0.0));
        Self { knees: (knee, f64::INFINITY), pole, core: 0.1 * (pole - knee) }
    }

    /// What the emulator is given for an output.
    pub fn apply(self, y: f64) -> f64 {
        self.beyond(y, |knee, start, slope| knee + slope * (self.log(y) - start))
    }

    /// The inverse of [`Self::apply`].
    pub fn undo(self, y: f64) -> f64 {
        self.beyond(y, |knee, start, slope| {
            self.pole + self.core * sinh(start + (y - knee) / slope)
        })
    }

    fn log(self, y: f64) -> f64 {
        asinh((y - self.pole) / self.core)
    }

    /// Past a knee, `map` gets that knee, its logarithm, and the output's slope in the logarithm.
    fn beyond(self, y: f64, map: impl Fn(f64, f64, f64) -> f64) -> f64 {
        let knee = y.max(self.knees.0).min(self.knees.1);
        if knee == y || y.is_nan() {
            return y;
        }
        map(knee, self.log(knee), hypot(knee - self.pole, self.core)).clamp(f64::MIN, f64::MAX)
    }
}
