//! Making a batch.
//!
//! A batch serves one block, and every chain that has reached it. A rejection leaves a chain where
//! it was, so its next few proposals can be simulated at once, and the first that passes is taken.

use super::block::{Scratch, Stage};
use super::{AbcChains, Update};
use crate::Level;
use crate::moves::accept;
use crate::moves::mixture::{Mixture, Place};
use crate::rng::Stream;
use crate::target::Prior;

/// The chance that one of a chain's runs in a batch is accepted, at which about a tenth are wasted.
const EAGERNESS: f64 = 0.2;
/// Of a walk's proposals, this share is from the prior, which can reach a mode that tuning missed.
const FROM_PRIOR: f64 = 0.12;
/// The next shares step within a component, by this much. The rest are fresh from the mixture.
const NUDGES: [(f64, f64); 2] = [(0.2, 0.2), (0.35, 0.6)];
/// After this many turns with nothing to ask, a chain simulates where it is, which the budget counts.
const PATIENCE: u64 = 1024;

impl AbcChains<'_> {
    /// Opens a batch, unless the chains end first.
    pub(super) fn propose(&mut self, level: Level, scratch: &mut Scratch<'_>) {
        if self.parts.batch[0].serial == 0 {
            self.first_proposals(level, scratch);
        }
        if let pending @ 1.. = core::mem::take(&mut self.parts.state[0].pending) {
            return self.open_batch(pending as usize, false);
        }
        for idle in 1.. {
            if self.end_if_done() {
                return;
            }
            let waiting = |&chain: &usize| !self.is_finished(chain);
            let (last, blocks) = (self.parts.state[0].block, self.shape.blocks as u64);
            let wanted =
                (0..self.shape.chains).filter(waiting).map(|at| self.parts.chains[at].block);
            let next = wanted.min_by_key(|block| (block + blocks - last - 1) % blocks);
            self.parts.state[0].block = next.unwrap_or(0);
            if self.fill_batch(level, scratch, idle >= PATIENCE) {
                return;
            }
        }
    }

    fn fill_batch(&mut self, level: Level, scratch: &mut Scratch<'_>, insist: bool) -> bool {
        let (stage, state) = (self.stage(), self.parts.state[0]);
        let here = |all: &Self, at: usize| {
            all.parts.chains[at].block == state.block && !all.is_finished(at)
        };
        let seeks = |all: &Self, at: usize| all.parts.chains[at].seeking != 0;
        // A batch has one task, and a start is always simulated.
        let conditional = (stage.is(Update::Exact) || stage.is(Update::Proposed))
            && !(0..self.shape.chains).any(|at| here(self, at) && seeks(self, at));
        let cost = stage.cost.max(stage.tried as f64 / (stage.accepted + 1) as f64);
        let each = ((EAGERNESS * cost) as usize).clamp(1, self.shape.ahead);
        let (room, mut size) = (self.budget_left().min(self.shape.batch() as u64) as usize, 0);
        for chain in 0..self.shape.chains {
            let waits = stage.is(Update::Proposed) && !conditional && !seeks(self, chain);
            if !here(self, chain) || waits || size == room {
                continue;
            }
            let mut stream = Stream::from_words(self.parts.chains[chain].stream);
            let (first, end) = (size, room.min(size + each));
            if stage.is(Update::Walk) && !seeks(self, chain) {
                size = self.walk(level, chain, (first, end), &mut stream, scratch);
                if size == first && insist {
                    self.stay(chain, size, false);
                    size += 1;
                }
            } else {
                size = end;
                for slot in first..end {
                    self.stay(chain, slot, conditional);
                    let given = seeks(self, chain) && state.given_starts != 0;
                    if !(conditional || given) {
                        self.draw_from_prior(level, &mut stream, scratch);
                        let all = 0..self.shape.parameters;
                        self.replace(
                            slot,
                            if seeks(self, chain) { all } else { stage.members() },
                            scratch,
                        );
                    }
                    self.parts.slots[slot][1] = (slot - first + 1) as u64;
                }
                self.parts.chains[chain].planned = (end - first) as u64;
            }
            self.parts.chains[chain].stream = stream.to_words();
            if size == first {
                self.pass(chain, self.parts.chains[chain].planned);
            }
        }
        if size > 0 {
            self.open_batch(size, conditional);
        }
        size > 0
    }

    /// Fills a slot with a chain's own point, and its latent values for the user's draw.
    pub(super) fn stay(&mut self, chain: usize, slot: usize, conditional: bool) {
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        let latents = if conditional { self.shape.latents } else { 0 };
        let (x, rest) = parts.inputs[slot * (dim + latents)..][..dim + latents].split_at_mut(dim);
        x.copy_from_slice(&parts.points[chain * dim..][..dim]);
        rest.copy_from_slice(&parts.latents[chain * latents..][..latents]);
        parts.trials[slot * dim..][..dim].copy_from_slice(&parts.working[chain * dim..][..dim]);
        parts.slots[slot] = [chain as u64, 1];
    }

    /// Gives some members of a slot the values in the scratch.
    pub(super) fn replace(
        &mut self,
        slot: usize,
        members: core::ops::Range<usize>,
        scratch: &Scratch<'_>,
    ) {
        let (start, parts) = (slot * self.shape.parameters, &mut self.parts);
        for member in parts.members[members].iter().map(|&member| member as usize) {
            parts.inputs[start + member] = scratch.x[member];
            parts.trials[start + member] = scratch.w[member];
        }
    }

    /// Puts a draw of all the parameters in the scratch.
    pub(super) fn draw_from_prior(
        &self,
        level: Level,
        stream: &mut Stream,
        scratch: &mut Scratch<'_>,
    ) {
        let (prior, detail) = (Prior::view(self.parts.prior), &mut Stream::new(stream.word(), 0));
        prior.working_draws(level, [stream, detail], scratch.x, scratch.w);
    }

    /// Proposes until the slots are full or the sweep's steps are spent, and returns the next free
    /// slot. A proposal that the Metropolis rule would refuse anyway is not simulated.
    fn walk(
        &mut self,
        level: Level,
        chain: usize,
        (mut slot, end): (usize, usize),
        stream: &mut Stream,
        scratch: &mut Scratch<'_>,
    ) -> usize {
        let (stage, dim, inside) = (self.stage(), self.shape.parameters, self.is_inside(chain));
        let limit = if inside { self.parts.chains[chain].left } else { u64::MAX };
        let (limit, mut steps) = (limit.min(64 * (end - slot).min(1024) as u64), 0);
        let own = chain * dim..(chain + 1) * dim;
        let log_prior = Prior::view(self.parts.prior)
            .working_to_user(&self.parts.working[own.clone()], scratch.x);
        let (members, size) = (stage.members(), stage.members().len());
        for (from, &member) in scratch.from.iter_mut().zip(&self.parts.members[members.clone()]) {
            *from = self.parts.working[own.start + member as usize];
        }
        let mut place =
            self.mixture(&stage).place(level, &scratch.from[..size], stream, scratch.place);
        while slot < end && steps < limit {
            steps += 1;
            let choice = stream.uniform::<f64>();
            let passes = if choice < FROM_PRIOR && stage.splits == 0 {
                self.draw_from_prior(level, stream, scratch);
                true
            } else {
                scratch.w.copy_from_slice(&self.parts.working[own.clone()]);
                let gain = self.step(level, (choice, &mut place), stream, scratch);
                // A chain that a new level has left outside takes any way in.
                gain.is_finite()
                    && (!inside || accept(gain - log_prior + place.log_density, stream))
            };
            if passes {
                self.stay(chain, slot, false);
                self.replace(slot, members.clone(), scratch);
                self.parts.slots[slot][1] = steps;
                slot += 1;
            }
        }
        self.parts.chains[chain].planned = steps;
        slot
    }

    /// Moves the block's members in the scratch, and returns the log of prior over proposal there.
    fn step(
        &self,
        level: Level,
        (choice, place): (f64, &mut Place),
        stream: &mut Stream,
        scratch: &mut Scratch<'_>,
    ) -> f64 {
        let stage = self.stage();
        let (mixture, members) = (self.mixture(&stage), &self.parts.members[stage.members()]);
        let (from, to) = (&scratch.from[..members.len()], &mut scratch.to[..members.len()]);
        match NUDGES.iter().find(|nudge| choice < nudge.0) {
            Some(&(_, step)) => {
                mixture.nudge(level, (from, place), step, stream, (to, scratch.place))
            }
            None => mixture.draw(level, stream, to),
        }
        members.iter().zip(&*to).for_each(|(&member, &to)| scratch.w[member as usize] = to);
        match Prior::view(self.parts.prior).working_to_user(scratch.w, scratch.x) {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            log_prior => log_prior - mixture.log_density(level, to, scratch.place),
        }
    }

    fn mixture(&self, stage: &Stage) -> Mixture<'_> {
        let (start, dim) = (stage.members().start, stage.members().len());
        Mixture::view(
            &self.parts.mixtures[start * self.shape.stride()..][..self.shape.mixture(dim).values()],
            dim,
        )
    }
}
