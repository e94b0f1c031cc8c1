//! Candidates as the ends of Markov chains that start from the anchors.
//!
//! Four moves take turns, and each leaves the uniform law on the region as it is: a slice along an
//! axis of the nearest ellipsoid, within that ellipsoid's cell; a slice along the difference of two
//! anchors from one cluster; a slice along a parameter's curve, if any is bent; and a jump to the
//! matching place in another ellipsoid. Without jumps each mode would keep its own points, and its
//! weight would drift at random.

use super::block::MAX_COUNT;
use super::bound::{Bound, in_cube};
use super::{Nested, Shape, bends};
use crate::Level;
use crate::memory::plain_record;
use crate::moves::{Progress, Slice, accept, along};
use crate::rng::Stream;

/// A slice's bracket, in standard deviations. It is three times a ball's usual chord, which costs
/// fewer calls than stepping out.
const WIDTH: f64 = 10.0;

const IDLE: u64 = 0;
const AXIS: u64 = 1;
const DIFFERENCE: u64 = 2;
const JUMP: u64 = 3;
const CURVE: u64 = 4;

plain_record! {
    pub(super) struct Chain {
        /// The move that is under way.
        kind: u64,
        /// The slices begun, and the jumps tried.
        slices: u64,
        jumps: u64,
        /// The last axis taken.
        axis: u64,
        /// The parameter whose curve was last taken.
        curve: u64,
        cell: u64,
        /// The log-likelihood at its position: −∞ until it has moved.
        height: f64,
        slice: Slice,
    }
}

impl Chain {
    pub fn is_valid(self, shape: Shape) -> bool {
        self.kind <= CURVE
            && self.slices.max(self.jumps) < MAX_COUNT
            && self.axis.max(self.curve) < shape.dim as u64
            && self.height < f64::INFINITY
            && self.slice.is_valid()
    }

    /// Takes whether the trial point is in the region, and says whether the chain moves there.
    fn absorb(&mut self, inside: bool, stream: &mut Stream) -> bool {
        let progress = match (self.kind, inside) {
            (JUMP, true) => Progress::Moved,
            (JUMP, false) => Progress::Stayed,
            _ => self.slice.absorb(if inside { 0.0 } else { f64::NEG_INFINITY }, stream),
        };
        self.kind = if progress == Progress::Searching { self.kind } else { IDLE };
        progress == Progress::Moved
    }
}

/// What every chain of a round shares.
struct Terrain<'a> {
    bound: Bound<'a>,
    anchors: &'a [f64],
    ends: &'a [u32],
    curves: &'a [f64],
    steps: u64,
    work: &'a mut [f64],
}

impl Terrain<'_> {
    /// Writes a chain's next point that needs a likelihood, unless it has finished.
    fn propose(
        &mut self,
        chain: &mut Chain,
        (position, direction): (&[f64], &mut [f64]),
        trial: &mut [f64],
        stream: &mut Stream,
    ) -> bool {
        loop {
            if chain.kind == IDLE {
                if chain.slices >= self.steps {
                    return false;
                }
                if self.bound.count > 1 && chain.jumps <= chain.slices / 2 {
                    chain.jumps = chain.slices / 2 + 1;
                    if self.jump((position, chain.cell as usize), trial, stream) {
                        chain.kind = JUMP;
                        return true;
                    }
                }
                self.begin_slice(chain, position, direction, stream);
            }
            let cell = chain.cell as usize;
            let offset = chain.slice.offset();
            match chain.kind {
                CURVE => bends::follow(self.curves, chain.curve as usize, position, offset, trial),
                _ => along(position, direction, offset, trial),
            }
            if in_cube(trial)
                && (chain.kind != AXIS || self.bound.cell(trial, cell, self.work) == cell)
            {
                return true;
            }
            chain.absorb(false, stream);
        }
    }

    /// Proposes a jump, and makes every test of it but the likelihood's.
    fn jump(
        &mut self,
        (position, guess): (&[f64], usize),
        trial: &mut [f64],
        stream: &mut Stream,
    ) -> bool {
        let (bound, cell) = (self.bound, self.bound.cell(position, guess, self.work));
        let other = (cell + 1 + stream.below(bound.count - 1)) % bound.count;
        let (from, to) = (bound.ellipsoid(cell), bound.ellipsoid(other));
        trial.copy_from_slice(from.factor.whiten(bound.level, (position, from.centre), self.work));
        to.place(bound.level, trial);
        in_cube(trial)
            && accept(to.factor.log_volume() - from.factor.log_volume(), stream)
            && bound.cell(trial, other, self.work) == other
    }

    fn begin_slice(
        &mut self,
        chain: &mut Chain,
        position: &[f64],
        direction: &mut [f64],
        stream: &mut Stream,
    ) {
        let (bound, dim) = (self.bound, self.bound.dim);
        chain.slices += 1;
        if bound.count > 0 && chain.slices % 2 == 1 {
            let cell = bound.cell(position, chain.cell as usize, self.work);
            (chain.kind, chain.cell, chain.axis) =
                (AXIS, cell as u64, (chain.axis + 1) % dim as u64);
            direction.fill(0.0);
            direction[chain.axis as usize] = 1.0;
            bound.ellipsoid(cell).factor.colour(bound.level, direction);
        } else if chain.slices % 4 == 2
            && let Some(curve) = bends::next(self.curves, dim, chain.curve as usize)
        {
            (chain.kind, chain.curve) = (CURVE, curve as u64);
        } else {
            let (live, ends) = (self.anchors.len() / dim, &self.ends[..bound.count]);
            let first = stream.below(live);
            let ends = ends.iter().map(|&end| live.min(end as usize));
            let start = ends.clone().filter(|&end| end <= first).max().unwrap_or(0);
            let size = ends.filter(|&end| end > first).min().unwrap_or(live) - start;
            let (start, size) = if size > 1 { (start, size) } else { (0, live) };
            let second = start + (first - start + 1 + stream.below(size - 1)) % size;
            let gaps = self.anchors[first * dim..].iter().zip(&self.anchors[second * dim..]);
            let scale = libm::sqrt(0.5 / dim as f64);
            direction.iter_mut().zip(gaps).for_each(|(to, (a, b))| *to = scale * (a - b));
            chain.kind = DIFFERENCE;
        }
        chain.slice = Slice::begin(WIDTH, 0, stream);
    }
}

impl Nested<'_> {
    /// Starts a round of chains. They finish together, so that quick ones are not favoured.
    pub(super) fn start_chains(&mut self, stream: &mut Stream) {
        let (Shape { dim, live, .. }, parts) = (self.shape, &mut self.parts);
        let guides = self.shape.guides();
        for (chain, position) in parts.chains.iter_mut().zip(parts.positions.chunks_exact_mut(dim))
        {
            position.copy_from_slice(
                &parts.anchors[(guides + stream.below(live - guides)) * dim..][..dim],
            );
            let axis = stream.below(dim) as u64;
            *chain = Chain { axis, curve: axis, height: f64::NEG_INFINITY, ..Chain::default() };
        }
    }

    /// The chains that await a likelihood.
    pub(super) fn moving(&self) -> usize {
        self.parts.chains.iter().filter(|chain| chain.kind != IDLE).count()
    }

    /// Writes a trial for each unfinished chain. If there is none, it offers their ends.
    pub(super) fn propose_moves(&mut self, level: Level, work: &mut [f64], stream: &mut Stream) {
        let (dim, parts, mut count) = (self.shape.dim, &mut self.parts, 0);
        let (steps, ellipsoids) = (parts.state[0].steps, parts.state[0].ellipsoids as usize);
        let bound = Bound { level, dim, count: ellipsoids, memory: parts.bound };
        let mut terrain = Terrain {
            bound,
            anchors: &parts.anchors[..self.shape.guides() * dim],
            ends: parts.ends,
            curves: parts.curves,
            steps,
            work,
        };
        let lines = parts.positions.chunks_exact(dim).zip(parts.directions.chunks_exact_mut(dim));
        for (chain, line) in parts.chains.iter_mut().zip(lines) {
            let trial = &mut parts.trials[count * dim..][..dim];
            count += usize::from(terrain.propose(chain, line, trial, stream));
        }
        if count == 0 {
            self.offer_chains(stream);
        }
    }

    /// Gives the first `count` unfinished chains their answers.
    pub(super) fn absorb_moves(&mut self, count: usize, stream: &mut Stream) {
        let (dim, parts) = (self.shape.dim, &mut self.parts);
        let chains = parts.chains.iter_mut().zip(parts.positions.chunks_exact_mut(dim));
        let answers = parts.outputs[..count].iter().zip(parts.trials.chunks_exact(dim));
        for ((chain, position), (&height, trial)) in
            chains.filter(|(chain, _)| chain.kind != IDLE).zip(answers)
        {
            if chain.absorb(height >= parts.state[0].cut, stream) {
                chain.height = height;
                position.copy_from_slice(trial);
            }
        }
        parts.state[0].slice_calls += count as u64;
    }

    /// Offers the ends of a finished round. A chain that never moved is only a copy of an anchor,
    /// and counts as a point on the floor, so that a region with no room to move in is used up.
    fn offer_chains(&mut self, stream: &mut Stream) {
        self.parts.trials.copy_from_slice(self.parts.positions);
        for index in 0..self.shape.batch {
            let height = self.parts.chains[index].height;
            self.offer(
                index,
                if height.is_finite() { height } else { self.parts.tally[0].floor },
                stream,
            );
        }
    }
}
