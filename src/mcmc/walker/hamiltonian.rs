//! A walker that moves by NUTS.

use super::{Vectors, Walker, phase, values};
use crate::linalg::{padded, panels};
use crate::mcmc::{DrawInfo, schedule::Stage};
use crate::moves::nuts::{GROUP, Nuts, Stop, Vector, Whitening, copy, deal};
use crate::protocol::Task;
use crate::rng::Stream;
use crate::simd::{Lanes, dispatch};
use crate::target::{Score, loss_of};

/// The most steps for which a trajectory is followed uphill.
const LONGEST_CLIMB: u64 = 128;
/// How far a bounded parameter may go in one such trajectory, on the real line.
pub(super) const LEASH: f64 = 1.0;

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
    /// The greatest depth of this tree, and the error in its energy that is put down to rounding.
    #[inline(always)]
    fn allowances(&self) -> (u64, f64) {
        let most = self.shape.max_depth as u64;
        if self.chain.iterations >= self.settings.warmup {
            return (most, 0.0);
        }
        // Far from the posterior, rounding would otherwise shrink the step for ever.
        let rounding = 8.0 * f64::EPSILON * self.state.power * self.state.origin.loss.abs();
        (self.state.depth_limit.clamp(1, most), rounding)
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
        if self.shape.temperatures > 1 && self.stage() < Stage::Tune {
            self.note_origin();
        }
        let (level, dim, step) = (self.level, self.shape.parameters, self.state.step.get());
        let mut stream = Stream::from_words(self.state.stream);
        let (mut nuts, extras, [position, _]) = self.trajectory();
        nuts.begin(level, &mut stream, step, (position, extras.gradient), dim);
        let state = &mut *self.state;
        (state.phase, state.origin, state.count) = (phase::MOVE, state.score, 0);
        state.stream = stream.to_words();
    }

    #[inline(always)]
    pub(super) fn absorb_step(&mut self, answers: &[f64]) {
        let stop = dispatch!(self.level, f64, |zero| {
            let score = self.read_lanes(zero, answers);
            let gain = self.potential().log_ratio(self.state.origin, score);
            let far = gain > 100.0 + 10.0 * self.shape.parameters as f64;
            if self.state.count > 0 || (far && self.stage() < Stage::Tune) {
                self.climb(score, answers);
                None
            } else {
                self.grow(zero, score, gain)
            }
        });
        if let Some(stop) = stop {
            let tree = self.state.tree;
            // A gradient that is not finite always stops a trajectory, so only then is it sought.
            let diverged = stop == Stop::Diverged;
            if diverged {
                self.count_failure(answers);
            }
            self.state.phase = phase::DONE;
            self.state.arrived |= u64::from(self.state.moved != 0 && !diverged);
            let (acceptance, steps) = (tree.acceptance(), tree.steps());
            self.state.info =
                DrawInfo { acceptance, steps, divergent: diverged.into(), ..self.state.info };
        }
    }

    /// Says whether the model gave a NaN, or a gradient that is not finite, and counts it.
    pub(super) fn count_failure(&mut self, answers: &[f64]) -> bool {
        let failed = self.shape.gradient && loss_of(Task::Gradient, answers).is_nan();
        *self.failed += u64::from(failed);
        failed
    }

    /// The trajectory, the gradient at its end, and the vectors that a new point passes through.
    #[inline(always)]
    fn trajectory(&mut self) -> (Nuts<'_>, Extras<'_>, [&mut Vector; 2]) {
        let dim = self.shape.parameters;
        let Vectors { position, slope, trial, scale, rest } = Vectors::of(self.vectors, dim);
        let mut extras = Extras::of(rest, panels(dim));
        let (tree, memory) = (&mut self.state.tree, core::mem::take(&mut extras.tree));
        let whitening = whitening(scale, self.correlations, self.state.groups);
        (Nuts { tree, whitening, position: trial, memory }, extras, [position, slope])
    }

    /// Until a trajectory has run its course, holds each bounded parameter near where this began.
    #[cold]
    pub(super) fn restrain(&mut self) {
        let (bounded, Vectors { position, trial, .. }) = (self.ground.bounded(), self.named());
        let pairs = trial.as_flattened_mut().iter_mut().zip(position.as_flattened());
        for ((to, from), _) in pairs.zip(bounded).filter(|(_, bounded)| *bounded) {
            *to = to.max(from - LEASH).min(from + LEASH);
        }
    }

    /// Far from the posterior, a trajectory gathers such speed that it overshoots to where a
    /// bounded parameter's transform is flat. So it is followed only while it climbs.
    #[cold]
    fn climb(&mut self, score: Score, answers: &[f64]) {
        let (level, climbed) = (self.level, self.state.count);
        let best = if climbed == 0 { self.state.score } else { self.state.candidate };
        let going = !self.count_failure(answers) && self.potential().log_ratio(best, score) > 0.0;
        let (mut nuts, extras, [position, slope]) = self.trajectory();
        if going {
            extras.candidate.copy_from_slice(nuts.position);
            extras.candidate_slope.copy_from_slice(extras.trial_slope);
            nuts.coast(level, extras.gradient);
        }
        let climbed = climbed + u64::from(going);
        let ending = !going || climbed >= LONGEST_CLIMB;
        if ending && climbed > 0 {
            position.copy_from_slice(extras.candidate);
            slope.copy_from_slice(extras.candidate_slope);
        }
        let state = &mut *self.state;
        (state.count, state.candidate) = (climbed, if going { score } else { best });
        if ending {
            state.arrived = 0;
            (state.phase, state.score, state.moved) = (phase::DONE, state.candidate, climbed);
            state.info.acceptance =
                if climbed >= 8 { 1.0 } else { climbed as f64 / (climbed as f64 + 1.0) };
        }
    }

    #[inline(always)]
    fn grow<V: Lanes<f64>>(&mut self, zero: V, score: Score, gain: f64) -> Option<Stop> {
        let (allowances, mut stream) = (self.allowances(), Stream::from_words(self.state.stream));
        let (mut nuts, extras, [position, slope]) = self.trajectory();
        let orders = nuts.absorb(zero, &mut stream, (gain, extras.gradient), allowances);
        if orders.nominate {
            copy(zero, nuts.position, extras.candidate);
            copy(zero, extras.trial_slope, extras.candidate_slope);
        }
        if orders.promote {
            copy(zero, extras.candidate, position);
            copy(zero, extras.candidate_slope, slope);
        }
        if orders.stop.is_none() {
            nuts.leap(zero);
        }
        let state = &mut *self.state;
        state.stream = stream.to_words();
        if orders.nominate {
            state.candidate = score;
        }
        if orders.promote {
            (state.score, state.moved) = (state.candidate, 1);
        }
        orders.stop
    }
}
