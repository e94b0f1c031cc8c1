//! Covariances of terms that integrate.
//!
//! The squared exponential is a product over the inputs, with integrals in closed form. Every other
//! kernel is a mixture of squared exponentials over one rate, whatever the number of inputs, and
//! the trapezoid rule in that rate's logarithm converges geometrically.

use super::functional::{INTEGRAL, Term};
use super::prior::Prior;
use crate::gp::Kernel;
use core::f64::consts::FRAC_2_SQRT_PI;
use core::iter::successors;
use libm::{erf, erfc, exp};

const HALF_ROOT_PI: f64 = 1.0 / FRAC_2_SQRT_PI;
/// The trapezoid rule's step, which leaves an error near 10⁻¹⁴.
const STEP: f64 = 0.25;
/// The mixture's density is negligible above this logarithm, and once it has fallen by `DEPTH`.
const TOP: f64 = 4.0;
const DEPTH: f64 = 35.0;
/// A node that has decayed by more than this adds nothing.
const NEGLIGIBLE: f64 = 50.0;
/// Below this width in `z` the closed form cancels, and Gauss's rule is exact to rounding.
const NARROW: f64 = 0.1;
/// The weights and nodes of that rule on [0, 1].
const GAUSS: [(f64, f64); 4] = [
    (0.173_927_422_568_726_92, 0.069_431_844_202_973_71),
    (0.326_072_577_431_273_05, 0.330_009_478_207_571_87),
    (0.326_072_577_431_273_05, 0.669_990_521_792_428_1),
    (0.173_927_422_568_726_92, 0.930_568_155_797_026_3),
];

/// `(c, w, u)` for each `c exp(−w − u² s)` in a kernel that is differentiated `degree` times.
fn mixture(kernel: Kernel, degree: usize) -> impl Iterator<Item = (f64, f64, f64)> {
    // The shape of a gamma distribution, its gamma function, and how fast the integrand falls.
    let (shape, gamma, fall) = match kernel {
        Kernel::SquaredExponential => (0.0, 1.0, f64::INFINITY),
        Kernel::Cauchy => (1.0, 1.0, 1.0),
        Kernel::Matern32 => (1.5, HALF_ROOT_PI, 1.5 - 0.5 * degree as f64),
        _ => (2.5, 1.5 * HALF_ROOT_PI, 2.5 - 0.5 * degree as f64),
    };
    let count = if shape == 0.0 { 1 } else { ((TOP + DEPTH / fall.max(0.5)) / STEP) as usize };
    let (root_ratio, power_ratio) = (exp(-0.5 * STEP), exp(-shape * STEP));
    let top = (exp(0.5 * TOP), STEP * exp(shape * TOP) / gamma);
    let next = move |&(root, power): &(f64, f64)| Some((root * root_ratio, power * power_ratio));
    successors(Some(top), next).take(count).map(move |(root, power)| match kernel {
        Kernel::SquaredExponential => (1.0, 0.0, 1.0),
        Kernel::Cauchy => (power, root * root, root),
        _ => (power, root * root, 0.5 / root),
    })
}

impl Prior<'_> {
    /// As [`Self::covariance`], for two terms.
    pub fn of_integrals(&self, a: &Term<'_>, b: &Term<'_>, slopes: &mut [f64]) -> f64 {
        let is_plain = |input: &usize| a.order(*input) == 0 && b.order(*input) == 0;
        let square = |input: usize| {
            let gap = (a.x[input] - b.x[input]) * self.scale[input];
            gap * gap
        };
        let inputs = 0..self.scale.len();
        let plain: f64 = inputs.clone().filter(is_plain).map(square).sum();
        let (mut total, sloped) = (0.0, !slopes.is_empty());
        for (weight, decay, rate) in mixture(self.kernel, a.degree() + b.degree()) {
            let decay = decay + rate * rate * plain;
            if decay > NEGLIGIBLE {
                continue;
            }
            let along = |input: usize| factor(a, b, input, rate * self.scale[input], sloped);
            let mut product = weight * a.weight * b.weight * exp(-decay);
            for input in inputs.clone().filter(|input| !is_plain(input)) {
                product *= if product == 0.0 { 0.0 } else { along(input).0 };
            }
            if product == 0.0 {
                continue;
            }
            total += product;
            for (input, slope) in slopes.iter_mut().enumerate() {
                let plain = || (1.0, -2.0 * rate * rate * square(input));
                let (value, change) = if is_plain(&input) { plain() } else { along(input) };
                *slope += product / value * change;
            }
        }
        total
    }
}

/// What a term does to one input, as an order of derivative and weighted offsets from its `x`.
#[inline(always)]
fn stencil(term: &Term<'_>, input: usize, rate: f64) -> (i32, heapless::Vec<(f64, f64), 4>) {
    let (order, width) = (term.order(input), term.width(input));
    match order {
        INTEGRAL if width * rate < NARROW => {
            (0, GAUSS.map(|(weight, node)| (weight * width, node * width)).into())
        }
        INTEGRAL => (order, [(1.0, width), (-1.0, 0.0)].into()),
        _ => (order, [(1.0, 0.0)].into()),
    }
}

/// The two terms applied to `exp(−rate² Δx²)` in one input, and if `sloped` its slope in `ln rate`.
fn factor(a: &Term<'_>, b: &Term<'_>, input: usize, rate: f64, sloped: bool) -> (f64, f64) {
    let ((own, from), (other, to)) = (stencil(a, input, rate), stencil(b, input, rate));
    let (order, gap) = (own + other, a.x[input] - b.x[input]);
    let (mut value, mut slope) = (0.0, 0.0);
    for (weight, start) in &from {
        for (other_weight, end) in &to {
            let z = (gap + (start - end)) * rate;
            let (this, next) = if order == -1 && !sloped {
                (HALF_ROOT_PI * erf(z), 0.0)
            } else {
                gaussian(order, z)
            };
            value += weight * other_weight * this;
            slope += weight * other_weight * (f64::from(order) * this + z * next);
        }
    }
    let step = if order < 0 { 1.0 / rate } else { rate };
    let sign = if other % 2 == 0 { 1.0 } else { -1.0 };
    let units = (0..order.abs()).fold(sign, |units, _| units * step);
    let ridge = if order == -2 { 2.0 * HALF_ROOT_PI * a.overlap(b, input) / rate } else { 0.0 };
    (units * value + ridge, units * slope - ridge)
}

/// Derivatives `order` and `order + 1` of `exp(−z²)`. The second integral is less `|z| √π / 2`,
/// which would cancel between distant intervals.
fn gaussian(order: i32, z: f64) -> (f64, f64) {
    let bell = exp(-z * z);
    match order {
        -2 => {
            let tail = HALF_ROOT_PI * erfc(z.abs());
            (0.5 * bell - z.abs() * tail, -tail.copysign(z))
        }
        -1 => (HALF_ROOT_PI * erf(z), bell),
        _ => (0..order).fold((bell, -2.0 * z * bell), |(this, next), done| {
            (next, -2.0 * (z * next + f64::from(done + 1) * this))
        }),
    }
}
