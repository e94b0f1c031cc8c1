//! Fitting each stage's proposals to the weighted population.
//!
//! A proposal that was fitted to a chain's own start would favour it, and bias the evidence. So each
//! half of the population is moved by a mixture fitted to the other half.

use super::block::Scratch;
use super::{Smc, Warp};
use crate::moves::mixture::Sample;
use crate::target::Prior;

/// A particle lighter than this, beside the heaviest, is left out of the fit.
const NEGLIGIBLE: f64 = 1e-3;

impl Smc<'_> {
    /// Fits the warps and both mixtures to the population, under the weights in scratch.
    pub(super) fn fit_proposals(&mut self, scratch: &mut Scratch<'_>) {
        for (kept, &weight) in scratch.buffers.sorted.iter_mut().zip(&*scratch.buffers.weights) {
            *kept = if weight < NEGLIGIBLE { 0.0 } else { weight };
        }
        let (size, all, half) = (self.shape.mixture(), self.shape.particles(), self.first_half());
        let (level, dim, buffers) = (scratch.level, size.dim, &mut scratch.buffers);
        let sample = Sample { points: self.parts.points, dim, weights: buffers.sorted };
        Warp::choose(
            level,
            Prior::view(self.parts.prior),
            sample,
            buffers.warp_work,
            self.parts.warps,
        );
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
}
