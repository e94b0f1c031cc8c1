//! The No-U-Turn sampler (Hoffman and Gelman, 2014), in its multinomial form (Betancourt, 2017).
//!
//! The trajectory doubles until it turns back on itself. In place of recursion there is a stack
//! with a span for each finished subtree, so memory is depth × dimension. Momenta are whitened,
//! which makes the kinetic energy and the U-turn checks plain inner products.

mod metric;
mod vectors;

pub(crate) use metric::{GROUP, Whitening};
pub(crate) use vectors::{Vector, copy, deal, each_part};

use crate::Level;
use crate::memory::plain_record;
use crate::rng::Stream;
use crate::simd::{Lanes, Scalar, dispatch, exp};
use vectors::{join, open_span, pair};

/// A rise in energy beyond this is a divergence.
const DIVERGENCE: f64 = 1000.0;
/// Keeps weights finite. A chain that has reached its target never loses so much energy.
const LARGEST_FALL: f64 = 600.0;

plain_record! {
    /// A trajectory in progress.
    pub(crate) struct Tree {
        /// Doublings finished.
        pub depth: u64,
        /// Points so far in the doubling under way.
        pub leaves: u64,
        /// Bit `k` is the direction of doubling `k`.
        directions: u64,
        /// Negative when going back in time.
        step: f64,
        first_kinetic: f64,
        /// The weight of the finished doublings, with the start as 1.
        weight: f64,
        new_weight: f64,
        /// The next candidate is the point that takes `new_weight` past this.
        threshold: f64,
        /// The sum over points of their chance of acceptance.
        acceptance: f64,
        /// The largest finite rise in energy.
        pub worst: f64,
    }
}

impl Tree {
    /// Whether a file may hold it.
    pub fn is_valid(&self, max_depth: u64, growing: bool) -> bool {
        self.depth <= max_depth - u64::from(growing)
            && self.leaves <= (1 << self.depth) - u64::from(growing)
    }

    /// Leapfrog steps taken.
    pub fn steps(&self) -> u64 {
        (1 << self.depth) - 1 + self.leaves
    }

    /// The mean chance of acceptance, by which the step is tuned.
    pub fn acceptance(&self) -> f64 {
        self.acceptance / self.steps() as f64
    }
}

/// Why a trajectory stopped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    /// It turned back, or reached the greatest depth.
    Finished,
    Diverged,
}

/// What the caller, who holds the points, must do after a step, in this order.
#[derive(Clone, Copy)]
pub(crate) struct Orders {
    /// Make the newest point the candidate.
    pub nominate: bool,
    /// Make the candidate the chain's state.
    pub promote: bool,
    pub stop: Option<Stop>,
}

/// One chain's trajectory, in its memory.
pub(crate) struct Nuts<'m> {
    pub tree: &'m mut Tree,
    pub whitening: Whitening<'m>,
    /// The growing end, whose log density is wanted next.
    pub position: &'m mut Vector,
    /// [`Nuts::vectors`] of them.
    pub memory: &'m mut Vector,
}

impl Nuts<'_> {
    /// The momentum and force at the growing end, a spare, the other end, and the stack.
    pub const fn vectors(max_depth: usize) -> usize {
        6 + 3 * (max_depth + 1)
    }

    /// Starts from a point of `dim` values, where the log density has this gradient, and takes the first step.
    pub fn begin(
        &mut self,
        level: Level,
        stream: &mut Stream,
        step: f64,
        (start, gradient): (&Vector, &Vector),
        dim: usize,
    ) {
        let width = start.len();
        let (momentum, padding) = self.memory[..width].as_flattened_mut().split_at_mut(dim);
        stream.normals(level, momentum);
        // The metric's directions spread a failed gradient's NaN to the padding, where it would stay.
        padding.fill(0.0);
        let directions = stream.word();
        let step = if directions & 1 == 0 { step } else { -step };
        *self.tree = Tree { directions, step, weight: 1.0, ..Tree::default() };
        dispatch!(level, f64, |zero| {
            let mut memory = &mut *self.memory;
            let [momentum, force, spare, far_position, far_momentum, far_force] =
                deal(&mut memory, width);
            self.tree.first_kinetic =
                self.whitening.kick(zero, (0.0, gradient), [momentum, force, spare]);
            copy(zero, start, self.position);
            copy(zero, start, far_position);
            copy(zero, momentum, far_momentum);
            copy(zero, force, far_force);
            open_span(zero, momentum, memory);
            self.leap(zero);
        });
    }

    /// Takes in the gradient at `position`, and how far the log density there is above the start's.
    /// Changes of energy within `slack` count as none, which is for warm-up alone.
    #[inline(always)]
    pub fn absorb<V: Lanes<f64>>(
        &mut self,
        zero: V,
        stream: &mut Stream,
        (gain, gradient): (f64, &Vector),
        (max_depth, slack): (u64, f64),
    ) -> Orders {
        let (tree, width, mut stack) = (&mut *self.tree, self.position.len(), &mut *self.memory);
        let [momentum, force, spare, _, _, _] = deal(&mut stack, width);
        let kinetic =
            self.whitening.kick(zero, (0.5 * tree.step, gradient), [momentum, force, spare]);
        let fall = gain + (tree.first_kinetic - kinetic);
        let fall = if fall.abs() < slack { 0.0 } else { fall };
        if fall < -tree.worst && fall.is_finite() {
            tree.worst = -fall;
        }
        let mut orders = Orders { nominate: false, promote: false, stop: None };
        let (mut top, merges) = (tree.leaves.count_ones() as usize, tree.leaves.trailing_ones());
        tree.leaves += 1;
        if fall.is_nan() || fall < -DIVERGENCE {
            return Orders { stop: Some(Stop::Diverged), ..orders };
        }

        // In line, this overlaps with the checks for a U-turn.
        let weight = exp(Scalar(fall.min(LARGEST_FALL))).0;
        let span = 3 * width;
        let mut turned = false;
        if merges == 0 {
            open_span(zero, momentum, &mut stack[(top + 1) * span..]);
        } else {
            turned = pair(zero, &mut stack[top * span..], momentum);
            for _ in 1..merges {
                top -= 1;
                turned |= join(zero, &mut stack[top * span..], width);
            }
        }
        let whole = tree.leaves >> tree.depth != 0;
        tree.acceptance += weight.min(1.0);
        if turned {
            return Orders { stop: Some(Stop::Finished), ..orders };
        }

        // A candidate survives from weight W to W' with chance W / W', so one draw decides it.
        tree.new_weight += weight;
        orders.nominate = tree.new_weight > tree.threshold;
        if orders.nominate && !whole {
            tree.threshold = tree.new_weight / stream.uniform::<f64>();
        }
        if whole {
            // Favouring the new half moves the chain further than drawing from the whole.
            orders.promote = tree.new_weight >= tree.weight
                || tree.new_weight > tree.weight * stream.uniform::<f64>();
            tree.weight += tree.new_weight;
            (tree.depth, tree.leaves, tree.new_weight, tree.threshold) =
                (tree.depth + 1, 0, 0.0, 0.0);
            if join(zero, stack, width) || tree.depth >= max_depth {
                orders.stop = Some(Stop::Finished);
            }
        }
        orders
    }

    /// Takes the next step without growing the tree, which is then of no further use.
    pub fn coast(&mut self, level: Level, gradient: &Vector) {
        dispatch!(level, f64, |zero| {
            let [momentum, force, spare] = deal(&mut &mut *self.memory, gradient.len());
            self.whitening.kick(zero, (0.5 * self.tree.step, gradient), [momentum, force, spare]);
            self.leap(zero);
        });
    }

    /// Moves `position` on by a leapfrog step, whose last half [`Self::absorb`] takes.
    #[inline(always)]
    pub fn leap<V: Lanes<f64>>(&mut self, zero: V) {
        let (tree, mut memory) = (&mut *self.tree, &mut *self.memory);
        let [momentum, force, spare, far_position, far_momentum, far_force, first, last] =
            deal(&mut memory, self.position.len());
        if (tree.directions >> tree.depth & 1 != 0) != tree.step.is_sign_negative() {
            tree.step = -tree.step;
            self.position.swap_with_slice(far_position);
            momentum.swap_with_slice(far_momentum);
            force.swap_with_slice(far_force);
            first.swap_with_slice(last);
        }
        self.whitening.kick_and_drift(zero, (tree.step, force), [momentum, spare], self.position);
    }
}
