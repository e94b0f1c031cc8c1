//! A stage's Markov chains, which all step together.

use super::Warp;
use super::block::Scratch;
use super::evidence::Bridge;
use super::{Shape, Smc};
use crate::memory::plain_record;
use crate::moves::StepSize;
use crate::moves::mixture::{Mixture, Place};
use crate::rng::Purpose;
use crate::target::{Potential, Prior, Score};
use crate::weights::{Resampling, mark_ancestors};

/// The most sweeps to spend on forgetting a start once.
const MOST_SWEEPS: f64 = 80.0;
/// The last stage gives the draws, so it mixes this many times as much.
const LAST_EFFORT: f64 = 2.0;
/// The acceptance rate that the step of a nudge aims at.
const WANTED_RATE: f64 = 0.3;

plain_record! {
    /// A point, as the target and the proposal see it.
    pub(super) struct Visit {
        pub score: Score,
        /// Its log density is that of the point in working coordinates.
        pub place: Place,
    }
}

plain_record! {
    pub(super) struct Chain {
        /// The chain of the last stage that it started from.
        pub parent: u64,
        /// The sum of its ancestors' effects on the log evidence.
        pub lineage: f64,
        pub bridge: Bridge,
        here: Visit,
        trial: Visit,
        /// The proposal is accepted if the target's log ratio is above this.
        hurdle: f64,
        /// Whether the proposal is a fresh draw, and whether it awaits the model.
        fresh: u64,
        asked: u64,
    }
}

impl Chain {
    pub fn is_valid(self, shape: Shape) -> bool {
        let component = self.here.place.component.max(self.trial.place.component);
        self.parent < shape.chains as u64
            && component < shape.mixture().components as u64
            && self.fresh <= 1
            && self.lineage.is_finite()
            && [self.here, self.trial].iter().all(|visit| visit.score.loss > f64::NEG_INFINITY)
    }

    /// Whether it took its last proposal, if that needed the model.
    pub fn took_proposal(&self) -> Option<bool> {
        (self.asked != 0).then(|| self.here == self.trial)
    }

    fn mixture<'m>(&self, shape: Shape, mixtures: &'m [f64]) -> Mixture<'m> {
        let (side, values) = (self.parent >= shape.chains as u64 / 2, shape.mixture().values());
        Mixture::view(&mixtures[usize::from(side) * values..][..values], shape.parameters)
    }
}

/// A chain's point, that point warped, its proposal, and that warped.
fn quarters(position: &mut [f64]) -> [&mut [f64]; 4] {
    let (here, trial) = position.split_at_mut(position.len() / 2);
    let ((a, b), (c, d)) = (here.split_at_mut(here.len() / 2), trial.split_at_mut(trial.len() / 2));
    [a, b, c, d]
}

impl Smc<'_> {
    /// Resamples a start for each chain, by the weights in scratch, which sum to `total`.
    pub(super) fn start_chains(&mut self, total: f64, scratch: &mut Scratch<'_>) {
        let (shape, level, buffers) = (self.shape, scratch.level, &mut scratch.buffers);
        let stream = &mut self.stream(Purpose::Resampling, self.parts.state[0].stage);
        let (dim, parts) = (shape.parameters, &mut self.parts);
        // Overstating the total leaves one copy for each chain, and not one for each particle.
        let weights = (&*buffers.weights, total * shape.length as f64);
        mark_ancestors(level, Resampling::Systematic, weights, stream, &mut [], buffers.ancestors)
            .sort();
        buffers.lineages.iter_mut().zip(&*parts.chains).for_each(|(to, chain)| *to = chain.lineage);
        let chains = parts.chains.iter_mut().zip(parts.positions.chunks_exact_mut(4 * dim));
        for ((chain, position), &ancestor) in chains.zip(&*buffers.ancestors) {
            let (ancestor, [point, warped, ..]) = (ancestor as usize, quarters(position));
            point.copy_from_slice(&parts.points[ancestor * dim..][..dim]);
            warped.copy_from_slice(&buffers.warped[ancestor * dim..][..dim]);
            let parent = ancestor / shape.length;
            *chain = Chain {
                parent: parent as u64,
                lineage: buffers.lineages[parent],
                ..Chain::default()
            };
            let mut place =
                chain.mixture(shape, parts.mixtures).place(level, warped, stream, buffers.place);
            place.log_density += Warp::log_slope(parts.warps, warped);
            chain.here = Visit { score: parts.scores[ancestor], place };
        }
        let state = &mut parts.state[0];
        if state.tried.iter().all(|&tried| tried > 0.0) {
            // A fresh draw can also cross between components, so it is worth more than it shows.
            let [nudge, fresh] =
                [0, 1].map(|kind| (state.forgotten[kind] + 1.0) / state.tried[kind]);
            state.fresh_share = (3.0 * fresh / (3.0 * fresh + nudge)).clamp(0.15, 0.85);
        }
        state.step = StepSize::new(state.step.get().min(1.0));
        (state.tried, state.forgotten, state.mixed, state.kept) = ([0.0; 2], [0.0; 2], 0.0, 0);
        self.keep_states();
    }

    /// Proposes a move for each chain, and returns the number that need the model.
    pub(super) fn propose(&mut self, Scratch { level, buffers }: &mut Scratch<'_>) -> usize {
        let (shape, state, level) = (self.shape, self.parts.state[0], *level);
        let (potential, last) = (self.potential(), self.is_last_stage());
        let stream = &mut self.stream(Purpose::Proposal, state.sweeps);
        let (dim, parts, mut asked) = (shape.parameters, &mut self.parts, 0);
        for (chain, position) in
            parts.chains.iter_mut().zip(parts.positions.chunks_exact_mut(4 * dim))
        {
            let [_, from, point, warped] = quarters(position);
            let (mixture, here) = (chain.mixture(shape, parts.mixtures), chain.here);
            let fresh = stream.uniform::<f64>() < state.fresh_share;
            if fresh {
                mixture.draw(level, stream, warped);
            } else {
                let (start, step) = ((&*from, &mut chain.here.place), state.step.get().min(1.0));
                mixture.nudge(level, start, step, stream, (warped, buffers.place));
            }
            Warp::undo(parts.warps, warped, point);
            let log_prior = Prior::view(parts.prior).working_to_user(point, buffers.point);
            (chain.fresh, chain.asked, chain.trial.score) = (fresh.into(), 0, Score::OUTSIDE);
            if log_prior == f64::NEG_INFINITY {
                continue;
            }
            let mut place = mixture.place(level, warped, stream, buffers.place);
            place.log_density += Warp::log_slope(parts.warps, warped);
            chain.trial = Visit { score: Score { log_prior, loss: f64::INFINITY }, place };
            chain.hurdle = libm::log(stream.uniform()) + place.log_density - here.place.log_density;
            // Under a cut no loss can save a proposal that the prior rejects, but the bridge needs
            // every fresh draw.
            let hopeless = matches!(potential, Potential::Cut(_))
                && log_prior - here.score.log_prior <= chain.hurdle;
            if !hopeless || (last && fresh) {
                parts.inputs[asked * dim..][..dim].copy_from_slice(buffers.point);
                (chain.asked, asked) = (1, asked + 1);
            }
        }
        asked
    }

    /// Accepts or rejects each proposal by the losses in the outputs, and keeps the chains' states
    /// if they have moved far enough.
    pub(super) fn absorb(&mut self, asked: usize) {
        let (potential, pivot) = (self.potential(), self.is_last_stage().then(|| self.pivot()));
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        let (mut losses, mut tried, mut accepted) =
            (parts.outputs[..asked].iter(), [0.0; 2], [0.0; 2]);
        for (chain, position) in
            parts.chains.iter_mut().zip(parts.positions.chunks_exact_mut(4 * dim))
        {
            if chain.asked != 0 {
                chain.trial.score.loss = losses.next().copied().unwrap_or(f64::INFINITY);
            }
            tried[chain.fresh as usize] += 1.0;
            if potential.log_ratio(chain.here.score, chain.trial.score) > chain.hurdle {
                accepted[chain.fresh as usize] += 1.0;
                chain.here = chain.trial;
                position.copy_within(2 * dim.., 0);
            }
            if let Some(pivot) = pivot {
                chain.bridge.add(pivot, chain.here, (chain.fresh == 1).then_some(chain.trial));
            }
        }
        let state = &mut parts.state[0];
        let step = state.step.get().min(1.0);
        let forgotten = [accepted[0] * Mixture::forgetting(step), accepted[1]];
        for kind in 0..2 {
            state.tried[kind] += tried[kind];
            state.forgotten[kind] += forgotten[kind];
            state.mixed += forgotten[kind] / self.shape.chains as f64;
        }
        if tried[0] > 0.0 && (step < 1.0 || accepted[0] < WANTED_RATE * tried[0]) {
            state.step.adapt(accepted[0] / tried[0], WANTED_RATE);
        }
        (state.sweeps, state.unkept) = (state.sweeps + 1, state.unkept + 1);
        if self.is_time_to_keep() {
            self.keep_states();
        }
    }

    fn is_time_to_keep(&self) -> bool {
        let (state, mixing) = (self.parts.state[0], self.parts.settings[0].mixing);
        let effort = if self.is_last_stage() { LAST_EFFORT } else { 1.0 };
        let each = effort * mixing / (self.shape.length - 1) as f64;
        let states_left = self.shape.length as u64 - state.kept;
        state.mixed >= each * state.kept as f64
            || state.unkept as f64 >= MOST_SWEEPS * each
            || self.evaluations_left() < states_left * self.shape.chains as u64
    }

    /// Adds each chain's present state to the population.
    fn keep_states(&mut self) {
        let (Shape { parameters: dim, length, .. }, parts) = (self.shape, &mut self.parts);
        let state = &mut parts.state[0];
        for (index, (chain, position)) in
            parts.chains.iter().zip(parts.positions.chunks_exact(4 * dim)).enumerate()
        {
            let slot = index * length + state.kept as usize;
            parts.points[slot * dim..][..dim].copy_from_slice(&position[..dim]);
            parts.scores[slot] = chain.here.score;
        }
        (state.kept, state.unkept) = (state.kept + 1, 0);
        if state.kept == length as u64 && state.mixed < 0.25 * parts.settings[0].mixing {
            state.unmixed = 1;
        }
    }
}
