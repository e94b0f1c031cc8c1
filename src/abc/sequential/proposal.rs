//! Fitting each round's proposal, and drawing from it.

use super::AbcSmc;
use super::block::Scratch;
use super::pool::Round;
use crate::Level;
use crate::moves::mixture::{Mixture, Sample};
use crate::protocol::Ledger;
use crate::rng::{Purpose, Stream};
use crate::smc::Warp;
use crate::target::Prior;
use libm::{exp, log};

/// The least share of the draws that the prior makes. It bounds the weights, and finds lost modes.
const DEFENCE: f64 = 0.04;
/// No particle counts for more than this many in a fit, so that one cannot become the proposal.
const HEAVIEST: f64 = 15.0;

impl AbcSmc<'_> {
    fn proposal(&self, round: usize) -> (&[Warp], Mixture<'_>) {
        let (dim, values) = (self.shape.parameters, self.shape.mixture().values());
        let mixture = Mixture::view(&self.parts.mixtures[round * values..][..values], dim);
        (&self.parts.warps[round * dim..][..dim], mixture)
    }

    /// The log of a round's density over the prior's, at a point in working coordinates.
    pub(super) fn log_ratio(
        &self,
        round: usize,
        point: &[f64],
        log_prior: f64,
        Scratch { level, buffers }: &mut Scratch<'_>,
    ) -> f64 {
        let share = self.parts.rounds[round].prior_share;
        if share == 1.0 {
            return 0.0;
        }
        let (warps, mixture) = self.proposal(round);
        Warp::apply(warps, point, buffers.point);
        let fitted = mixture.log_density(*level, buffers.point, buffers.place)
            + Warp::log_slope(warps, buffers.point)
            - log_prior;
        if fitted > 600.0 {
            fitted + log(1.0 - share)
        } else {
            log(share + (1.0 - share) * exp(fitted))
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
        let sample = Sample { points: buffers.warped, ..sample };
        if !size.fit(level, sample, 0..count, buffers.fit, buffers.mixture) {
            return;
        }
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
        for index in 0..self.count() {
            let point = &self.parts.points[index * dim..][..dim];
            let ratio =
                self.log_ratio(round, point, self.parts.particles[index].log_prior, scratch);
            self.parts.particles[index].compare(round, ratio);
        }
    }

    /// The share of the present round's simulations that are acceptable, or 1 before it has any.
    pub(super) fn acceptance(&self) -> f64 {
        let state = self.parts.state[0];
        (state.round_accepted + 1) as f64 / (state.round_runs + 1) as f64
    }

    /// Opens a batch of about as many runs as the quota needs.
    pub(super) fn draw_batch(&mut self, level: Level) {
        let (dim, state, batch) = (self.shape.parameters, self.parts.state[0], self.parts.batch[0]);
        let expected = (state.quota as f64 / self.acceptance()) as u64;
        let size =
            expected.max(16).min(self.simulations_left()).min(self.shape.batch as u64) as usize;
        let (slot, values, parts) =
            (state.round as usize, self.shape.mixture().values(), &mut self.parts);
        let (prior, round) = (Prior::view(parts.prior), &mut parts.rounds[slot]);
        let mixture = Mixture::view(&parts.mixtures[slot * values..][..values], dim);
        let warps = &parts.warps[slot * dim..][..dim];
        let [mut stream, mut of_prior, mut detail] =
            [Purpose::Proposal, Purpose::Population, Purpose::Integers]
                .map(|purpose| Stream::keyed(batch.seed, purpose, batch.serial));

        // The mixture's draws fill the batch from the front, and the prior's take what is left.
        let (mut front, mut back) = (0, size);
        while front < back {
            round.draws += 1.0;
            if stream.uniform::<f64>() < round.prior_share.max(DEFENCE) {
                back -= 1;
                continue;
            }
            let input = &mut parts.inputs[front * dim..][..dim];
            let point = &mut parts.proposed[front * dim..][..dim];
            mixture.draw(level, &mut stream, input);
            Warp::undo(warps, input, point);
            front += usize::from(prior.working_to_user(point, input) > f64::NEG_INFINITY);
        }
        let rest = back * dim..size * dim;
        let (inputs, points) = (&mut parts.inputs[rest.clone()], &mut parts.proposed[rest]);
        prior.working_draws(level, [&mut of_prior, &mut detail], inputs, points);
        for (point, input) in points.chunks_exact(dim).zip(inputs.chunks_exact_mut(dim)) {
            prior.working_to_user(point, input);
        }
        // A run that is told without being written then counts as failed.
        parts.outputs[..size * self.shape.summaries].fill(f64::NAN);
        Ledger { batch: &mut parts.batch[0], answered: parts.answered }.open(size);
    }
}
