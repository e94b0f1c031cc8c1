//! A walker that moves without gradients. One iteration is a sweep of several steps.
//!
//! In the short windows of warm-up every move **scouts**: it steps along one axis at a time, and
//! adapts that axis's own reach. So each scale is found on its own, however far the others are from
//! it. The axes are those of the covariance, and then the parameters' own, which free a walker that
//! a false correlation holds against a bound.
//!
//! Adapted steps shrink in a narrow mode, so it would gather the chains and keep them. Without
//! tempering each sweep therefore opens with a **leap**, whose length owes nothing to adaptation.
//! Leaps go on after warm-up, so that chains which share a mode by chance do not agree for long.

use super::{Vectors, Walker, phase, values};
use crate::linalg::panels;
use crate::mcmc::{Metric, Move, schedule::Stage};
use crate::moves::nuts::deal;
use crate::moves::{self, Factor, Progress, Slice, Spread, StepSize};
use crate::rng::Stream;
use crate::target::Score;
use libm::{exp2, sqrt};

/// The steps that a slice's bracket may take outwards.
const STEPS_OUT: usize = 16;
/// A slice that has shrunk this often may be about to give up.
const PATIENCE: u64 = 100;
/// A scouting step, in standard deviations, that is accepted about a third of the time.
const REACH: f64 = 4.5;
/// The longest leap, in widths of the prior, which is enough to cross a uniform one.
const LONGEST_LEAP: f64 = 4.0;
/// Leaps spread evenly over this many halvings, since a prior may be far wider than the modes' gap.
const LEAP_OCTAVES: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Leap,
    Scout,
    Walk,
    Differential,
    Slice,
}

impl Walker<'_> {
    fn kind(&self) -> Step {
        let (stage, dim) = (self.stage(), self.shape.parameters);
        match self.shape.method {
            _ if stage < Stage::Refine && self.shape.metric != Metric::Unit => Step::Scout,
            Move::Slice => Step::Slice,
            Move::Differential
                if stage > Stage::Refine && self.archived * self.shape.chains > dim + 1 =>
            {
                Step::Differential
            }
            _ => Step::Walk,
        }
    }

    /// The leaps that open a sweep.
    fn leaps(&self) -> u64 {
        u64::from(self.shape.temperatures == 1)
    }

    fn present_step(&self) -> Step {
        if self.state.count < self.leaps() { Step::Leap } else { self.kind() }
    }

    fn sweep_length(&self) -> u64 {
        let each = match self.kind() {
            Step::Slice => 1,
            Step::Scout => 8,
            _ => 3,
        };
        self.leaps() + each * self.shape.parameters as u64
    }

    fn usual_step(&self) -> StepSize {
        match self.shape.method {
            _ if self.settings.step > 0.0 => StepSize::new(self.settings.step),
            Move::Slice => StepSize::new(4.0),
            _ => StepSize::for_walk(self.shape.parameters),
        }
    }

    /// Makes the first scales into a covariance, and the reaches 1.
    pub(super) fn prepare_sweeps(&mut self) {
        let dim = self.shape.parameters;
        let Vectors { scale, rest, .. } = Vectors::of(self.vectors, dim);
        rest[..scale.len()].copy_from_slice(scale);
        let scale = values(scale, dim);
        Factor::diagonal(scale, self.correlations);
        scale.fill(1.0);
        self.state.step = self.usual_step();
    }

    pub(super) fn begin_sweep(&mut self) {
        self.state.phase = phase::MOVE;
        let Vectors { position, mut rest, .. } = self.named();
        let [_, origin] = deal(&mut rest, position.len());
        origin.copy_from_slice(position);
        self.propose();
    }

    /// Makes the walker's direction one unit of an axis.
    fn aim(&mut self, axis: usize) {
        let dim = self.shape.parameters;
        let direction = values(Vectors::of(self.vectors, dim).slope, dim);
        direction.fill(0.0);
        direction[axis % dim] = 1.0;
        if axis < dim {
            Factor::view(self.correlations, dim).colour(self.level, direction);
        }
    }

    /// The axis of the present step. A parameter's own comes `dim` after the covariance's.
    fn axis(&self) -> usize {
        let axes = if self.kind() == Step::Scout { 2 } else { 1 };
        self.state.count as usize % (axes * self.shape.parameters)
    }

    fn reach(&mut self, axis: usize) -> &mut f64 {
        let (dim, Vectors { scale, rest, .. }) = (self.shape.parameters, self.named());
        &mut if axis < dim { scale } else { rest }.as_flattened_mut()[axis % dim]
    }

    fn propose(&mut self) {
        let (level, dim, kind) = (self.level, self.shape.parameters, self.present_step());
        let (axis, step) = (self.axis(), self.state.step.get());
        let reach = *self.reach(axis);
        if matches!(kind, Step::Scout | Step::Slice) {
            self.aim(axis);
        }
        let Vectors { position, slope, trial, .. } = Vectors::of(self.vectors, dim);
        let [from, direction, to] = [position, slope, trial].map(|v| values(v, dim));
        let stream = &mut Stream::from_words(self.state.stream);
        match kind {
            Step::Leap => {
                let parameter = (self.chain.iterations % dim as u64) as usize;
                let longest = LONGEST_LEAP * self.ground.widths().as_flattened()[parameter];
                let signed = 2.0 * stream.uniform::<f64>() - 1.0;
                to.copy_from_slice(from);
                to[parameter] += (longest * exp2(-LEAP_OCTAVES * signed.abs())).copysign(signed);
            }
            Step::Scout => {
                let length = 2.0 * stream.uniform::<f64>() - 1.0;
                moves::along(from, direction, REACH * reach * length, to);
            }
            Step::Slice => {
                self.state.slice = Slice::begin(step, STEPS_OUT, stream);
                moves::along(from, direction, self.state.slice.offset(), to);
            }
            Step::Walk => {
                moves::walk(level, (Factor::view(self.correlations, dim), step), stream, from, to)
            }
            Step::Differential => {
                let (each, rungs) = (self.archived, self.shape.temperatures);
                let (a, b) = moves::two_others(stream, each * self.shape.chains);
                let [a, b] = [a, b].map(|point| {
                    let walker = point / each * rungs + self.index % rungs;
                    &self.windows[(walker * self.shape.window() + point % each) * dim..][..dim]
                });
                // Differences have twice the covariance that the step was tuned for.
                moves::differential(((a, b), step * sqrt(0.5)), stream, from, to);
            }
        }
        self.state.stream = stream.to_words();
    }

    /// Writes the next proposal that needs the model, rejecting those outside the prior unasked.
    /// It stops short of the sweep's last step, so that only a `tell` ends an iteration.
    pub(super) fn find_proposal(&mut self, x: &mut [f64]) {
        loop {
            let ground = self.ground;
            self.state.trial_prior = ground.place(self.named().trial, x);
            let last = match self.present_step() {
                Step::Slice => self.state.slice.effort().1 >= PATIENCE,
                _ => self.state.count + 1 >= self.sweep_length(),
            };
            if last || self.state.trial_prior > f64::NEG_INFINITY {
                return;
            }
            self.absorb_proposal(f64::NEG_INFINITY);
        }
    }

    pub(super) fn absorb_proposal(&mut self, log_likelihood: f64) {
        *self.failed += u64::from(log_likelihood.is_nan());
        let (dim, kind) = (self.shape.parameters, self.present_step());
        let score = Score { log_prior: self.state.trial_prior, loss: -log_likelihood };
        let log_ratio = self.potential().log_ratio(self.state.score, score);
        let adapting = self.stage() < Stage::Sample && self.settings.step == 0.0;
        let (accepted, chance) = if kind == Step::Slice {
            let mut slice = self.state.slice;
            let progress = self.random(|stream| slice.absorb(log_ratio, stream));
            self.state.slice = slice;
            if progress == Progress::Searching {
                let Vectors { position, slope, trial, .. } = self.named();
                let [from, direction, to] = [position, slope, trial].map(|v| values(v, dim));
                return moves::along(from, direction, slice.offset(), to);
            }
            let (widened, missed) = slice.effort();
            if adapting && widened + missed > 0 {
                self.state.step.adapt(widened as f64 / (widened + missed) as f64, 0.4);
            }
            (progress == Progress::Moved, f64::from(progress == Progress::Moved))
        } else {
            (self.random(|stream| moves::accept(log_ratio, stream)), moves::chance(log_ratio))
        };
        if accepted {
            self.adopt(score);
        }
        if kind == Step::Scout {
            // On a slope half of all steps are accepted, and that must make the reach grow.
            let reach = self.reach(self.axis());
            *reach = (*reach * if accepted { 2.0 } else { 0.7 }).clamp(1e-100, 1e100);
        } else if adapting && matches!(kind, Step::Walk | Step::Differential) {
            self.state.step.adapt(chance, self.settings.acceptance);
        }
        let (state, length) = (self.state.count + 1, self.sweep_length());
        (self.state.count, self.state.info.steps) = (state, state);
        if kind != Step::Leap {
            self.state.info.acceptance += chance / (length - self.leaps()) as f64;
        }
        if state < length {
            self.propose();
        } else {
            self.state.phase = phase::DONE;
        }
    }

    pub(super) fn tune_sweeps(&mut self, closing: bool, work: &mut [f64]) {
        if self.stage() >= Stage::Tune {
            return;
        }
        let (dim, vectors) = (self.shape.parameters, core::mem::take(&mut self.vectors));
        let Vectors { position, rest, .. } = Vectors::of(vectors, dim);
        let (mut position, origin) =
            (&*values(position, dim), values(&mut rest[panels(dim)..], dim));
        if let Some(memory) = self.next_memory() {
            memory.copy_from_slice(position);
        }
        if self.shape.temperatures > 1 {
            // As for NUTS, the change over a sweep has the shape of one mode.
            origin.iter_mut().zip(position).for_each(|(from, to)| *from = (to - *from) * sqrt(0.5));
            position = origin;
        }
        Spread::view(&mut self.correlations[Factor::values(dim)..], dim).add(position, 1.0);
        self.vectors = vectors;
        if closing && self.shape.metric != Metric::Unit {
            self.fit_covariance(work);
        }
    }

    /// Fits the window's covariance, padded by the steps that were being accepted. Without them a
    /// direction that a short window missed would collapse, and never be tried again.
    fn fit_covariance(&mut self, work: &mut [f64]) {
        let (level, dim, usual) = (self.level, self.shape.parameters, self.usual_step());
        let scouting = self.kind() == Step::Scout;
        let shortfall = if scouting { 1.0 } else { (self.state.step.get() / usual.get()).min(1.0) };
        let seen = (self.chain.iterations + 1 - self.chain.window[0]) as f64;
        // Light points far out add to the covariance without moving the mean.
        let (share, weight) = (dim as f64 / (dim as f64 + seen), 1e-6 * seen);
        for axis in 0..if scouting { 2 * dim } else { dim } {
            self.aim(axis);
            let reach = *self.reach(axis);
            let Vectors { slope, trial, .. } = Vectors::of(self.vectors, dim);
            let [direction, point] = [slope, trial].map(|v| values(v, dim));
            let mut spread = Spread::view(&mut self.correlations[Factor::values(dim)..], dim);
            let offset = shortfall * reach * sqrt(share * seen / weight);
            moves::along(spread.mean(), direction, offset, point);
            spread.add(point, weight);
        }
        let (factor, memory) = self.correlations.split_at_mut(Factor::values(dim));
        let mut spread = Spread::view(memory, dim);
        let shrink = if self.shape.metric == Metric::Diagonal { 1.0 } else { 1e-13 };
        let fitted = spread.factorise(level, shrink, work, factor);
        spread.clear();
        if fitted || self.stage() == Stage::Refine {
            values(self.named().scale, dim).fill(1.0);
            self.state.step = usual;
        }
    }
}
