//! A walker that moves by NUTS.

use super::{Vectors, Walker, phase, values};
use crate::linalg::{padded, panels};
use crate::mcmc::schedule::Stage;
use crate::moves::nuts::{GROUP, Nuts, Stop, Vector, Whitening, copy, deal};
use crate::protocol::Task;
use crate::rng::Stream;
use crate::simd::{Lanes, dispatch};
use crate::target::{Potential, Score, loss_of};

/// The vectors that follow those of every walker.
pub(super) struct Extras<'v> {
    /// The gradient of the log-likelihood at the trial.
    pub trial_slope: &'v mut Vector,
    candidate: &'v mut Vector,
    candidate_slope: &'v mut Vector,
    /// That of the whole log density.
    pub gradient: &'v mut Vector,
    /// Two vectors each for the positions and the gradients of this window.
    pub moments: &'v mut Vector,
    tree: &'v mut Vector,
}

impl<'v> Extras<'v> {
    #[inline(always)]
    pub fn of(mut rest: &'v mut Vector, width: usize) -> Self {
        let [trial_slope, candidate, candidate_slope, gradient] = deal(&mut rest, width);
        let (moments, tree) = rest.split_at_mut(4 * width);
        Self { trial_slope, candidate, candidate_slope, gradient, moments, tree }
    }
}

/// The metric with these scales and this many groups. The directions come first in their memory.
#[inline(always)]
fn whitening<'m>(scale: &'m Vector, correlations: &'m [f64], groups: u64) -> Whitening<'m> {
    let rank = GROUP * groups as usize;
    let (directions, rest) = correlations.split_at(rank * padded(scale.as_flattened().len()));
    Whitening { scale, directions: directions.as_chunks().0, stretch: rest[..rank].as_chunks().0 }
}

impl Walker<'_> {
    /// Short trees suffice to learn a metric, and long ones are ruinous before it is learnt.
    #[inline(always)]
    fn depth_limit(&self) -> u64 {
        let most = self.shape.max_depth as u64;
        if self.stage() == Stage::Search { most.min(5) } else { most }
    }

    /// Fills in the gradients at the trial, and returns its score.
    #[inline(always)]
    fn read_lanes<V: Lanes<f64>>(&mut self, zero: V, answers: &[f64]) -> Score {
        let (dim, ground, power) = (self.shape.parameters, self.ground, self.state.power);
        let (given, curved_part) = (self.shape.gradient, self.state.trial_prior);
        if !given {
            self.differentiate(answers);
        }
        let Vectors { trial, rest, .. } = self.named();
        let Extras { trial_slope, gradient, .. } = Extras::of(rest, panels(dim));
        if given {
            values(trial_slope, dim).copy_from_slice(&answers[1..]);
            if ground.curved {
                ground.pull_back(trial, values(trial_slope, dim));
            }
        }
        let plain_part = ground.gradient(zero, trial, (power, trial_slope), gradient);
        Score { log_prior: curved_part + plain_part, loss: -answers[0] }
    }

    pub(super) fn read_gradient(&mut self, answers: &[f64]) -> Score {
        dispatch!(self.level, f64, |zero| self.read_lanes(zero, answers))
    }

    /// Fills in the gradient of the whole log density at the walker's own point.
    pub(super) fn find_gradient(&mut self) {
        let (level, ground, power) = (self.level, self.ground, self.state.power);
        let Vectors { position, slope, rest, .. } = self.named();
        let gradient = Extras::of(rest, position.len()).gradient;
        dispatch!(level, f64, |zero| ground.gradient(zero, position, (power, slope), gradient));
    }

    pub(super) fn begin_trajectory(&mut self) {
        self.find_gradient();
        if self.chain.iterations == 0 {
            self.guess_scales();
        }
        let (dim, state) = (self.shape.parameters, &mut *self.state);
        let Vectors { position, trial, scale, rest, .. } = Vectors::of(self.vectors, dim);
        let Extras { gradient, tree: memory, .. } = Extras::of(rest, panels(dim));
        trial.copy_from_slice(position);
        let whitening = whitening(scale, self.correlations, state.groups);
        let mut stream = Stream::from_words(state.stream);
        let mut nuts = Nuts { tree: &mut state.tree, whitening, position: trial, memory };
        nuts.begin(self.level, &mut stream, state.step.get(), (gradient, dim));
        (state.phase, state.origin, state.stream) = (phase::MOVE, state.score, stream.to_words());
    }

    #[inline(always)]
    pub(super) fn absorb_step(&mut self, answers: &[f64]) {
        if let Some(stop) = dispatch!(self.level, f64, |zero| self.step_lanes(zero, answers)) {
            let (state, diverged) = (&mut *self.state, stop == Stop::Diverged);
            // A gradient that is not finite always stops a trajectory, so only then is it sought.
            let failed =
                diverged && self.shape.gradient && loss_of(Task::Gradient, answers).is_nan();
            *self.failed += u64::from(failed);
            state.phase = phase::DONE;
            state.info.acceptance = state.tree.acceptance();
            state.info.steps = state.tree.steps();
            state.info.divergent = diverged.into();
        }
    }

    #[inline(always)]
    fn step_lanes<V: Lanes<f64>>(&mut self, zero: V, answers: &[f64]) -> Option<Stop> {
        let (score, limit) = (self.read_lanes(zero, answers), self.depth_limit());
        let (dim, state) = (self.shape.parameters, &mut *self.state);
        let Vectors { position, slope, trial, scale, rest } = Vectors::of(self.vectors, dim);
        let Extras { trial_slope, candidate, candidate_slope, gradient, tree: memory, .. } =
            Extras::of(rest, panels(dim));
        let whitening = whitening(scale, self.correlations, state.groups);
        let mut nuts = Nuts { tree: &mut state.tree, whitening, position: trial, memory };
        let gain = Potential::Tempered(state.power).log_ratio(state.origin, score);
        let mut stream = Stream::from_words(state.stream);
        let orders = nuts.absorb(zero, &mut stream, (gain, gradient), limit);
        state.stream = stream.to_words();
        if orders.nominate {
            copy(zero, nuts.position, candidate);
            copy(zero, trial_slope, candidate_slope);
            state.candidate = score;
        }
        if orders.promote {
            copy(zero, candidate, position);
            copy(zero, candidate_slope, slope);
            (state.score, state.moved) = (state.candidate, 1);
        }
        if orders.stop.is_none() {
            nuts.leap(zero);
        }
        orders.stop
    }
}
