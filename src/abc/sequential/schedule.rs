//! Choosing the next tolerance and scales.
//!
//! Each region of acceptance lies inside the last, so the pool is always a fair sample of it.

use super::block::Scratch;
use super::pool::Mass;
use super::{AbcSmc, Scaling};
use crate::abc::summaries::robust_scale;
use crate::smc::next_cut;

/// The share of the remaining budget that one generation is expected to take, at the most.
const STAKE: f64 = 0.7;
/// A step that would keep more of the pool than this is not worth a generation.
const MOST_KEPT: f64 = 0.95;
/// Passes that find a tolerance and the scales that it allows, each of which depends on the other.
const PASSES: usize = 6;

impl AbcSmc<'_> {
    /// Begins a generation, from a pool that is whole and whose weights are in scratch.
    pub(super) fn lower_tolerance(&mut self, mass: Mass, scratch: &mut Scratch<'_>) {
        let (settings, state, effective) =
            (self.parts.settings[0], self.parts.state[0], mass.effective());
        let fitted =
            (settings.keep * self.shape.population as f64).max(self.shape.least_fit() as f64);
        // Keeping a share of the pool keeps that share of its worth, and of what more runs would add.
        let gain = self.acceptance() * effective / state.gathered.max(state.count) as f64;
        let within_reach = effective + STAKE * self.simulations_left() as f64 * gain;
        let keep = (fitted / effective).max(self.wanted(f64::MAX) / within_reach).min(MOST_KEPT);
        let level = match settings.scaling == Scaling::Adaptive as u64 {
            true => self.adapt_scales(keep, scratch),
            false => self.cut(keep, scratch),
        };
        let count = self.count();
        let left =
            self.parts.distances[..count].iter().filter(|&&distance| distance <= level).count();
        // Tied distances can leave too few to fit, and then the whole pool stands in for them.
        if left < self.shape.least_fit() / 2 {
            self.begin_round(scratch);
        }
        self.retain(&mut |_, _, distance| distance <= level);
        let state = &mut self.parts.state[0];
        (state.level, state.closed, state.gathered) = (level, 0, state.count);
        state.round_length = 0;
    }

    /// The tolerance that keeps a share of the pool, or none of it on a plateau.
    fn cut(&self, keep: f64, scratch: &mut Scratch<'_>) -> f64 {
        let (distances, goal) =
            (&self.parts.distances[..self.count()], self.parts.settings[0].goal);
        let sorted = &mut scratch.buffers.values[..distances.len()];
        sorted.copy_from_slice(distances);
        next_cut(sorted, keep, goal).unwrap_or_else(|| distances[0].next_down().max(goal))
    }

    /// Estimates the scales again, and returns the tolerance. A scale is cut down wherever it would
    /// widen the region along its summary.
    fn adapt_scales(&mut self, keep: f64, scratch: &mut Scratch<'_>) -> f64 {
        let mut level = self.parts.state[0].level;
        let widths = scratch.buffers.widths.iter_mut().zip(&*self.parts.scale);
        widths.for_each(|(width, scale)| *width = level * scale);
        self.estimate_scales(scratch);
        for _ in 0..PASSES {
            level = self.cut(keep, scratch);
            let mut narrowed = false;
            for (scale, &width) in self.parts.scale.iter_mut().zip(&*scratch.buffers.widths) {
                if level * *scale > width {
                    (*scale, narrowed) = ((width / level).max(f64::MIN_POSITIVE), true);
                }
            }
            if !narrowed {
                break;
            }
            self.measure_pool(scratch);
        }
        level
    }

    /// Makes each scale the robust spread of the latest simulations, unless they are constant.
    pub(super) fn estimate_scales(&mut self, scratch: &mut Scratch<'_>) {
        let (width, parts) = (self.shape.summaries, &mut self.parts);
        let probed = parts.state[0].probed.min(self.shape.probes() as u64) as usize;
        for (row, scale) in parts.scale.iter_mut().enumerate() {
            let values = parts.probes[row..].iter().step_by(width).take(probed).copied();
            let spread = robust_scale(values, scratch.buffers.values).1;
            *scale = if spread.is_normal() { spread } else { *scale };
        }
        self.measure_pool(scratch);
    }

    fn measure_pool(&mut self, scratch: &Scratch<'_>) {
        let (count, distance, parts) = (self.count(), self.distance(), &mut self.parts);
        let summaries = &parts.summaries[..count * self.shape.summaries];
        let distances = &mut parts.distances[..count];
        distance.measure(scratch.level, parts.observed, parts.scale, summaries, distances);
        distances.iter_mut().for_each(|distance| *distance = distance.min(f64::MAX));
    }

    /// Empties the pool if its region may leave out some of a new goal's. The proposal stays.
    pub(super) fn cover_goal(&mut self) {
        let (held, goal, parts) =
            (self.latest().tolerance, self.parts.settings[0].goal, &mut self.parts);
        let (state, rescaled) = (&mut parts.state[0], parts.scale != parts.held_scale);
        if rescaled || goal > state.level {
            parts.scale.copy_from_slice(parts.held_scale);
            parts.rounds.iter_mut().for_each(|round| round.draws = 0.0);
            state.level = if rescaled { held.max(goal) } else { goal };
            (state.count, state.gathered, state.closed) = (0, 0, 0);
        } else if goal == state.level {
            // A population that was whole only on the way may need more runs as the last.
            state.closed &= u64::from(held == goal);
        }
    }
}
