//! One chain at one temperature: its state, and the steps that every move shares.

mod differences;
mod directions;
mod ground;
mod hamiltonian;
mod start;
mod sweep;
mod tuning;

pub(super) use ground::Ground;
pub(super) use start::TRIES;

use super::block::{Chain, Settings};
use super::schedule::Stage;
use super::{DrawInfo, Shape};
use crate::Level;
use crate::linalg::panels;
use crate::memory::plain_record;
use crate::moves::nuts::{Nuts, Tree, Vector, deal};
use crate::moves::{Factor, Slice, StepSize};
use crate::rng::Stream;
use crate::target::{Potential, Score};

/// What a walker's next answer is for.
pub(super) mod phase {
    /// It has asked nothing yet.
    pub const NEW: u64 = 0;
    /// A first point with any density.
    pub const SEEK: u64 = 1;
    /// A point nearer the prior's centre, in case the first is absurd.
    pub const RETREAT: u64 = 2;
    /// It has a start, and waits for the other temperatures.
    pub const READY: u64 = 3;
    /// The differences at its own point, for a trajectory's first step.
    pub const REFRESH: u64 = 4;
    /// A step of its move.
    pub const MOVE: u64 = 5;
    /// A draw from the prior, which is the move of the hottest walker.
    pub const DRAW: u64 = 6;
    /// It has finished an iteration, and waits for the other temperatures.
    pub const DONE: u64 = 7;
    /// It found no start.
    pub const LOST: u64 = 8;
}

plain_record! {
    pub(in crate::mcmc) struct State {
        pub phase: u64,
        /// Runs that it has in the open batch.
        pub asked: u64,
        pub stream: [u64; 3],
        /// Starts tried, or the steps of this sweep or climb.
        pub count: u64,
        /// Whether its point has changed in this iteration.
        pub moved: u64,
        /// Whether its point was at the prior more lately than at the posterior.
        pub from_prior: u64,
        /// Groups of directions in the metric.
        pub groups: u64,
        /// Points remembered from this window, and the most from any.
        pub remembered: u64,
        pub archived: u64,
        /// Whether a trajectory has run its course since the last that only climbed.
        pub arrived: u64,
        /// The greatest depth of its next tree, in warm-up.
        pub depth_limit: u64,
        /// Trajectories of warm-up that came near to diverging.
        pub scares: f64,
        pub score: Score,
        pub candidate: Score,
        /// The score where the trajectory began.
        pub origin: Score,
        /// The log prior of the point asked for; for NUTS, only the curved priors' part.
        pub trial_prior: f64,
        /// What the log-likelihood is multiplied by.
        pub power: f64,
        /// Its place on the ladder, from 1 at the posterior to 0 at the prior.
        pub height: f64,
        /// The sum of the chances that a swap with the next hotter walker is refused.
        pub refusals: f64,
        pub step: StepSize,
        /// The number of tuned steps, and the sum of their logarithms.
        pub tuned: [f64; 2],
        pub info: DrawInfo,
        pub tree: Tree,
        pub slice: Slice,
    }
}

impl State {
    pub fn is_valid(self, shape: Shape) -> bool {
        self.phase <= phase::LOST
            && (self.phase != phase::REFRESH || shape.by_differences())
            && self.asked <= (shape.runs() / shape.walkers()) as u64
            && self.count < 1 << 32
            && self.groups <= shape.groups() as u64
            && self.remembered.max(self.archived) <= shape.window() as u64
            && self.step.is_valid()
            && self.slice.is_valid()
            && self.tree.is_valid(shape.max_depth as u64, self.phase == phase::MOVE)
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.phase, phase::READY | phase::DONE | phase::LOST)
    }
}

/// The vectors that each walker has. The first two go with its point when temperatures swap.
#[inline(always)]
pub(super) const fn vectors(shape: Shape) -> usize {
    if shape.is_nuts() { 12 + Nuts::vectors(shape.max_depth) } else { 6 }
}

/// The scratch that fitting a metric takes.
#[inline(always)]
pub(super) const fn fit_words(shape: Shape) -> usize {
    match shape.is_nuts() {
        true => directions::words(shape),
        false => Factor::work_values(shape.parameters),
    }
}

/// A walker in its memory. Positions are on the real line for NUTS, and otherwise in the prior's
/// working coordinates.
pub(super) struct Walker<'w> {
    pub level: Level,
    pub shape: &'w Shape,
    pub settings: &'w Settings,
    pub ground: Ground<'w>,
    pub chain: &'w mut Chain,
    pub index: usize,
    pub state: &'w mut State,
    pub vectors: &'w mut Vector,
    pub correlations: &'w mut [f64],
    /// Those of every walker.
    pub windows: &'w mut [f64],
    /// The points that every chain has in its window at this temperature.
    pub archived: usize,
    pub failed: &'w mut u64,
}

/// A walker's vectors by name.
struct Vectors<'v> {
    position: &'v mut Vector,
    /// The gradient of the log-likelihood there; for a gradient-free move, its direction.
    slope: &'v mut Vector,
    /// The point asked for.
    trial: &'v mut Vector,
    scale: &'v mut Vector,
    /// Those that depend on the move.
    rest: &'v mut Vector,
}

impl<'v> Vectors<'v> {
    #[inline(always)]
    fn of(mut rest: &'v mut Vector, dim: usize) -> Self {
        let [position, slope, trial, scale] = deal(&mut rest, panels(dim));
        Self { position, slope, trial, scale, rest }
    }
}

/// The values of a vector, without its padding.
#[inline(always)]
fn values(vector: &mut Vector, dim: usize) -> &mut [f64] {
    &mut vector.as_flattened_mut()[..dim]
}

impl Walker<'_> {
    #[inline(always)]
    fn named(&mut self) -> Vectors<'_> {
        Vectors::of(self.vectors, self.shape.parameters)
    }

    #[inline(always)]
    fn stage(&self) -> Stage {
        self.settings.stage(self.chain)
    }

    #[inline(always)]
    fn potential(&self) -> Potential {
        Potential::Tempered(self.state.power)
    }

    /// Lends the walker's stream.
    #[inline(always)]
    pub fn random<R>(&mut self, draw: impl FnOnce(&mut Stream) -> R) -> R {
        let mut stream = Stream::from_words(self.state.stream);
        let result = draw(&mut stream);
        self.state.stream = stream.to_words();
        result
    }

    fn is_hottest(&self) -> bool {
        self.shape.temperatures > 1 && self.state.height == 0.0
    }

    /// Writes its point in the user's units.
    pub fn locate(&mut self, x: &mut [f64]) {
        let ground = self.ground;
        ground.place(self.named().position, x);
    }

    /// Starts an iteration.
    pub fn begin(&mut self) {
        let first = self.state.phase == phase::READY;
        (self.state.moved, self.state.count, self.state.info) = (0, 0, DrawInfo::default());
        if self.is_hottest() {
            self.state.phase = phase::DRAW;
            self.draw_from_prior();
        } else if !self.shape.is_nuts() {
            self.begin_sweep();
        } else if self.shape.by_differences() && (first || self.shape.temperatures > 1) {
            // A swapped point's differences were taken with another walker's steps.
            self.state.phase = phase::REFRESH;
            let Vectors { position, trial, .. } = self.named();
            trial.copy_from_slice(position);
        } else {
            self.begin_trajectory();
        }
    }

    /// Writes the points that it needs at the front of `inputs`, and returns their number.
    #[inline(always)]
    pub fn ask(&mut self, inputs: &mut [f64]) -> usize {
        let (dim, ground) = (self.shape.parameters, self.ground);
        let moving = matches!(self.state.phase, phase::REFRESH | phase::MOVE);
        if moving && !self.shape.is_nuts() {
            self.find_proposal(&mut inputs[..dim]);
        } else {
            if moving && self.state.arrived == 0 && self.stage() < Stage::Refine {
                self.restrain();
            }
            self.state.trial_prior = ground.place(self.named().trial, &mut inputs[..dim]);
        }
        // The model never sees a point outside the prior. It gets the walker's own, to no effect.
        if self.state.trial_prior == f64::NEG_INFINITY {
            self.locate(&mut inputs[..dim]);
        } else if moving && self.shape.by_differences() {
            return self.surround(inputs);
        }
        1
    }

    /// Takes in the answers to [`Self::ask`].
    #[inline(always)]
    pub fn absorb(&mut self, answers: &[f64]) {
        match self.state.phase {
            phase::MOVE if self.shape.is_nuts() => self.absorb_step(answers),
            phase::MOVE => self.absorb_proposal(answers[0]),
            _ => self.absorb_point(answers),
        }
    }

    /// Adapts to the iteration that has just ended, and to the window if that has too.
    pub fn adapt(&mut self, scratch: &mut [u64]) {
        let closing = self.chain.iterations + 1 == self.chain.window[1];
        if self.is_hottest() {
            return;
        } else if self.shape.is_nuts() {
            self.tune_trajectories(closing, scratch);
        } else {
            self.tune_sweeps(closing, bytemuck::cast_slice_mut(scratch));
        }
        self.state.archived = self.state.archived.max(self.state.remembered);
        if closing {
            self.state.remembered = 0;
        }
    }
}
