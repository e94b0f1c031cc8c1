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

/// Legendre's continued fraction, because `1 − lower` has no digits left in the tail.
fn far_upper_tail(shape: f64, x: f64) -> f64 {
    let mut term = x + 1.0 - shape;
    let (mut forward, mut backward, mut fraction) = (f64::INFINITY, 1.0 / term, 1.0 / term);
    for k in (1..100_000).map(f64::from) {
        let numerator = k * (shape - k);
        term += 2.0;
        backward = 1.0 / (term + numerator * backward);
        forward = term + numerator / forward;
        fraction *= forward * backward;
        if (forward * backward - 1.0).abs() < 1e-15 {
            break;
        }
    }
    fraction * exp(shape * log(x) - x - lgamma(shape))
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
    let (x, log_norm) = (logistic(logit), log_beta(a, b));
    if logit < -40.0 - log(a + b).max(0.0) {
        // The series has converged at its first term, and x may have underflowed.
        exp(a * logit - log_norm) / a
    } else if logit > 40.0 + log(a + b).max(0.0) {
        1.0 - exp(-b * logit - log_norm) / b
    } else if x * (a + b + 2.0) <= a + 1.0 {
        x.inc_beta(a, b, log_norm)
    } else {
        1.0 - logistic(-logit).inc_beta(b, a, log_norm)
    }
}

/// The log odds of the beta quantile.
pub fn beta_quantile_logit(a: f64, b: f64, p: f64) -> f64 {
    let (a, b, p, sign) = if p > 0.5 { (b, a, 1.0 - p, -1.0) } else { (a, b, p, 1.0) };
    if p == 0.0 {
        return -sign * f64::INFINITY;
    }
    let log_norm = log_beta(a, b);
    // Twice the range of a logarithm, because Student's t takes a square root of the odds.
    sign * solve_increasing((2.0 * LOG_RANGE.0, -2.0 * LOG_RANGE.0), log(a / b), |logit| {
        let log_cdf = log(beta_cdf(a, b, logit));
        let log_slope = a * log_logistic(logit) + b * log_logistic(-logit) - log_norm;
        (log_cdf - log(p), exp(log_slope - log_cdf))
    })
}
