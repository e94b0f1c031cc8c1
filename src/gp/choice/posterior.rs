//! The negative log posterior of a flexible emulator's variables: the likelihood, with priors that
//! keep length scales sane and bends gentle unless the runs insist.

use crate::gp::block::Parts;
use crate::gp::condition::extremes;
use crate::gp::features::Feature;
use crate::gp::output::Output;
use crate::gp::surface::{Estimates, Surface};
use crate::gp::sweep::Places;
use crate::gp::warp::Warp;
use crate::gp::{Kernel, Trend};
use crate::optim::Objective;
use libm::{exp, log, sqrt};

/// Low enough to switch an input off even where errors are a millionth of the outputs' spread.
const LEAST_ROUGHNESS: f64 = -30.0;
const INPUT_BENDS: (f64, f64) = (-8.0, 8.0);
const LARGEST_OUTPUT_BEND: f64 = 12.0;
const RIDGE_WEIGHTS: (f64, f64) = (-100.0, 100.0);
const SHARES: (f64, f64) = (-30.0, 6.0);

/// Which parts of the model are in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    pub kernel: Kernel,
    pub product: bool,
    pub ridge: bool,
    pub warps: bool,
    pub bend: bool,
}

pub(super) struct Posterior<'a, 's> {
    pub surface: Surface<'a, 's>,
    pub form: Form,
    pub places: Places,
    /// The point last evaluated.
    pub point: &'a mut [f64],
    /// 1 for each variable that the form uses, and 0 for those that it pins.
    pub used: &'a mut [u32],
    /// The lowest and highest output.
    pub range: (f64, f64),
    /// The limits on the output's bend.
    pub bends: (f64, f64),
}

/// The limits on the bend for outputs `y`. A logarithm whose pole nears a value that many runs
/// share gains likelihood without limit, and predicts nothing better.
pub fn bend_limits(y: &[f64]) -> (f64, f64) {
    let (lowest, highest) = extremes(y);
    let limit = |end: f64| {
        let ties = y.iter().filter(|&&y| (y - end).abs() <= 1e-9 * (highest - lowest)).count();
        if ties > 2.max(y.len() / 50) || lowest == highest { 0.0 } else { LARGEST_OUTPUT_BEND }
    };
    (-limit(highest), limit(lowest))
}

impl Posterior<'_, '_> {
    /// Takes a form, and pins the variables that it does not use at 0.
    pub fn set_form(&mut self, form: Form, lower: &mut [f64], upper: &mut [f64]) {
        (self.form, self.surface.options.kernel) = (form, form.kernel);
        self.surface.set_bounds(lower, upper);
        let (places, dim) = (self.places, self.places.0);
        lower[..dim].iter_mut().filter(|low| **low < 0.0).for_each(|low| *low = LEAST_ROUGHNESS);
        let mut bound = |index: usize, free: bool, limits: (f64, f64)| {
            (lower[index], upper[index]) = if free { limits } else { (0.0, 0.0) };
        };
        bound(places.bend(), form.bend, self.bends);
        bound(places.share(dim), form.product && form.ridge, SHARES);
        // A linear trend stays linear in the user's inputs.
        let warps = form.warps && self.surface.shape.trend != Trend::Linear;
        let parts = self.surface.parts();
        for input in 0..dim {
            let varies = parts.upper[input] > parts.lower[input];
            bound(places.warp(input), warps && varies, INPUT_BENDS);
            bound(places.ridge(input), form.ridge && varies, RIDGE_WEIGHTS);
            bound(places.share(input), form.product && varies, SHARES);
        }
        for (used, (lower, upper)) in self.used.iter_mut().zip(lower.iter().zip(&*upper)) {
            *used = (lower < upper).into();
        }
    }

    /// A variable's prior: its centre and scale.
    fn prior(&self, index: usize) -> (f64, f64) {
        let (places, dim) = (self.places, self.places.0);
        match index {
            _ if index < dim && self.form.product => (0.0, 2.5),
            _ if index < dim => (-1.0, 4.0),
            _ if index == dim => (0.0, 1e3),
            _ if index == places.nugget() => (log(self.surface.floor), 15.0),
            _ if index == places.bend() => (0.0, 1.5),
            _ if index < places.ridge(0) => (0.0, 0.6),
            _ if index < places.share(0) => (0.0, 0.5),
            _ => (-2.0, 3.0),
        }
    }

    /// The prior's cost at a variable's value, its slope, and a curvature that bounds it above.
    /// It is normal near its centre and has exponential tails.
    pub fn penalty(&self, index: usize, value: f64) -> [f64; 3] {
        let (centre, scale) = self.prior(index);
        let score = (value - centre) / scale;
        let root = sqrt(1.0 + 0.5 * score * score);
        [2.0 * (root - 1.0), score / (root * scale), 1.0 / (root * scale * scale)]
    }

    /// Writes the point's warps, ridge and shares into the block.
    pub fn place(&mut self, point: &[f64]) {
        let (form, places, range) = (self.form, self.places, self.range);
        self.surface.set_lengthscales(point);
        let parts = self.surface.parts();
        let mut output = Output::read(parts.output);
        output.set_bend(point[places.bend()], range);
        output.write(parts.output);
        let (stretch, mut log_rests) = (form.kernel.stretch(), 0.0);
        for index in 0..=places.0 {
            let mut feature = Feature::default();
            let mut used = form.ridge;
            if index < places.0 {
                let span = stretch * parts.span(index) / parts.lengthscale[index];
                feature.warp = Warp::new(point[places.warp(index)], 0.5 * span);
                feature.ridge = stretch * point[places.ridge(index)] / span;
                used = parts.upper[index] > parts.lower[index];
            }
            if form.product {
                let odds = if used { exp(point[places.share(index)]) } else { 0.0 };
                (feature.share, feature.rest) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
                feature.lead = feature.share * exp(log_rests);
                log_rests -= libm::log1p(odds);
            }
            parts.features[index] = feature.record();
        }
        if form.product {
            normalise(parts, -libm::expm1(log_rests));
        }
    }
}

/// Scales the product kernel, less its constant, to be 1 at no distance.
fn normalise(parts: Parts<'_, f64>, total: f64) {
    for record in parts.features {
        let feature = Feature::read(record);
        *record = Feature { lead: feature.lead / total, ..feature }.record();
    }
}

impl Objective for Posterior<'_, '_> {
    type Detail = Estimates;

    fn value(&mut self, point: &[f64]) -> (f64, Estimates) {
        self.point.copy_from_slice(point);
        self.place(point);
        let (value, estimates) = self.surface.value(point);
        let used = point.iter().enumerate().filter(|&(index, _)| self.used[index] == 1);
        (value + used.map(|(index, &value)| self.penalty(index, value)[0]).sum::<f64>(), estimates)
    }

    fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]) {
        self.surface.slopes(gradient, curvature);
        for (index, &value) in self.point.iter().enumerate() {
            let [_, slope, bend] = self.penalty(index, value);
            gradient[index] += slope;
            curvature[index * (gradient.len() + 1)] += bend;
        }
    }
}
