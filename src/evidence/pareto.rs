//! How heavy the tail of some importance weights is.

use crate::math::log_add;
use libm::{exp, log, log1p, sqrt};

/// The shape of a generalised Pareto distribution fitted to the largest weights, by the method of
/// Zhang and Stephens (2009), as in Pareto-smoothed importance sampling. Weights have a finite
/// variance if it is below a half. It is 0 if they tie too much to have a tail. It spoils them.
pub(super) fn tail_shape(weights: &mut [f64]) -> f64 {
    let all = weights.len();
    let length = libm::ceil(f64::min(0.2 * all as f64, 3.0 * sqrt(all as f64))) as usize;
    let (_, &mut cut, tail) = weights.select_nth_unstable_by(all - length - 1, f64::total_cmp);
    tail.sort_unstable_by(f64::total_cmp);
    let (tied, top) = (tail.partition_point(|&weight| weight <= cut), tail[length - 1] - cut);
    let tail = &mut tail[tied..];
    if tail.len() < 5 {
        return 0.0;
    }
    tail.iter_mut().for_each(|weight| *weight = ((*weight - cut) / top).max(1e-300));
    let (n, quartile) = (tail.len() as f64, tail[(tail.len() + 2) / 4 - 1]);
    let shape_at = |rate: f64| tail.iter().map(|excess| log1p(-rate * excess)).sum::<f64>() / n;

    // The mean of the rate over a grid, weighted by its profile likelihood.
    let (points, mut total, mut mean) = (30 + tail.len().isqrt(), f64::NEG_INFINITY, 0.0);
    for point in 0..points {
        let rate = 1.0 + (1.0 - sqrt(points as f64 / (point as f64 + 0.5))) / (3.0 * quartile);
        let shape = shape_at(rate);
        let fit = n * (log(-rate / shape) - shape - 1.0);
        if fit.is_finite() {
            total = log_add(total, fit);
            mean += exp(fit - total) * (rate - mean);
        }
    }
    // Ten imagined weights with a shape of a half steady a short tail.
    (n * shape_at(mean) + 5.0) / (n + 10.0)
}
