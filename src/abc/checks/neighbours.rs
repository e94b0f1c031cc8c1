//! ABC for a held run's own summaries, as if they were the data.

use crate::Level;
use crate::abc::Distance;
use crate::abc::table::shortlist::{self, Entry, slot};

/// Some held runs, and room to compare them.
pub(super) struct Neighbours<'a> {
    pub level: Level,
    pub distance: Distance,
    pub held: &'a [Entry],
    /// A column for each slot.
    pub features: &'a [f64],
    /// A 1 for each feature.
    pub ones: &'a [f64],
    pub distances: &'a mut [f64],
    pub entries: &'a mut [Entry],
}

impl<'a> Neighbours<'a> {
    pub fn point(&self, centre: Entry) -> &'a [f64] {
        &self.features[slot(centre) * self.ones.len()..][..self.ones.len()]
    }

    /// The nearest `count` others, whose keys are their distances but at least `floor`, and are
    /// at most `limit`.
    pub fn of(&mut self, centre: Entry, count: usize, (floor, limit): (f64, f64)) -> &[Entry] {
        let point = self.point(centre);
        let distances = &mut self.distances[..self.held.len()];
        self.distance.measure(self.level, point, self.ones, self.features, distances);
        distances[slot(centre)] = f64::INFINITY;
        let entries = &mut self.entries[..self.held.len()];
        for (entry, &held) in entries.iter_mut().zip(self.held) {
            let distance = distances[slot(held)];
            *entry = [if distance < floor { floor } else { distance.abs() }.to_bits(), held[1]];
        }
        shortlist::least(entries, count, limit.min(f64::MAX))
    }
}
