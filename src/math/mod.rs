//! Special functions, accurate in both tails.

pub mod gamma;
mod near_one;
pub mod normal;
mod root;

pub(crate) use near_one::{expm1, log1p};
pub(crate) use root::solve_increasing;

/// `1 / (1 + e^-z)`.
pub fn logistic(z: f64) -> f64 {
    libm::exp(log_logistic(z))
}

/// `ln(1 / (1 + e^-z))`, without overflow.
pub fn log_logistic(z: f64) -> f64 {
    z.min(0.0) - log1p(libm::exp(-z.abs()))
}

/// `ln(e^a + e^b)`, without overflow.
pub fn log_add(a: f64, b: f64) -> f64 {
    let top = a.max(b);
    if top.is_infinite() { top } else { top + log1p(libm::exp(a.min(b) - top)) }
}

/// `ln(above / below)` for `above ≥ below > 0`, however close or far apart they are.
pub(crate) fn log_ratio(above: f64, below: f64) -> f64 {
    match (above - below) / below {
        excess if excess.is_finite() => log1p(excess),
        _ => libm::log(above) - libm::log(below),
    }
}
