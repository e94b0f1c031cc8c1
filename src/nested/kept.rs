//! A sample of the dead points in fixed memory, and the equally weighted draws that come from it.
//!
//! This is priority sampling (Duffield, Lund and Thorup, 2007). A point's priority is its weight
//! over a uniform draw, and those above a rising **bar** are kept. Raising a kept point's weight to
//! the bar makes up, without bias, for those that are dropped.

use super::Nested;
use crate::Level;
use crate::memory::plain_record;
use crate::protocol::Ending;
use crate::rng::Stream;
use crate::target::{Draws, Prior};
use crate::weights::{Resampling, mark_ancestors};

/// The dead points that there is room for, for each draw. A third go each time that it fills.
pub(super) const ROOM: usize = 3;

plain_record! {
    pub(super) struct Reserve {
        pub count: u64,
        /// The highest log priority that has been dropped.
        pub bar: f64,
    }
}

plain_record! {
    pub(super) struct Entry {
        pub slot: u64,
        log_weight: f64,
        log_priority: f64,
    }
}

impl Entry {
    pub fn is_valid(self, room: usize) -> bool {
        self.slot < room as u64 && self.log_weight.is_finite() && self.log_priority.is_finite()
    }
}

impl Nested<'_> {
    /// Considers keeping a point that has died.
    pub(super) fn keep(&mut self, log_weight: f64, point: Place, stream: &mut Stream) {
        let (dim, parts) = (self.shape.dim, &mut self.parts);
        let (reserve, log_priority) =
            (&mut parts.reserve[0], log_weight - libm::log(stream.uniform()));
        if !(log_priority.is_finite() && log_priority > reserve.bar) {
            return;
        }
        let entry = &mut parts.kept[reserve.count as usize];
        *entry = Entry { log_weight, log_priority, ..*entry };
        parts.dead[entry.slot as usize * dim..][..dim].copy_from_slice(match point {
            Place::Live(slot) => &parts.points[slot * dim..][..dim],
            Place::Trial(index) => &parts.trials[index * dim..][..dim],
        });
        reserve.count += 1;
        if reserve.count as usize == parts.kept.len() {
            parts.kept.sort_unstable_by(|a, b| {
                b.log_priority.total_cmp(&a.log_priority).then(a.slot.cmp(&b.slot))
            });
            reserve.count -= self.shape.draws as u64;
            reserve.bar = parts.kept[reserve.count as usize].log_priority;
        }
    }

    /// Resamples the kept points, and shuffles the draws so that any of them are a fair sample.
    pub(super) fn choose_draws(
        &mut self,
        level: Level,
        (weights, slots): (&mut [f64], &mut [u32]),
        stream: &mut Stream,
    ) {
        let (Reserve { count, bar }, chosen) = (self.parts.reserve[0], &mut *self.parts.chosen);
        let kept = &self.parts.kept[..count as usize];
        let top = kept.iter().fold(bar, |top, entry| top.max(entry.log_weight));
        weights.fill(0.0);
        for (weight, entry) in weights.iter_mut().zip(kept) {
            *weight = libm::exp(entry.log_weight.max(bar) - top);
        }
        let total: f64 = weights.iter().sum();
        if total >= 1.0 {
            mark_ancestors(level, Resampling::Systematic, (weights, total), stream, &mut [], slots)
                .sort();
            // Every third tooth of a comb, from a random one, is a comb too.
            for (index, &ancestor) in slots[stream.below(ROOM)..].iter().step_by(ROOM).enumerate() {
                chosen[index] = kept[ancestor as usize].slot as u32;
                chosen.swap(index, stream.below(index + 1));
            }
        }
    }

    /// The effective number of draws, given that some are copies of others.
    pub(super) fn effective_draws(&self, copies: &mut [u32]) -> f64 {
        copies.fill(0);
        self.parts.chosen.iter().for_each(|&slot| copies[slot as usize] += 1);
        let squares: f64 = copies.iter().map(|&count| f64::from(count) * f64::from(count)).sum();
        self.shape.draws as f64 * self.shape.draws as f64 / squares
    }
}

/// Where a point's coordinates are.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Live(usize),
    Trial(usize),
}

/// There are none until the run has ended.
impl Draws for Nested<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        let ended = matches!(self.ending(), Ending::Complete | Ending::Budget);
        (self.shape.dim, if ended { self.shape.draws } else { 0 })
    }

    fn write_draws(&self, out: &mut [f64]) {
        let (dim, prior) = (self.shape.dim, Prior::view(self.parts.prior));
        for (out, &slot) in out.chunks_exact_mut(dim).zip(&*self.parts.chosen) {
            prior.cube_to_user(&self.parts.dead[slot as usize * dim..][..dim], out);
        }
    }
}
