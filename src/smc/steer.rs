//! A population whose targets are chosen from outside, as the data arrive.
//!
//! Each target is a tempered potential of power 1, with new losses. Every stage counts as the last,
//! so the evidence and the draws can be read after any of them.

use super::Smc;
use super::block::{Scratch, State};
use super::chains::Chain;
use crate::protocol::Ending;
use crate::target::Potential;
use crate::weights::exponentiate;
use crate::{Level, Result, Workspace, ensure};

/// Labels that follow points as they are resampled and moved.
pub(crate) struct Tags<'t> {
    pub particles: &'t mut [u64],
    pub chains: &'t mut [u64],
}

/// The population's weights for some new losses.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weighed {
    pub log_mean: f64,
    pub effective: f64,
    /// The particles with any weight.
    pub alive: f64,
    total: f64,
}

impl Smc<'_> {
    /// Starts afresh from draws of the prior, whose losses are 0. They are the [`Self::latest`].
    pub(crate) fn steer(&mut self, level: Level, seed: u64) {
        let initial = State::initial(Potential::Tempered(1.0));
        self.parts.state[0] = State { level: 1.0, smallest_loss: 0.0, ..initial };
        self.parts.batch[0].seed = seed;
        self.parts.chains.fill(Chain::default());
        self.draw_from_prior(level);
        self.parts.scores.iter_mut().for_each(|score| score.loss = 0.0);
        self.rest();
    }

    fn rest(&mut self) {
        let state = &mut self.parts.state[0];
        (state.waiting, state.ending) = (0, Ending::Complete as u64);
    }

    /// The latest draws or proposals, in the user's units.
    pub(crate) fn latest(&self) -> &[f64] {
        self.parts.inputs
    }

    /// The error that has built up over the stages, in the log of the product of their weights.
    pub(crate) fn drift(&self) -> f64 {
        self.product().error
    }

    /// Whether a particle belongs to the present stage, which may be under way.
    pub(crate) fn is_kept(&self, particle: usize) -> bool {
        let state = self.parts.state[0];
        state.stage == 0 || ((particle % self.shape.length) as u64) < state.kept
    }

    /// What the weights would be if the particles had these losses.
    pub(crate) fn preview(&self, work: &mut Workspace<'_>, losses: &[f64]) -> Result<Weighed> {
        Ok(self.weigh_for(losses, &mut self.scratch(work)?))
    }

    fn weigh_for(&self, losses: &[f64], Scratch { level, buffers }: &mut Scratch<'_>) -> Weighed {
        let (mut largest, mut alive) = (f64::NEG_INFINITY, 0.0);
        for ((gain, score), loss) in buffers.sorted.iter_mut().zip(&*self.parts.scores).zip(losses)
        {
            let change = score.loss - loss;
            *gain = if change.is_finite() { change } else { f64::NEG_INFINITY };
            (largest, alive) = (largest.max(*gain), alive + f64::from(change.is_finite()));
        }
        if alive == 0.0 {
            return Weighed { log_mean: largest, ..Weighed::default() };
        }
        let totals = exponentiate(*level, buffers.sorted, largest, buffers.weights);
        let log_mean = largest + libm::log(totals.sum / losses.len() as f64);
        Weighed { log_mean, effective: totals.effective(), alive, total: totals.sum }
    }

    /// Gives the particles these losses, under which some have weight, and starts a stage whose
    /// chains will forget their starts `2 × mixing` times.
    pub(crate) fn retarget(
        &mut self,
        work: &mut Workspace<'_>,
        losses: &[f64],
        mixing: f64,
        mut tags: Tags<'_>,
    ) -> Result<()> {
        let scratch = &mut self.scratch(work)?;
        let Weighed { log_mean, total, .. } = self.weigh_for(losses, scratch);
        self.record_weights(total, scratch.buffers.weights);
        self.parts.scores.iter_mut().zip(losses).for_each(|(score, &loss)| score.loss = loss);
        let state = &mut self.parts.state[0];
        (state.log_product, state.stage) = (state.log_product + log_mean, state.stage + 1);
        (state.ending, self.parts.settings[0].mixing) = (Ending::Running as u64, mixing);
        self.fit_proposals(scratch);
        self.start_chains(total, scratch);
        for (tag, &ancestor) in tags.chains.iter_mut().zip(&*scratch.buffers.ancestors) {
            *tag = tags.particles[ancestor as usize];
        }
        self.tag_latest(&mut tags);
        Ok(())
    }

    fn tag_latest(&self, tags: &mut Tags<'_>) {
        let latest = self.parts.state[0].kept as usize - 1;
        let kept = tags.particles[latest..].iter_mut().step_by(self.shape.length);
        kept.zip(&*tags.chains).for_each(|(particle, &tag)| *particle = tag);
    }

    /// Proposes a move for each chain, and returns how many [`Self::latest`] need a loss. That is
    /// 0 only once the stage is over.
    pub(crate) fn sweep(&mut self, work: &mut Workspace<'_>, mut tags: Tags<'_>) -> Result<usize> {
        let scratch = &mut self.scratch(work)?;
        while self.parts.state[0].kept < self.shape.length as u64 {
            let asked = self.propose(scratch);
            if asked > 0 {
                self.parts.state[0].waiting = asked as u64;
                return Ok(asked);
            }
            self.absorb_tagged(&[], &mut tags);
        }
        self.rest();
        Ok(0)
    }

    /// Decides on the proposals, given the tag and the loss of each.
    pub(crate) fn settle(
        &mut self,
        trials: &[u64],
        losses: &[f64],
        mut tags: Tags<'_>,
    ) -> Result<()> {
        let state = self.parts.state[0];
        let asked = state.waiting as usize;
        ensure!(asked > 0 && state.stage > 0, State, "no proposal awaits its loss");
        self.parts.outputs[..asked].copy_from_slice(&losses[..asked]);
        self.absorb_tagged(&trials[..asked], &mut tags);
        Ok(())
    }

    fn absorb_tagged(&mut self, trials: &[u64], tags: &mut Tags<'_>) {
        let kept = self.parts.state[0].kept;
        self.absorb(trials.len());
        let chains = self.parts.chains.iter().zip(&mut *tags.chains);
        let asked = chains.filter_map(|(chain, tag)| Some((chain.took_proposal()?, tag)));
        asked.zip(trials).filter(|((took, _), _)| *took).for_each(|((_, tag), &new)| *tag = new);
        if self.parts.state[0].kept > kept {
            self.tag_latest(tags);
        }
    }
}
