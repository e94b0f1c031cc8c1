//! The runs with the least keys among all that were offered. Once full, it is a heap with the
//! largest key on top. The runs themselves never move: an entry names its slot.

/// The low bits of an entry that hold its slot.
const SLOT_BITS: u32 = 24;
/// The most runs in a list.
pub const MAX_HELD: usize = 1 << SLOT_BITS;

/// The bits of a key that is not negative; then a random number that breaks ties, and the slot.
/// Breaking ties by position would favour whatever a sorted table lists first.
pub(in crate::abc) type Entry = [u64; 2];

pub(in crate::abc) fn slot(entry: Entry) -> usize {
    (entry[1] % MAX_HELD as u64) as usize
}

pub(in crate::abc) fn key(entry: Entry) -> f64 {
    f64::from_bits(entry[0])
}

/// Sorts as the entry does, without branches.
pub(in crate::abc) fn order(entry: &Entry) -> u128 {
    u128::from(entry[0]) << 64 | u128::from(entry[1])
}

pub(in crate::abc) fn sort(entries: &mut [Entry]) {
    entries.sort_unstable_by_key(order);
}

/// Moves the least `count` entries to the front, and returns those whose keys are within `limit`.
pub(in crate::abc) fn least(entries: &mut [Entry], count: usize, limit: f64) -> &mut [Entry] {
    let count = count.min(entries.iter().filter(|&&entry| key(entry) <= limit).count());
    if count < entries.len() {
        entries.select_nth_unstable_by_key(count, order);
    }
    &mut entries[..count]
}

pub(super) struct Shortlist<'a> {
    pub entries: &'a mut [Entry],
    pub held: &'a mut u64,
}

impl Shortlist<'_> {
    /// No key above this can join.
    pub fn bar(&self) -> f64 {
        if *self.held < self.entries.len() as u64 { f64::MAX } else { key(self.entries[0]) }
    }

    /// If a run joins, returns the slot to write it in. `luck` is uniform on (0, 1).
    #[inline(always)]
    pub fn offer(&mut self, key: f64, luck: f64) -> Option<usize> {
        let luck = ((luck * (1_u64 << (64 - SLOT_BITS)) as f64) as i64 as u64) << SLOT_BITS;
        let (held, entry) = (*self.held as usize, |slot| [key.to_bits(), luck | slot as u64]);
        if held < self.entries.len() {
            (self.entries[held], *self.held) = (entry(held), *self.held + 1);
            if held + 1 == self.entries.len() {
                (0..held.div_ceil(2)).rev().for_each(|at| self.sink(at, self.entries[at]));
            }
            return Some(held);
        }
        let (top, slot) = (self.entries[0], slot(self.entries[0]));
        (order(&entry(slot)) < order(&top)).then(|| {
            self.sink(0, entry(slot));
            slot
        })
    }

    /// Most entries belong near the bottom, so it makes a gap there and climbs back from it.
    #[inline(never)]
    fn sink(&mut self, top: usize, entry: Entry) {
        let (entries, mut at) = (&mut *self.entries, top);
        while let Some(left) = entries.get(2 * at + 1) {
            let right = entries.get(2 * at + 2).unwrap_or(left);
            let child = 2 * at + 1 + usize::from(order(right) > order(left));
            (entries[at], at) = (entries[child], child);
        }
        while at > top && order(&entries[(at - 1) / 2]) < order(&entry) {
            (entries[at], at) = (entries[(at - 1) / 2], (at - 1) / 2);
        }
        entries[at] = entry;
    }
}
