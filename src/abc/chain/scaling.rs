//! Putting summaries on one scale, so that an automatic tolerance does not depend on their units.
//!
//! Before any level falls, the chains follow the prior. A summary's scale is then the geometric
//! mean of its gaps from the data, which needs no store and bears heavy tails.

use super::AbcChains;
use super::block::{AUTOMATIC, Stage, UNSCALED};

impl AbcChains<'_> {
    /// Marks the blocks that need scales. A stated tolerance fixes the units of its summaries.
    pub(super) fn plan_scales(&mut self) {
        for index in 0..self.shape.blocks {
            let own = self.parts.stages[index].summaries();
            let fixes = |other: &Stage| {
                let theirs = other.summaries();
                other.goal >= 0.0 && theirs.start < own.end && own.start < theirs.end
            };
            if own.len() > 1 && !self.parts.stages.iter().any(fixes) {
                self.parts.stages[index].goal = UNSCALED;
            }
        }
    }

    pub(super) fn is_scaling(&self) -> bool {
        self.parts.stages.iter().any(|stage| stage.goal == UNSCALED)
    }

    /// Takes in the outputs of an accepted run.
    pub(super) fn learn_scales(&mut self, slot: usize) {
        let (stage, width, parts) = (self.stage(), self.task().2, &mut self.parts);
        if stage.goal != UNSCALED {
            return;
        }
        let share = 1.0 / stage.accepted as f64;
        for at in stage.summaries() {
            let gap = (parts.outputs[slot * width + at] - parts.observed[at]).abs();
            if gap.is_normal() {
                // The first gap replaces the 1 that a scale starts as.
                let old = if parts.scale[at] == 1.0 { gap } else { parts.scale[at] };
                parts.scale[at] =
                    (libm::pow(old, 1.0 - share) * libm::pow(gap, share)).min(f64::MAX);
            }
        }
        let enough = self.shape.pool() as u64;
        if parts.stages.iter().all(|stage| stage.goal != UNSCALED || stage.accepted >= enough) {
            for stage in parts.stages.iter_mut().filter(|stage| stage.goal == UNSCALED) {
                stage.goal = AUTOMATIC;
            }
            // Distances in the old units must not be pooled, or pass a level in the new ones.
            parts.distances.iter_mut().for_each(|distance| *distance = distance.max(f64::MAX));
        }
    }
}
