//! Taking in a batch's answers, and moving the chains on.

use super::block::Scratch;
use super::{AbcChains, Update};
use crate::abc::{Distance, GAVE_UP};
use crate::protocol::Ending;
use crate::target::Prior;
use crate::{Level, Result};

impl AbcChains<'_> {
    pub(super) fn absorb(
        &mut self,
        level: Level,
        size: usize,
        scratch: &mut Scratch<'_>,
    ) -> Result<()> {
        if self.parts.state[0].conditional != 0 {
            self.absorb_draws(size, scratch);
        } else {
            self.absorb_runs(level, size)?;
            self.tune(level, scratch);
        }
        self.end_if_done();
        Ok(())
    }

    /// An exact draw is taken at once. Proposals become the next batch.
    fn absorb_draws(&mut self, size: usize, scratch: &mut Scratch<'_>) {
        let (stage, dim, mut sound) = (self.stage(), self.shape.parameters, 0);
        for slot in 0..size {
            let (chain, parts) = (self.parts.slots[slot][0] as usize, &mut self.parts);
            scratch.x.copy_from_slice(&parts.points[chain * dim..][..dim]);
            for member in parts.members[stage.members()].iter().map(|&member| member as usize) {
                scratch.x[member] = parts.outputs[slot * dim + member];
            }
            let prior = Prior::view(parts.prior);
            if !prior.is_interior(scratch.x) {
                parts.state[0].failed_draws += 1;
                continue;
            }
            prior.user_to_working(scratch.x, scratch.w);
            self.stay(chain, sound, false);
            self.replace(sound, stage.members(), scratch);
            if stage.simulates() {
                sound += 1;
            } else {
                self.move_to(chain, sound);
                self.next_block(chain);
            }
        }
        self.parts.state[0].pending = sound as u64;
    }

    /// A run's distance: NaN if it failed, and +∞ if it gave up. Both are counted.
    fn measure(&mut self, level: Level, distance: Distance, slot: usize) -> f64 {
        let (own, width, parts) = (self.stage().summaries(), self.task().2, &mut self.parts);
        let (output, mut found) = (&parts.outputs[slot * width..][..width], [f64::INFINITY]);
        if output[0] != GAVE_UP {
            let against = (&parts.observed[own.clone()], &parts.scale[own.clone()]);
            distance.judge(level, against, &output[own], &mut found);
        }
        let sound = output[self.shape.summaries..].iter().all(|latent| latent.is_finite());
        let found = if found[0].is_finite() && !sound { f64::NAN } else { found[0] };
        parts.state[0].failed += u64::from(found.is_nan());
        parts.state[0].gave_up += u64::from(found == f64::INFINITY);
        found
    }

    fn absorb_runs(&mut self, level: Level, size: usize) -> Result<()> {
        let (stage, state) = (self.stage(), self.parts.state[0]);
        let (distance, block) = (Distance::from_code(state.distance as i64)?, state.block as usize);
        self.parts.state[0].simulations += size as u64;
        let mut slot = 0;
        while slot < size {
            let (chain, mut taken) = (self.parts.slots[slot][0] as usize, None);
            let limit = if self.parts.chains[chain].seeking != 0 { f64::MAX } else { stage.level };
            while slot < size && self.parts.slots[slot][0] as usize == chain {
                let found = self.measure(level, distance, slot);
                if taken.is_none() {
                    self.parts.stages[block].tried += 1;
                    taken = (found <= limit).then_some((slot, found));
                }
                slot += 1;
            }
            match taken {
                Some((slot, found)) => self.take(chain, slot, found),
                None => self.pass(chain, self.parts.chains[chain].planned),
            }
        }
        Ok(())
    }

    fn move_to(&mut self, chain: usize, slot: usize) {
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        parts.points[chain * dim..][..dim].copy_from_slice(&parts.inputs[slot * dim..][..dim]);
        parts.working[chain * dim..][..dim].copy_from_slice(&parts.trials[slot * dim..][..dim]);
    }

    /// Accepts a run.
    fn take(&mut self, chain: usize, slot: usize, distance: f64) {
        let (shape, block, steps) =
            (self.shape, self.parts.state[0].block as usize, self.parts.slots[slot][1]);
        let (at, inside) = (chain * shape.blocks + block, self.is_inside(chain));
        if inside {
            self.remember(chain, self.parts.stays[at] + steps);
        }
        self.move_to(chain, slot);
        let (width, parts) = (shape.summaries + shape.latents, &mut self.parts);
        let latents = &parts.outputs[slot * width..][shape.summaries..width];
        parts.latents[chain * shape.latents..][..shape.latents].copy_from_slice(latents);
        parts.distances[at] = distance;
        parts.stages[block].accepted += 1;
        parts.stays[at] = 0;
        self.learn_scales(slot);
        if core::mem::take(&mut self.parts.chains[chain].seeking) != 0 {
            return;
        }
        match self.stage().is(Update::Walk) {
            true => self.pass(chain, steps),
            false => self.next_block(chain),
        }
        self.parts.stays[at] = 0;
    }

    /// Counts some steps. A walk's bring a sweep nearer its end, if it is within tolerance.
    pub(super) fn pass(&mut self, chain: usize, steps: u64) {
        let (block, inside) = (self.parts.state[0].block as usize, self.is_inside(chain));
        self.parts.stages[block].stepped += steps;
        self.parts.stays[chain * self.shape.blocks + block] += steps;
        let walks = self.stage().is(Update::Walk);
        let left = &mut self.parts.chains[chain].left;
        match left.saturating_sub(steps) {
            _ if !(walks && inside) => self.rescue(chain),
            0 => self.next_block(chain),
            fewer => *left = fewer,
        }
    }

    /// Whether a chain's last run for the open block is within its tolerance.
    pub(super) fn is_inside(&self, chain: usize) -> bool {
        let block = self.parts.state[0].block as usize;
        self.parts.distances[chain * self.shape.blocks + block] <= self.parts.stages[block].level
    }

    /// Moves a chain on, and keeps a draw if that ends a sweep.
    pub(super) fn next_block(&mut self, index: usize) {
        let (shape, finished, parts) = (self.shape, self.is_finished(index), &mut self.parts);
        let (state, chain) = (parts.state[0], &mut parts.chains[index]);
        chain.block = (chain.block + 1) % shape.blocks as u64;
        chain.left = parts.stages[chain.block as usize].steps;
        if chain.block > 0 || state.tuning != 0 || finished {
            return;
        }
        let mut pairs = parts.stages.iter().zip(&parts.distances[index * shape.blocks..]);
        if pairs.any(|(stage, &distance)| stage.simulates() && distance > stage.level) {
            return;
        }
        chain.sweeps += 1;
        let Some(draw) = chain.sweeps.checked_sub(state.warmup + 1) else { return };
        let (draw, points) =
            (index * shape.draws + draw as usize, (&*parts.points, &mut *parts.draws));
        let latents = (&*parts.latents, &mut *parts.kept_latents);
        for (width, (from, to)) in [(shape.parameters, points), (shape.latents, latents)] {
            to[draw * width..][..width].copy_from_slice(&from[index * width..][..width]);
        }
    }

    pub(super) fn is_finished(&self, chain: usize) -> bool {
        self.parts.chains[chain].sweeps >= self.parts.state[0].warmup + self.shape.draws as u64
    }

    /// Failed draws count too, so that a run always ends.
    pub(super) fn budget_left(&self) -> u64 {
        let state = &self.parts.state[0];
        state.budget.saturating_sub(state.simulations + state.failed_draws)
    }

    pub(super) fn end_if_done(&mut self) -> bool {
        let finished = (0..self.shape.chains).all(|chain| self.is_finished(chain));
        if finished || self.budget_left() == 0 {
            let whole = finished && self.parts.stages.iter().all(|stage| stage.is_reached());
            self.parts.state[0].ending =
                if whole { Ending::Complete } else { Ending::Budget } as u64;
        }
        !self.is_running()
    }
}
