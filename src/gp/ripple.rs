//! Whether an estimated nugget is noise, or ripple: detail of the function that the runs are too
//! sparse to resolve. Sparse runs cannot tell the two apart, and taking ripple for noise leaves the
//! function's intervals far too narrow. So it is ripple unless the runs show that it is noise.

use super::condition::least_nugget;
use super::{Gp, Shape, standardise};
use crate::Level;
use crate::memory::layout;
use libm::sqrt;

/// Up to this many runs an input, errors that look like noise are no evidence of it.
const SPARSE: usize = 30;
/// Repeats must differ by this share of the nugget, so that rounding does not pass for noise.
const DISAGREEMENT: f64 = 0.05;
/// How far the skew, the kurtosis either way and the serial correlation may be from a normal
/// noise's: in themselves, and in standard errors. A sample's kurtosis seldom falls far.
const SKEW: (f64, f64) = (0.5, 3.5);
const PEAKED: (f64, f64) = (2.0, 3.5);
const FLAT: (f64, f64) = (0.7, 1.7);
const SERIAL: (f64, f64) = (0.1, 3.5);

layout! {
    pub(super) struct Scratch(shape: Shape) {
        scores: f64 = [shape.if_flexible(shape.capacity)],
        order: u32 = [shape.if_flexible(shape.capacity)],
    }
}

impl Gp<'_, f64> {
    /// For a flexible emulator whose nugget was estimated.
    pub(super) fn finds_ripple(&self, level: Level, tile: &mut [u64], memory: Scratch<'_>) -> bool {
        let (scores, order) = (&mut memory.scores[..self.runs], &mut memory.order[..self.runs]);
        order.iter_mut().zip(0..).for_each(|(slot, run)| *slot = run);
        let only_jitter = self.nugget() < 2.0 * least_nugget(self.runs) * self.variance();
        if only_jitter || self.repeats_disagree(order) {
            return false;
        }
        if self.runs <= SPARSE * self.shape.dim {
            return true;
        }
        let scored = self.left_out(level, tile, |run, mean, variance| {
            scores[run] =
                standardise(self.output().latent(self.parts.y[run]), mean, sqrt(variance));
        });
        scored.is_err() || !looks_like_noise(scores, order, &|run| self.point(run as u32))
    }

    fn point(&self, run: u32) -> &[f64] {
        &self.parts.x[run as usize * self.shape.dim..][..self.shape.dim]
    }

    /// Whether runs at the same point have different outputs, which only noise can cause.
    fn repeats_disagree(&self, order: &mut [u32]) -> bool {
        order.sort_unstable_by(|&a, &b| {
            self.point(a).partial_cmp(self.point(b)).map_or(a.cmp(&b), |by| by.then(a.cmp(&b)))
        });
        let (output, mut excess) = (self.output(), 0.0);
        for pair in order.windows(2).filter(|pair| self.point(pair[0]) == self.point(pair[1])) {
            let [a, b] = [pair[0], pair[1]].map(|run| output.latent(self.parts.y[run as usize]));
            excess += 0.5 * (a - b) * (a - b) - DISAGREEMENT * self.nugget();
        }
        excess > 0.0
    }
}

/// Whether errors are near normal, and unrelated to their neighbours along each input, where runs
/// lie far closer than in the whole space. `point` gives each error's inputs, and `order` is scratch.
pub(super) fn looks_like_noise<'x>(
    errors: &[f64],
    order: &mut [u32],
    point: &dyn Fn(usize) -> &'x [f64],
) -> bool {
    let n = errors.len() as f64;
    let size = sqrt(errors.iter().map(|error| error * error).sum::<f64>() / n);
    let z = |index: u32| errors[index as usize] / size;
    // A departure counts only if it is both large and beyond chance.
    let limit = |(least, errors): (f64, f64), variance: f64| least.max(errors * sqrt(variance / n));
    order.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
    let [skew, kurtosis] = [3.0, 4.0]
        .map(|power| order.iter().map(|&index| libm::pow(z(index), power)).sum::<f64>() / n);
    let unrelated = |input: usize| {
        let value = |index: u32| point(index as usize)[input];
        order.sort_unstable_by(|&a, &b| value(a).total_cmp(&value(b)).then(a.cmp(&b)));
        order.windows(2).map(|at| z(at[0]) * z(at[1])).sum::<f64>() / n < limit(SERIAL, 1.0)
    };
    skew.abs() < limit(SKEW, 6.0)
        && (-limit(FLAT, 24.0)..limit(PEAKED, 24.0)).contains(&(kurtosis - 3.0))
        && (0..point(0).len()).all(unrelated)
}
