//! Where the search for one form starts, given the best point of another.

use crate::Level;
use crate::gp::sweep::Places;
use crate::gp::{Gp, Kernel};
use crate::linalg::vector::{add_scaled, dot};
use libm::{exp, sqrt};

/// Log relative nuggets that are small, but still large enough for the likelihood to have a slope.
const NUGGETS: (f64, f64) = (-18.0, -6.0);
/// The same for the log roughness of an input.
const LEAST_ROUGHNESS: f64 = -7.0;
/// The log roughness below which the product kernel starts with a smaller share instead.
const WEAK: f64 = -2.0;
const POWER_STEPS: usize = 30;

pub fn loosen_nugget(places: Places, point: &mut [f64]) {
    point[places.nugget()] = point[places.nugget()].clamp(NUGGETS.0, NUGGETS.1);
}

/// A gentle function under as much noise.
pub fn mostly_noise(places: Places, point: &mut [f64]) {
    point[..places.0].iter_mut().for_each(|roughness| *roughness = roughness.clamp(WEAK, 0.0));
    point[places.nugget()] = 0.0;
}

/// Keeps only the output's bend, and makes every input equally and moderately rough.
pub fn even_handed(places: Places, point: &mut [f64]) {
    point[..places.0].fill(3.0 - libm::log(places.0 as f64));
    point[places.warp(0)..].fill(0.0);
}

/// Gives inputs that were switched off another chance.
pub fn wake_inputs(places: Places, point: &mut [f64]) {
    point[..places.0].iter_mut().for_each(|roughness| *roughness = roughness.max(LEAST_ROUGHNESS));
}

/// A rougher kernel follows the same function with longer length scales.
pub fn change_kernel(places: Places, (from, to): (Kernel, Kernel), point: &mut [f64]) {
    let level = |kernel| match kernel {
        Kernel::Matern32 => -2.0,
        Kernel::Matern52 => -1.0,
        _ => 0.0,
    };
    let shift = level(to) - level(from);
    point[..places.0].iter_mut().for_each(|roughness| *roughness += shift);
    point[places.ridge(0)..places.share(0)]
        .iter_mut()
        .for_each(|weight| *weight *= exp(0.5 * shift));
}

/// From a radial kernel to a product, in which an input's share takes over from a long length
/// scale as the mark of a weak effect.
pub fn share_out(places: Places, point: &mut [f64]) {
    for input in 0..places.0 {
        point[places.share(input)] = (point[input] - WEAK).min(0.0) - 1.0;
        point[input] = point[input].max(WEAK) + 1.0;
    }
}

/// Lays the ridge along the direction in which the mean's slopes agree most. `square` is about the
/// outputs' squared spread, and `matrix` has room for `dim + 3` rows of `dim`.
pub fn lay_ridge(
    level: Level,
    gp: &Gp<'_>,
    square: f64,
    (memory, matrix): (&mut [u64], &mut [f64]),
    point: &mut [f64],
) {
    let (places, dim) = (Places(gp.shape.dim), gp.shape.dim);
    let (products, rest) = matrix.split_at_mut(dim * dim);
    let (direction, rest) = rest.split_at_mut(dim);
    let (sizes, weighted) = rest[..2 * dim].split_at_mut(dim);
    products.fill(0.0);
    gp.slopes_at_runs(level, memory, |slopes| {
        for (row, &slope) in products.chunks_exact_mut(dim).zip(slopes) {
            add_scaled(level, slope / square, slopes, row);
        }
    });
    // Power iteration, with strong inputs held back so that they do not take the ridge for themselves.
    sizes
        .iter_mut()
        .zip(products.iter().step_by(dim + 1))
        .for_each(|(size, own)| *size = sqrt(own + 1e-100));
    let strongest =
        (0..dim).fold(0, |best, input| if sizes[input] > sizes[best] { input } else { best });
    direction.copy_from_slice(&products[strongest * dim..][..dim]);
    for _ in 0..POWER_STEPS {
        (0..dim).for_each(|input| weighted[input] = direction[input] / sizes[input]);
        direction
            .iter_mut()
            .zip(products.chunks_exact(dim))
            .for_each(|(entry, row)| *entry = dot(level, row, weighted));
        let length = sqrt(dot(level, direction, direction)).max(1e-100);
        direction.iter_mut().for_each(|entry| *entry /= length);
    }
    // The ridge takes over part of the roughness that the inputs had along it.
    let roughness: f64 =
        direction.iter().zip(&*point).map(|(entry, &log)| exp(log) * entry * entry).sum();
    for input in 0..dim {
        point[places.ridge(input)] = direction[input] * (1.5 * sqrt(roughness)).clamp(0.3, 10.0);
        point[input] -= 1.0;
    }
    point[places.share(dim)] = -1.0;
}
