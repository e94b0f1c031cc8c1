//! The draws kept. When they are the closest, they form a heap with the farthest on top.

use super::{Rejection, block::Rule};
use crate::{MICROCONTROLLER, Real};

/// Runs are accepted in stretches of this many words, with a bit each.
pub(super) const HIT_WORDS: usize = if MICROCONTROLLER { 1 } else { 16 };

/// The number of a batch's first run, and its outputs.
type Answers<'a, T> = (u64, &'a [T]);

impl<T: Real> Rejection<'_, T> {
    /// Takes up the acceptable runs of a batch. `hits` has a bit for
    /// each run from `start`.
    pub(super) fn accept(
        &mut self,
        rule: Rule,
        batch: Answers<'_, T>,
        start: usize,
        mut hits: [u64; HIT_WORDS],
    ) {
        // One loop over the bits of all the words, since a loop for each would be mispredicted.
        let mut busy = hits.iter().rfold(0_u32, |busy, &word| busy << 1 | u32::from(word != 0));
        while busy != 0 {
            let (word, state) = (busy.trailing_zeros() as usize, &mut self.parts.state[0]);
            let (index, kept) =
                (start + 64 * word + hits[word].trailing_zeros() as usize, state.kept as usize);
            hits[word] &= hits[word] - 1;
            busy ^= u32::from(hits[word] == 0) << word;
            state.accepted += 1;
            if rule == Rule::Closest {
                self.keep_if_closer(batch, index);
            } else if kept < self.shape.draws {
                state.kept += 1;
                self.keep(kept, batch, index);
            }
        }
    }

    /// Copies run `index` of a batch into a slot.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn keep(&mut self, slot: usize, (first, outputs): Answers<'_, T>, index: usize) {
        let parts = &mut self.parts;
        for (to, from, dim) in [
            (&mut *parts.draws, &*parts.inputs, self.shape.parameters),
            (&mut *parts.summaries, outputs, self.shape.summaries),
        ] {
            match dim {
                1 if !MICROCONTROLLER => to[slot] = from[index],
                _ => to[slot * dim..][..dim].copy_from_slice(&from[index * dim..][..dim]),
            }
        }
        (parts.distances[slot], parts.runs[slot]) = (parts.staging[index], first + index as u64);
    }

    /// Keeps a run if there is room or it is closer than the farthest. Earlier runs win ties.
    fn keep_if_closer(&mut self, batch: Answers<'_, T>, index: usize) {
        let (kept, wanted) = (self.parts.state[0].kept as usize, self.shape.draws);
        let farther = |abc: &Self, a: usize, b: usize| {
            (abc.parts.distances[a], abc.parts.runs[a])
                > (abc.parts.distances[b], abc.parts.runs[b])
        };
        if kept < wanted {
            self.keep(kept, batch, index);
            self.parts.state[0].kept += 1;
            if kept + 1 == wanted {
                self.heapify(wanted, farther);
            }
        } else if self.parts.staging[index] < self.parts.distances[0] {
            self.keep(0, batch, index);
            self.sift(0, wanted, farther);
        }
    }

    /// Puts the draws in the order of their runs, so that any leading part is a fair sample.
    pub(super) fn sort_by_run(&mut self) {
        let kept = self.parts.state[0].kept as usize;
        let later = |abc: &Self, a: usize, b: usize| abc.parts.runs[a] > abc.parts.runs[b];
        self.heapify(kept, later);
        for end in (1..kept).rev() {
            self.swap(0, end);
            self.sift(0, end, later);
        }
    }

    fn heapify(&mut self, end: usize, above: impl Fn(&Self, usize, usize) -> bool + Copy) {
        (0..end / 2).rev().for_each(|slot| self.sift(slot, end, above));
    }

    fn sift(&mut self, mut slot: usize, end: usize, above: impl Fn(&Self, usize, usize) -> bool) {
        while 2 * slot + 1 < end {
            let left = 2 * slot + 1;
            let child = left + usize::from(left + 1 < end && above(self, left + 1, left));
            if !above(self, child, slot) {
                break;
            }
            self.swap(slot, child);
            slot = child;
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        let parts = &mut self.parts;
        for (values, dim) in [
            (&mut *parts.draws, self.shape.parameters),
            (&mut *parts.summaries, self.shape.summaries),
        ] {
            (0..dim).for_each(|row| values.swap(a * dim + row, b * dim + row));
        }
        parts.distances.swap(a, b);
        parts.runs.swap(a, b);
    }
}
