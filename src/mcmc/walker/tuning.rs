//! How NUTS adapts its step and its scales.
//!
//! A scale is `√(sd of the position / sd of the gradient)`, which minimises the Fisher divergence
//! from a standard normal, as in nutpie. For independent Gaussians it is exact from any two points,
//! so it needs no mixing and corrects an error of any size at once.

use super::hamiltonian::{Extras, LEASH};
use super::{Vectors, Walker, directions, values};
use crate::linalg::panels;
use crate::mcmc::monitor::accumulate;
use crate::mcmc::{Metric, schedule::Stage};
use crate::moves::StepSize;
use crate::moves::nuts::deal;
use libm::{exp, log, sqrt};

/// The most that a scale grows from one window, in which the gradient may hardly have changed.
const GROWTH: f64 = 100.0;
/// An error in the energy that no stable trajectory makes.
const SCARE: f64 = 15.0;
/// The most that such errors divide the share of refusals by.
const WARIEST: f64 = 10.0;
/// Keeps a product of a step, a scale and a momentum in range.
const SCALES: (f64, f64) = (1e-150, 1e150);

/// Replaces `first` by its change to `last`, and adds the squares of that.
fn add_change<'v>(last: &[f64], first: &'v mut [f64], squares: &mut [f64]) -> &'v [f64] {
    for ((change, last), squares) in first.iter_mut().zip(last).zip(squares) {
        *change = last - *change;
        *squares += *change * *change;
    }
    first
}

impl Walker<'_> {
    /// Narrows the prior's scales to what the first gradient suggests, were the start a prior's
    /// width from a Gaussian's centre.
    pub(super) fn guess_scales(&mut self) {
        if self.shape.metric == Metric::Unit {
            return;
        }
        let dim = self.shape.parameters;
        let Vectors { scale, rest, .. } = self.named();
        let gradient = Extras::of(rest, panels(dim)).gradient.as_flattened();
        for (scale, slope) in values(scale, dim).iter_mut().zip(gradient) {
            *scale = scale.min(sqrt(*scale / slope.abs())).clamp(SCALES.0, SCALES.1);
        }
    }

    pub(super) fn tune_trajectories(&mut self, closing: bool, scratch: &mut [u64]) {
        let stage = self.stage();
        self.limit_depth(stage);
        if self.settings.step == 0.0 {
            self.tune_step(stage);
        }
        if stage < Stage::Tune && self.shape.metric != Metric::Unit {
            self.observe();
            if closing {
                self.fit_metric(scratch);
            }
        }
    }

    /// Trees of half their natural length tune a step and a metric nearly as well, for half the
    /// cost. Every eighth grows in full, to measure that length.
    fn limit_depth(&mut self, stage: Stage) {
        self.state.depth_limit = match self.chain.iterations % 8 {
            _ if stage == Stage::Search => 5,
            7 => u64::MAX,
            0 => self.state.tree.depth.saturating_sub(1),
            _ => self.state.depth_limit,
        }
        .max(if stage == Stage::Tune { 3 } else { 2 });
    }

    /// Stochastic approximation on the logarithm, whose later values are averaged. It meets the
    /// acceptance that was asked for, where dual averaging overshoots.
    fn tune_step(&mut self, stage: Stage) {
        let (state, warmup) = (&mut *self.state, self.settings.warmup);
        if self.settings.wary != 0 && stage >= Stage::Refine && state.tree.worst > SCARE {
            state.scares += 1.0;
        }
        let refusals = (1.0 - self.settings.acceptance) / (1.0 + state.scares).min(WARIEST);
        let (found, wanted) = (state.info.acceptance, 1.0 - refusals);
        // Refusals that are rarer tell less, so each must count for more.
        let error = ((found - wanted) * (0.2 / refusals).max(1.0)).max(-2.0);
        let left = warmup - self.chain.iterations;
        let change = match stage {
            Stage::Search | Stage::Shape if found < 0.01 => -2.0,
            Stage::Search | Stage::Shape if 1.0 - found < 0.05 * (1.0 - wanted) => 0.7,
            Stage::Search => error,
            Stage::Tune if 7 * left <= warmup => 0.15 * error,
            _ => 0.4 * error,
        };
        let mut log_step = (log(state.step.get()) + change).clamp(-200.0, 10.0);
        if stage == Stage::Tune && (7 * left <= warmup || left == 1) {
            state.tuned = [state.tuned[0] + 1.0, state.tuned[1] + log_step];
            if left == 1 {
                log_step = state.tuned[1] / state.tuned[0];
            }
        }
        state.step = StepSize::new(exp(log_step));
    }

    /// Notes where a tempered trajectory starts. Swaps carry a walker between modes, whose distance
    /// says nothing of their shape. So its window holds the change over each trajectory.
    pub(super) fn note_origin(&mut self) {
        let Vectors { position, rest, .. } = self.named();
        let Extras { gradient, mut moments, .. } = Extras::of(rest, position.len());
        let [first_position, _, first_gradient] = deal(&mut moments, position.len());
        first_position.copy_from_slice(position);
        first_gradient.copy_from_slice(gradient);
    }

    /// Adds the present point to the window.
    fn observe(&mut self) {
        self.find_gradient();
        let (dim, seen) = (self.shape.parameters, self.chain.iterations - self.chain.window[0]);
        let vectors = core::mem::take(&mut self.vectors);
        let Vectors { position, rest, .. } = Vectors::of(vectors, dim);
        let Extras { gradient, mut moments, .. } = Extras::of(rest, panels(dim));
        let (position, gradient) = (values(position, dim), values(gradient, dim));
        let [a, b, c, d] = deal(&mut moments, panels(dim)).map(|v| values(v, dim));
        let (mut position, mut gradient) = (&*position, &*gradient);
        if self.shape.temperatures == 1 {
            accumulate(self.level, seen as f64, position, (a, b));
            accumulate(self.level, seen as f64, gradient, (c, d));
        } else {
            (position, gradient) = (add_change(position, a, b), add_change(gradient, c, d));
        }
        // A repeated point would tell nothing new of any direction.
        if self.state.moved != 0
            && let Some(memory) = self.next_memory()
        {
            memory[..dim].copy_from_slice(position);
            memory[dim..].copy_from_slice(gradient);
        }
        self.vectors = vectors;
    }

    fn fit_metric(&mut self, scratch: &mut [u64]) {
        let (shape, dim, state) = (*self.shape, self.shape.parameters, &mut *self.state);
        let Vectors { scale, rest, .. } = Vectors::of(self.vectors, dim);
        let (moments, scale) = (Extras::of(rest, panels(dim)).moments, values(scale, dim));
        let [_, positions, _, gradients] =
            deal(&mut &mut *moments, panels(dim)).map(|v| values(v, dim));
        let mut relief = 1.0_f64;
        if positions.iter().any(|&squares| squares > 0.0) {
            let squares = positions.iter().zip(&*gradients).zip(self.ground.bounded());
            for (scale, ((&position, &gradient), bounded)) in scale.iter_mut().zip(squares) {
                let most = if bounded && state.arrived == 0 { LEASH } else { SCALES.1 };
                // One that never moved while others did has a step below its rounding error.
                let found =
                    if position > 0.0 { sqrt(sqrt(position) / sqrt(gradient)) } else { f64::NAN };
                let new = found.min(GROWTH * *scale).clamp(SCALES.0, most);
                (relief, *scale) = (relief.max(*scale / new), new);
            }
            let room = shape.window() * shape.remembered();
            let window = &self.windows[self.index * room..][..state.remembered as usize * 2 * dim];
            state.groups =
                directions::fit(self.level, shape, (window, scale), scratch, self.correlations)
                    .unwrap_or(0);
        }
        moments.as_flattened_mut().fill(0.0);
        // The step may have been held down by a scale that was far too wide.
        if self.settings.step == 0.0 && relief > 2.0 {
            let step = state.step.get();
            state.step = StepSize::new((step * relief).min(step.max(0.5)));
        }
    }
}
