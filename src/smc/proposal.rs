//! Fitting each stage's proposals to the weighted population.
//!
//! A proposal that was fitted to a chain's own start would favour it, and bias the evidence. So each
//! half of the population is moved by a mixture fitted to the other half.

use super::Smc;
use super::block::Scratch;
use crate::math::normal;
use crate::memory::plain_record;
use crate::moves::mixture::Sample;
use crate::moves::{Factor, Spread};
use crate::target::Prior;
use libm::{log, sqrt};

/// A particle lighter than this, beside the heaviest, is left out of the fit.
const NEGLIGIBLE: f64 = 1e-3;

plain_record! {
    /// The normal scores of a bounded coordinate, in which a parameter that the data leave flat is
    /// exactly Gaussian. All zero leaves the coordinate as it is.
    pub(super) struct Warp {
        lower: f64,
        upper: f64,
        log_width: f64,
    }
}

impl Warp {
    pub fn is_valid(self) -> bool {
        self.lower <= self.upper && (self.upper - self.lower + self.log_width).is_finite()
    }

    fn is_used(self) -> bool {
        self.lower < self.upper
    }

    /// Warps a point.
    pub fn apply(warps: &[Self], point: &[f64], warped: &mut [f64]) {
        for ((warp, &at), warped) in warps.iter().zip(point).zip(warped) {
            let (below, above) = (at - warp.lower, warp.upper - at);
            let tail = || (below.min(above) / (warp.upper - warp.lower)).max(1e-300);
            *warped =
                if warp.is_used() { normal::quantile(tail()).copysign(below - above) } else { at };
        }
    }

    /// The inverse of [`Self::apply`].
    pub fn undo(warps: &[Self], warped: &[f64], point: &mut [f64]) {
        for ((warp, &score), at) in warps.iter().zip(warped).zip(point) {
            let from_end = || (warp.upper - warp.lower) * normal::cdf(-score.abs());
            *at = match warp.is_used() {
                false => score,
                true if score < 0.0 => warp.lower + from_end(),
                true => warp.upper - from_end(),
            };
        }
    }

    /// What to add to a log density of warped points, for that of the points themselves.
    pub fn log_slope(warps: &[Self], warped: &[f64]) -> f64 {
        let used = warps.iter().zip(warped).filter(|(warp, _)| warp.is_used());
        used.map(|(warp, &score)| -normal::log_density(score) - warp.log_width).sum()
    }
}

impl Smc<'_> {
    /// Fits the warps and both mixtures to the population, under the weights in scratch.
    pub(super) fn fit_proposals(&mut self, scratch: &mut Scratch<'_>) {
        for (kept, &weight) in scratch.buffers.sorted.iter_mut().zip(&*scratch.buffers.weights) {
            *kept = if weight < NEGLIGIBLE { 0.0 } else { weight };
        }
        self.choose_warps(scratch);
        let (size, all, half) = (self.shape.mixture(), self.shape.particles(), self.first_half());
        let (level, dim, buffers) = (scratch.level, size.dim, &mut scratch.buffers);
        let columns = self.parts.points.chunks_exact(dim).zip(buffers.warped.chunks_exact_mut(dim));
        columns.for_each(|(point, warped)| Warp::apply(self.parts.warps, point, warped));

        let (first, second) = self.parts.mixtures.split_at_mut(size.values());
        let sample = Sample { points: buffers.warped, dim, weights: buffers.sorted };
        if size.fit(level, sample, half..all, buffers.fit, first)
            && size.fit(level, sample, 0..half, buffers.fit, second)
        {
            return;
        }
        // Too few particles have weight, so the whole population gives the shape, and the step
        // shrinks to suit.
        buffers.sorted.fill(1.0);
        let sample = Sample { points: buffers.warped, dim, weights: buffers.sorted };
        if !size.fit(level, sample, 0..all, buffers.fit, first) {
            size.unit(level, &buffers.warped[..dim], buffers.fit, first);
        }
        second.copy_from_slice(first);
    }

    /// The particles in the first half of the chains.
    pub(super) fn first_half(&self) -> usize {
        self.shape.chains / 2 * self.shape.length
    }

    /// Warps each coordinate that reaches a bound, unless it lies on a ridge, which that would bend.
    fn choose_warps(&mut self, Scratch { level, buffers }: &mut Scratch<'_>) {
        let (dim, prior) = (self.shape.parameters, Prior::view(self.parts.prior));
        self.parts.warps.fill(Warp::default());
        let mut spread = Spread::view(buffers.spread, dim);
        spread.clear();
        for (point, &weight) in self.parts.points.chunks_exact(dim).zip(&*buffers.sorted) {
            if weight > 0.0 {
                spread.add(point, weight);
            }
        }
        if !spread.factorise(*level, 1e-9, buffers.factor_work, buffers.factor) {
            return;
        }
        let (factor, mean) = (Factor::view(buffers.factor, dim), spread.mean());
        for (axis, (lower, upper)) in prior.working_bounds().enumerate() {
            let sd = factor.scales()[axis];
            let nearest = (mean[axis] - lower).min(upper - mean[axis]);
            if !(upper - lower).is_finite() || nearest > 2.2 * sd {
                continue;
            }
            buffers.point.copy_from_slice(mean);
            buffers.point[axis] += sd;
            let whitened = factor.whiten(*level, (buffers.point, mean), buffers.factor_work);
            // The coordinate's sd over its sd given all the others.
            if sqrt(whitened.iter().map(|x| x * x).sum()) < 1.5 {
                self.parts.warps[axis] = Warp { lower, upper, log_width: log(upper - lower) };
            }
        }
    }
}
