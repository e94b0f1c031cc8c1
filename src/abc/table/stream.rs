//! Reading a table's runs, pass by pass.

use super::block::{CHUNK, MAX_RUNS, Parts, Room, Seen};
use super::shortlist::{self, Shortlist};
use super::{Shape, Table};
use crate::abc::adjust::check_within;
use crate::abc::checks::Finding;
use crate::abc::summaries::{Blank, Pilot, ROUNDING, is_sound};
use crate::error::{Fact, check_columns, check_length};
use crate::rng::{Purpose, Stream};
use crate::simd::dispatch;
use crate::{Level, Result, Workspace, ensure, error};

/// Some runs: the position of the first, their parameters and their summaries.
type Piece<'a> = (u64, &'a [f64], &'a [f64]);

impl Table<'_> {
    /// Reads the next runs of this pass, with a column each of `x` and of `summaries`. A run with a
    /// summary that is not finite has failed. It is counted, and its parameters are not read.
    pub fn add(&mut self, work: &mut Workspace<'_>, x: &[f64], summaries: &[f64]) -> Result<()> {
        let (shape, state, level) = (self.shape, *self.state(), work.level);
        let (dim, width, pass) = (shape.parameters, shape.summaries, self.open_pass()?);
        let count = check_columns("summaries", summaries.len(), width)?;
        check_length("x", x.len(), count.saturating_mul(dim))?;
        let (first, most) = (state.seen[pass].runs, [MAX_RUNS, state.seen[0].runs][pass]);
        let template = "this pass would have {} runs, but can have only {}";
        ensure!(count as u64 <= most - first, State, template, first + count as u64, most);
        let matters = |run| shape.models > 1 || is_sound(&summaries[run * width..][..width]);
        check_within(&|index| self.parts.priors[index].as_marginal(), dim, x, &matters)?;
        let (mut room, _) = Room::take(work, shape)?;

        let mut seen = state.seen[pass];
        for (x, summaries) in x.chunks(CHUNK * dim).zip(summaries.chunks(CHUNK * width)) {
            let piece = (seen.runs, x, summaries);
            if pass == 0 {
                self.survey(level, piece, &mut room.distances[..x.len() / dim]);
            }
            if pass as u64 + 1 == state.passes {
                self.select(level, piece, &mut room);
            }
            let sum =
                seen.sum.wrapping_add(sum_bits(level, x)).wrapping_add(sum_bits(level, summaries));
            seen = Seen { runs: seen.runs + (x.len() / dim) as u64, sum };
        }
        self.parts.state[0].seen[pass] = seen;
        Ok(())
    }

    /// Ends a pass, and returns whether the table must be read once more.
    pub fn end_pass(&mut self, work: &mut Workspace<'_>) -> Result<bool> {
        let (pass, state) = (self.open_pass()?, *self.state());
        let (first, this) = (state.seen[0], state.seen[pass]);
        ensure!(first.runs > 0, State, "the table has no runs");
        ensure!(state.in_pilot > 0, Value, "all {} runs of the table failed", first.runs);
        if let Some(model) = self.parts.tallies.iter().position(|tally| tally[0] == 0) {
            return Err(error!(Value, "the table has no run of model {}", Fact::Index(model)));
        }
        let template = "this pass has had {} runs, but the first had {}";
        ensure!(this.runs == first.runs, State, template, this.runs, first.runs);
        ensure!(this == first, Value, "the table's values changed between its passes");
        let (mut room, mut work) = Room::take(work, self.shape)?;
        let again = pass as u64 + 1 < state.passes;
        if again {
            self.fit_scaling(&mut work, room.spare)?;
        } else {
            self.accept(&mut work, &mut room)?;
        }
        if pass == 0 {
            shortlist::sort(&mut self.parts.pilot[..state.in_pilot as usize]);
        }
        self.parts.state[0].pass += 1;
        Ok(again)
    }

    /// Makes every pass over a table that is in memory.
    pub fn read(&mut self, work: &mut Workspace<'_>, x: &[f64], summaries: &[f64]) -> Result<()> {
        loop {
            self.add(work, x, summaries)?;
            if !self.end_pass(work)? {
                return Ok(());
            }
        }
    }

    fn open_pass(&self) -> Result<usize> {
        let state = self.state();
        ensure!(state.pass < state.passes, State, "the table's last pass has ended");
        Ok(state.pass as usize)
    }

    /// Counts runs, notes the summaries' ranges, and offers each sound run to the pilot.
    fn survey(&mut self, level: Level, (first, x, summaries): Piece<'_>, luck: &mut [f64]) {
        let (shape, state) = (self.shape, *self.state());
        let Parts { state: own, lowest, highest, tallies, pilot, pilot_runs, .. } = &mut self.parts;
        Stream::keyed(state.seed, Purpose::Table, 0).skip(first).uniforms(level, luck);
        let mut pilot = Shortlist { entries: pilot, held: &mut own[0].in_pilot };
        let runs = x.chunks_exact(shape.parameters).zip(summaries.chunks_exact(shape.summaries));
        for ((position, &luck), run) in (first..).zip(&*luck).zip(runs) {
            let tally = &mut tallies[shape.model(&state, run.0)];
            tally[0] += 1;
            let ranges = lowest.iter().zip(highest.iter());
            let inside = |all, (value, (low, high))| all & (low <= value) & (value <= high);
            // Few runs widen a range, and a run inside them all is sound.
            if !run.1.iter().zip(ranges).fold(true, inside) {
                if !is_sound(run.1) {
                    tally[1] += 1;
                    continue;
                }
                for (index, &value) in run.1.iter().enumerate() {
                    lowest[index] = lowest[index].min(value);
                    highest[index] = highest[index].max(value);
                }
            }
            if let Some(slot) = pilot.offer(0.0, luck) {
                shape.hold(pilot_runs, slot, run, [0.0, position as f64]);
            }
        }
    }

    /// Offers each sound run to the pool.
    fn select(&mut self, level: Level, (first, x, summaries): Piece<'_>, room: &mut Room<'_>) {
        let (shape, state, floor) = (self.shape, *self.state(), self.floor());
        let (dim, width, count) = (shape.parameters, shape.summaries, x.len() / shape.parameters);
        let distances = &mut room.distances[..count];
        if shape.scaling.mixes() {
            let features = &mut room.features[..count * shape.features()];
            self.map().apply(level, (summaries, width), features);
            let (origin, ones) = room.spare[..2 * shape.features()].split_at_mut(shape.features());
            origin.fill(0.0);
            ones.fill(1.0);
            self.distance().measure(level, origin, ones, features, distances);
        } else {
            self.distance().measure(
                level,
                self.parts.observed,
                self.parts.scale,
                summaries,
                distances,
            );
        }
        let luck = &mut room.features[..count];
        Stream::keyed(state.seed, Purpose::Table, 1).skip(first).uniforms(level, luck);
        let own = &mut self.parts.state[0];
        own.within += distances.iter().filter(|&&gap| gap <= state.tolerance).count() as u64;
        let mut pool = Shortlist { entries: self.parts.pool, held: &mut own.in_pool };
        // The bar only falls, so an old one lets through every run that can join.
        let bar = pool.bar();
        for (index, &distance) in distances.iter().enumerate() {
            if distance <= bar
                && let Some(slot) = pool.offer(distance.max(floor), luck[index])
            {
                let run = (&x[index * dim..][..dim], &summaries[index * width..][..width]);
                shape.hold(
                    self.parts.pool_runs,
                    slot,
                    run,
                    [distance, (first + index as u64) as f64],
                );
            }
        }
    }

    fn fit_scaling(&mut self, work: &mut Workspace<'_>, spare: &mut [f64]) -> Result<()> {
        let (shape, state, parts) = (self.shape, *self.state(), &mut self.parts);
        let (runs, (centre, explained)) = (&*parts.pilot_runs, spare.split_at_mut(shape.summaries));
        let pilot = Pilot {
            count: state.in_pilot as usize,
            summaries: &|slot| &runs[slot * shape.width() + shape.parameters..][..shape.summaries],
            target: &|slot, index| shape.target(&state, &runs[slot * shape.width()..], index),
        };
        let blank = Blank { centre, scale: parts.scale, matrix: parts.matrix, explained };
        let mut rank = shape.scaling.fit(work, &pilot, blank)?;
        for summary in 0..shape.summaries {
            // An event can be too rare for the pilot, and yet be what was observed.
            if let Some(range) = self.range(summary)
                && self.parts.scale[summary].is_infinite()
                && !shape.scaling.mixes()
            {
                (self.parts.scale[summary], rank) = (range, rank + 1);
            }
        }
        self.parts.state[0].rank = rank as u64;
        Ok(())
    }

    /// A summary's range over the table, unless it is constant.
    pub(in crate::abc) fn range(&self, summary: usize) -> Option<f64> {
        let (low, high) = (self.parts.lowest[summary], self.parts.highest[summary]);
        (high - low > 2.0 * ROUNDING * low.abs()).then(|| (high - low).min(f64::MAX))
    }

    /// Puts the accepted runs at the front of the pool, and writes the draws.
    fn accept(&mut self, work: &mut Workspace<'_>, room: &mut Room<'_>) -> Result<()> {
        let (shape, state) = (self.shape, *self.state());
        let share = if state.by_share == 1 { (self.sound() / 100).max(100) } else { u64::MAX };
        let entries = &mut room.entries[..state.in_pool as usize];
        entries.copy_from_slice(&self.parts.pool[..entries.len()]);
        let wanted = share.min(shape.draws as u64) as usize;
        let accepted = shortlist::least(entries, wanted, state.tolerance);
        accepted.iter_mut().for_each(|entry| entry.reverse());
        shortlist::sort(accepted);
        accepted.iter_mut().for_each(|entry| entry.reverse());
        let kept = accepted.len();
        room.spare.fill(0.0);
        let origin = &room.spare[..shape.features()];
        let adjusted = self.posterior(work, (accepted, origin), (room.x, room.near))?;
        if shape.models > 1 {
            for (model, &entry) in room.x.iter_mut().zip(&*accepted) {
                *model = self.pooled(entry).parameters[0];
            }
        }
        let (parts, values) = (&mut self.parts, kept * shape.parameters);
        parts.draws[..values].copy_from_slice(&room.x[..values]);
        parts.pool[..entries.len()].copy_from_slice(entries);
        parts.state[0].kept = kept as u64;
        parts.state[0].extrapolated = (adjusted.finding != Finding::Passed).into();
        Ok(())
    }
}

impl Shape {
    fn hold(self, runs: &mut [f64], slot: usize, (x, summaries): (&[f64], &[f64]), rest: [f64; 2]) {
        let run = &mut runs[slot * self.width()..][..self.width()];
        run[..x.len()].copy_from_slice(x);
        run[x.len()..][..summaries.len()].copy_from_slice(summaries);
        run[x.len() + summaries.len()..].copy_from_slice(&rest);
    }
}

/// Folding each value's halves together keeps round numbers from cancelling in the top bits.
fn sum_bits(level: Level, values: &[f64]) -> u64 {
    dispatch!(level, f64, |_zero| {
        let mut sum = 0_u64;
        for value in values {
            sum = sum.wrapping_add(value.to_bits() ^ (value.to_bits() >> 32));
        }
        sum
    })
}
