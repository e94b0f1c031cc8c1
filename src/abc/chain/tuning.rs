//! Lowering the tolerances, and fitting the proposals.
//!
//! Each block pools the points that the chains leave, weighted by how long they stayed. When a pool
//! is full, the level falls to its median distance, and the proposal is fitted to what is left. The
//! chains so close in on every mode together, as a population would.

use super::block::{MOST_STEPS, Scratch, Stage};
use super::{AbcChains, Update};
use crate::Level;
use crate::moves::mixture::Sample;
use crate::rng::{Purpose, Stream};

/// A tolerance that is left to us stops falling once an acceptance costs this many simulations.
const DEAREST: f64 = 25.0;
/// It also stops after this many halvings, since without noise the cost never rises.
const MOST_FALLS: u64 = 30;
/// A chain is stranded once it has waited this many times as long as is usual.
const PATIENCE: f64 = 30.0;

impl Stage {
    /// Fixes the steps of a sweep by the counts so far, and starts them again.
    fn recount(&mut self, moves: f64) {
        let accepted = self.accepted.max(1) as f64;
        let steps = libm::ceil(moves * self.stepped as f64 / accepted) as u64;
        (self.steps, self.cost) = (steps.clamp(1, MOST_STEPS), self.tried as f64 / accepted);
        (self.stepped, self.tried, self.accepted) = (0, 0, 0);
    }

    /// Lowers the level, given the pool's distances in order.
    fn lower(&mut self, sorted: &[f64]) {
        // Among tied distances, the median may be the level itself.
        let below = sorted[..=sorted.len() / 2].iter().rfind(|&&distance| distance < self.level);
        let chosen = self.goal < 0.0 && (self.cost >= DEAREST || self.falls >= MOST_FALLS);
        match below {
            _ if chosen || self.settled > 0 || self.level <= self.goal => self.settled += 1,
            Some(&next) => (self.level, self.falls) = (next.max(self.goal), self.falls + 1),
            None => self.settled += u64::from(self.goal < 0.0),
        }
    }
}

impl AbcChains<'_> {
    /// Fits each walk's first proposal to the prior.
    pub(super) fn first_proposals(&mut self, level: Level, scratch: &mut Scratch<'_>) {
        let stream = &mut Stream::keyed(self.parts.batch[0].seed, Purpose::AbcChain, u64::MAX);
        for block in 0..self.shape.blocks {
            let stage = self.parts.stages[block];
            if stage.is(Update::Walk) {
                for index in 0..self.shape.pool() {
                    self.draw_from_prior(level, stream, scratch);
                    let pool = &mut self.parts.pool[self.shape.pool() * stage.members().start..];
                    gather(&self.parts.members[stage.members()], scratch.w, pool, index);
                    self.parts.pool_weights[block * self.shape.pool() + index] = 1.0;
                }
                self.refit(level, block, self.shape.pool(), scratch);
            }
        }
    }

    /// Pools the point that a chain is leaving after this many steps.
    pub(super) fn remember(&mut self, chain: usize, stay: u64) {
        if self.parts.state[0].tuning == 0 || self.is_scaling() {
            return;
        }
        let (stage, shape, parts) = (self.stage(), self.shape, &mut self.parts);
        let (block, index) = (parts.state[0].block as usize, stage.pooled as usize);
        let distance = parts.distances[chain * shape.blocks + block];
        if distance == f64::MAX || index == shape.pool() {
            return;
        }
        let pool = &mut parts.pool[shape.pool() * stage.members().start..];
        gather(
            &parts.members[stage.members()],
            &parts.working[chain * shape.parameters..],
            pool,
            index,
        );
        parts.pool_distances[block * shape.pool() + index] = distance;
        parts.pool_weights[block * shape.pool() + index] = stay as f64;
        parts.stages[block].pooled += 1;
    }

    /// A tolerance can fall while a chain's other parameters leave it no way to match. Until its
    /// draws begin, one that has waited far too long takes the place of the least delayed chain.
    pub(super) fn rescue(&mut self, chain: usize) {
        let (stage, shape, parts) = (self.stage(), self.shape, &mut self.parts);
        let waited = |at: usize| match parts.chains[at].seeking {
            0 => parts.stays[at * shape.blocks + parts.chains[at].block as usize],
            _ => u64::MAX,
        };
        let patience = PATIENCE * (stage.cost + stage.steps as f64 + 4.0);
        let early = parts.chains[chain].sweeps < parts.state[0].warmup.max(1);
        if !early || parts.chains[chain].seeking != 0 || (waited(chain) as f64) < patience {
            return;
        }
        let donor = (0..shape.chains).min_by_key(|&at| waited(at)).unwrap_or(chain);
        for values in [&mut *parts.points, parts.working, parts.latents, parts.distances] {
            let width = values.len() / shape.chains;
            values.copy_within(donor * width..(donor + 1) * width, chain * width);
        }
        parts.stays[chain * shape.blocks..][..shape.blocks].fill(0);
        self.next_block(chain);
    }

    pub(super) fn tune(&mut self, level: Level, scratch: &mut Scratch<'_>) {
        let state = self.parts.state[0];
        if self.stage().pooled as usize == self.shape.pool() {
            self.end_stage(level, state.block as usize, scratch);
        }
        let ready = self.parts.stages.iter().all(|stage| !stage.simulates() || stage.settled > 1);
        // A tolerance that takes a third of the budget to approach leaves too little to sample at.
        let late = state.simulations > state.budget / 3
            && self
                .parts
                .stages
                .iter()
                .all(|stage| !stage.simulates() || stage.level < f64::MAX || stage.pooled > 0);
        if state.tuning != 0 && (ready || late) {
            self.parts.state[0].tuning = 0;
            for stage in self.parts.stages.iter_mut().filter(|stage| stage.accepted >= 16) {
                stage.recount(state.moves);
            }
        }
    }

    fn end_stage(&mut self, level: Level, block: usize, scratch: &mut Scratch<'_>) {
        let (count, parts) = (self.shape.pool(), &mut self.parts);
        let (stage, own) = (&mut parts.stages[block], block * count..(block + 1) * count);
        let (distances, weights) =
            (&mut parts.pool_distances[own.clone()], &mut parts.pool_weights[own]);
        scratch.sorted.copy_from_slice(distances);
        scratch.sorted.sort_unstable_by(f64::total_cmp);
        stage.recount(parts.state[0].moves);
        stage.lower(scratch.sorted);
        let (dim, mut kept) = (stage.members().len(), 0);
        let pool = &mut parts.pool[count * stage.members().start..];
        for index in 0..count {
            if distances[index] <= stage.level {
                pool.copy_within(index * dim..(index + 1) * dim, kept * dim);
                (distances[kept], weights[kept], kept) =
                    (distances[index], weights[index], kept + 1);
            }
        }
        // Those that a fall leaves are the start of the next pool. Dearer steps will outweigh them.
        stage.pooled = if kept <= count / 2 + 1 { kept as u64 } else { 0 };
        if stage.is(Update::Walk) {
            self.refit(level, block, kept, scratch);
        }
    }

    /// Too few different points leave the proposal as it was.
    fn refit(&mut self, level: Level, block: usize, points: usize, scratch: &mut Scratch<'_>) {
        let (count, parts) = (self.shape.pool(), &mut self.parts);
        let (start, dim) =
            (parts.stages[block].members().start, parts.stages[block].members().len());
        let (size, weights) = (self.shape.mixture(dim), &parts.pool_weights[block * count..]);
        let sample = Sample { points: &parts.pool[count * start..], dim, weights };
        let out = &mut parts.mixtures[start * self.shape.stride()..][..size.values()];
        if !size.fit(level, sample, 0..points, scratch.fit, out) && out[0] == 0.0 {
            size.unit(level, &sample.points[..dim], scratch.fit, out);
        }
    }
}

/// Writes a point's members as one column of a pool.
fn gather(members: &[u32], point: &[f64], pool: &mut [f64], index: usize) {
    let column = &mut pool[index * members.len()..];
    column.iter_mut().zip(members).for_each(|(to, &member)| *to = point[member as usize]);
}
