//! Fitting each round's proposal, and drawing from it.

use super::AbcSmc;
use super::block::Scratch;
use super::pool::Round;
use crate::Level;
use crate::moves::mixture::{Proposal, Sample};
use crate::rng::{Purpose, Stream};
use crate::smc::Warp;
use crate::target::Prior;
use crate::weights::exponentiate;
use core::ops::Range;
use libm::exp;

/// The least share of the draws that the prior makes. It bounds the weights, and finds lost modes.
const DEFENCE: f64 = 0.04;
/// No particle counts for more than this many in a fit, so that one cannot become the proposal.
const HEAVIEST: f64 = 15.0;
/// An outlier's weight is raised no more than this, or it would pull the proposal off the bulk.
const MOST_RAISED: f64 = 4.0;
/// A ratio beyond this leaves a particle no weight anyway.
const LARGEST_LOG: f64 = 300.0;

/// Writes how much each particle's place matters: its weight, raised by its squared distance from
/// the mean, since outlying places make most of the error in a mean or a variance.
fn weigh_errors(Sample { points, dim, weights }: Sample<'_>, stakes: &mut [f64]) {
    stakes.copy_from_slice(weights);
    let total: f64 = weights.iter().sum();
    for axis in 0..dim {
        let pairs = || points[axis..].iter().step_by(dim).zip(weights);
        let mean = pairs().map(|(x, weight)| weight / total * x).sum::<f64>();
        let parts = || pairs().map(|(x, weight)| weight * (x - mean) * (x - mean));
        let unit = parts().sum::<f64>() / total * dim as f64;
        if unit.is_normal() {
            stakes.iter_mut().zip(parts()).for_each(|(stake, part)| *stake += part / unit);
        }
    }
    stakes
        .iter_mut()
        .zip(weights)
        .for_each(|(stake, weight)| *stake = stake.min(MOST_RAISED * weight));
}

impl AbcSmc<'_> {
    /// Gives some particles their ratios for a round. A new particle's own round sets its unit.
    pub(super) fn compare(
        &mut self,
        round: usize,
        range: Range<usize>,
        own: bool,
        scratch: &mut Scratch<'_>,
    ) {
        let (dim, values, parts) =
            (self.shape.parameters, self.shape.mixture().values(), &mut self.parts);
        let (share, Scratch { level, buffers }) = (parts.rounds[round].prior_share, scratch);
        let (warps, points) =
            (&parts.warps[round * dim..][..dim], &parts.points[range.start * dim..range.end * dim]);
        let (warped, logs) =
            (&mut buffers.warped[..points.len()], &mut buffers.values[..range.len()]);
        if share < 1.0 {
            for (point, warped) in points.chunks_exact(dim).zip(warped.chunks_exact_mut(dim)) {
                Warp::apply(warps, point, warped);
            }
            Proposal::view(&parts.mixtures[round * values..][..values], dim).log_densities(
                *level,
                warped,
                logs,
                buffers.place,
            );
        }
        let particles = &mut parts.particles[range];
        for ((log, particle), warped) in
            logs.iter_mut().zip(&mut *particles).zip(warped.chunks_exact(dim))
        {
            *log = if share < 1.0 {
                *log + Warp::log_slope(warps, warped) - particle.log_prior
            } else {
                0.0
            };
            if own {
                particle.log_unit = log.max(0.0);
                particle.floor = exp(-particle.log_unit);
            }
            *log = (*log - particle.log_unit).min(LARGEST_LOG);
        }
        exponentiate(*level, logs, 0.0, &mut buffers.ratios[..logs.len()]);
        for (particle, ratio) in particles.iter_mut().zip(&*buffers.ratios) {
            particle.ratios[round] = share * particle.floor + (1.0 - share) * ratio;
        }
    }

    /// Starts a round with a proposal for the pool, whose weights must be in scratch. The present
    /// round goes on if the pool is too small to fit.
    pub(super) fn begin_round(&mut self, scratch: &mut Scratch<'_>) {
        let (size, least, state) =
            (self.shape.mixture(), self.shape.least_fit(), self.parts.state[0]);
        let (dim, count, length) = (size.dim, self.count(), least as u64 + state.gathered);
        self.parts.state[0].round_length = state.round_accepted + length;
        if 2 * count < least {
            return;
        }
        let (level, buffers) = (scratch.level, &mut scratch.buffers);
        let (points, weights) = (&self.parts.points[..count * dim], &mut buffers.values[..count]);
        let cap = HEAVIEST * buffers.weights[..count].iter().sum::<f64>() / count as f64;
        weights.iter_mut().zip(&*buffers.weights).for_each(|(to, weight)| *to = weight.min(cap));
        let (prior, sample) = (Prior::view(self.parts.prior), Sample { points, dim, weights });
        Warp::choose(level, prior, sample, buffers.warp_work, buffers.warps);
        let columns = points.chunks_exact(dim).zip(buffers.warped.chunks_exact_mut(dim));
        for (index, (point, warped)) in columns.enumerate() {
            Warp::apply(buffers.warps, point, warped);
            buffers.log_priors[index] =
                self.parts.particles[index].log_prior - Warp::log_slope(buffers.warps, warped);
        }
        let sample = Sample { points: &buffers.warped[..count * dim], ..sample };
        if !size.fit(level, sample, 0..count, buffers.fit, buffers.mixture) {
            return;
        }
        let (weights, stakes) = (&buffers.weights[..count], &mut buffers.ratios[..count]);
        weigh_errors(Sample { weights, points, dim }, stakes);
        let sample = Sample { weights: stakes, ..sample };
        let base = (&buffers.log_priors[..count], DEFENCE);
        let prior_share = size.tune(level, sample, base, buffers.place, buffers.mixture);

        let round = self.free_round(scratch);
        let (buffers, parts) = (&scratch.buffers, &mut self.parts);
        parts.warps[round * dim..][..dim].copy_from_slice(buffers.warps);
        parts.mixtures[round * size.values()..][..size.values()].copy_from_slice(buffers.mixture);
        parts.rounds[round] = Round { draws: 0.0, prior_share };
        let state = &mut parts.state[0];
        (state.round, state.round_length) = (round as u64, length);
        (state.round_runs, state.round_accepted) = (0, 0);
        self.compare(round, 0..self.count(), false, scratch);
    }

    /// The share of the present round's simulations that are acceptable, or 1 before it has any.
    pub(super) fn acceptance(&self) -> f64 {
        let state = self.parts.state[0];
        (state.round_accepted + 1) as f64 / (state.round_runs + 1) as f64
    }

    /// Draws a batch of about as many runs as the quota needs.
    pub(super) fn draw_batch(&mut self, level: Level) {
        let (dim, state, batch) = (self.shape.parameters, self.parts.state[0], self.parts.batch[0]);
        let expected = (state.quota as f64 / self.acceptance()) as u64;
        let size =
            expected.max(16).min(self.simulations_left()).min(self.shape.batch as u64) as usize;
        let (slot, values, parts) =
            (state.round as usize, self.shape.mixture().values(), &mut self.parts);
        let (prior, round) = (Prior::view(parts.prior), &mut parts.rounds[slot]);
        let proposal = Proposal::view(&parts.mixtures[slot * values..][..values], dim);
        let warps = &parts.warps[slot * dim..][..dim];
        let [mut stream, mut of_prior, mut detail] =
            [Purpose::Proposal, Purpose::Population, Purpose::Integers]
                .map(|purpose| Stream::keyed(batch.seed, purpose, batch.serial));

        // The mixture's draws fill the batch from the front, and the prior's take what is left.
        let (mut front, mut back) = (0, size);
        while front < back {
            let share = round.prior_share.max(DEFENCE);
            round.draws += (back - front) as f64;
            back -= ((share * (back - front) as f64 + stream.uniform::<f64>()) as usize)
                .min(back - front);
            proposal.draws(level, &mut stream, &mut parts.inputs[front * dim..back * dim]);
            let unchecked = front..back;
            for drawn in unchecked {
                let point = &mut parts.proposed[front * dim..][..dim];
                Warp::undo(warps, &parts.inputs[drawn * dim..][..dim], point);
                let log_prior =
                    prior.working_to_user(point, &mut parts.inputs[front * dim..][..dim]);
                front += usize::from(log_prior > f64::NEG_INFINITY);
            }
        }
        let rest = back * dim..size * dim;
        let (inputs, points) = (&mut parts.inputs[rest.clone()], &mut parts.proposed[rest]);
        prior.working_draws(level, [&mut of_prior, &mut detail], inputs, points);
        for (point, input) in points.chunks_exact(dim).zip(inputs.chunks_exact_mut(dim)) {
            prior.working_to_user(point, input);
        }
        // A run that is told without being written then counts as failed.
        parts.outputs[..size * self.shape.summaries].fill(f64::NAN);
        parts.state[0].waiting = size as u64;
    }
}
