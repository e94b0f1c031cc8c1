//! Symmetric proposals, and the Metropolis rule that accepts them.

use super::Factor;
use crate::Level;
use crate::memory::plain_record;
use crate::rng::Stream;
use libm::{exp, pow, sqrt};

/// The chance of accepting a proposal. `log_ratio` is the target's, plus `ln q(from) − ln q(to)`
/// for a proposal that is not symmetric.
#[inline]
pub fn chance(log_ratio: f64) -> f64 {
    match log_ratio {
        0.0.. => 1.0,
        -745.0..0.0 => exp(log_ratio),
        _ => 0.0,
    }
}

/// Decides on a proposal with one draw.
#[inline]
pub fn accept(log_ratio: f64, stream: &mut Stream) -> bool {
    stream.uniform::<f64>() < chance(log_ratio)
}

/// A Gaussian random walk, whose covariance is `step²` times that of `factor`.
pub fn walk(
    level: Level,
    (factor, step): (Factor<'_>, f64),
    stream: &mut Stream,
    from: &[f64],
    to: &mut [f64],
) {
    stream.normals(level, to);
    factor.colour(level, to);
    to.iter_mut().zip(from).for_each(|(to, from)| *to = from + step * *to);
}

/// Two different positions in `0..n`, for `n` from 2 up. Each order is as likely as the other.
pub fn two_others(stream: &mut Stream, n: usize) -> (usize, usize) {
    let first = stream.below(n);
    (first, (first + 1 + stream.below(n - 1)) % n)
}

/// Differential evolution (ter Braak, 2006): a move by about `step` times the difference of two
/// points, which must not depend on `from` or move in the same batch. One move in ten takes the
/// whole difference, which can carry a point between modes. The points must span the space: a
/// jitter to make up for that would carry every move off a thin ridge.
pub fn differential(
    ((a, b), step): ((&[f64], &[f64]), f64),
    stream: &mut Stream,
    from: &[f64],
    to: &mut [f64],
) {
    let choice: f64 = stream.uniform();
    let share = if choice < 0.1 { 1.0 } else { step * (0.45 + choice) };
    for ((to, from), (a, b)) in to.iter_mut().zip(from).zip(a.iter().zip(b)) {
        *to = from + share * (a - b);
    }
}

plain_record! {
    /// A step size that adapts by Robbins and Monro's rule. A chain is Markov only once it stops.
    pub struct StepSize {
        step: f64,
        updates: f64,
    }
}

impl StepSize {
    /// Starts adapting from `step`.
    pub fn new(step: f64) -> Self {
        Self { step, updates: 0.0 }
    }

    /// The best step of a [`walk`] on a Gaussian whose covariance it knows.
    pub fn for_walk(dim: usize) -> Self {
        Self::new(2.38 / sqrt(dim as f64))
    }

    /// The acceptance rate to aim at: 0.44 in one dimension, falling to 0.234.
    pub fn best_rate(dim: usize) -> f64 {
        0.234 + 0.206 / dim as f64
    }

    /// The step.
    pub fn get(self) -> f64 {
        self.step
    }

    /// Moves the step by a shrinking gain, given a [`chance`] or a mean of several.
    pub fn adapt(&mut self, chance: f64, wanted: f64) {
        self.updates += 1.0;
        let gain = 2.0 * pow(self.updates, -0.6);
        self.step = (self.step * exp(gain * (chance - wanted))).clamp(1e-100, 1e100);
    }

    /// Whether a file may hold it.
    pub fn is_valid(self) -> bool {
        self.step > 0.0 && self.step.is_finite() && self.updates >= 0.0
    }
}
