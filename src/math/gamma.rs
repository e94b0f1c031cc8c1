//! The incomplete gamma and beta ratios, and their inverses.

use super::{log_logistic, logistic, solve_increasing};
use libm::{exp, lgamma, log};
use special::{Beta, Gamma};

/// The largest shape for which these functions keep about eight digits.
pub const MAX_SHAPE: f64 = 1e7;

/// Logarithms just past the smallest and largest doubles.
const LOG_RANGE: (f64, f64) = (-746.0, 710.0);

/// Which side of a point a probability measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    /// At or below it.
    Lower,
    /// Above it.
    Upper,
}

/// A tail probability of the gamma distribution with unit scale.
pub fn gamma_tail(shape: f64, x: f64, tail: Tail) -> f64 {
    if x <= shape + 1.0 {
        let lower = x.max(0.0).inc_gamma(shape);
        return if tail == Tail::Lower { lower } else { 1.0 - lower };
    }
    let upper = if x.is_finite() { far_upper_tail(shape, x) } else { 0.0 };
    if tail == Tail::Upper { upper } else { 1.0 - upper }
}

/// `start + a₁ / (b₁ + a₂ / (b₂ + …))`, by Lentz's method. `term` gives each `(aₖ, bₖ)`.
fn continued_fraction(start: f64, term: impl Fn(u32) -> (f64, f64)) -> f64 {
    let (mut forward, mut backward, mut value) = (start, 0.0, start);
    for (above, below) in (1..100_000).map(term) {
        backward = 1.0 / (below + above * backward);
        forward = below + above / forward;
        value *= forward * backward;
        if (forward * backward - 1.0).abs() < 4e-16 {
            break;
        }
    }
    value
}

/// Legendre's continued fraction, because `1 − lower` has no digits left in the tail.
fn far_upper_tail(shape: f64, x: f64) -> f64 {
    let start = x - shape + 1.0;
    let term = |k| (f64::from(k) * (shape - f64::from(k)), start + f64::from(2 * k));
    exp(shape * log(x) - x - lgamma(shape)) / continued_fraction(start, term)
}

/// The point with probability `p` in that tail of the gamma distribution with unit scale.
pub fn gamma_quantile(shape: f64, p: f64, tail: Tail) -> f64 {
    // The smaller tail carries the digits.
    let (p, tail) = match tail {
        Tail::Lower if p > 0.5 => (1.0 - p, Tail::Upper),
        Tail::Upper if p > 0.5 => (1.0 - p, Tail::Lower),
        _ => (p, tail),
    };
    let sign = if tail == Tail::Lower { 1.0 } else { -1.0 };
    if p == 0.0 {
        return exp(-sign * f64::INFINITY);
    }
    let log_norm = lgamma(shape);
    exp(solve_increasing(LOG_RANGE, log(shape), |log_x| {
        let x = exp(log_x);
        let log_tail = log(gamma_tail(shape, x, tail));
        (sign * (log_tail - log(p)), exp(shape * log_x - x - log_norm - log_tail))
    }))
}

/// ln B(a, b).
pub fn log_beta(a: f64, b: f64) -> f64 {
    a.ln_beta(b)
}

/// The beta distribution function at the point whose log odds are `logit`. Log odds keep
/// the digits of points close to 1.
pub fn beta_cdf(a: f64, b: f64, logit: f64) -> f64 {
    if logistic(logit) * (a + b + 2.0) <= a + 1.0 {
        beta_lower_tail(a, b, logit)
    } else {
        1.0 - beta_lower_tail(b, a, -logit)
    }
}

/// A continued fraction that takes about √max(a, b) terms. The series in `special` takes a + b.
fn beta_lower_tail(a: f64, b: f64, logit: f64) -> f64 {
    let x = logistic(logit);
    let fraction = continued_fraction(1.0, |k| {
        let (half, place) = (f64::from(k / 2), a + f64::from(k - 1));
        let above = if k % 2 == 0 { half * (b - half) } else { -(a + half) * (a + b + half) };
        (above * x / (place * (place + 1.0)), 1.0)
    });
    exp(a * log_logistic(logit) + b * log_logistic(-logit) - log_beta(a, b)) / (a * fraction)
}

/// The log odds of the beta quantile.
pub fn beta_quantile_logit(a: f64, b: f64, p: f64) -> f64 {
    let (a, b, p, sign) = if p > 0.5 { (b, a, 1.0 - p, -1.0) } else { (a, b, p, 1.0) };
    if p == 0.0 {
        return -sign * f64::INFINITY;
    }
    let log_norm = log_beta(a, b);
    // Student's t takes the square root of the odds, and then applies a scale of any size.
    sign * solve_increasing((4.0 * LOG_RANGE.0, -4.0 * LOG_RANGE.0), log(a / b), |logit| {
        let log_cdf = log(beta_cdf(a, b, logit));
        let log_slope = a * log_logistic(logit) + b * log_logistic(-logit) - log_norm;
        (log_cdf - log(p), exp(log_slope - log_cdf))
    })
}
